// Standard output and standard error, which may be a terminal, a pipe or a file.
import { fstatSync, writeFileSync, writeSync } from "node:fs";
import { accessing, reasonOf, unlessUnreachable } from "./files.js";
import { raiseStatus, Status, UsageError } from "./status.js";

/** What has been written to either stream, while `capturing` runs. */
let captured: string | undefined;

function capture(data: string | Uint8Array): void {
  if (typeof data !== "string")
    throw new UsageError("a worker cannot print SPIR-V; name a file with -o");
  captured += data;
}

/** Gives what `work` writes, for a process whose own streams carry a protocol. */
export async function capturing(work: () => Promise<void>): Promise<string> {
  captured = "";
  try {
    await work();
    return captured;
  } finally {
    captured = undefined;
  }
}

function onOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may leave early.
  if (error.code === "EPIPE") return;
  writeStandardError(`error: cannot write '<stdout>': ${reasonOf(error)}\n`);
  raiseStatus(Status.BadCommandLine);
}

export function writeStandardOutput(data: string | Uint8Array): void {
  if (captured !== undefined) return capture(data);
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

/** Node's stream takes longer to load than a small shader does to compile. Windows's console needs it. */
let needsStream = process.platform === "win32";

export function writeStandardError(text: string): void {
  if (captured !== undefined) return capture(text);
  const bytes = Buffer.from(text);
  const written = needsStream ? 0 : (unlessUnreachable(() => writeSync(2, bytes)) ?? 0);
  if (written === bytes.length) return;
  // A pipe is full. The rest must wait, and all that follows must come after it.
  needsStream = true;
  const { stderr } = process;
  if (!stderr.listeners("error").includes(ignore)) stderr.on("error", ignore);
  stderr.write(bytes.subarray(written));
}
