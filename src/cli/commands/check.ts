import type { Command } from "commander";
import { addBuildFlags } from "../batch/flags.js";
import { runBatch } from "../batch/index.js";
import { examples } from "../help.js";

export function checkCommand(program: Command): void {
  const command = program
    .command("check")
    .description("report errors and warnings, and write nothing")
    .argument("<inputs...>", "files or folders; - reads standard input");
  addBuildFlags(command)
    .addHelpText(
      "after",
      examples({
        "check shaders": "every shader in a folder",
        "check lit.frag --to wgsl": "also what WGSL cannot express",
        "check - --file-name lit.frag --json": "an editor's unsaved text",
      }),
    )
    .action(runBatch);
}
