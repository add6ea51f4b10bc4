import { type Command, Option } from "commander";
import { validate, type ValidateOptions } from "../../api/validate.js";
import { RELAXATIONS } from "../../spirv/validate/settings.js";
import { displayName, readSpirv } from "../files.js";
import { examples } from "../help.js";
import { addOptionFlags } from "../option-flags.js";
import { printDiagnostics } from "../report.js";
import { raiseStatus, Status } from "../status.js";

interface Flags extends ValidateOptions {
  readonly json?: boolean;
}

function run(paths: string[], { json, ...options }: Flags): void {
  const diagnostics = paths.flatMap((path) =>
    validate(readSpirv(path), { ...options, fileName: displayName(path) }),
  );
  printDiagnostics(diagnostics, { json });
  if (diagnostics.some(({ severity }) => severity === "error")) raiseStatus(Status.BadShader);
}

export function valCommand(program: Command): void {
  const command = program
    .command("val")
    .description("validate SPIR-V")
    .argument("<inputs...>", "binary modules or assembly text; - reads standard input");
  addOptionFlags(command, ["target"])
    .option("--scalar-block-layout", "hold blocks only to scalar alignment")
    .addOption(new Option("--relax <rules...>", "ease these rules").choices(RELAXATIONS))
    .option("--json", "print diagnostics as a JSON array")
    .addHelpText(
      "after",
      examples({
        "val lit.spv": "the rules of SPIR-V",
        "val lit.spvasm --target vulkan1.2": "Vulkan's too, with line numbers",
      }),
    )
    .action(run);
}
