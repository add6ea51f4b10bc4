import type { Position } from "../../base/sources.js";
import type { Token, TokenList } from "./tokens.js";

/** A `TokenList` that is being written. */
export class Output implements TokenList {
  count = 0;
  kinds: Uint8Array;
  positions: Int32Array;
  words: Int32Array;

  constructor(
    readonly spellings: readonly string[],
    capacity: number,
  ) {
    // One buffer, because allocating one costs as much as lexing a hundred tokens.
    const buffer = new ArrayBuffer(capacity * 9);
    this.positions = new Int32Array(buffer, 0, capacity);
    this.words = new Int32Array(buffer, capacity * 4, capacity);
    this.kinds = new Uint8Array(buffer, capacity * 8, capacity);
  }

  push(kind: Token, word: number, position: Position): void {
    if (this.count === this.kinds.length) this.grow();
    const index = this.count++;
    this.kinds[index] = kind;
    this.words[index] = word;
    this.positions[index] = position;
  }

  private grow(): void {
    const { kinds, positions, words } = new Output(this.spellings, this.count * 2);
    kinds.set(this.kinds);
    positions.set(this.positions);
    words.set(this.words);
    this.kinds = kinds;
    this.positions = positions;
    this.words = words;
  }
}
