/**
 * A place in the input, as one integer. Each file owns a range of positive positions, each token
 * copied out of a macro's body gets a negative one, and zero is nowhere.
 */
export type Position = number;
export const NOWHERE: Position = 0;

/** A position in terms that a person can use. Lines and columns count from 1, in UTF-16 units. */
export interface Location {
  readonly source: SourceFile;
  /** Into the text, or in words for binary input. */
  readonly offset: number;
  /** In the text, whatever `#line` says. */
  readonly physicalLine: number;
  /** The name and line follow `#line`. */
  readonly fileName: string;
  readonly line: number;
  readonly column: number;
}

export interface MacroExpansion {
  readonly macroName: string;
  /** The token in the macro's definition. */
  readonly spelledAt: Position;
  /** The macro's name where it was used, perhaps in another expansion. */
  readonly usedAt: Position;
}

/** One use of a macro, which owns a negative position for each token of the macro's body. */
interface MacroUse {
  /** The first of those positions, negated. */
  readonly first: number;
  readonly macroName: string;
  readonly spelledAt: readonly Position[];
  readonly usedAt: Position;
}

interface Renumbering {
  /** The index of the first line that it applies to. */
  readonly from: number;
  readonly line: number;
  readonly fileName: string;
}

/** The index of the last item whose key is at most `key`, or -1. */
export function lastAtMost<T>(
  items: readonly T[],
  key: number,
  keyOf: (item: T) => number,
): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class SourceFile {
  /** Of the lines as far as anyone has asked, and of the line after those. */
  private readonly starts = [0];
  /** The offsets after the last LF and the last CR that were found, or after the end. */
  private afterFeed = 0;
  private afterReturn = 0;
  private readonly renumberings: Renumbering[] = [];

  constructor(
    readonly name: string,
    /** Without a byte order mark. Empty for binary input. */
    readonly text: string,
    /** The position of offset 0. */
    readonly base: Position,
    readonly includedAt: Position,
    readonly isBinary: boolean,
  ) {}

  /** Gives the line that holds `offset` the number `line`, and counts on from there. */
  renumber(offset: number, line: number, fileName = this.locate(offset).fileName): void {
    this.renumberings.push({ from: this.lineIndex(offset), line, fileName });
  }

  locate(offset: number): Location {
    if (this.isBinary)
      return { source: this, offset, physicalLine: 0, fileName: this.name, line: 0, column: 0 };
    const index = this.lineIndex(offset);
    const renumbering = this.renumberings[lastAtMost(this.renumberings, index, (r) => r.from)];
    return {
      source: this,
      offset,
      physicalLine: index + 1,
      fileName: renumbering ? renumbering.fileName : this.name,
      line: renumbering ? renumbering.line + index - renumbering.from : index + 1,
      column: offset - this.starts[index] + 1,
    };
  }

  /** The line that holds `offset`, without its ending. */
  lineText(offset: number): string {
    const { starts } = this;
    const index = this.lineIndex(offset);
    return this.text.slice(starts[index], starts[index + 1]).replace(/[\r\n]/g, "");
  }

  private lineIndex(offset: number): number {
    const { starts, text } = this;
    const last = Math.min(offset, text.length);
    // The engine finds one character many times faster than it matches a pattern.
    for (let start = starts[starts.length - 1]; start <= last; starts.push(start)) {
      if (this.afterFeed <= start)
        this.afterFeed = text.indexOf("\n", start) + 1 || text.length + 1;
      if (this.afterReturn <= start)
        this.afterReturn = text.indexOf("\r", start) + 1 || text.length + 1;
      const isLoneReturn = this.afterReturn < this.afterFeed && text[this.afterReturn] !== "\n";
      start = isLoneReturn ? this.afterReturn : this.afterFeed;
    }
    return lastAtMost(starts, last, (start) => start);
  }
}

/** Every file and macro expansion of one compile. */
export class Sources {
  readonly files: SourceFile[] = [];
  private nextBase: Position = 1;
  private readonly macroUses: MacroUse[] = [];
  private expandedCount = 0;

  addText(name: string, text: string, includedAt: Position = NOWHERE): SourceFile {
    const content = text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
    return this.add(
      new SourceFile(name, content, this.nextBase, includedAt, false),
      content.length,
    );
  }

  addBinary(name: string, wordCount: number): SourceFile {
    return this.add(new SourceFile(name, "", this.nextBase, NOWHERE, true), wordCount);
  }

  /** Gives the position of the first token of a macro's body. Those of the others count down. */
  addExpansion(macroName: string, spelledAt: readonly Position[], usedAt: Position): Position {
    const first = this.expandedCount + 1;
    this.macroUses.push({ first, macroName, spelledAt, usedAt });
    this.expandedCount += spelledAt.length;
    return -first;
  }

  /** The expansions that led to a position, innermost first. */
  expansions(position: Position): MacroExpansion[] {
    const trail: MacroExpansion[] = [];
    while (position < 0) {
      const { first, macroName, spelledAt, usedAt } = this.macroUseAt(position);
      if (macroName) trail.push({ macroName, spelledAt: spelledAt[-position - first], usedAt });
      position = usedAt;
    }
    return trail;
  }

  /** The macro whose whole body is the token at this position, if there is one. */
  macroOfToken(position: Position): Omit<MacroExpansion, "usedAt"> | undefined {
    const { macroName, spelledAt } = this.macroUseAt(position);
    return macroName && spelledAt.length === 1 ? { macroName, spelledAt: spelledAt[0] } : undefined;
  }

  /** Where the user wrote it: for an expanded token, the outermost use of a macro. */
  locate(position: Position): Location | undefined {
    while (position < 0) position = this.macroUseAt(position).usedAt;
    const file = this.files[lastAtMost(this.files, position, (f) => f.base)];
    return file?.locate(position - file.base);
  }

  private macroUseAt(position: Position): MacroUse {
    return this.macroUses[lastAtMost(this.macroUses, -position, ({ first }) => first)];
  }

  private add(file: SourceFile, size: number): SourceFile {
    this.nextBase += size + 1; // The end of a file is a position too.
    this.files.push(file);
    return file;
  }
}
