import { bytePool, wordPool } from "../../base/pool.js";
import type { Position } from "../../base/sources.js";
import { Token, type TokenList } from "./tokens.js";

/** A `TokenList` that is being written. */
export class Output implements TokenList {
  count = 0;
  kinds: Uint8Array;
  positions: Int32Array;
  words: Int32Array;
  /** The words as they were before a cache dropped any. */
  wholeWords: Int32Array | undefined = undefined;
  private capacity: number;

  constructor(
    readonly spellings: readonly string[],
    expectedCount: number,
  ) {
    this.kinds = bytePool.borrow(expectedCount);
    this.positions = wordPool.borrow(expectedCount);
    this.words = wordPool.borrow(expectedCount);
    this.capacity = Math.min(this.kinds.length, this.positions.length, this.words.length);
  }

  push(kind: Token, word: number, position: Position): void {
    if (this.count === this.capacity) this.grow();
    const index = this.count++;
    this.kinds[index] = kind;
    this.words[index] = word;
    this.positions[index] = position;
  }

  has(word: number): boolean {
    return (this.wholeWords ?? this.words.subarray(0, this.count)).includes(word);
  }

  close(): void {
    bytePool.giveBack(this.kinds);
    wordPool.giveBack(this.positions);
    wordPool.giveBack(this.words);
  }

  private grow(): void {
    const capacity = (this.capacity *= 2);
    this.kinds = bytePool.grow(this.kinds, capacity);
    this.positions = wordPool.grow(this.positions, capacity);
    this.words = wordPool.grow(this.words, capacity);
  }
}
