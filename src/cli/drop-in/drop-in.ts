import type { Diagnostic } from "../../base/shader-error.js";

/** A stand-in for another program. */
export interface DropIn {
  readonly summary: string;
  /** The keys of its flag table, for the help. */
  readonly flags: readonly string[];
  /** Those that it has besides `-h` and `--help`. */
  readonly helpFlags?: readonly string[];
  /** The line in which the original gives its version, for the one whose flags these are. Builds read it. */
  readonly version?: string;
  /** Those that it has besides `--version`. */
  readonly versionFlags?: readonly string[];
  /** Gives the exit status. It may throw a UsageError. */
  run(args: readonly string[]): number | Promise<number>;
  /** The line that the original prints for a bad command line. */
  complaint(message: string): string;
  /** Its status for a bad command line, if not 1. */
  readonly usageStatus?: number;
}

/** A message with its hint, for formats that have one line for each diagnostic. */
export const oneLine = ({ message, hint }: Diagnostic): string =>
  (hint ? `${message}; ${hint}` : message)
    .replace(/\s*\n\s*/g, " ")
    .replace("the option approximate", "--approximate")
    .replace("the option useHighestVersion", "--use-highest-version")
    .replace("the option library", "--create-library");
