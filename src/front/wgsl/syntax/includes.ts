// `#include`, which WGSL lacks and nearly every project adds. The lexer reads the file in place.
import { fail } from "../../../base/diagnostics.js";
import type { Position, SourceFile, Sources } from "../../../base/sources.js";
import { checkIncluded } from "../../preprocess/included.js";
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES } from "../../preprocess/limits.js";

type Resolver = (name: string, fromFileName: string, options: { system: boolean }) => unknown;

/** The name may also have single quotes or none, and a semicolon after it, as bundlers allow. */
const DIRECTIVE =
  /(#[ \t]*include\b[ \t]*)(?:("[^"\r\n]+"|'[^'\r\n]+'|<[^>\r\n]+>)|((?:[^\s;"'<>/]|\/(?![/*]))+))?;?/y;

export interface Inclusion {
  /** The offset after the directive. */
  readonly end: number;
  /** None if it has been read before. */
  readonly file: SourceFile | undefined;
}

export class Includes {
  /** In the order in which they were first read. */
  readonly names = new Set<string>();
  private count = 0;

  constructor(
    private readonly resolve: Resolver | undefined,
    private readonly sources: Sources,
  ) {}

  /**
   * Obeys the directive at an offset of the last of the `open` files, if there is one. WGSL has no
   * guards, so a file of declarations is read once, and one inside braces each time.
   */
  read(open: readonly SourceFile[], offset: number, isInBraces: boolean): Inclusion | undefined {
    const from = open[open.length - 1];
    DIRECTIVE.lastIndex = offset;
    const match = DIRECTIVE.exec(from.text);
    if (!match) return undefined;
    const [whole, keyword, quoted, bare] = match;
    const end = offset + whole.length;
    const position = from.base + offset + keyword.length;
    const name = quoted?.slice(1, -1) ?? bare;
    if (!name) fail("invalid-directive", 'expected "name" or <name> after #include', position);
    const stop = (code: string, message: string, hint?: string): never =>
      fail(code, message, position, { length: (quoted ?? bare).length, hint });

    const found = checkIncluded(
      this.resolve?.(name, from.name, { system: quoted?.[0] === "<" }),
      name,
    );
    if (!found) {
      const hint = this.resolve ? undefined : "the 'include' option supplies included files";
      return stop("include-not-found", `cannot find the included file '${name}'`, hint);
    }
    const { fileName, source } = found;
    if (!isInBraces && (this.names.has(fileName) || fileName === open[0].name))
      return { end, file: undefined };
    if (open.length > MAX_INCLUDE_DEPTH)
      stop("limit-exceeded", `includes are nested more than ${MAX_INCLUDE_DEPTH} deep`);
    if (++this.count > MAX_INCLUDES)
      stop("limit-exceeded", `the shader includes files more than ${MAX_INCLUDES} times`);
    this.names.add(fileName);
    return { end, file: this.sources.addText(fileName, source, position) };
  }
}

/** The `#include`s that lead to a position, outermost first, and then the position itself. */
function pathTo(sources: Sources, position: Position): Position[] {
  const includedAt = sources.locate(position)?.source.includedAt;
  return includedAt ? [...pathTo(sources, includedAt), position] : [position];
}

/** In the order of reading. An included file's positions are above all of its includer's. */
export function comesAfter(sources: Sources, position: Position, other: Position): boolean {
  const [path, otherPath] = [pathTo(sources, position), pathTo(sources, other)];
  const fork = path.findIndex((step, i) => step !== otherPath[i]);
  return path[fork] > otherPath[fork];
}
