// Cuts one text into tokens. It knows lines and comments, but no directives or macros.
import { characterCodes } from "../../base/character-codes.js";
import type { Diagnostics } from "../../base/diagnostics.js";
import { bytePool } from "../../base/pool.js";
import type { Position } from "../../base/sources.js";
import { Token } from "./tokens.js";
import { hashStep, type Words } from "./words.js";

const enum Char {
  Tab = 9,
  LineFeed = 10,
  VerticalTab = 11,
  FormFeed = 12,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Percent = 37,
  Ampersand = 38,
  LeftParen = 40,
  RightParen = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equal = 61,
  Greater = 62,
  Question = 63,
  LeftBracket = 91,
  Backslash = 92,
  RightBracket = 93,
  Caret = 94,
  Underscore = 95,
  LowerA = 97,
  LowerE = 101,
  LowerZ = 122,
  LeftBrace = 123,
  Bar = 124,
  RightBrace = 125,
  Tilde = 126,
}

/** Set in a lower-case letter. */
const CASE_BIT = 32;

const isDigit = (code: number): boolean => code >= Char.Zero && code <= Char.Nine;
const isLineEnd = (code: number): boolean => code === Char.LineFeed || code === Char.Return;
const isNameStart = (code: number): boolean =>
  ((code | CASE_BIT) >= Char.LowerA && (code | CASE_BIT) <= Char.LowerZ) ||
  code === Char.Underscore;

const NO_SPLICE = 0x3fffffff;

export class Lexer {
  /** Of the last token. */
  word = 0;
  position: Position = 0;
  isSpaced = false;
  startsLine = false;
  /** Inside a directive, the end of the line reads as `Token.End`. */
  stopsAtLineEnd = false;

  /** Without its line continuations. */
  private readonly text: string;
  private readonly codes: Uint8Array;
  private readonly end: number;
  private offset = 0;
  private isAtLineStart = true;
  /** For each continuation removed, its offset in `text` and its length. */
  private readonly splices: number[] = [];
  private splicesPassed = 0;
  private nextSplice = NO_SPLICE;

  constructor(
    text: string,
    /** The position of offset 0, plus the length of the continuations passed. */
    private base: Position,
    private readonly words: Words,
    /** Without it, the lexer reports nothing. */
    public diagnostics: Diagnostics | undefined,
  ) {
    this.text = text.includes("\\") ? this.joinLines(text) : text;
    this.end = this.text.length;
    this.codes = characterCodes(this.text);
  }

  /** It can give no more tokens after this. */
  close(): void {
    bytePool.giveBack(this.codes);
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
    let code = codes[start];
    if (start >= this.end || isLineEnd(code)) return this.punctuator(Token.End, start);
    this.startsLine = this.isAtLineStart;
    this.isAtLineStart = false;
    if (!isNameStart(code)) return this.nonName(code, start);

    let end = start;
    let hash = 0;
    do {
      hash = hashStep(hash, code);
      code = codes[++end];
    } while (isNameStart(code) || isDigit(code));
    this.offset = end;
    this.word = this.words.internHashed(this.text, start, end, Token.Identifier, hash);
    return Token.Identifier;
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

  /** Skips inactive lines, and the `#` of the next directive. False at the end of the text. */
  skipToDirective(): boolean {
    this.stopsAtLineEnd = false;
    do {
      this.skipLine();
      if (this.skipSpace() >= this.end) return false;
    } while (this.codes[this.offset] !== Char.Hash);
    this.position = this.positionOf(this.offset++);
    this.isAtLineStart = false;
    this.stopsAtLineEnd = true;
    return true;
  }

  private joinLines(text: string): string {
    let removed = 0;
    const joined = text.replace(/\\(?:\r\n?|\n)/g, (continuation: string, offset: number) => {
      this.splices.push(offset - removed, continuation.length);
      removed += continuation.length;
      return "";
    });
    this.nextSplice = this.splices[0] ?? NO_SPLICE;
    return joined;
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
      if (code === Char.Space || code === Char.Tab) {
        i++;
      } else if (isLineEnd(code)) {
        if (this.stopsAtLineEnd) break;
        this.isAtLineStart = true;
        i++;
      } else if (code === Char.Slash) {
        const end = this.commentEnd(i);
        if (end === i) break;
        i = end;
      } else if (code === Char.VerticalTab || code === Char.FormFeed) {
        i++;
      } else {
        break;
      }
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

  /** Narrower than C's preprocessing number: `0xE+1` is a sum, and `1.0.x` a swizzle. */
  private number(start: number): Token {
    const { codes } = this;
    let i = start;
    let code = codes[i];
    while (isDigit(code)) code = codes[++i];
    if (code === Char.Dot) {
      do code = codes[++i];
      while (isDigit(code));
    }
    if ((code | CASE_BIT) === Char.LowerE) {
      code = codes[++i];
      if (code === Char.Plus || code === Char.Minus) code = codes[++i];
    }
    while (isDigit(code) || isNameStart(code)) code = codes[++i];
    return this.spelled(Token.Number, start, i);
  }

  private nonName(code: number, start: number): Token {
    const second = this.codes[start + 1];
    const after = start + 1;
    switch (code) {
      case Char.LeftParen:
        return this.punctuator(Token.LeftParen, after);
      case Char.RightParen:
        return this.punctuator(Token.RightParen, after);
      case Char.LeftBracket:
        return this.punctuator(Token.LeftBracket, after);
      case Char.RightBracket:
        return this.punctuator(Token.RightBracket, after);
      case Char.LeftBrace:
        return this.punctuator(Token.LeftBrace, after);
      case Char.RightBrace:
        return this.punctuator(Token.RightBrace, after);
      case Char.Comma:
        return this.punctuator(Token.Comma, after);
      case Char.Semicolon:
        return this.punctuator(Token.Semicolon, after);
      case Char.Question:
        return this.punctuator(Token.Question, after);
      case Char.Tilde:
        return this.punctuator(Token.Tilde, after);
      case Char.Dot:
        return isDigit(second) ? this.number(start) : this.punctuator(Token.Dot, after);
      case Char.Colon:
        return this.either(second === code, Token.ColonColon, Token.Colon, after);
      case Char.Hash:
        return this.either(second === code, Token.HashHash, Token.Hash, after);
      case Char.Equal:
        return this.either(second === code, Token.EqualEqual, Token.Equal, after);
      case Char.Bang:
        return this.either(second === Char.Equal, Token.BangEqual, Token.Bang, after);
      case Char.Star:
        return this.operator(Token.Star, after);
      case Char.Slash:
        return this.operator(Token.Slash, after);
      case Char.Percent:
        return this.operator(Token.Percent, after);
      case Char.Plus:
        return this.doubling(second === code, Token.PlusPlus, Token.Plus, after);
      case Char.Minus:
        return this.doubling(second === code, Token.MinusMinus, Token.Minus, after);
      case Char.Ampersand:
        return this.doubling(second === code, Token.AmpersandAmpersand, Token.Ampersand, after);
      case Char.Caret:
        return this.doubling(second === code, Token.CaretCaret, Token.Caret, after);
      case Char.Bar:
        return this.doubling(second === code, Token.BarBar, Token.Bar, after);
      case Char.Less:
        if (second === code) return this.operator(Token.ShiftLeft, after + 1);
        return this.either(second === Char.Equal, Token.LessEqual, Token.Less, after);
      case Char.Greater:
        if (second === code) return this.operator(Token.ShiftRight, after + 1);
        return this.either(second === Char.Equal, Token.GreaterEqual, Token.Greater, after);
    }
    if (isDigit(code)) return this.number(start);
    const stringEnd = code === Char.Quote ? this.stringEnd(start) : start;
    if (stringEnd > start) return this.spelled(Token.String, start, stringEnd);
    const isPair = (this.text.codePointAt(start) ?? 0) > 0xffff;
    return this.spelled(Token.Stray, start, isPair ? after + 1 : after);
  }

  private either(isLong: boolean, long: Token, short: Token, after: number): Token {
    return isLong ? this.punctuator(long, after + 1) : this.punctuator(short, after);
  }

  private doubling(isDoubled: boolean, doubled: Token, single: Token, after: number): Token {
    return isDoubled ? this.punctuator(doubled, after + 1) : this.operator(single, after);
  }

  /** An operator that `=` turns into an assignment. */
  private operator(kind: Token, after: number): Token {
    const assigns = this.codes[after] === Char.Equal;
    return this.either(assigns, kind - Token.Plus + Token.PlusEqual, kind, after);
  }

  private punctuator(kind: Token, end: number): Token {
    this.offset = end;
    return (this.word = kind);
  }

  private spelled(kind: Token, start: number, end: number): Token {
    this.offset = end;
    this.word = this.words.internRange(this.text, start, end, kind);
    return kind;
  }
}
