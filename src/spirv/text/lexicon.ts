import type { Scanner } from "./scanner.js";

interface Entry<T> {
  readonly hash: number;
  /** The spelling is `codes[start]` on, for `length`. */
  readonly codes: Uint8Array;
  readonly start: number;
  readonly length: number;
  readonly value: T;
  /** In the same bucket. */
  next: Entry<T> | undefined;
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

  get({ codes, start, end, hash }: Scanner): T | undefined {
    const length = end - start;
    for (let entry = this.buckets[hash & (this.buckets.length - 1)]; entry; entry = entry.next) {
      if (entry.hash !== hash || entry.length !== length) continue;
      const { codes: theirs, start: theirStart } = entry;
      let i = 0;
      while (i < length && theirs[theirStart + i] === codes[start + i]) i++;
      if (i === length) return entry.value;
    }
    return undefined;
  }

  /** The token must not be there yet. */
  add({ codes, start, end, hash }: Scanner, value: T): T {
    if (++this.size > this.buckets.length) this.grow();
    const length = end - start;
    if (!this.outlivesText) this.link({ hash, codes, start, length, value, next: undefined });
    else
      this.link({ hash, codes: codes.slice(start, end), start: 0, length, value, next: undefined });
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
