// Diagnostics that the command and the plugin make themselves.
import type { Diagnostic } from "../base/shader-error.js";
import { NOWHERE, SourceFile } from "../base/sources.js";

export const isError = ({ severity }: Diagnostic): boolean => severity === "error";

export const asError = (diagnostic: Diagnostic): Diagnostic => ({
  ...diagnostic,
  severity: "error",
});

/** An error about a file as a whole. */
export function aboutFile(file: string, code: string, message: string): Diagnostic {
  return { severity: "error", code, message, file, line: 0, column: 0, length: 0, notes: [] };
}

export function withNote(diagnostic: Diagnostic, code: string, message: string): Diagnostic {
  const note: Diagnostic = { ...aboutFile("", code, message), severity: "note" };
  return { ...diagnostic, notes: [...diagnostic.notes, note] };
}

/** The fields of a diagnostic that say where it is, for a part of a file's text. */
export function aboutText(
  file: string,
  text: string,
  offset: number,
  length: number,
): Omit<Diagnostic, "severity" | "code" | "message"> {
  const source = new SourceFile(file, text, 1, NOWHERE, false);
  const { line, column } = source.locate(offset);
  return { file, line, column, length, lineText: source.lineText(offset), notes: [] };
}
