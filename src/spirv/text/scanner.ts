// Splits spirv-as text into words, which white space or a comment sets apart.
import { type Details, fail } from "../../base/diagnostics.js";
import type { SourceFile } from "../../base/sources.js";

export const enum Char {
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Percent = 37,
  Zero = 48,
  Semicolon = 59,
  Equals = 61,
  UpperA = 65,
  UpperO = 79,
  UpperZ = 90,
  Backslash = 92,
  LowerP = 112,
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
  `'${token.length > MAX_SHOWN_LENGTH ? `${token.slice(0, MAX_SHOWN_LENGTH)}...` : token}'`;

/** The value of up to nine plain decimal digits, which is nearly every number, else -1. */
export function smallDecimal(text: string, start: number, end: number): number {
  const length = end - start;
  if (length < 1 || length > 9 || (length > 1 && text.charCodeAt(start) === Char.Zero)) return -1;
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - Char.Zero;
    if (digit < 0 || digit > 9) return -1;
    value = value * 10 + digit;
  }
  return value;
}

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

export class Scanner {
  readonly text: string;
  token = Token.End;
  /** The token is `text[start]` up to `text[end]`. A string includes its quotes. */
  start = 0;
  end = 0;
  /** Whether a string stands for just the characters between its quotes. */
  isVerbatim = true;
  /** Where the next token starts. */
  private at = 0;

  constructor(readonly source: SourceFile) {
    this.text = source.text;
    this.at = this.skipSpace(0);
    this.next();
  }

  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  get stringValue(): string {
    const written = this.text.slice(this.start + 1, this.end - 1);
    return withPlainLineBreaks(written, this.text, this.end).replace(/\\(.)/gs, "$1");
  }

  next(): void {
    const { text } = this;
    const start = (this.start = this.at);
    if (start >= text.length) {
      this.end = start;
      this.token = Token.End;
      return;
    }
    const first = text.charCodeAt(start);
    this.end = first === Char.Quote ? this.stringEnd(start + 1) : this.wordEnd(start + 1);
    this.at = this.skipSpace(this.end);
    if (first !== Char.Percent) {
      this.token = this.classify(first);
    } else if (this.at < text.length && text.charCodeAt(this.at) === Char.Equals) {
      this.token = Token.Result;
      this.at = this.skipSpace(this.at + 1);
    } else {
      this.token = Token.Id;
    }
  }

  /** Blames the current token. */
  refuse(code: string, message: string, details?: Details): never {
    const length = Math.max(1, this.spelling.search(/[\r\n]|$/));
    fail(code, message, this.source.base + this.start, { length, ...details });
  }

  private classify(first: number): Token {
    if (first === Char.Quote) return Token.String;
    if (first === Char.Bang) return Token.Raw;
    if (first !== Char.UpperO || this.end - this.start < 3) return Token.Word;
    const third = this.text.charCodeAt(this.start + 2);
    const isCapital = third >= Char.UpperA && third <= Char.UpperZ;
    return isCapital && this.text.charCodeAt(this.start + 1) === Char.LowerP
      ? Token.Opcode
      : Token.Word;
  }

  private skipSpace(from: number): number {
    const { text } = this;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= Char.Space) continue;
      if (code !== Char.Semicolon) break;
      at = this.lineEnd(at) - 1;
    }
    return at;
  }

  private lineEnd(from: number): number {
    const { text } = this;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === Char.Newline || code === Char.Return) break;
    }
    return at;
  }

  private wordEnd(from: number): number {
    const { text } = this;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code <= Char.Space || code === Char.Semicolon || code === Char.Equals) break;
    }
    return at;
  }

  private stringEnd(from: number): number {
    const { text } = this;
    this.end = from;
    this.isVerbatim = true;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === Char.Quote) return at + 1;
      if (code === 0) this.refuse("syntax-error", "a string cannot hold a zero byte");
      if (code === Char.Backslash || code === Char.Return) this.isVerbatim = false;
      if (code === Char.Backslash && text.charCodeAt(at + 1) !== 0) at++;
    }
    this.refuse("syntax-error", "this string has no closing quote");
  }
}
