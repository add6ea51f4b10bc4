// The parser's place among the tokens, and how it reports and recovers.
import { quotedToken } from "../../../base/characters.js";
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Tokens } from "./lexer.js";
import { spellingOf, Token } from "./tokens.js";

/** No attribute holds one of these, however broken it is. */
const ENDS_ATTRIBUTE = [
  Token.End,
  Token.Semicolon,
  Token.LeftBrace,
  Token.RightBrace,
  Token.At,
  Token.Fn,
];

export class Cursor {
  /** The kind of the next token. */
  token: Token;
  index = 0;
  expressionDepth = 0;
  statementDepth = 0;
  /** The names in what was skipped after an error, any of which may have been declared there. */
  suspects: Set<string> | undefined = undefined;
  /** The index of the token at which the parser last went on after an error. */
  private resumedAt = -1;
  private readonly faults: Tokens["faults"];
  private readonly kinds: Uint8Array;
  private readonly positions: Int32Array;
  private readonly words: Int32Array;
  private readonly spellings: readonly string[];

  constructor(
    { kinds, positions, words, spellings, faults }: Tokens,
    readonly diagnostics: Diagnostics,
  ) {
    this.kinds = kinds;
    this.positions = positions;
    this.words = words;
    this.spellings = spellings;
    this.faults = faults;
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
    if (this.at(Token.Invalid)) throw this.faults.get(this.index);
    const found = this.at(Token.End)
      ? "the end of the file"
      : quotedToken(this.spelling(this.index));
    return fail("syntax-error", `expected ${expected}, found ${found}`, position, { hint });
  }

  /** Whether a function is next, perhaps after attributes. No block can hold one. */
  atFunction(): boolean {
    return this.kinds[this.afterAttributes(this.index)] === Token.Fn;
  }

  /** Reports a fault, and skips the rest of the statement or declaration that began at `start`. */
  recover(caught: unknown, start: number): void {
    this.diagnostics.report(caught);
    const { kinds } = this;
    const end = Math.max(this.endOfBroken(start), kinds[start] === Token.End ? start : start + 1);
    const suspects = (this.suspects ??= new Set());
    for (let i = start; i < end; i++)
      if (kinds[i] === Token.Identifier) suspects.add(this.spelling(i));
    this.index = this.resumedAt = end;
    this.token = kinds[end];
    this.expressionDepth = 0;
  }

  /** Goes on as if a block's `}` were here. One error serves for all the blocks that are open. */
  assumeBrace(): void {
    if (this.resumedAt === this.index) return;
    try {
      this.unexpected(this.at(Token.End) ? "'}' to end the block" : "'}' before the next function");
    } catch (caught) {
      this.diagnostics.report(caught);
    }
    this.suspects ??= new Set();
    this.resumedAt = this.index;
  }

  private endOfBroken(start: number): number {
    const { kinds, index: faultAt } = this;
    let braces = 0;
    let parentheses = 0;
    let index = start;
    for (; kinds[index] !== Token.End; index++) {
      const next = this.afterAttributes(index);
      if (kinds[next] === Token.Fn && index > start && index >= faultAt) break;
      index = next;
      const kind = kinds[index];
      if (kind === Token.End) break;
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen) parentheses--;
      if (kind === Token.LeftBrace) braces++;
      if (kind === Token.RightBrace && --braces < 0) break;
      const isInHeader = kinds[start] === Token.For && parentheses > 0;
      const isEnd = kind === Token.RightBrace || (kind === Token.Semicolon && !isInHeader);
      if (isEnd && braces === 0 && index >= faultAt && kinds[index + 1] !== Token.Else)
        return index + 1;
    }
    return index;
  }

  private afterAttributes(index: number): number {
    const { kinds } = this;
    while (kinds[index] === Token.At && !ENDS_ATTRIBUTE.includes(kinds[index + 1])) {
      index += 2;
      for (let depth = 0; depth > 0 || kinds[index] === Token.LeftParen; index++) {
        if (ENDS_ATTRIBUTE.includes(kinds[index])) break;
        if (kinds[index] === Token.LeftParen) depth++;
        if (kinds[index] === Token.RightParen) depth--;
      }
    }
    return index;
  }

  private spelling(index: number): string {
    return this.spellings[this.words[index]] || spellingOf(this.kinds[index]);
  }

  private previousEnd(): Position {
    return this.positions[this.index - 1] + this.spelling(this.index - 1).length;
  }
}
