// The parser's place among the tokens, and how it reports and recovers.
import { quotedToken } from "../../../base/characters.js";
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Tokens } from "./lexer.js";
import { spellingOf, Token } from "./tokens.js";

export class Cursor {
  /** The kind of the next token. */
  token: Token;
  index = 0;
  expressionDepth = 0;
  statementDepth = 0;
  private readonly kinds: Uint8Array;
  private readonly positions: Int32Array;
  private readonly words: Int32Array;
  private readonly spellings: readonly string[];

  constructor(
    { kinds, positions, words, spellings }: Tokens,
    readonly diagnostics: Diagnostics,
  ) {
    this.kinds = kinds;
    this.positions = positions;
    this.words = words;
    this.spellings = spellings;
    this.token = kinds[0];
  }

  get position(): Position {
    return this.positions[this.index];
  }

  get text(): string {
    return this.spellings[this.words[this.index]];
  }

  at(token: Token): boolean {
    return this.token === token;
  }

  /** The kind of the token after the next. */
  peek(): Token {
    return this.at(Token.End) ? Token.End : this.kinds[this.index + 1];
  }

  advance(): void {
    this.token = this.kinds[++this.index];
  }

  /** Takes one '-' of a '--', as in `a--b` and `--b`. */
  splitMinus(): void {
    this.positions[this.index]++;
    this.token = this.kinds[this.index] = Token.Minus;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  /** `where` completes the message, as in "after the condition". */
  expect(token: Token, where: string): void {
    if (this.accept(token)) return;
    const expected = `'${spellingOf(token)}' ${where}`;
    // A forgotten ';' belongs to the line before, however far off the next token is.
    if (token === Token.Semicolon) this.unexpected(expected, undefined, this.previousEnd());
    this.unexpected(expected);
  }

  /** A name that a user may declare. */
  identifier(what: string): string {
    const { text, position } = this;
    if (this.token >= Token.Alias) {
      const kind = this.token === Token.Reserved ? "a reserved word" : "a keyword";
      fail("reserved-word", `expected ${what}, but '${text}' is ${kind}`, position);
    }
    if (this.token !== Token.Identifier) this.unexpected(what);
    if (text.startsWith("__")) fail("reserved-word", "a name cannot start with '__'", position);
    this.advance();
    return text;
  }

  /** A name that means something in one place only, which a keyword may spell too. */
  word(what: string): string {
    const { text } = this;
    if (this.token !== Token.Identifier && this.token < Token.Alias) this.unexpected(what);
    this.advance();
    return text;
  }

  unexpected(expected: string, hint?: string, position = this.position): never {
    const found = this.at(Token.End)
      ? "the end of the file"
      : quotedToken(this.spelling(this.index));
    return fail("syntax-error", `expected ${expected}, found ${found}`, position, { hint });
  }

  /**
   * Reports a fault, and skips the rest of the statement or declaration that began at `start`. At
   * the end of the file there is nothing to go on with, so the fault goes on up.
   */
  recover(caught: unknown, start: number): void {
    const faultAt = this.index;
    let braces = 0;
    let parentheses = 0;
    let index = start;
    for (; this.kinds[index] !== Token.End; index++) {
      const kind = this.kinds[index];
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen) parentheses--;
      if (kind === Token.LeftBrace) braces++;
      if (kind === Token.RightBrace && --braces < 0) break;
      const isInHeader = this.kinds[start] === Token.For && parentheses > 0;
      const isEnd = kind === Token.RightBrace || (kind === Token.Semicolon && !isInHeader);
      if (isEnd && braces === 0 && index >= faultAt && this.kinds[index + 1] !== Token.Else) {
        index++;
        break;
      }
    }
    if (this.kinds[index] === Token.End) throw caught;
    this.diagnostics.report(caught);
    this.index = Math.max(index, start + 1);
    this.token = this.kinds[this.index];
    this.expressionDepth = 0;
  }

  private spelling(index: number): string {
    return this.spellings[this.words[index]] || spellingOf(this.kinds[index]);
  }

  private previousEnd(): Position {
    return this.positions[this.index - 1] + this.spelling(this.index - 1).length;
  }
}
