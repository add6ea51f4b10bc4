import type { Command } from "commander";
import { OPTIMIZE_OPTIONS, optimize } from "../../api/optimize.js";
import { displayName, readSpirv } from "../files.js";
import { examples } from "../help.js";
import { addOptionFlags, optionsFrom } from "../option-flags.js";
import { writeOutput } from "../outputs.js";
import { checkEntryPoints } from "../source-flags.js";

function run(path: string, flags: { readonly output?: string }): void {
  const { optimize: level, fileName = displayName(path), ...options } = optionsFrom(flags);
  checkEntryPoints(options, "spirv");
  const goal = level === "size" ? "size" : "speed";
  const input = readSpirv(path);
  // A binary may be optimized in place, but assembly is a source.
  const sources = typeof input === "string" ? [path] : [];
  writeOutput(flags.output, optimize(input, { ...options, fileName, goal }), sources);
}

export function optCommand(program: Command): void {
  const command = program
    .command("opt")
    .description("optimize a SPIR-V module")
    .argument("<input>", "a binary module or assembly text; - reads standard input")
    .option("-o, --output <file>", "where the module goes (default: standard output)");
  addOptionFlags(command, ["optimize", ...OPTIMIZE_OPTIONS])
    .addHelpText(
      "after",
      examples({
        "opt lit.spv -o lit.spv": "for speed, in place",
        "opt lit.spv -Os --strip -o small.spv": "for size, without names",
        "opt lit.spv --specialize LIGHTS=4 -o four.spv": "with one constant frozen",
      }),
    )
    .action(run);
}
