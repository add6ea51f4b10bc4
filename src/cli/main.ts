import { runDropIn } from "./drop-in/index.js";
import { raiseStatus, Status } from "./status.js";
import { traceOf } from "./stack.js";
import { writeStandardError } from "./streams.js";

export async function main(args: string[]): Promise<void> {
  try {
    const status = await runDropIn(process.argv[1], args);
    if (status !== undefined) return raiseStatus(status);
    // A stand-in runs once for each file of a build, and needs none of this.
    const { runCommand } = await import("./commands/index.js");
    await runCommand(args);
  } catch (error) {
    writeStandardError(`error: a bug in spirant stopped it: ${traceOf(error)}\n`);
    raiseStatus(Status.BadShader);
  }
}
