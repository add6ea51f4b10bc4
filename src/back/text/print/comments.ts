// Carries the source's comments over. It works on printed text that has the marks of a source map, so
// it serves every source and every target: a line of output takes the comments of the source's line.
import type { Location, SourceFile, Sources } from "../../../base/sources.js";
import { anyMark } from "./source-map.js";

/** The comments that belong to a line of code, as lines of their own. */
interface Remarks {
  readonly above: string[];
  readonly after: string[];
}

/** A string, a comment, or one character of code. */
const TOKENS = /"(?:\\.|[^"\\\n\r])*"|\/\/.*|\/\*[^]*?\*\/|\S/g;

/** They become line comments, so anything that ends a line in some language must end one here. */
const LINE_END = /\r\n|(?!\t)[\p{Cc}\u2028\u2029]/u;

function linesOf(comment: string): string[] {
  const isBlock = comment.startsWith("/*");
  const lines = (isBlock ? comment.slice(2, -2) : comment.slice(2)).split(LINE_END);
  // In GLSL a last backslash would take the next line along.
  const texts = lines.map((line) =>
    (isBlock ? line.replace(/^\s*\** ?/, " ") : line).replace(/[\s\\]+$/, ""),
  );
  return texts
    .filter((text, i) => text || (i > 0 && i < texts.length - 1) || !isBlock)
    .map((text) => `//${text}`);
}

/** By line. What stands above a directive goes with it. */
function remarksIn(file: SourceFile): Map<number, Remarks> {
  const remarks = new Map<number, Remarks>();
  let waiting: string[] = [];
  let last = 0;
  for (const { 0: token, index } of file.text.matchAll(TOKENS)) {
    const line = file.locate(index).physicalLine;
    if (/^\/[/*]/.test(token)) {
      (line === last ? (remarks.get(line) as Remarks).after : waiting).push(...linesOf(token));
    } else if (line !== last) {
      remarks.set((last = line), { above: waiting, after: [] });
      waiting = [];
    }
  }
  return remarks;
}

/** The text keeps its marks. */
export function withComments(marked: string, sources: Sources, fileName?: string): string {
  const marks = anyMark();
  const files = new Map<SourceFile, Map<number, Remarks>>();
  function remarksOf(file: SourceFile): Map<number, Remarks> {
    if (!files.has(file)) files.set(file, remarksIn(file));
    return files.get(file) as Map<number, Remarks>;
  }

  /** Each line's comments are given out once. */
  function take({ source, physicalLine }: Location): Remarks[] {
    const remarks = remarksOf(source).get(physicalLine);
    remarksOf(source).delete(physicalLine);
    return remarks ? [remarks] : [];
  }

  const root = sources.files.find(({ name }) => name === fileName) ?? sources.files[0];
  const [first] = root ? remarksOf(root).values() : [];
  const commented = marked.replace(/^( *).+/gm, (line, indent: string) => {
    const places = [...line.matchAll(marks)].flatMap(
      ([, position]) => sources.locate(Number(position)) ?? [],
    );
    const remarks = places.sort((a, b) => a.offset - b.offset).flatMap(take);
    const after = remarks.flatMap((each) => each.after);
    const trailing = after.length === 1 ? ` ${after.pop()}` : "";
    const above = [...remarks.flatMap((each) => each.above.splice(0)), ...after];
    return above.map((comment) => `${indent}${comment}\n`).join("") + line + trailing;
  });
  // What a file starts with, such as its licence, stays even if it stood above a directive.
  return first?.above.length ? `${first.above.join("\n")}\n\n${commented}` : commented;
}
