// Collects the words that either dialect of text stands for, and where each instruction was written.
import { fail } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { lastAtMost, type Position } from "../../base/sources.js";
import { type BinaryModule, HEADER_WORDS, HeaderWord, moduleOf } from "../binary/module.js";
import { utf8Bytes } from "../binary/strings.js";
import { MAGIC_NUMBER, type SpirvVersion } from "../version.js";
import { lowestVersion } from "./lowest-version.js";
import { Scratch } from "./scratch.js";

const MAX_WORD_COUNT = 0xffff;
/** About how much text makes one word. Too high a guess only costs a copy. */
const CHARACTERS_PER_WORD = 8;

const scratch = lazy(() => new Scratch());

export interface Header {
  /** Default: the lowest that the instructions allow. */
  readonly version: SpirvVersion | undefined;
  readonly generator: number;
  readonly bound: number;
}

/** Only the latest one can write: they share their memory. */
export class ModuleWriter {
  words: Uint32Array;
  length = HEADER_WORDS;
  /** The offset of the instruction being written. */
  start = HEADER_WORDS;
  private readonly offsets: number[];
  private readonly positions: Position[];
  private count = 0;

  constructor(
    textLength: number,
    /** Stands for the header. */
    private readonly firstPosition: Position,
  ) {
    const capacity = 64 + Math.floor(textLength / CHARACTERS_PER_WORD);
    this.words = new Uint32Array(scratch().take(capacity * 4), 0, capacity);
    this.offsets = new Array(capacity >> 2);
    this.positions = new Array(capacity >> 2);
  }

  /** The first word is an opcode that `end` completes, or a raw word. */
  begin(first: number, position: Position): void {
    this.start = this.length;
    this.offsets[this.count] = this.length;
    this.positions[this.count++] = position;
    this.word(first);
  }

  end(): void {
    const count = this.length - this.start;
    if (count > MAX_WORD_COUNT) {
      const message = `this needs ${count} words, and a SPIR-V instruction holds ${MAX_WORD_COUNT}`;
      fail("limit-exceeded", message, this.positions[this.count - 1]);
    }
    this.words[this.start] |= count << 16;
  }

  word(word: number): void {
    if (this.length === this.words.length) this.grow();
    this.words[this.length++] = word;
  }

  /** Writes `text` from `start` up to `end` as a literal string. */
  string(text: string, start = 0, end = text.length): void {
    const first = this.length;
    let word = 0;
    for (let i = 0; i < end - start; i++) {
      const code = text.charCodeAt(start + i);
      if (code >= 0x80) {
        this.length = first;
        return this.bytes(utf8Bytes(text.slice(start, end)));
      }
      word |= code << ((i & 3) << 3);
      if ((i & 3) === 3) {
        this.word(word);
        word = 0;
      }
    }
    this.word(word);
  }

  finish({ version, generator, bound }: Header): BinaryModule {
    const words = this.words.slice(0, this.length);
    const positionOf = (offset: number): Position => this.positionOf(offset);
    words[HeaderWord.Magic] = MAGIC_NUMBER;
    words[HeaderWord.Generator] = generator;
    words[HeaderWord.Bound] = bound;
    words[HeaderWord.Version] = version ?? lowestVersion(moduleOf(words, positionOf));
    return moduleOf(words, positionOf);
  }

  private grow(): void {
    const larger = new Uint32Array(this.length * 2);
    larger.set(this.words);
    this.words = larger;
  }

  private bytes(bytes: Uint8Array): void {
    const at = (i: number): number => bytes[i] ?? 0;
    for (let i = 0; i <= bytes.length; i += 4) {
      this.word(at(i) | (at(i + 1) << 8) | (at(i + 2) << 16) | (at(i + 3) << 24));
    }
  }

  positionOf(offset: number): Position {
    const index = lastAtMost(this.offsets, offset, (start = Infinity) => start);
    return index < 0 ? this.firstPosition : this.positions[index];
  }
}
