// Diagnostics as DXC grades and prints them.
import type { Diagnostic } from "../../../base/shader-error.js";
import { oneLine } from "../drop-in.js";
import { PREAMBLE } from "../preamble.js";

/**
 * The group in which DXC has each of our warnings. Builds pass -WX, and must not fail on a warning
 * that only Spirant gives, so that flag reaches only these.
 */
const GROUPS: Record<string, string | undefined> = {
  truncation: "conversion",
  "unknown-attribute": "ignored-attributes",
  "effect-ignored": "effects-syntax",
  "ignored-initializer": "vk-ignored-features",
  "index-out-of-range": "array-bounds",
  "literal-shift": "ambig-lit-shift",
  "macro-redefined": "macro-redefined",
  "warning-directive": "#warnings",
};

export class WarningRules {
  areHidden = false;
  private areErrors = false;
  private readonly shown = new Map<string, boolean>();
  private readonly fatal = new Map<string, boolean>();

  /** Takes what follows `-W`. A group that we lack has no warnings to turn on or off. */
  add(flag: string): void {
    const [, no, error, group] = /^(no-)?(X$|error$|error=)?(.*)$/s.exec(flag) as string[];
    if (!error && group === "everything") this.areHidden = Boolean(no);
    else if (!error) this.shown.set(group, !no);
    else if (group) this.fatal.set(group, !no);
    else this.areErrors = !no;
  }

  grade(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    return diagnostics.flatMap((diagnostic) => {
      if (diagnostic.severity === "error") return diagnostic;
      const group = GROUPS[diagnostic.code];
      const name = group ?? diagnostic.code;
      if (this.areHidden || this.shown.get(name) === false) return [];
      const isFatal = this.fatal.get(name) ?? (this.areErrors && group !== undefined);
      const message = `${oneLine(diagnostic)} [${isFatal ? "-Werror," : ""}-W${name}]`;
      return { ...diagnostic, severity: isFatal ? "error" : "warning", message, hint: undefined };
    });
  }
}

export const MESSAGE_FORMATS = {
  clang: ({ file, line, column }: Diagnostic): string => `${file}:${line}:${column}: `,
  msvc: ({ file, line, column }: Diagnostic): string => `${file}(${line},${column}) :  `,
};

type Format = (diagnostic: Diagnostic) => string;

const isIncludeNote = ({ message }: Diagnostic): boolean => message === "included from here";

export function describe(diagnostic: Diagnostic, place: Format): string {
  const { severity, column, lineText, notes } = diagnostic;
  const includers = notes.filter((note) => isIncludeNote(note) && note.file !== PREAMBLE).reverse();
  let text = includers.map(({ file, line }) => `In file included from ${file}:${line}:\n`).join("");
  text += `${column > 0 ? place(diagnostic) : ""}${severity}: ${oneLine(diagnostic)}\n`;
  if (lineText !== undefined) {
    const indent = lineText.slice(0, column - 1).replace(/[^\t]/gu, " ");
    text += `${lineText.replace(/[^\t\P{Cc}]/gu, "?")}\n${indent}^\n`;
  }
  for (const note of notes) if (!isIncludeNote(note)) text += describe(note, place);
  return text;
}
