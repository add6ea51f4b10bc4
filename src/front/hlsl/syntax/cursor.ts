// Moves over the tokens, and knows which names are types: HLSL cannot be parsed without that.
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import { type Directive, Token, type TokenList } from "../../preprocess/tokens.js";
import { OBJECT_KINDS } from "../objects.js";
import { NUMERIC_NAME } from "../types.js";
import { Modifier } from "./ast.js";

export const enum Meaning {
  Unknown = 0,
  /** Any other name. */
  Plain = 1 << 0,
  Type = 1 << 1,
  Template = 1 << 2,
  Keyword = 1 << 3,
  Modifier = 1 << 4,
}

/** Reserved. Those without an effect map to `None`. */
const MODIFIERS: Record<string, Modifier> = {
  const: Modifier.Const,
  static: Modifier.Static,
  uniform: Modifier.Uniform,
  groupshared: Modifier.GroupShared,
  typedef: Modifier.Typedef,
  unsigned: Modifier.Unsigned,
  row_major: Modifier.RowMajor,
  column_major: Modifier.ColumnMajor,
  in: Modifier.In,
  out: Modifier.Out,
  inout: Modifier.In | Modifier.Out,
  nointerpolation: Modifier.NoInterpolation,
  noperspective: Modifier.NoPerspective,
  extern: Modifier.None,
  inline: Modifier.None,
  export: Modifier.None,
  volatile: Modifier.None,
  snorm: Modifier.None,
  unorm: Modifier.None,
};

/** Modifiers only in front of a type, and names elsewhere. */
const CONTEXTUAL_MODIFIERS: Record<string, Modifier> = {
  precise: Modifier.Precise,
  globallycoherent: Modifier.Coherent,
  centroid: Modifier.Centroid,
  sample: Modifier.Sample,
  point: Modifier.Point,
  line: Modifier.Line,
  triangle: Modifier.Triangle,
  lineadj: Modifier.LineAdjacency,
  triangleadj: Modifier.TriangleAdjacency,
  vertices: Modifier.Vertices,
  indices: Modifier.Indices,
  primitives: Modifier.Primitives,
  payload: Modifier.Payload,
  linear: Modifier.None,
  center: Modifier.None,
  shared: Modifier.None,
};

const KEYWORDS =
  "break case cbuffer class continue default discard do else enum false for goto if interface " +
  "namespace operator return sizeof struct switch tbuffer template true typename union using while";

const builtInMeanings = lazy(() => {
  const meanings = new Map<string, Meaning>();
  const add = (names: Iterable<string>, meaning: Meaning): void => {
    for (const name of names) meanings.set(name, meaning);
  };
  add(KEYWORDS.split(" "), Meaning.Keyword);
  add(Object.keys(MODIFIERS), Meaning.Keyword | Meaning.Modifier);
  add(Object.keys(CONTEXTUAL_MODIFIERS), Meaning.Plain | Meaning.Modifier);
  add([...OBJECT_KINDS().keys(), "vector", "matrix"], Meaning.Type | Meaning.Template);
  add(["void", "string", "RayDesc", "BuiltInTriangleIntersectionAttributes"], Meaning.Type);
  add(["RawBufferLoad", "RawBufferStore", "static_cast"], Meaning.Plain | Meaning.Template);
  return meanings;
});

export class Cursor {
  protected index = 0;
  protected kind: Token;
  /** By word. */
  private readonly meanings: Uint8Array;
  /** Pairs of a word and the meaning that it gets back when the current scope ends. */
  private readonly hidden: number[] = [];
  private directivesPassed = 0;
  private packing = Modifier.None;

  constructor(
    protected readonly tokens: TokenList,
    private readonly directives: readonly Directive[],
    protected readonly diagnostics: Diagnostics,
  ) {
    this.kind = tokens.kinds[0];
    this.meanings = new Uint8Array(tokens.spellings.length);
  }

  protected get position(): Position {
    return this.tokens.positions[this.index];
  }

  protected get text(): string {
    return this.textAt(this.index);
  }

  protected textAt(index: number): string {
    return this.tokens.spellings[this.tokens.words[index]];
  }

  protected peek(distance = 1): Token {
    return this.tokens.kinds[Math.min(this.index + distance, this.tokens.count - 1)];
  }

  protected moveTo(index: number): void {
    this.kind = this.tokens.kinds[(this.index = index)];
  }

  protected advance(): void {
    if (this.kind !== Token.End) this.kind = this.tokens.kinds[++this.index];
  }

  /** A method, because the compiler would take `kind` to be unchanged after `advance`. */
  protected sees(kind: Token): boolean {
    return this.kind === kind;
  }

  protected accept(kind: Token): boolean {
    if (this.kind !== kind) return false;
    this.advance();
    return true;
  }

  protected acceptWord(word: string): boolean {
    return this.text === word && this.accept(Token.Identifier);
  }

  protected expect(kind: Token): void {
    if (this.accept(kind)) return;
    const wanted = `'${this.tokens.spellings[kind]}'`;
    if (kind !== Token.Semicolon || this.index === 0) this.expected(wanted);
    // A missing semicolon belongs to the line before.
    const message = `expected ${wanted} after '${this.textAt(this.index - 1)}'`;
    fail("syntax-error", message, this.tokens.positions[this.index - 1]);
  }

  protected expected(what: string): never {
    const found = this.kind === Token.End ? "the end of the file" : `'${this.text}'`;
    return fail("syntax-error", `expected ${what}, but found ${found}`, this.position);
  }

  protected identifier(what = "a name"): string {
    const { text } = this;
    if (this.kind !== Token.Identifier || this.meaning() & Meaning.Keyword) this.expected(what);
    this.advance();
    return text;
  }

  protected meaning(index = this.index): Meaning {
    if (this.tokens.kinds[index] !== Token.Identifier) return Meaning.Unknown;
    const word = this.tokens.words[index];
    if (this.meanings[word]) return this.meanings[word];
    const text = this.tokens.spellings[word];
    const meaning = builtInMeanings().get(text);
    return (this.meanings[word] =
      meaning ?? (NUMERIC_NAME.test(text) ? Meaning.Type : Meaning.Plain));
  }

  /** Gives the name at `index` a meaning for good: qualified names reach it from other scopes. */
  protected define(index: number, meaning: Meaning): void {
    this.meanings[this.tokens.words[index]] = this.meaning(index) | meaning;
  }

  /** Gives the name at `index` another meaning until the end of the scope. */
  protected shadow(index: number, meaning: Meaning): void {
    const old = this.meaning(index);
    if (old === meaning || old & Meaning.Modifier) return;
    this.hidden.push(this.tokens.words[index], old);
    this.meanings[this.tokens.words[index]] = meaning;
  }

  protected scoped<T>(parse: () => T): T {
    const { hidden } = this;
    const mark = hidden.length;
    try {
      return parse();
    } finally {
      for (let i = hidden.length - 2; i >= mark; i -= 2) this.meanings[hidden[i]] = hidden[i + 1];
      hidden.length = mark;
    }
  }

  protected seesModifier(): boolean {
    const meaning = this.meaning();
    if (!(meaning & Meaning.Modifier)) return false;
    if (meaning & Meaning.Keyword) return true;
    return !(meaning & Meaning.Type) && this.peek() === Token.Identifier;
  }

  protected modifiers(): Modifier {
    let modifiers = Modifier.None;
    for (; this.seesModifier(); this.advance()) {
      modifiers |= MODIFIERS[this.text] ?? CONTEXTUAL_MODIFIERS[this.text];
    }
    return modifiers;
  }

  /** What the last `#pragma pack_matrix` before here says. */
  protected matrixPacking(): Modifier {
    const { directives } = this;
    while (this.directivesPassed < directives.length) {
      const { tokenIndex, operands } = directives[this.directivesPassed];
      if (tokenIndex > this.index) break;
      this.directivesPassed++;
      const pragma = operands.map(({ text }) => text.toLowerCase()).join("");
      if (pragma === "pack_matrix(row_major)") this.packing = Modifier.PackedByRows;
      if (pragma === "pack_matrix(column_major)") this.packing = Modifier.PackedByColumns;
    }
    return this.packing;
  }

  /** Skips from an opening token to just after the one that closes it. */
  protected skipGroup(open: Token, close: Token): void {
    let depth = 0;
    do {
      if (this.kind === Token.End) this.expect(close);
      if (this.kind === open) depth++;
      else if (this.kind === close) depth--;
      this.advance();
    } while (depth > 0);
  }
}
