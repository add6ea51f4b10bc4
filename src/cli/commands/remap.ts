import type { Command } from "commander";
import { remap } from "../../api/remap.js";
import { displayName, readBytes } from "../files.js";
import { examples } from "../help.js";
import { writeOutput } from "../outputs.js";

interface Flags {
  readonly output?: string;
  readonly strip?: boolean;
}

function run(path: string, { output, strip }: Flags): void {
  writeOutput(output, remap(readBytes(path), { strip, fileName: displayName(path) }));
}

export function remapCommand(program: Command): void {
  program
    .command("remap")
    .description("give SPIR-V canonical ids, so that similar modules compress well together")
    .argument("<input>", "a binary module; - reads standard input")
    .option("-o, --output <file>", "where the module goes (default: standard output)")
    .option("--strip", "also drop names, source text and other debug information")
    .addHelpText(
      "after",
      examples({ "remap lit.spv --strip -o lit.spv": "in place, for shipping" }),
    )
    .action(run);
}
