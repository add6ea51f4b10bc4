// Splits spirv-as text into words, which white space or a comment sets apart.
import { quotedToken } from "../../base/characters.js";
import { type Details, fail } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { SourceFile } from "../../base/sources.js";
import { Scratch } from "./scratch.js";

export const enum Char {
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Percent = 37,
  Zero = 48,
  Nine = 57,
  Semicolon = 59,
  Equals = 61,
  UpperA = 65,
  UpperO = 79,
  UpperZ = 90,
  Backslash = 92,
  Underscore = 95,
  LowerA = 97,
  LowerP = 112,
  LowerZ = 122,
  NotAscii = 128,
}

export const enum Token {
  End,
  /** `%name`, with its `=`. */
  Result,
  /** `Op` and a capital letter. */
  Opcode,
  // Those that can be operands come last.
  Id,
  String,
  /** `!number`. */
  Raw,
  /** A number or an enumerant. */
  Word,
}

/** A longer token is cut short in a message. */
const MAX_SHOWN_LENGTH = 60;

export const quoted = (token: string): string =>
  quotedToken(token.length > MAX_SHOWN_LENGTH ? `${token.slice(0, MAX_SHOWN_LENGTH)}...` : token);

/**
 * A string with the line breaks that its author meant. Where the file's own lines end in CRLF, an
 * editor has changed those in the string too. The string ended at `end` in `text`.
 */
export function withPlainLineBreaks(value: string, text: string, end: number): string {
  if (!value.includes("\r\n")) return value;
  const next = text.indexOf("\n", end);
  const isCrlf = text[(next < 0 ? text.indexOf("\n") : next) - 1] === "\r";
  return isCrlf ? value.replaceAll("\r\n", "\n") : value;
}

const encoder = lazy(() => new TextEncoder());
const scratch = lazy(() => new Scratch());

/** A byte for each UTF-16 unit, which is quicker to scan than a string, and then four zeros. */
function codesOf(text: string): Uint8Array {
  const codes = new Uint8Array(scratch().take(text.length + 4), 0, text.length + 4);
  const { read, written } = encoder().encodeInto(text, codes);
  if (read === text.length && written === read) return codes;
  for (let at = 0; at < text.length; at++) codes[at] = Math.min(text.charCodeAt(at), Char.NotAscii);
  return codes.fill(0, text.length);
}

/** Codes are read four at a time, the first in the low byte. These have one value in each byte. */
const enum Four {
  Ones = 0x01010101,
  Spaces = Char.Space * Ones,
  Bangs = Char.Bang * Ones,
  Semicolons = Char.Semicolon * Ones,
  Equals = Char.Equals * Ones,
  TopBits = Ones << 7,
}

/** The lowest bit that this sets is in the first code that is less than its limit, if any is. */
const lessThan = (four: number, limits: Four): number => (four - limits) & ~four & Four.TopBits;

const wordEndsIn = (four: number): number =>
  lessThan(four, Four.Bangs) |
  lessThan(four ^ Four.Semicolons, Four.Ones) |
  lessThan(four ^ Four.Equals, Four.Ones);

/** The index of the byte that holds the lowest bit set. */
const firstMarked = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

const mix = (hash: number, four: number): number =>
  Math.imul(hash ^ (hash >>> 15) ^ four, 0x2f0b4c47);

const startsToken = (code: number): boolean => code > Char.Space && code !== Char.Semicolon;

const isInName = (code: number): boolean =>
  (code >= Char.LowerA && code <= Char.LowerZ) ||
  code === Char.Underscore ||
  (code >= Char.Zero && code <= Char.Nine) ||
  (code >= Char.UpperA && code <= Char.UpperZ);

/** Only the latest one can be used: they share their memory. */
export class Scanner {
  readonly text: string;
  /** Of `codes`, to read four at a time. */
  readonly view: DataView;
  token = Token.End;
  /** The token is `text[start]` up to `text[end]`. A string includes its quotes. */
  start = 0;
  end = 0;
  /** Of any token but a string, for a Lexicon. It has 30 bits, and the high ones are the best. */
  hash = 0;
  /** The codes that are left after the token's whole fours. */
  tail = 0;
  /** Whether a string stands for just the characters between its quotes. */
  isVerbatim = true;
  private readonly codes: Uint8Array;
  /** Where the next token starts. */
  private at = 0;

  constructor(readonly source: SourceFile) {
    this.text = source.text;
    this.codes = codesOf(source.text);
    this.view = new DataView(this.codes.buffer);
    this.rewind();
  }

  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  get stringValue(): string {
    const written = this.text.slice(this.start + 1, this.end - 1);
    return withPlainLineBreaks(written, this.text, this.end).replace(/\\(.)/gs, "$1");
  }

  /** Moves to the first token. */
  rewind(): void {
    this.at = this.skipSpace(0);
    this.next();
  }

  /** One method, so that the engine compiles it once and keeps its state in registers. */
  next(): void {
    const { codes, view } = this;
    const start = this.at;
    const first = codes[start];
    let at = start;
    if (first === Char.Quote) {
      at = this.stringEnd(start);
    } else if (first !== 0) {
      let hash = 0;
      let four = view.getInt32(at, true);
      // The first code is part of the word even if it is an '='.
      let ends = wordEndsIn(four | 0xff);
      while (ends === 0) {
        hash = mix(hash, four);
        four = view.getInt32((at += 4), true);
        ends = wordEndsIn(four);
      }
      const left = firstMarked(ends);
      const tail = four & ~(-1 << (left << 3));
      at += left;
      this.tail = tail;
      this.hash = mix(hash, tail) >>> 2;
    }
    this.start = start;
    this.end = at;

    if (codes[at] === Char.Space) {
      at++;
    } else if (codes[at] === Char.Newline) {
      let others = view.getInt32(++at, true) ^ Four.Spaces;
      while (others === 0) others = view.getInt32((at += 4), true) ^ Four.Spaces;
      at += firstMarked(others);
    }
    if (!startsToken(codes[at])) at = this.skipSpace(at);

    if (first !== Char.Percent) {
      this.token = this.classify(first);
    } else if (codes[at] !== Char.Equals) {
      this.token = Token.Id;
    } else {
      this.token = Token.Result;
      at += codes[at + 1] === Char.Space ? 2 : 1;
      if (!startsToken(codes[at])) at = this.skipSpace(at);
    }
    this.at = at;
  }

  /** Whether what follows the token's `%` is a name. */
  isIdName(): boolean {
    const { codes, start, end } = this;
    for (let at = start + 1; at < end; at++) if (!isInName(codes[at])) return false;
    return end > start + 1;
  }

  /** The token's value if it is up to nine plain decimal digits, as nearly every number is, else -1. */
  smallDecimal(): number {
    const { codes, start, end } = this;
    if (end - start > 9 || (end - start > 1 && codes[start] === Char.Zero)) return -1;
    let value = 0;
    for (let at = start; at < end; at++) {
      const digit = codes[at] - Char.Zero;
      if (digit < 0 || digit > 9) return -1;
      value = value * 10 + digit;
    }
    return value;
  }

  /** Blames the current token. */
  refuse(code: string, message: string, details?: Details): never {
    const length = Math.max(1, this.spelling.search(/[\r\n]|$/));
    fail(code, message, this.source.base + this.start, { length, ...details });
  }

  private classify(first: number): Token {
    if (first === 0) return Token.End;
    if (first === Char.Quote) return Token.String;
    if (first === Char.Bang) return Token.Raw;
    if (first !== Char.UpperO || this.codes[this.start + 1] !== Char.LowerP) return Token.Word;
    const third = this.codes[this.start + 2];
    return third >= Char.UpperA && third <= Char.UpperZ ? Token.Opcode : Token.Word;
  }

  /** Gives the offset of the next token, or the text's length. */
  private skipSpace(from: number): number {
    const { codes } = this;
    const { length } = this.text;
    let isComment = false;
    for (let at = from; at < length; at++) {
      const code = codes[at];
      if (code === Char.Semicolon) isComment = true;
      else if (code === Char.Newline || code === Char.Return) isComment = false;
      else if (code > Char.Space && !isComment) return at;
    }
    return length;
  }

  private stringEnd(start: number): number {
    const { codes } = this;
    this.isVerbatim = true;
    let at = start + 1;
    for (; codes[at] !== 0; at++) {
      const code = codes[at];
      if (code === Char.Quote) return at + 1;
      if (code === Char.Backslash || code === Char.Return) this.isVerbatim = false;
      if (code === Char.Backslash && codes[at + 1] !== 0) at++;
    }
    this.start = start;
    this.end = start + 1;
    const problem = at < this.text.length ? "holds a zero byte" : "has no closing quote";
    return this.refuse("syntax-error", `this string ${problem}`);
  }
}
