// The parser's place in the tokens.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { Token, type TokenList } from "../../preprocess/tokens.js";

const EXPECTED: Partial<Record<Token, string>> = {
  [Token.Identifier]: "a name",
  [Token.String]: "a string",
};

export class Cursor {
  index = 0;
  kind: Token;
  readonly spellings: readonly string[];
  private readonly kinds: Uint8Array;
  private readonly positions: Int32Array;
  readonly words: Int32Array;
  private readonly last: number;

  constructor(private readonly tokens: TokenList) {
    this.kinds = tokens.kinds;
    this.positions = tokens.positions;
    this.words = tokens.words;
    this.spellings = tokens.spellings;
    this.last = tokens.count - 1;
    this.kind = this.kinds[0];
  }

  get count(): number {
    return this.last + 1;
  }

  get position(): Position {
    return this.positions[this.index];
  }

  get word(): number {
    return this.words[this.index];
  }

  get text(): string {
    return this.spellings[this.words[this.index]];
  }

  /** A method, because TypeScript would carry what it learns of `kind` past an `advance`. */
  at(kind: Token): boolean {
    return this.kind === kind;
  }

  peek(distance: number): Token {
    return this.kinds[Math.min(this.index + distance, this.last)];
  }

  /** Whether any token of the shader has such a spelling. */
  mentions(pattern: RegExp): boolean {
    return this.spellings.some((text, word) => pattern.test(text) && this.tokens.has(word));
  }

  moveTo(index: number): void {
    this.index = index;
    this.kind = this.kinds[index];
  }

  /** Passes the current token, and gives its position. */
  advance(): Position {
    const position = this.positions[this.index];
    if (this.index < this.last) this.kind = this.kinds[++this.index];
    return position;
  }

  /** From a `{` to after its `}`. */
  skipBraces(): void {
    let depth = 0;
    do {
      if (this.at(Token.LeftBrace)) depth++;
      if (this.at(Token.RightBrace)) depth--;
      this.advance();
    } while (depth > 0 && !this.at(Token.End));
  }

  accept(kind: Token): boolean {
    if (this.kind !== kind) return false;
    this.kind = this.kinds[++this.index];
    return true;
  }

  expect(kind: Token): Position {
    if (this.kind !== kind) this.unexpected(EXPECTED[kind] ?? `'${this.spellings[kind]}'`);
    return this.advance();
  }

  unexpected(expected: string, hint?: string): never {
    const found = this.kind === Token.End ? "the end of the file" : `'${this.text}'`;
    return fail("syntax-error", `expected ${expected}, found ${found}`, this.position, { hint });
  }
}
