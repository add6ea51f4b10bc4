// Diagnostics as users receive them.

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  /** Stable across releases, such as "undeclared-identifier". */
  code: string;
  message: string;
  file: string;
  /** From 1. It is 0 for binary input. */
  line: number;
  /** From 1, in UTF-16 units. */
  column: number;
  length: number;
  /** For binary input: where the instruction starts. */
  wordOffset?: number;
  /** The line of source that `column` counts into. */
  lineText?: string;
  /** What to try, such as "did you mean 'normal'?". */
  hint?: string;
  /** The macro or include trail, overload candidates, an earlier declaration. */
  notes: Diagnostic[];
}

/** What every function throws for a bad shader. */
export class ShaderError extends Error {
  override readonly name = "ShaderError";

  constructor(readonly diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    super(errors.map((error) => formatDiagnostic(error)).join("\n"));
  }
}

const ANSI_STYLES = { error: "1;31", warning: "1;35", note: "1;36", bold: "1", caret: "1;32" };
type Paint = (style: keyof typeof ANSI_STYLES, text: string) => string;

/** Minified shaders are one line, so a long line is cut to this much around the column. */
const EXCERPT_WIDTH = 120;

function excerpt({ line, column, length, hint }: Diagnostic, text: string, paint: Paint): string {
  const start = column > EXCERPT_WIDTH ? column - EXCERPT_WIDTH / 2 : 0;
  const end = Math.max(start + EXCERPT_WIDTH, column + EXCERPT_WIDTH / 2);
  const head = start > 0 ? "..." : "";
  const shown = head + text.slice(start, end) + (end < text.length ? "..." : "");
  // Tabs stay tabs, so that the caret lines up at any tab width.
  const indent = (head + text.slice(start, column - 1)).replace(/[^\t]/gu, " ");
  const carets = "^".repeat(Math.max(1, Math.min(length, shown.length - indent.length)));
  const number = String(line).padStart(5);
  const pointer = paint("caret", hint ? `${carets} ${hint}` : carets);
  const printable = shown.replace(/[^\t\P{Cc}]/gu, "?");
  return `\n${number} | ${printable}\n${" ".repeat(number.length)} | ${indent}${pointer}`;
}

function placeOf({ severity, file, line, column, wordOffset }: Diagnostic): string {
  if (wordOffset !== undefined && line === 0) return `${file}:0:0: `;
  if (column > 0) return `${file}:${line}:${column}: `;
  return severity === "note" ? "  " : "";
}

/** A diagnostic as a compiler prints it: place, message, source line with a caret, and notes. */
export function formatDiagnostic(diagnostic: Diagnostic, options?: { color?: boolean }): string {
  const paint: Paint = (style, text) =>
    options?.color ? `\x1b[${ANSI_STYLES[style]}m${text}\x1b[0m` : text;
  const { severity, message, lineText, hint, wordOffset, notes } = diagnostic;
  let text = paint("bold", placeOf(diagnostic)) + paint(severity, `${severity}: `) + message;
  if (lineText !== undefined) text += excerpt(diagnostic, lineText, paint);
  else if (wordOffset !== undefined) text += `\n  at word ${wordOffset}${hint ? `: ${hint}` : ""}`;
  else if (hint) text += `\n  ${hint}`;
  for (const note of notes) text += `\n${formatDiagnostic(note, options)}`;
  return text;
}
