// Standard output and standard error, which may be a terminal, a pipe or a file.
import { fstatSync, writeFileSync } from "node:fs";
import { accessing, reasonOf } from "./files.js";
import { raiseStatus, Status, UsageError } from "./status.js";

function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may leave early.
  if (error.code === "EPIPE") return;
  writeStandardError(`error: cannot write '<stdout>': ${reasonOf(error)}\n`);
  raiseStatus(Status.BadCommandLine);
}

export function writeStandardOutput(data: string | Uint8Array): void {
  // Node's stream for a file takes a short write for a whole one.
  if (fstatSync(1).isFile()) return accessing("write", "<stdout>", () => writeFileSync(1, data));
  const { stdout } = process;
  if (typeof data !== "string" && stdout.isTTY) {
    throw new UsageError("binary SPIR-V would garble the terminal; name a file with -o");
  }
  if (!stdout.listeners("error").includes(onOutputError)) stdout.on("error", onOutputError);
  stdout.write(data);
}

/** There is nowhere left to complain, and the exit status still tells how the work went. */
const ignore = (): void => {};

export function writeStandardError(text: string): void {
  const { stderr } = process;
  if (!stderr.listeners("error").includes(ignore)) stderr.on("error", ignore);
  stderr.write(text);
}
