import { lazy } from "../../../base/lazy.js";

/** The order is that of `SPELLINGS`, and the parser relies on the ranges that comments name. */
export const enum Token {
  End,
  /** Text that is no token. The lexer has a fault for it. */
  Invalid,
  Identifier,
  Integer,
  Float,
  TemplateStart,
  TemplateEnd,

  // Punctuation.
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Comma,
  Dot,
  Colon,
  Semicolon,
  At,
  Arrow,
  Underscore,
  Bang,
  Tilde,
  PlusPlus,
  MinusMinus,
  AndAnd,
  OrOr,
  Assign,

  // Comparisons.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,

  // Binary operators, then their assignments in the same order.
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  PlusAssign,
  MinusAssign,
  StarAssign,
  SlashAssign,
  PercentAssign,
  AndAssign,
  OrAssign,
  XorAssign,
  ShiftLeftAssign,
  ShiftRightAssign,

  // Keywords.
  Alias,
  Break,
  Case,
  Const,
  ConstAssert,
  Continue,
  Continuing,
  Default,
  Diagnostic,
  Discard,
  Else,
  Enable,
  False,
  Fn,
  For,
  If,
  Let,
  Loop,
  Override,
  Requires,
  Return,
  Struct,
  Switch,
  True,
  Var,
  While,
  Reserved,
}

/** From a binary operator to its assignment. */
export const ASSIGNMENT_OFFSET = Token.PlusAssign - Token.Plus;

/** Of the tokens from `TemplateStart` to `While`. */
const SPELLINGS = `< > ( ) [ ] { } , . : ; @ -> _ ! ~ ++ -- && || = == != < <= > >=
  + - * / % & | ^ << >> += -= *= /= %= &= |= ^= <<= >>=
  alias break case const const_assert continue continuing default diagnostic discard else enable
  false fn for if let loop override requires return struct switch true var while`;

const RESERVED = `
  NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
  cast catch class co_await co_return co_yield coherent column_major common compile
  compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype
  delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external
  fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements
  import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module
  move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
  noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
  precise precision premerge priv protected pub public readonly ref regardless register
  reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
  static_assert static_cast std subroutine super target template this thread_local throw trait
  try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying
  virtual volatile wgsl where with writeonly yield`;

const spellings = lazy(() => SPELLINGS.split(/\s+/));

export const spellingOf = (token: Token): string => spellings()[token - Token.TemplateStart];

/** The words that are not identifiers. */
export const keywords = lazy(() => {
  const table = new Map<string, Token>([["_", Token.Underscore]]);
  for (let token = Token.Alias; token <= Token.While; token++) table.set(spellingOf(token), token);
  for (const word of RESERVED.trim().split(/\s+/)) table.set(word, Token.Reserved);
  return table;
});

/** By character code: the token that a character is by itself, or `End`. */
export const punctuation = lazy(() => {
  const table = new Uint8Array(128);
  for (let token = Token.LeftParen; token <= Token.Xor; token++) {
    const spelling = spellingOf(token);
    if (spelling.length === 1) table[spelling.charCodeAt(0)] = token;
  }
  return table;
});
