import { fail } from "../../base/diagnostics.js";
import { MAX_KEPT_LENGTH } from "../../base/pool.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

const MAX_WORD_COUNT = 0xffff;
/** Up to here a loop is quicker than making a view for `set`. */
const MAX_COPIED_BY_HAND = 32;
const MIN_CAPACITY = 256;

const encoder = /* @__PURE__ */ new TextEncoder();

function failTooLong(count: number, position: Position): never {
  const message = `this needs ${count} words, and a SPIR-V instruction holds ${MAX_WORD_COUNT}`;
  return fail("limit-exceeded", message, position);
}

/** One part of a module's layout. Its words beyond `length` hold old data. */
export class Section {
  words = new Uint32Array(0);
  length = 0;
  private start = 0;

  /** A whole instruction of a few words. A longer one goes from `begin` to `end`. */
  put(op: Op, a?: number, b?: number, c?: number, d?: number): void {
    const start = this.length;
    const words = this.reserve(5);
    let end = start + 1;
    if (a !== undefined) words[end++] = a;
    if (b !== undefined) words[end++] = b;
    if (c !== undefined) words[end++] = c;
    if (d !== undefined) words[end++] = d;
    words[start] = ((end - start) << 16) | op;
    this.length = end;
  }

  /** Ends an instruction whose operands were stored in reserved words, up to `end`. */
  commit(op: Op, end: number, position: Position): void {
    const count = end - this.length;
    if (count > MAX_WORD_COUNT) failTooLong(count, position);
    this.words[this.length] = (count << 16) | op;
    this.length = end;
  }

  begin(op: Op): this {
    this.start = this.length;
    return this.word(op);
  }

  word(word: number): this {
    this.reserve(1)[this.length++] = word;
    return this;
  }

  all(words: readonly number[]): this {
    for (let i = 0; i < words.length; i++) this.word(words[i]);
    return this;
  }

  string(text: string): this {
    const words = this.reserve((text.length >> 2) + 1);
    let at = this.length;
    let word = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) return this.bytes(encoder.encode(text));
      word |= code << ((i & 3) << 3);
      if ((i & 3) === 3) {
        words[at++] = word;
        word = 0;
      }
    }
    words[at] = word;
    this.length = at + 1;
    return this;
  }

  end(position: Position = NOWHERE): void {
    const count = this.length - this.start;
    if (count > MAX_WORD_COUNT) failTooLong(count, position);
    this.words[this.start] |= count << 16;
  }

  /** Takes all the words of another section, which is then empty. */
  takeFrom(other: Section): void {
    this.reserve(other.length);
    this.length = other.copyTo(this.words, this.length);
    other.length = 0;
  }

  /** Gives the index after the last word. */
  copyTo(target: Uint32Array, at: number): number {
    const { words, length } = this;
    if (length > MAX_COPIED_BY_HAND) target.set(words.subarray(0, length), at);
    else for (let i = 0; i < length; i++) target[at + i] = words[i];
    return at + length;
  }

  clear(): void {
    this.length = 0;
    if (this.words.length > MAX_KEPT_LENGTH) this.words = new Uint32Array(0);
  }

  /** Gives the words, with room for `count` more. */
  reserve(count: number): Uint32Array {
    return this.length + count > this.words.length ? this.grow(count) : this.words;
  }

  private grow(count: number): Uint32Array {
    const longer = new Uint32Array(Math.max((this.length + count) * 2, MIN_CAPACITY));
    longer.set(this.words);
    return (this.words = longer);
  }

  private bytes(bytes: Uint8Array): this {
    const at = (i: number): number => bytes[i] ?? 0;
    for (let i = 0; i <= bytes.length; i += 4)
      this.word(at(i) | (at(i + 1) << 8) | (at(i + 2) << 16) | (at(i + 3) << 24));
    return this;
  }
}
