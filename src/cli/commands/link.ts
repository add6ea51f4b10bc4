import type { Command } from "commander";
import { linkModules, type LinkModulesOptions } from "../../api/link-modules.js";
import { displayName, readSpirv } from "../files.js";
import { examples } from "../help.js";
import { addOptionFlags } from "../option-flags.js";
import { writeOutput } from "../outputs.js";

interface Flags extends LinkModulesOptions {
  readonly output?: string;
}

function run(paths: string[], { output, ...options }: Flags): void {
  const words = linkModules(paths.map(readSpirv), {
    ...options,
    fileNames: paths.map(displayName),
  });
  writeOutput(output, words, paths);
}

export function linkCommand(program: Command): void {
  const command = program
    .command("link")
    .description("join SPIR-V modules, and give each import its export")
    .argument("<inputs...>", "binary modules or assembly text")
    .option("-o, --output <file>", "where the module goes (default: standard output)")
    .option("--library", "keep the exports, and need no entry point")
    .option("--allow-unresolved", "keep an import that no module exports")
    .option("--use-highest-version", "take modules of different SPIR-V versions");
  addOptionFlags(command, ["target"])
    .addHelpText(
      "after",
      examples({
        "link main.spv noise.spv -o whole.spv": "a shader and the library that it calls",
        "link lit.vert.spv lit.frag.spv -o lit.spv": "two stages in one module",
      }),
    )
    .action(run);
}
