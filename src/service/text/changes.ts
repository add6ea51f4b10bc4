// How one text differs from the last.
import { lineEnd, lineStart } from "./phrases.js";

const MAX_SLIGHT_LENGTH = 1000;

/** The length of what both start with. */
export function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

/** The whole lines that hold every difference. */
export class Change {
  readonly start: number;
  readonly oldEnd: number;
  readonly newEnd: number;

  constructor(
    private readonly before: string,
    private readonly after: string,
  ) {
    const same = sharedStart(before, after);
    const growth = after.length - before.length;
    let end = before.length;
    while (end > same && end + growth > same && before[end - 1] === after[end + growth - 1]) end--;
    this.start = lineStart(before, same);
    this.oldEnd = lineEnd(before, end);
    this.newEnd = this.oldEnd + growth;
  }

  /** Whether it is a few statements, which can do nothing to the lines around them. */
  get isSlight(): boolean {
    const { start } = this;
    const lines = this.before.slice(start, this.oldEnd) + this.after.slice(start, this.newEnd);
    return lines.length <= MAX_SLIGHT_LENGTH && !/[{}#]|\/\*|\*\//.test(lines);
  }

  /** -1 for an offset in the lines that changed. */
  toNew(offset: number): number {
    if (offset < this.start) return offset;
    return offset < this.oldEnd ? -1 : offset + this.newEnd - this.oldEnd;
  }

  toOld(offset: number): number {
    return offset < this.newEnd
      ? Math.min(offset, this.oldEnd)
      : offset + this.oldEnd - this.newEnd;
  }
}
