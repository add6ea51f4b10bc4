// Splits spirv-as text into words, which white space or a comment sets apart.
import { type Details, fail } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { SourceFile } from "../../base/sources.js";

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
  `'${token.length > MAX_SHOWN_LENGTH ? `${token.slice(0, MAX_SHOWN_LENGTH)}...` : token}'`;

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

/** A byte for each UTF-16 unit, which is quicker to scan than a string, and then a zero. */
function codesOf(text: string): Uint8Array {
  const codes = new Uint8Array(text.length + 1);
  const { read, written } = encoder().encodeInto(text, codes);
  if (read === text.length && written === read) return codes;
  for (let at = 0; at < text.length; at++) codes[at] = Math.min(text.charCodeAt(at), Char.NotAscii);
  codes[text.length] = 0;
  return codes;
}

const isInName = (code: number): boolean =>
  (code >= Char.LowerA && code <= Char.LowerZ) ||
  code === Char.Underscore ||
  (code >= Char.Zero && code <= Char.Nine) ||
  (code >= Char.UpperA && code <= Char.UpperZ);

export class Scanner {
  readonly text: string;
  /** Of `codes`, to compare four at a time. */
  readonly view: DataView;
  token = Token.End;
  /** The token is `text[start]` up to `text[end]`. A string includes its quotes. */
  start = 0;
  end = 0;
  /** Of any token but a string, for a Lexicon. */
  hash = 0;
  /** Whether a string stands for just the characters between its quotes. */
  isVerbatim = true;
  private readonly codes: Uint8Array;
  /** Where the next token starts. */
  private at = 0;

  constructor(readonly source: SourceFile) {
    this.text = source.text;
    this.codes = codesOf(source.text);
    this.view = new DataView(this.codes.buffer);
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
    const { codes } = this;
    const start = (this.start = this.at);
    if (start >= codes.length - 1) {
      this.end = start;
      this.token = Token.End;
      return;
    }
    const first = codes[start];
    if (first === Char.Quote) this.scanString();
    else this.scanWord();
    this.at = this.skipSpace(this.end);
    if (first !== Char.Percent) {
      this.token = this.classify(first);
    } else if (codes[this.at] === Char.Equals) {
      this.token = Token.Result;
      this.at = this.skipSpace(this.at + 1);
    } else {
      this.token = Token.Id;
    }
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
    if (first === Char.Quote) return Token.String;
    if (first === Char.Bang) return Token.Raw;
    if (first !== Char.UpperO || this.codes[this.start + 1] !== Char.LowerP) return Token.Word;
    const third = this.codes[this.start + 2];
    return third >= Char.UpperA && third <= Char.UpperZ ? Token.Opcode : Token.Word;
  }

  private skipSpace(from: number): number {
    const { codes } = this;
    for (let at = from; ; at++) {
      let code = codes[at];
      while (code === Char.Space) code = codes[++at];
      if (code === Char.Semicolon) at = this.lineEnd(at) - 1;
      else if (code > Char.Space || at === codes.length - 1) return at;
    }
  }

  private lineEnd(from: number): number {
    const { codes } = this;
    let at = from;
    while (at < codes.length - 1 && codes[at] !== Char.Newline && codes[at] !== Char.Return) at++;
    return at;
  }

  private scanWord(): void {
    const { codes } = this;
    let at = this.start;
    let code = codes[at];
    let hash = 0;
    do {
      hash = Math.imul(hash ^ code, 0x01000193);
      code = codes[++at];
    } while (
      code > Char.Equals ||
      (code > Char.Space && code !== Char.Semicolon && code !== Char.Equals)
    );
    this.end = at;
    this.hash = (hash ^ (hash >>> 15)) & 0x3fffffff;
  }

  private scanString(): void {
    const { codes } = this;
    this.end = this.start + 1;
    this.isVerbatim = true;
    let at = this.end;
    for (; codes[at] !== 0; at++) {
      const code = codes[at];
      if (code === Char.Quote) {
        this.end = at + 1;
        return;
      }
      if (code === Char.Backslash || code === Char.Return) this.isVerbatim = false;
      if (code === Char.Backslash && codes[at + 1] !== 0) at++;
    }
    const problem = at < this.text.length ? "holds a zero byte" : "has no closing quote";
    this.refuse("syntax-error", `this string ${problem}`);
  }
}
