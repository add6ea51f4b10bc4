import { type Command, Option } from "commander";
import { addBuildFlags, type BuildFlags } from "../batch/flags.js";
import { runBatch } from "../batch/index.js";
import { STANDARD_STREAM } from "../files.js";
import { examples } from "../help.js";
import { UsageError } from "../status.js";

function compile(paths: string[], flags: BuildFlags): Promise<void> {
  if (flags.outDir !== undefined) return runBatch(paths, flags);
  const output = flags.output ?? STANDARD_STREAM;
  if (output === STANDARD_STREAM && flags.depfile) {
    throw new UsageError("--depfile needs an output file");
  }
  return runBatch(paths, { ...flags, output });
}

export function compileCommand(program: Command): void {
  const command = program
    .command("compile")
    .description("compile or translate shaders")
    .argument("<inputs...>", "files or folders; - reads standard input")
    .addOption(new Option("-o, --output <file>", "where one shader goes").conflicts("outDir"))
    .option("--out-dir <folder>", "where many shaders go")
    .option("--listing", "write the SPIR-V as text, as glslang -H prints it")
    .option("--source-map", "write a map beside each output, with the suffix .map")
    .option("--depfile <file>", "list each output's sources, for Make, Ninja or CMake");
  addBuildFlags(command)
    .addHelpText(
      "after",
      examples({
        "compile lit.frag -o lit.spv": "languages from the suffixes",
        "compile lit.frag --to wgsl": "text on standard output",
        "compile lit.frag --listing": "its SPIR-V, to read",
        "compile lit.frag -I lib -D LIGHTS=4 -O -o lit.spv": "includes and macros",
        "compile shaders --out-dir build --watch": "a folder, kept up to date",
        "compile lit.frag --permute LIGHTS=1,4 --out-dir build": "one output for each value",
      }),
    )
    .action(compile);
}
