// Diagnostics that the command and the plugin make themselves.
import type { Diagnostic } from "../base/shader-error.js";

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
