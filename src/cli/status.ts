export const enum Status {
  Success = 0,
  BadShader = 1,
  BadCommandLine = 2,
}

/** A mistake in the command line, which includes naming a file that cannot be used. */
export class UsageError extends Error {}

/** An error from the operating system, such as a missing file. */
export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && "syscall" in error;

/** Sets the exit status, unless a worse one is set. */
export function raiseStatus(status: Status): void {
  process.exitCode = Math.max(Number(process.exitCode ?? Status.Success), status);
}
