// A shader's diagnostics, as one of its files shows them.
import { compileEntries, distinct, reportBug } from "../../api/check.js";
import type { OutputLanguage } from "../../api/compile-options.js";
import type { CompileResult } from "../../api/pipeline.js";
import type { Diagnostic } from "../../base/shader-error.js";
import { type Location, NOWHERE } from "../../base/sources.js";
import type { Analysis } from "../analysis/analysis.js";
import { LocatedDiagnostics } from "../analysis/located.js";
import type { Edit, Place, Problem, Span } from "../interface.js";
import { includeLines } from "../text/paths.js";
import { lineEnd } from "../text/phrases.js";

/** The diagnostics are in `diagnostics`, and there is no result if one is an error. */
export function translate(
  analysis: Analysis,
  to: OutputLanguage,
): { results?: CompileResult[]; diagnostics: LocatedDiagnostics } {
  const { source, entries, shader } = analysis;
  const diagnostics = new LocatedDiagnostics(shader.options.approximate);
  try {
    return { results: compileEntries(source, entries, to, diagnostics), diagnostics };
  } catch (error) {
    reportBug(error, diagnostics);
    return { diagnostics };
  }
}

function placeOf({ source, offset }: Location, length: number): Place {
  return {
    fileName: source.name,
    start: offset,
    end: Math.min(offset + length, source.text.length),
  };
}

/** The word that "did you mean" is about: the one at the place, or else a later one on its line. */
function fixFor({ hint, message }: Diagnostic, { source, offset }: Location): Edit | undefined {
  const text = /^did you mean '(.+?)'\?/.exec(hint ?? "")?.[1];
  const wrong = /(?:'#?@?(?:\w+::)*|supported: )([\p{L}\p{N}_.]+)/u.exec(message)?.[1];
  if (!text || !wrong) return undefined;
  const start =
    offset +
    source.text
      .slice(offset, lineEnd(source.text, offset))
      .toLowerCase()
      .indexOf(wrong.toLowerCase());
  return start < offset
    ? undefined
    : { fileName: source.name, start, end: start + wrong.length, text };
}

function problemsIn(
  fileName: string,
  analysis: Analysis,
  found: readonly Diagnostic[],
  { sources, positions }: LocatedDiagnostics,
): Problem[] {
  const locate = (diagnostic: Diagnostic): Location | undefined =>
    sources.locate(positions.get(diagnostic) ?? NOWHERE);

  /** The `#include` of this file that leads to a place in another. */
  function wayTo(location: Location | undefined): Span | undefined {
    let at = location;
    while (at && at.source.name !== fileName) at = sources.locate(at.source.includedAt);
    if (!at) return fileName === analysis.shader.fileName ? { start: 0, end: 0 } : undefined;
    const { offset } = at;
    const { start = offset, end = offset } =
      includeLines(at.source.text).find((line) => line.start === offset + 1) ?? {};
    return { start, end };
  }

  return found.flatMap((diagnostic): Problem[] => {
    const { code, message, hint, length } = diagnostic;
    const severity = diagnostic.severity === "error" ? "error" : "warning";
    const location = locate(diagnostic);
    const notes = diagnostic.notes
      .filter((note) => note.message !== "included from here")
      .map((note) => {
        const at = locate(note);
        return at && !at.source.name.startsWith("<")
          ? { message: note.message, place: placeOf(at, note.length) }
          : { message: note.message };
      });
    if (location?.source.name === fileName) {
      const { start, end } = placeOf(location, length);
      return [
        { start, end, severity, code, message, hint, notes, fix: fixFor(diagnostic, location) },
      ];
    }
    const span = severity === "error" ? wayTo(location) : undefined;
    if (!span) return [];
    if (!location) return [{ ...span, severity, code, message, hint, notes }];
    const name = location.source.name.replace(/.*\//, "");
    const own = name.startsWith("<")
      ? []
      : [{ message: "the error is here", place: placeOf(location, length) }];
    return [
      {
        ...span,
        severity,
        code,
        message: `in ${name}: ${message}`,
        hint,
        notes: [...own, ...notes],
      },
    ];
  });
}

/** An analysis never changes, so each is compiled once. */
const translations = new WeakMap<Analysis, LocatedDiagnostics[]>();

function targetDiagnostics(analysis: Analysis): LocatedDiagnostics[] {
  const targets = analysis.entries.length > 0 ? [analysis.shader.options.to ?? []].flat() : [];
  if (!translations.has(analysis))
    translations.set(
      analysis,
      targets.map((to) => translate(analysis, to).diagnostics),
    );
  return translations.get(analysis) ?? [];
}

export function problemsOf(analysis: Analysis, fileName: string, withTargets: boolean): Problem[] {
  const ofTargets = withTargets ? targetDiagnostics(analysis) : [];
  return distinct([
    ...problemsIn(fileName, analysis, analysis.found, analysis.diagnostics),
    ...ofTargets.flatMap((each) => problemsIn(fileName, analysis, each.list, each)),
  ]);
}
