// Cuts one text into tokens. It knows lines and comments, but no directives or macros.
import { characterCodes } from "../../base/character-codes.js";
import type { Diagnostics } from "../../base/diagnostics.js";
import { bytePool } from "../../base/pool.js";
import type { Position } from "../../base/sources.js";
import { CODE_BITS, prepareSteps, State, steps } from "./automaton.js";
import { reportStray } from "./strays.js";
import { Token } from "./tokens.js";
import { hashStep, type Words } from "./words.js";

const enum Char {
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Hash = 35,
  LeftParen = 40,
  Star = 42,
  Slash = 47,
  Backslash = 92,
  /** As `characterCodes` gives it. */
  NotAscii = 127,
}

const isLineEnd = (code: number): boolean => code === Char.LineFeed || code === Char.Return;

const NO_SPLICE = 0x3fffffff;

/** A text as the lexer reads it. */
export class JoinedText {
  /** Without its line continuations. */
  readonly text: string;
  /** For each continuation removed, its offset in `text` and its length. */
  readonly splices: number[] = [];
  codes: Uint8Array;

  constructor(written: string) {
    this.text = this.joinLines(written);
    this.codes = characterCodes(this.text);
  }

  close(): void {
    bytePool.giveBack(this.codes);
  }

  private joinLines(text: string): string {
    let joined = "";
    let from = 0;
    for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", at + 1)) {
      if (!isLineEnd(text.charCodeAt(at + 1))) continue;
      const length = text.startsWith("\r\n", at + 1) ? 3 : 2;
      joined += text.slice(from, at);
      this.splices.push(joined.length, length);
      from = at + length;
    }
    return joined + text.slice(from);
  }
}

export class Lexer {
  /** Of the last token. */
  word = 0;
  position: Position = 0;
  isSpaced = false;
  startsLine = false;
  /** Inside a directive, the end of the line reads as `Token.End`. */
  stopsAtLineEnd = false;
  /** In the parts of a directive that are not free text, an invalid character is reported. */
  reportsStrays = false;

  /** Into the joined text. It may be moved forward, to the start or the end of a token. */
  offset = 0;

  private readonly text: string;
  private readonly codes: Uint8Array;
  private readonly end: number;
  private isAtLineStart = true;
  private readonly splices: readonly number[];
  private splicesPassed = 0;
  private nextSplice: number;
  /** While skipping: where the next block comment may start. */
  private nextComment = -1;

  constructor(
    private readonly source: JoinedText,
    /** The position of offset 0, plus the length of the continuations passed. */
    private base: Position,
    private readonly words: Words,
    /** Without it, the lexer reports nothing. */
    public diagnostics: Diagnostics | undefined,
  ) {
    prepareSteps();
    this.text = source.text;
    this.codes = source.codes;
    this.end = source.text.length;
    this.splices = source.splices;
    this.nextSplice = source.splices[0] ?? NO_SPLICE;
  }

  /** It can give no more tokens after this. */
  close(): void {
    this.source.close();
  }

  /** Goes back to the start of the text. */
  rewind(base: Position): void {
    this.base = base;
    this.offset = this.splicesPassed = 0;
    this.nextSplice = this.splices[0] ?? NO_SPLICE;
    this.isAtLineStart = true;
    this.stopsAtLineEnd = false;
  }

  next(): Token {
    const { codes } = this;
    const start = this.skipSpace();
    this.position = this.positionOf(start);
    let state: number = State.Start;
    let end = start;
    let hash = 0;
    for (;;) {
      const code = codes[end];
      const next = steps[(state << CODE_BITS) | code];
      if (next === State.Start) break;
      state = next;
      hash = hashStep(hash, code);
      end++;
    }
    if (state === State.Start) return this.irregular(start);
    this.pass(end);
    if (state >= Token.LeftParen && state < State.Whole) return (this.word = state);
    const kind = state === Token.Identifier ? state : Token.Number;
    this.word = this.words.internHashed(this.text, start, end, kind, hash);
    return kind;
  }

  /** Whether the next token is `(`, on this line or a later one. */
  seesLeftParen(): boolean {
    const { offset } = this;
    const found = this.codes[this.skipSpace()] === Char.LeftParen;
    // Leave one space unread, so that the next token still knows that it follows one.
    const last = this.codes[this.offset - 1];
    if (this.offset > offset && last <= Char.Space) this.offset--;
    return found;
  }

  /** The text between `<` and `>`, or between quotes, with them. A backslash is no escape here. */
  headerName(): string | undefined {
    const pattern = /<[^>\r\n]*>|"[^"\r\n]*"/y;
    pattern.lastIndex = this.skipSpace();
    const name = pattern.exec(this.text)?.[0];
    this.position = this.positionOf(this.offset);
    if (name) this.offset += name.length;
    return name;
  }

  /** The position just after the end of a directive's line, once that has been reached. */
  nextLinePosition(): Position {
    const { text, offset } = this;
    const ending = offset >= this.end ? 0 : text.startsWith("\r\n", offset) ? 2 : 1;
    return this.positionOf(offset) + ending;
  }

  /** Moves to the end of the line without making tokens. A comment may carry the line on. */
  skipLine(): void {
    const { codes, end } = this;
    let i = this.offset;
    while (i < end) {
      const code = codes[i];
      if (code > Char.Slash) i++;
      else if (isLineEnd(code)) break;
      else if (code === Char.Slash) i = Math.max(this.commentEnd(i), i + 1);
      else if (code === Char.Quote) i = Math.max(this.stringEnd(i), i + 1);
      else i++;
    }
    this.offset = i;
  }

  /** Skips inactive lines, up to one that starts with `#` or may hide one. False at the end. */
  skipToDirective(): boolean {
    const { codes } = this;
    this.stopsAtLineEnd = false;
    do {
      this.skipPlainLines();
      this.skipLine();
      if (this.skipSpace() >= this.end) return false;
    } while (codes[this.offset] !== Char.Hash && codes[this.offset] !== Char.NotAscii);
    this.isAtLineStart = false;
    this.stopsAtLineEnd = true;
    return true;
  }

  /** Passes the lines that have no `#` and open no comment, which the engine finds far faster. */
  private skipPlainLines(): void {
    const { codes, offset } = this;
    if (this.nextComment < offset) this.nextComment = this.find("/*");
    let i = Math.min(this.find("#"), this.nextComment);
    while (i > offset && !isLineEnd(codes[i])) i--;
    this.offset = i;
  }

  private find(piece: string): number {
    const found = this.text.indexOf(piece, this.offset);
    return found < 0 ? this.end : found;
  }

  /** Offsets must be asked for in order. */
  private positionOf(offset: number): Position {
    while (offset >= this.nextSplice) {
      this.base += this.splices[this.splicesPassed + 1];
      this.splicesPassed += 2;
      this.nextSplice = this.splices[this.splicesPassed] ?? NO_SPLICE;
    }
    return this.base + offset;
  }

  private skipSpace(): number {
    const { codes } = this;
    let i = this.offset;
    for (;;) {
      const code = codes[i];
      if (code > Char.Space) {
        const end = code === Char.Slash ? this.commentEnd(i) : i;
        if (end === i) break;
        i = end;
        continue;
      }
      if (code !== Char.Space && (code < Char.Tab || code > Char.Return)) break;
      if (isLineEnd(code)) {
        if (this.stopsAtLineEnd) break;
        this.isAtLineStart = true;
      }
      i++;
    }
    this.isSpaced = i > this.offset;
    return (this.offset = i);
  }

  /** The end of the comment at the slash at `start`, or `start` if there is none. */
  private commentEnd(start: number): number {
    const { codes, end } = this;
    const second = codes[start + 1];
    if (second === Char.Slash) {
      let i = start + 2;
      while (codes[i] > Char.Return || (i < end && !isLineEnd(codes[i]))) i++;
      return i;
    }
    if (second !== Char.Star) return start;
    const close = this.text.indexOf("*/", start + 2);
    if (close >= 0) return close + 2;
    const position = this.positionOf(start);
    this.diagnostics?.error("unterminated-comment", "this comment has no end", position, {
      length: 2,
    });
    return end;
  }

  /** The end of the string at `start`, or `start` if it is not closed on its line. */
  private stringEnd(start: number): number {
    const { codes, end } = this;
    for (let i = start + 1; i < end; i++) {
      const code = codes[i];
      if (code === Char.Quote) return i + 1;
      if (isLineEnd(code)) break;
      if (code === Char.Backslash && !isLineEnd(codes[i + 1])) i++;
    }
    return start;
  }

  /** The end, a string or a stray character. */
  private irregular(start: number): Token {
    const code = this.codes[start];
    if (start >= this.end || isLineEnd(code)) return (this.word = Token.End);
    const stringEnd = code === Char.Quote ? this.stringEnd(start) : start;
    const kind = stringEnd > start ? Token.String : Token.Stray;
    const isPair = (this.text.codePointAt(start) ?? 0) > 0xffff;
    this.pass(Math.max(stringEnd, start + (isPair ? 2 : 1)));
    this.word = this.words.internRange(this.text, start, this.offset, kind);
    if (kind === Token.Stray && this.reportsStrays && this.diagnostics)
      reportStray(this.words.spellings[this.word], this.position, this.diagnostics);
    return kind;
  }

  private pass(tokenEnd: number): void {
    this.offset = tokenEnd;
    this.startsLine = this.isAtLineStart;
    this.isAtLineStart = false;
  }
}
