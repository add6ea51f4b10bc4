import type { Scanner } from "./scanner.js";

interface Entry<T> {
  readonly hash: number;
  /** The spelling is in `view`, from `start`. */
  readonly view: DataView;
  readonly start: number;
  readonly length: number;
  readonly value: T;
  /** In the same bucket. */
  next: Entry<T> | undefined;
}

function isSpelledAt(
  { view, start, length }: Entry<unknown>,
  other: DataView,
  at: number,
): boolean {
  let i = 0;
  while (i + 4 <= length && view.getInt32(start + i, true) === other.getInt32(at + i, true)) i += 4;
  while (i < length && view.getUint8(start + i) === other.getUint8(at + i)) i++;
  return i === length;
}

/**
 * A map keyed by the scanner's current token. A `Map` would need each token cut out as a string and
 * hashed again, which costs more than all the rest of assembling.
 */
export class Lexicon<T> {
  private buckets: (Entry<T> | undefined)[] = new Array(256).fill(undefined);
  private size = 0;

  /** One that outlives the text copies its keys, so as not to keep the text alive. */
  constructor(private readonly outlivesText: boolean) {}

  get({ view, start, end, hash }: Scanner): T | undefined {
    for (let entry = this.buckets[hash & (this.buckets.length - 1)]; entry; entry = entry.next) {
      if (entry.hash === hash && entry.length === end - start && isSpelledAt(entry, view, start)) {
        return entry.value;
      }
    }
    return undefined;
  }

  /** The token must not be there yet. */
  add(scanner: Scanner, value: T): T {
    if (++this.size > this.buckets.length) this.grow();
    const { hash, end } = scanner;
    const view = this.outlivesText
      ? new DataView(scanner.view.buffer.slice(scanner.start, end))
      : scanner.view;
    const start = this.outlivesText ? 0 : scanner.start;
    this.link({ hash, view, start, length: end - scanner.start, value, next: undefined });
    return value;
  }

  private link(entry: Entry<T>): void {
    const index = entry.hash & (this.buckets.length - 1);
    entry.next = this.buckets[index];
    this.buckets[index] = entry;
  }

  private grow(): void {
    const old = this.buckets;
    this.buckets = new Array(old.length * 4).fill(undefined);
    for (let entry of old) {
      while (entry) {
        const { next } = entry;
        this.link(entry);
        entry = next;
      }
    }
  }
}
