import { resolve } from "node:path";
import type { Command } from "commander";
import { compile } from "../../api/compile.js";
import { reflect } from "../../api/reflect.js";
import { readShader, refuseOverwriting, writeOutput } from "../files.js";
import { examples } from "../help.js";
import { includeFrom } from "../includes.js";
import { addSourceFlags, type SourceFlags, sourceOptions } from "../source-flags.js";

function run(path: string, flags: SourceFlags & { output?: string }): void {
  refuseOverwriting(new Set([resolve(path)]), flags.output);
  const options = { ...sourceOptions(path, flags), include: includeFrom(flags.includeDir ?? []) };
  const input = readShader(path, options.from);
  const { to } = options;
  const reflection = to ? compile(input, { ...options, to }).reflection : reflect(input, options);
  writeOutput(flags.output, `${JSON.stringify(reflection, null, 2)}\n`);
}

export function reflectCommand(program: Command): void {
  const command = program
    .command("reflect")
    .description("print a shader's entry points, resources and overrides as JSON")
    .argument("<input>", "a file; - reads standard input")
    .option("-o, --output <file>", "write the JSON here");
  addSourceFlags(command)
    .addHelpText(
      "after",
      examples({
        "reflect lit.frag": "the shader as it is written",
        "reflect lit.frag --to wgsl": "its WGSL, with split samplers and new names",
        "reflect lit.spv -o lit.json": "a SPIR-V module, into a file",
      }),
    )
    .action(run);
}
