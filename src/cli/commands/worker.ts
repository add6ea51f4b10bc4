// Bazel's persistent worker, in its JSON protocol. Each request is a command line of Spirant's own.
import type { Command } from "commander";
import { createInterface } from "node:readline";
import { readText, STANDARD_STREAM } from "../files.js";
import { main } from "../main.js";
import { printError } from "../report.js";
import { raiseStatus, Status, UsageError } from "../status.js";
import { capturing, writeStandardOutput } from "../streams.js";

interface WorkRequest {
  readonly arguments?: string[];
  readonly requestId?: number;
}

/** These would never answer, or would read the requests that follow. */
const REFUSED_COMMANDS = ["worker", "lsp", "playground"];
const REFUSED_ARGUMENTS = ["--watch", "--stdin", STANDARD_STREAM];

async function runOnce(args: string[]): Promise<void> {
  const refused = args.find((arg, i) =>
    (i === 0 ? REFUSED_COMMANDS : REFUSED_ARGUMENTS).includes(arg),
  );
  if (refused === undefined) return main(args);
  printError(`a worker cannot take '${refused}'`);
  raiseStatus(Status.BadCommandLine);
}

async function serve(): Promise<void> {
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === "") continue;
    const { arguments: args = [], requestId = 0 } = JSON.parse(line) as WorkRequest;
    const output = await capturing(() => runOnce(args));
    const exitCode = Number(process.exitCode ?? Status.Success);
    process.exitCode = Status.Success;
    writeStandardOutput(`${JSON.stringify({ exitCode, output, requestId })}\n`);
  }
}

/** Remote execution and sandboxes start a process for each action, with its arguments in a file. */
function argumentsIn(file: string | undefined): string[] {
  if (!file?.startsWith("@"))
    throw new UsageError("give --persistent_worker, or @FILE with one argument a line");
  return readText(file.slice(1))
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}

export function workerCommand(program: Command): void {
  program
    .command("worker")
    .description("run command lines for Bazel, and stay warm between them")
    .argument("[@file]", "one command line to run, with an argument on each line")
    .option("--persistent_worker", "take requests on standard input, as Bazel sends them")
    .action((file: string | undefined, flags: { persistent_worker?: boolean }) =>
      flags.persistent_worker ? serve() : runOnce(argumentsIn(file)),
    );
}
