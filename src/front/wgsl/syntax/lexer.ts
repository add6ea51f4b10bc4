// Splits source into tokens. Template lists are discovered in the same trip, by the
// specification's algorithm, so the parser never has to guess what a '<' is.
import { characterCodes } from "../../../base/character-codes.js";
import { characterHint, characterName } from "../../../base/characters.js";
import { type Details, Fault } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { mapped } from "../../../base/lists.js";
import { bytePool, wordPool } from "../../../base/pool.js";
import type { Position, SourceFile } from "../../../base/sources.js";
import { Token as WordKind } from "../../preprocess/tokens.js";
import { hashStep, Words } from "../../preprocess/words.js";
import { Includes } from "./includes.js";
import { ASSIGNMENT_OFFSET, keywords, punctuation, Token } from "./tokens.js";

const enum Char {
  Null = 0,
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Hash = 35,
  Star = 42,
  Plus = 43,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Equals = 61,
  Greater = 62,
  Underscore = 95,
  A = 97,
  E = 101,
  F = 102,
  H = 104,
  I = 105,
  U = 117,
  X = 120,
  Z = 122,
  /** In the codes of a text, it also stands for all that is not ASCII. */
  Delete = 127,
  NextLine = 0x85,
  LeftToRight = 0x200e,
  RightToLeft = 0x200f,
  LineSeparator = 0x2028,
  ParagraphSeparator = 0x2029,
}

const LOWER_CASE_BIT = 0x20;
const NO_WORD = 0;

/** V8 takes long to read the Unicode classes. */
const unicodeIdentifier = lazy(() => /[_\p{XID_Start}]\p{XID_Continue}*/uy);
const HEX_FLOAT =
  /0[xX](?:(?:[\da-fA-F]*\.[\da-fA-F]+|[\da-fA-F]+\.)(?:[pP][+-]?\d+[fh]?)?|[\da-fA-F]+[pP][+-]?\d+[fh]?)/y;
/** To a line break, or to a null character, which is an error even there. */
const REST_OF_LINE = /[^\0\n\v\f\r\x85\u2028\u2029]*/y;
const HEX_INTEGER = /0[xX][\da-fA-F]+[iu]?/y;

const isDigit = (char: number): boolean => char >= Char.Zero && char <= Char.Nine;

const isLetter = (char: number): boolean =>
  ((char | LOWER_CASE_BIT) >= Char.A && (char | LOWER_CASE_BIT) <= Char.Z) ||
  char === Char.Underscore;

const isUnicodeBlank = (char: number): boolean =>
  char === Char.NextLine ||
  char === Char.LeftToRight ||
  char === Char.RightToLeft ||
  char === Char.LineSeparator ||
  char === Char.ParagraphSeparator;

/** Parallel arrays that end in `Token.End`. They are borrowed, so what follows that is arbitrary. */
export interface Tokens {
  readonly kinds: Uint8Array;
  readonly positions: Int32Array;
  /** The index in `spellings` of a word or a number. That of any other token has "". */
  readonly words: Int32Array;
  /** Each is there once, so that later tables hash it once and compare it at a glance. */
  readonly spellings: readonly string[];
  /** By the index of a `Token.Invalid`. */
  readonly faults: ReadonlyMap<number, Fault>;
}

/** With more, the text is no WGSL at all. */
const MAX_FAULTS = 50;

class Lexer implements Tokens {
  kinds: Uint8Array;
  positions: Int32Array;
  words: Int32Array;
  private readonly table = new Words();
  readonly spellings = this.table.spellings;
  readonly faults = new Map<number, Fault>();
  /** By word. */
  private readonly kindsOfWords = mapped(this.spellings, () => Token.End);
  /** Of the file that is being read. */
  private text: string;
  private base: Position;
  private codes: Uint8Array;
  /** That file, after those that include it. */
  private readonly open: SourceFile[];
  /** How many tokens the files so far can have. */
  private capacity: number;
  /** The braces that are open after the first `bracesUpTo` tokens. */
  private braces = 0;
  private bracesUpTo = 0;
  private count = 0;
  /** Each '<' that may yet turn out to start a template list, and the brackets open around it. */
  private readonly candidates: number[] = [];
  private readonly candidateDepths: number[] = [];
  private depth = 0;
  private readonly punctuation = punctuation();

  constructor(
    file: SourceFile,
    private readonly includes: Includes | undefined,
  ) {
    this.open = [file];
    this.text = file.text;
    this.base = file.base;
    this.codes = characterCodes(file.text);
    this.capacity = file.text.length + 1;
    this.kinds = bytePool.borrow(this.capacity);
    this.positions = wordPool.borrow(this.capacity);
    this.words = wordPool.borrow(this.capacity);
  }

  run(): void {
    this.readFile();
    this.add(Token.End, this.text.length, NO_WORD);
    this.table.close();
  }

  private readFile(): void {
    const { text, codes } = this;
    const { length } = text;
    let at = 0;
    while (at < length) {
      const char = codes[at];
      if (char === Char.Space || (char >= Char.Tab && char <= Char.Return)) at++;
      else if (isLetter(char)) at = this.word(at);
      else if (isDigit(char)) at = this.number(at);
      else if (char !== Char.Delete) at = this.symbol(at, char);
      else if (isUnicodeBlank(text.charCodeAt(at))) at++;
      else at = this.unicodeWord(at);
    }
    bytePool.giveBack(codes);
  }

  private include(at: number): number {
    for (; this.bracesUpTo < this.count; this.bracesUpTo++) {
      if (this.kinds[this.bracesUpTo] === Token.LeftBrace) this.braces++;
      if (this.kinds[this.bracesUpTo] === Token.RightBrace) this.braces--;
    }
    const inclusion = this.includes?.read(this.open, at, this.braces > 0);
    if (!inclusion) return this.invalidCharacter(at);
    const { end, file } = inclusion;
    if (!file) return end;
    this.capacity += file.text.length;
    if (this.capacity > Math.min(this.kinds.length, this.positions.length, this.words.length)) {
      this.kinds = bytePool.grow(this.kinds, this.capacity * 2);
      this.positions = wordPool.grow(this.positions, this.capacity * 2);
      this.words = wordPool.grow(this.words, this.capacity * 2);
    }
    const { text, base, codes } = this;
    this.open.push(file);
    [this.text, this.base, this.codes] = [file.text, file.base, characterCodes(file.text)];
    this.readFile();
    this.open.pop();
    [this.text, this.base, this.codes] = [text, base, codes];
    return end;
  }

  private add(kind: Token, at: number, word: number): void {
    const index = this.count++;
    this.kinds[index] = kind;
    this.positions[index] = this.base + at;
    this.words[index] = word;
  }

  private addSpelled(kind: Token, start: number, end: number, as: WordKind): number {
    const word = this.table.internRange(this.text, start, end, as);
    this.kindsOfWords[word] = kind;
    this.add(kind, start, word);
    return end;
  }

  private matchEnd(pattern: RegExp, start: number): number {
    pattern.lastIndex = start;
    return pattern.test(this.text) ? pattern.lastIndex : start;
  }

  private word(start: number): number {
    const { codes, kindsOfWords } = this;
    let end = start;
    let hash = 0;
    let char = codes[end];
    for (; isLetter(char) || isDigit(char); char = codes[++end]) hash = hashStep(hash, char);
    if (char === Char.Delete) return this.unicodeWord(start);
    const word = this.table.internHashed(this.text, start, end, WordKind.Identifier, hash);
    if (word === kindsOfWords.length)
      kindsOfWords.push(keywords().get(this.spellings[word]) ?? Token.Identifier);
    this.add(kindsOfWords[word], start, word);
    return end;
  }

  /** It may yet be ASCII, before a character that is no letter. */
  private unicodeWord(start: number): number {
    const end = this.matchEnd(unicodeIdentifier(), start);
    if (end === start) return this.invalidCharacter(start);
    const kind = keywords().get(this.text.slice(start, end)) ?? Token.Identifier;
    // The table tells short identifiers apart by their hashes, which holds only for ASCII.
    return this.addSpelled(kind, start, end, WordKind.String);
  }

  private digits(at: number): number {
    while (isDigit(this.codes[at])) at++;
    return at;
  }

  private number(start: number): number {
    const isZero = this.codes[start] === Char.Zero;
    if (isZero && (this.codes[start + 1] | LOWER_CASE_BIT) === Char.X) return this.hex(start);

    const wholeEnd = this.digits(start);
    let end = this.codes[wholeEnd] === Char.Dot ? this.digits(wholeEnd + 1) : wholeEnd;
    if ((this.codes[end] | LOWER_CASE_BIT) === Char.E) {
      const sign = this.codes[end + 1];
      const first = sign === Char.Plus || sign === Char.Minus ? end + 2 : end + 1;
      if (isDigit(this.codes[first])) end = this.digits(first);
    }
    let kind = end === wholeEnd ? Token.Integer : Token.Float;
    if (kind === Token.Integer && isZero && end > start + 1) {
      const details = { hint: "WGSL has no octal numbers" };
      return this.invalid(
        "invalid-literal",
        "a whole number cannot start with 0",
        start,
        end,
        details,
      );
    }
    const suffix = this.codes[end];
    if (suffix === Char.F || suffix === Char.H) {
      kind = Token.Float;
      end++;
    } else if (kind === Token.Integer && (suffix === Char.I || suffix === Char.U)) {
      end++;
    }
    return this.addSpelled(kind, start, end, WordKind.Number);
  }

  private hex(start: number): number {
    const floatEnd = this.matchEnd(HEX_FLOAT, start);
    const end = floatEnd > start ? floatEnd : this.matchEnd(HEX_INTEGER, start);
    if (end === start)
      return this.invalid("invalid-literal", "'0x' needs digits after it", start, start + 2);
    return this.addSpelled(
      floatEnd > start ? Token.Float : Token.Integer,
      start,
      end,
      WordKind.Number,
    );
  }

  private blockComment(start: number): number {
    let depth = 1;
    for (let at = start + 2; at < this.text.length; at++) {
      const char = this.codes[at];
      if (char === Char.Null) return this.invalidCharacter(at);
      if (char === Char.Slash && this.codes[at + 1] === Char.Star) {
        depth++;
        at++;
      } else if (char === Char.Star && this.codes[at + 1] === Char.Slash) {
        at++;
        if (--depth === 0) return at + 1;
      }
    }
    const hint = depth > 1 ? "block comments nest, so each '/*' needs its own '*/'" : undefined;
    return this.invalid("syntax-error", "this comment never ends", start, this.text.length, {
      length: 2,
      hint,
    });
  }

  private symbol(at: number, char: number): number {
    const next = this.codes[at + 1];
    let kind: Token = this.punctuation[char];
    let length = 1;
    switch (kind) {
      case Token.End:
        return char === Char.Hash ? this.include(at) : this.invalidCharacter(at);
      case Token.Dot:
        if (isDigit(next)) return this.number(at);
        break;
      case Token.Slash:
        if (next === Char.Slash) return this.matchEnd(REST_OF_LINE, at);
        if (next === Char.Star) return this.blockComment(at);
        break;
      case Token.Greater:
        if (this.closesTemplate()) kind = Token.TemplateEnd;
        break;
    }
    const longer = longerToken(kind, char, next);
    if (longer !== kind) length++;
    kind = longer;
    if (kind >= Token.Plus && this.codes[at + length] === Char.Equals) {
      kind += ASSIGNMENT_OFFSET;
      length++;
    }
    this.track(kind);
    this.add(kind, at, NO_WORD);
    return at + length;
  }

  private closesTemplate(): boolean {
    const { candidates, candidateDepths } = this;
    if (candidates.length === 0 || candidateDepths[candidates.length - 1] !== this.depth) {
      return false;
    }
    candidateDepths.pop();
    this.kinds[candidates.pop() as number] = Token.TemplateStart;
    return true;
  }

  /** Notes what a token means for template lists. */
  private track(kind: Token): void {
    switch (kind) {
      case Token.Less: {
        const previous = this.kinds[this.count - 1];
        if (previous !== Token.Identifier && previous !== Token.Var) return;
        this.candidates.push(this.count);
        this.candidateDepths.push(this.depth);
        return;
      }
      case Token.LeftParen:
      case Token.LeftBracket:
        this.depth++;
        return;
      case Token.RightParen:
      case Token.RightBracket:
        this.dropCandidates();
        if (this.depth > 0) this.depth--;
        return;
      case Token.AndAnd:
      case Token.OrOr:
        return this.dropCandidates();
      case Token.Semicolon:
      case Token.LeftBrace:
      case Token.Colon:
      case Token.Assign:
        this.depth = 0;
        return this.dropCandidates();
    }
  }

  private dropCandidates(): void {
    const { candidates, candidateDepths } = this;
    while (candidates.length > 0 && candidateDepths[candidates.length - 1] >= this.depth) {
      candidates.pop();
      candidateDepths.pop();
    }
  }

  /** The parser reports it on getting there, so that errors come in order and one to a statement. */
  private invalid(
    code: string,
    message: string,
    at: number,
    end: number,
    details?: Details,
  ): number {
    const { faults } = this;
    faults.set(this.count, new Fault(code, message, this.base + at, details));
    if (faults.size > MAX_FAULTS || this.codes[at] === Char.Null)
      throw faults.values().next().value;
    this.add(Token.Invalid, at, NO_WORD);
    return end;
  }

  private invalidCharacter(at: number): number {
    const char = String.fromCodePoint(this.text.codePointAt(at) as number);
    const details = { length: char.length, hint: CHARACTER_HINTS[char] ?? characterHint(char) };
    const message = `invalid character ${characterName(char)}`;
    return this.invalid("invalid-character", message, at, at + char.length, details);
  }
}

const CHARACTER_HINTS: Record<string, string | undefined> = {
  "#": "WGSL has no preprocessor, and only #include is added to it",
  "?": "WGSL has select(ifFalse, ifTrue, condition) in place of '?:'",
  "\0": "is the file saved as UTF-16? It must be UTF-8",
};

/** The token of two characters that starts with `kind`, other than an operator's assignment. */
function longerToken(kind: Token, char: number, next: number): Token {
  switch (kind) {
    case Token.Assign:
      return next === Char.Equals ? Token.Equal : kind;
    case Token.Bang:
      return next === Char.Equals ? Token.NotEqual : kind;
    case Token.Less:
      return next === Char.Equals ? Token.LessEqual : next === char ? Token.ShiftLeft : kind;
    case Token.Greater:
      return next === Char.Equals ? Token.GreaterEqual : next === char ? Token.ShiftRight : kind;
    case Token.Minus:
      return next === Char.Greater ? Token.Arrow : next === char ? Token.MinusMinus : kind;
    case Token.Plus:
      return next === char ? Token.PlusPlus : kind;
    case Token.And:
      return next === char ? Token.AndAnd : kind;
    case Token.Or:
      return next === char ? Token.OrOr : kind;
    default:
      return kind;
  }
}

export function tokenize(file: SourceFile, includes?: Includes): Tokens {
  const lexer = new Lexer(file, includes);
  lexer.run();
  return lexer;
}

/** Nothing may read the tokens after this. */
export function release({ kinds, positions, words }: Tokens): void {
  bytePool.giveBack(kinds);
  wordPool.giveBack(positions);
  wordPool.giveBack(words);
}
