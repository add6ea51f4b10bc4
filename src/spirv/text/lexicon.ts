import type { Scanner } from "./scanner.js";

export interface Entry<T> {
  readonly hash: number;
  readonly length: number;
  /** The spelling's whole fours are in `view`, from `start`. */
  readonly view: DataView;
  readonly start: number;
  readonly tail: number;
  value: T;
  /** In the same bucket. */
  next: Entry<T> | undefined;
}

function spellsToken(entry: Entry<unknown>, { view, start, end, tail }: Scanner): boolean {
  if (entry.length !== end - start || entry.tail !== tail) return false;
  for (let i = (entry.length & ~3) - 4; i >= 0; i -= 4) {
    if (entry.view.getInt32(entry.start + i, true) !== view.getInt32(start + i, true)) return false;
  }
  return true;
}

/**
 * A map keyed by the scanner's current token. A `Map` would need each token cut out as a string and
 * hashed again, which costs more than all the rest of assembling.
 */
export class Lexicon<T> {
  private buckets: (Entry<T> | undefined)[];
  /** Leaves as many of a hash's high bits as pick a bucket. */
  private shift: number;
  private size = 0;

  /** One that outlives the scanner copies its keys. */
  constructor(
    private readonly outlivesScanner: boolean,
    expectedSize = 128,
  ) {
    this.shift = Math.clz32(expectedSize | 16) - 4;
    this.buckets = new Array(1 << (30 - this.shift));
  }

  get(scanner: Scanner): Entry<T> | undefined {
    const { hash } = scanner;
    for (let entry = this.buckets[hash >> this.shift]; entry; entry = entry.next) {
      if (entry.hash === hash && spellsToken(entry, scanner)) return entry;
    }
    return undefined;
  }

  /** The token must not be there yet. */
  add(scanner: Scanner, value: T): Entry<T> {
    if (++this.size * 2 > this.buckets.length) this.grow();
    const { hash, end, tail } = scanner;
    const view = this.outlivesScanner
      ? new DataView(scanner.view.buffer.slice(scanner.start, end))
      : scanner.view;
    const start = this.outlivesScanner ? 0 : scanner.start;
    const entry = { hash, length: end - scanner.start, view, start, tail, value, next: undefined };
    this.link(entry);
    return entry;
  }

  private link(entry: Entry<T>): void {
    const index = entry.hash >> this.shift;
    entry.next = this.buckets[index];
    this.buckets[index] = entry;
  }

  private grow(): void {
    const old = this.buckets;
    this.buckets = new Array(old.length * 4);
    this.shift -= 2;
    for (let entry of old) {
      while (entry) {
        const { next } = entry;
        this.link(entry);
        entry = next;
      }
    }
  }
}
