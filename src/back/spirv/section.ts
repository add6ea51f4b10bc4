import { fail } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import type { Op } from "../../spirv/grammar/enums.generated.js";

const MAX_WORD_COUNT = 0xffff;

const encoder = /* @__PURE__ */ new TextEncoder();

/** One part of a module's layout. Words are kept signed, which V8 stores without boxing. */
export class Section {
  readonly words: number[] = [];
  private start = 0;

  begin(op: Op): this {
    this.start = this.words.length;
    this.words.push(op);
    return this;
  }

  word(word: number): this {
    this.words.push(word | 0);
    return this;
  }

  all(words: readonly number[]): this {
    for (const word of words) this.words.push(word | 0);
    return this;
  }

  string(text: string): this {
    const { words } = this;
    const start = words.length;
    let word = 0;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code >= 0x80) {
        words.length = start;
        return this.bytes(encoder.encode(text));
      }
      word |= code << ((i & 3) << 3);
      if ((i & 3) === 3) {
        words.push(word);
        word = 0;
      }
    }
    return this.word(word);
  }

  end(position: Position = NOWHERE): void {
    const count = this.words.length - this.start;
    if (count > MAX_WORD_COUNT) {
      const message = `this needs ${count} words, and a SPIR-V instruction holds ${MAX_WORD_COUNT}`;
      fail("limit-exceeded", message, position);
    }
    this.words[this.start] |= count << 16;
  }

  private bytes(bytes: Uint8Array): this {
    const at = (i: number): number => bytes[i] ?? 0;
    for (let i = 0; i <= bytes.length; i += 4) {
      this.words.push(at(i) | (at(i + 1) << 8) | (at(i + 2) << 16) | (at(i + 3) << 24));
    }
    return this;
  }
}
