import { type Diagnostic, formatDiagnostic } from "../base/shader-error.js";
import { flagOf } from "./option-flags.js";
import { writeStandardError, writeStandardOutput } from "./streams.js";

export interface ReportFlags {
  readonly json?: boolean;
  /** Standard output carries the result, so JSON must keep out of it. */
  readonly outputIsTaken?: boolean;
}

/** Node's `hasColors` knows NO_COLOR, FORCE_COLOR and TERM. */
const useColor = (): boolean => process.stderr.isTTY === true && process.stderr.hasColors();

/** The library's messages name its options, which the command's user knows as flags. */
const withFlags = (text: string): string =>
  text.replace(/\bthe (?:options? '?(\w+)'?(?: and (\w+))?|(\w+) option\b)/g, (whole, ...parts) => {
    const flags = (parts.slice(0, 3) as (string | undefined)[])
      .flatMap((name) => name ?? [])
      .map(flagOf);
    return flags.includes(undefined) ? whole : flags.join(" and ");
  });

function reworded(diagnostic: Diagnostic): Diagnostic {
  // That message is the user's own.
  if (diagnostic.code.endsWith("-directive")) return diagnostic;
  const { message, hint } = diagnostic;
  return { ...diagnostic, message: withFlags(message), hint: hint && withFlags(hint) };
}

export function printDiagnostics(
  given: readonly Diagnostic[],
  { json, outputIsTaken }: ReportFlags = {},
): void {
  const diagnostics = given.map(reworded);
  if (json) {
    const text = `${JSON.stringify(diagnostics)}\n`;
    if (outputIsTaken) writeStandardError(text);
    else writeStandardOutput(text);
    return;
  }
  for (const diagnostic of diagnostics) {
    writeStandardError(`${formatDiagnostic(diagnostic, { color: useColor() })}\n`);
  }
}

/** For what is wrong with no shader in particular. It reads like commander's own errors. */
export function printError(message: string): void {
  writeStandardError(`error: ${message}\n`);
}
