import { createRequire } from "node:module";
import type { Command } from "commander";

export function lspCommand(program: Command): void {
  program
    .command("lsp")
    .description("serve an editor, by the Language Server Protocol on standard input and output")
    .option("--stdio", "what it does anyway; many editors pass this")
    .option("--clientProcessId <id>", "end when this process does")
    .action(() => void createRequire(__filename)("../lsp.cjs"));
}
