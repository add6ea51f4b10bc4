import { type Diagnostic, formatDiagnostic } from "../base/shader-error.js";
import { writeStandardOutput } from "./files.js";

export interface ReportFlags {
  readonly json?: boolean;
  /** Standard output carries the result, so JSON must keep out of it. */
  readonly outputIsTaken?: boolean;
}

/** Node's `hasColors` knows NO_COLOR, FORCE_COLOR and TERM. */
const useColor = (): boolean => process.stderr.isTTY === true && process.stderr.hasColors();

export function printDiagnostics(
  diagnostics: readonly Diagnostic[],
  { json, outputIsTaken }: ReportFlags = {},
): void {
  if (json) {
    const text = `${JSON.stringify(diagnostics)}\n`;
    if (outputIsTaken) process.stderr.write(text);
    else writeStandardOutput(text);
    return;
  }
  for (const diagnostic of diagnostics) {
    process.stderr.write(`${formatDiagnostic(diagnostic, { color: useColor() })}\n`);
  }
}

/** For what is wrong with no shader in particular. It reads like commander's own errors. */
export function printError(message: string): void {
  process.stderr.write(`error: ${message}\n`);
}
