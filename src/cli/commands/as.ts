import type { Command } from "commander";
import { assemble, type AssembleOptions } from "../../api/assemble.js";
import { displayName, readSpirv } from "../files.js";
import { examples } from "../help.js";
import { addOptionFlags } from "../option-flags.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";

interface Flags extends AssembleOptions {
  readonly output?: string;
}

function run(path: string, { output, target, preserveNumericIds }: Flags): void {
  const fileName = displayName(path);
  const text = readSpirv(path);
  if (typeof text !== "string") {
    throw new UsageError(`'${fileName}' is not UTF-8 text; 'spirant dis' reads binary SPIR-V`);
  }
  writeOutput(output, assemble(text, { target, preserveNumericIds, fileName }), [path]);
}

export function asCommand(program: Command): void {
  const command = program
    .command("as")
    .description("assemble SPIR-V from spirv-as syntax or a glslang listing")
    .argument("<input>", "a text file; - reads standard input")
    .option("-o, --output <file>", "where the module goes (default: standard output)");
  addOptionFlags(command, ["target"])
    .option("--preserve-numeric-ids", "make %12 id 12")
    .addHelpText(
      "after",
      examples({
        "as lit.spvasm -o lit.spv": "the version from its header, else the lowest that fits",
        "as lit.frag.out --target vulkan1.2 -o lit.spv": "what glslang -H printed",
      }),
    )
    .action(run);
}
