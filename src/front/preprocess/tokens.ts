// What the preprocessor gives a parser.
import type { Position } from "../../base/sources.js";

export const enum Token {
  End,
  Identifier,
  /** Anything that starts like a number, suffix included. The language reads its value. */
  Number,
  /** Its spelling keeps the quotes and the escapes. */
  String,
  /** A character that is no token, such as `@`. It is an error only if it reaches a parser. */
  Stray,

  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Dot,
  Comma,
  Colon,
  ColonColon,
  Semicolon,
  Question,
  Hash,
  HashHash,
  Bang,
  Tilde,
  PlusPlus,
  MinusMinus,

  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  ShiftLeft,
  ShiftRight,
  Ampersand,
  Caret,
  Bar,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  EqualEqual,
  BangEqual,
  AmpersandAmpersand,
  CaretCaret,
  BarBar,

  Equal,
  // In the order of their operators above.
  PlusEqual,
  MinusEqual,
  StarEqual,
  SlashEqual,
  PercentEqual,
  ShiftLeftEqual,
  ShiftRightEqual,
  AmpersandEqual,
  CaretEqual,
  BarEqual,
}

/**
 * A whole translation unit in parallel arrays, closed by `Token.End`. Equal spellings share one
 * index, so a parser can keep what it knows about a name in an array and never hash it again.
 */
export interface TokenList {
  /** With the `End`. The arrays may be longer. */
  readonly count: number;
  readonly kinds: Uint8Array;
  readonly positions: Int32Array;
  /** Indices into `spellings`. Every token has one, and a punctuator's is its kind. */
  readonly words: Int32Array;
  readonly spellings: readonly string[];
  /** Whether the unit has a word, also in what a cache has dropped. */
  has(word: number): boolean;
  /** Lets a later compile have the arrays. */
  close(): void;
}

/** A directive that the preprocessor leaves to the language: `#version`, `#extension`, `#pragma`. */
export interface Directive {
  readonly name: string;
  readonly position: Position;
  /** The rest of its line, not expanded. */
  readonly operands: readonly { kind: Token; text: string; position: Position }[];
  /** How many tokens of the output come before it. */
  tokenIndex: number;
}

/** How tightly a binary operator binds, from 1 up. Any other token gives 0. */
export function precedenceOf(token: Token): number {
  switch (token) {
    case Token.BarBar:
      return 1;
    case Token.CaretCaret:
      return 2;
    case Token.AmpersandAmpersand:
      return 3;
    case Token.Bar:
      return 4;
    case Token.Caret:
      return 5;
    case Token.Ampersand:
      return 6;
    case Token.EqualEqual:
    case Token.BangEqual:
      return 7;
    case Token.Less:
    case Token.Greater:
    case Token.LessEqual:
    case Token.GreaterEqual:
      return 8;
    case Token.ShiftLeft:
    case Token.ShiftRight:
      return 9;
    case Token.Plus:
    case Token.Minus:
      return 10;
    case Token.Star:
    case Token.Slash:
    case Token.Percent:
      return 11;
    default:
      return 0;
  }
}
