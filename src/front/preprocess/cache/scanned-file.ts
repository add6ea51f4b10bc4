// A file's tokens, cut once and copied by every compile that reads it. They are cut with no regard to
// directives, so the real lexer still reads those, and the calls of macros.

import { bytePool } from "../../../base/pool.js";
import type { Position } from "../../../base/sources.js";
import type { KnownFile } from "../language.js";
import { JoinedText, Lexer } from "../lexer.js";
import { MacroTable } from "../macros.js";
import { Output } from "../output.js";
import { Token } from "../tokens.js";
import { adoptWord, Words } from "../words.js";

/** Roughly what a token and a word take in memory. */
const TOKEN_BYTES = 16;
const WORD_BYTES = 64;

/** Its bytes belong to the cache, and never go back to the pool. */
class KeptText extends JoinedText {
  constructor(written: string) {
    super(written);
    const borrowed = this.codes;
    this.codes = borrowed.slice(0, this.text.length + 1);
    bytePool.giveBack(borrowed);
  }

  override close(): void {}
}

export class ScannedFile {
  readonly joined: JoinedText;
  readonly skips = new Map<number, number>();
  /** The file's own. Each compile gives them other numbers. */
  readonly words = new Words();
  readonly kinds: Uint8Array;
  readonly wordsOfTokens: Int32Array;
  /** From the start of the file as it is written. */
  readonly positions: Int32Array;
  /** Offsets into the joined text. */
  readonly ends: Int32Array;
  readonly bytes: number;

  constructor(text: string) {
    this.joined = new KeptText(text);
    const lexer = new Lexer(this.joined, 0, this.words, undefined);
    const tokens = new Output([], (text.length >> 2) + 1);
    const ends: number[] = [];
    let kind: Token;
    do {
      kind = lexer.next();
      tokens.push(kind, lexer.word, lexer.position);
      ends.push(lexer.offset);
    } while (kind !== Token.End);
    this.kinds = tokens.kinds.slice(0, tokens.count);
    this.wordsOfTokens = tokens.words.slice(0, tokens.count);
    this.positions = tokens.positions.slice(0, tokens.count);
    this.ends = new Int32Array(ends);
    tokens.close();
    this.bytes =
      4 * text.length + TOKEN_BYTES * ends.length + WORD_BYTES * this.words.spellings.length;
  }
}

/** One reading of such a file. */
export class Replay implements KnownFile {
  readonly joined: JoinedText;
  readonly skips: Map<number, number>;
  /** The compile's word for each of the file's, or 0 until it is met. */
  private translations: Int32Array | undefined = undefined;
  /** No token before this one is still to come. */
  private next = 0;

  constructor(
    private readonly file: ScannedFile,
    private readonly base: Position,
    private readonly words: Words,
  ) {
    this.joined = file.joined;
    this.skips = file.skips;
  }

  copyPlainTokens(lexer: Lexer, macros: MacroTable, output: Output): void {
    const { file, base } = this;
    const { kinds, wordsOfTokens, positions } = file;
    let i = this.indexOf(lexer.position - base);
    // A header's name can hide the start of a comment, and then the two cut the text differently.
    if (positions[i] !== lexer.position - base) return;
    const translations = (this.translations ??= new Int32Array(file.words.spellings.length));
    for (i++; ; i++) {
      const kind: Token = kinds[i];
      let word = wordsOfTokens[i];
      if (kind < Token.LeftParen) {
        if (kind === Token.End) break;
        word = translations[word] ||= adoptWord(this.words, file.words, word);
        if (macros.get(word)) break;
      } else if (kind === Token.Hash) break;
      output.push(kind, word, base + positions[i]);
    }
    this.next = i;
    lexer.offset = file.ends[i - 1];
  }

  /** Of the first token that starts at or after a position. */
  private indexOf(position: number): number {
    const { positions } = this.file;
    let low = this.next;
    let high =
      low + 8 < positions.length && positions[low + 8] >= position ? low + 8 : positions.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (positions[middle] < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
