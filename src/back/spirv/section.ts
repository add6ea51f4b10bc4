import { fail } from "../../base/diagnostics.js";
import { wordPool } from "../../base/pool.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

const MAX_WORD_COUNT = 0xffff;

const encoder = /* @__PURE__ */ new TextEncoder();

/** One part of a module's layout. */
export class Section {
  words = wordPool.borrow(0);
  length = 0;
  private start = 0;

  begin(op: Op): this {
    this.start = this.length;
    return this.word(op);
  }

  word(word: number): this {
    if (this.length === this.words.length) this.reserve(1);
    this.words[this.length++] = word;
    return this;
  }

  all(words: readonly number[]): this {
    for (const word of words) this.word(word);
    return this;
  }

  string(text: string): this {
    const start = this.length;
    let word = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) {
        this.length = start;
        return this.bytes(encoder.encode(text));
      }
      word |= code << ((i & 3) << 3);
      if ((i & 3) === 3) {
        this.word(word);
        word = 0;
      }
    }
    return this.word(word);
  }

  end(position: Position = NOWHERE): void {
    const count = this.length - this.start;
    if (count > MAX_WORD_COUNT) {
      const message = `this needs ${count} words, and a SPIR-V instruction holds ${MAX_WORD_COUNT}`;
      fail("limit-exceeded", message, position);
    }
    this.words[this.start] |= count << 16;
  }

  /** Takes all the words of another section, which is then empty. */
  takeFrom(other: Section): void {
    this.reserve(other.length);
    this.length = other.copyTo(this.words, this.length);
    other.length = 0;
  }

  /** Gives the index after the last word. */
  copyTo(target: Int32Array | Uint32Array, at: number): number {
    if (this.length > 0) target.set(this.words.subarray(0, this.length), at);
    return at + this.length;
  }

  /** Nothing can be done with it after this. */
  close(): void {
    wordPool.giveBack(this.words);
  }

  private reserve(count: number): void {
    if (this.length + count > this.words.length)
      this.words = wordPool.grow(this.words, (this.length + count) * 2);
  }

  private bytes(bytes: Uint8Array): this {
    const at = (i: number): number => bytes[i] ?? 0;
    for (let i = 0; i <= bytes.length; i += 4)
      this.word(at(i) | (at(i + 1) << 8) | (at(i + 2) << 16) | (at(i + 3) << 24));
    return this;
  }
}
