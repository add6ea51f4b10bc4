// Cuts tokens into declarations by their brackets and semicolons alone, which GLSL and HLSL share with
// C. It claims a function, a struct or a constant only where the shape leaves no doubt.

import type { Rules } from "../language.js";
import { Output } from "../output.js";
import { Token } from "../tokens.js";

export const enum Shape {
  /** Anything else. It stays, whether code names it or not. */
  Other,
  Function,
  Struct,
  Constant,
  /** Of a function whose body comes later, or a body that holds one: it does not say all that it depends on. */
  Prototype,
  /** It bears on all that follows, as `precision` does, or either end of a namespace. */
  Setting,
}

export class Declaration {
  shape = Shape.Other;
  end = 0;
  /** The words that it declares. For `Other`, some that it does not declare may be among them. */
  names: number[] = [];
  /** Of a struct: those of its members that are plain functions. */
  methods: Declaration[] = [];
  /** Only one that may be dropped has it. */
  fingerprint: number | undefined = undefined;
  isKept = false;
  /** Of a function: the index of its brace. */
  body = 0;
  /** It bears on code that does not name it, or that comes before it. */
  isPervasive = false;

  constructor(readonly start: number) {}

  isInHead(index: number): boolean {
    return index >= this.start && index < this.body;
  }
}

const BEFORE_A_NAME = [
  Token.Identifier,
  Token.Greater,
  Token.ShiftRight,
  Token.RightBracket,
  Token.RightParen,
  Token.Comma,
  Token.LeftBrace,
  Token.RightBrace,
];

const AFTER_A_CALLEE = [Token.LeftParen, Token.Less];
const AFTER_A_VARIABLE = [Token.Equal, Token.LeftBracket];
const ANGLE_DEPTHS: Partial<Record<Token, number>> = {
  [Token.Less]: 1,
  [Token.Greater]: -1,
  [Token.ShiftRight]: -2,
};
const STATEMENT_KEYWORDS = ["return", "else", "do", "while", "for", "if"];

/** For each opening bracket, the index of its partner. Undefined if they do not pair up. */
function closersOf({ kinds, count }: Output): Int32Array | undefined {
  const closers = new Int32Array(count);
  const open: number[] = [];
  for (let i = 0; i < count; i++) {
    const kind = kinds[i];
    if (kind < Token.LeftParen || kind > Token.RightBrace) continue;
    // Each closing bracket follows its opening one in `Token`.
    if ((kind - Token.LeftParen) % 2 === 0) {
      open.push(i);
    } else {
      if (open.length === 0) return undefined;
      const opener = open.pop() as number;
      if (kinds[opener] !== kind - 1) return undefined;
      closers[opener] = i;
    }
  }
  return open.length === 0 ? closers : undefined;
}

class Outliner {
  private readonly kinds: Uint8Array;

  constructor(
    private readonly tokens: Output,
    private readonly closers: Int32Array,
    private readonly rules: Rules,
  ) {
    this.kinds = tokens.kinds;
  }

  declarationsIn(start: number, end: number): Declaration[] {
    const declarations: Declaration[] = [];
    while (start < end) {
      const declaration = this.declarationAt(start, end);
      declarations.push(declaration);
      start = declaration.end;
    }
    return declarations;
  }

  /** Marks those that complete or overload what an earlier one has left open. */
  markLateOnes(declarations: readonly Declaration[]): void {
    const { kinds, words } = this.tokens;
    const open = new Set<number>();
    for (const declaration of declarations) {
      const { start, end, names } = declaration;
      const keyword = this.textAt(start);
      const isTemplate = keyword === "template";
      if (isTemplate || keyword === "struct" || declaration.body > 0)
        declaration.isPervasive ||= names.some((name) => open.has(name));
      if (isTemplate || (keyword === "struct" && kinds[start + 2] === Token.Semicolon))
        for (const name of names) open.add(name);
      for (let i = start; isTemplate && i < end; i++)
        if (kinds[i] === Token.Identifier && AFTER_A_CALLEE.includes(kinds[i + 1]))
          open.add(words[i]);
    }
  }

  private textAt(index: number): string {
    return this.tokens.spellings[this.tokens.words[index]];
  }

  /** The index after a token, or after the group that it opens. */
  private after(index: number): number {
    return (this.closers[index] || index) + 1;
  }

  private declarationAt(start: number, limit: number): Declaration {
    const { kinds } = this;
    const declaration = new Declaration(start);
    const head = this.afterTemplateHead(start, limit);
    const keyword = this.textAt(head);
    const opensNamespace = keyword === "namespace" && kinds[start + 2] === Token.LeftBrace;
    if (opensNamespace || kinds[start] === Token.RightBrace) {
      declaration.shape = Shape.Setting;
      declaration.end = start + (opensNamespace ? 3 : 1);
      return declaration;
    }
    const endsAtBrace = keyword === "cbuffer" || keyword === "namespace";
    let paren = -1;
    let brace = -1;
    let hasInitializer = false;
    let i = head;
    for (
      ;
      i < limit && kinds[i] !== Token.Semicolon && kinds[i] !== Token.RightBrace;
      i = this.after(i)
    ) {
      if (kinds[i] === Token.LeftParen && paren < 0 && !hasInitializer) paren = i;
      declaration.isPervasive ||= !hasInitializer && this.reachesUnnamed(i);
      hasInitializer ||= kinds[i] === Token.Equal && this.textAt(i - 1) !== "operator";
      if (kinds[i] !== Token.LeftBrace || hasInitializer) continue;
      brace = i;
      if (endsAtBrace || this.opensBody(i)) break;
    }
    const end = (declaration.end = Math.min(this.after(i), limit));
    if (i === brace && !endsAtBrace) declaration.body = brace;

    const isPlain = !hasInitializer && !endsAtBrace && this.isPlainHead(head, paren, i);
    if (isPlain) {
      declaration.shape =
        i === brace && !this.holdsPrototype(brace) ? Shape.Function : Shape.Prototype;
      declaration.names = [this.tokens.words[paren - 1]];
    } else if (
      keyword === "struct" &&
      brace > 0 &&
      this.after(brace) === i &&
      this.isNamed(head + 1)
    ) {
      declaration.shape = Shape.Struct;
      declaration.names = [this.tokens.words[head + 1]];
      const members = this.declarationsIn(brace + 1, i - 1);
      declaration.methods = members.filter(({ shape }) => shape === Shape.Function);
    } else {
      // Parentheses before the initializer are those of `layout`.
      if (hasInitializer && brace < 0 && paren < 0 && this.isConstant(start))
        declaration.shape = Shape.Constant;
      if (keyword === "precision" || keyword === "using") declaration.shape = Shape.Setting;
      this.addNames(head, end, declaration.names);
    }
    return declaration;
  }

  /** A specialization's `template <>` is left as it is, and makes the declaration `Other`. */
  private afterTemplateHead(start: number, limit: number): number {
    const { kinds } = this;
    if (this.textAt(start) !== "template" || kinds[start + 2] !== Token.Identifier) return start;
    for (let i = start + 1, depth = 0; i < limit; i = this.after(i)) {
      depth += ANGLE_DEPTHS[kinds[i] as Token] ?? 0;
      if (depth <= 0) return i + 1;
      if (kinds[i] === Token.Semicolon) break;
    }
    return start;
  }

  /** At `operator`, at `invariant name;`, which must precede every use, or at the `::` of a static member. */
  private reachesUnnamed(index: number): boolean {
    const { kinds } = this;
    const afterName = kinds[index + 2];
    if (kinds[index] === Token.ColonColon) return AFTER_A_VARIABLE.includes(afterName);
    const text = this.textAt(index);
    return (
      text === "operator" ||
      (text === "invariant" && afterName !== Token.Identifier && afterName !== Token.LeftParen)
    );
  }

  /** Whether a body has a statement of the form `type name(...);`. */
  private holdsPrototype(brace: number): boolean {
    const { kinds, closers } = this;
    for (let i = brace + 3; i < closers[brace]; i++) {
      if (kinds[i] !== Token.LeftParen || kinds[i - 1] !== Token.Identifier) continue;
      const followsType = kinds[i - 2] === Token.Identifier || kinds[i - 2] === Token.RightBracket;
      if (!followsType || kinds[closers[i] + 1] !== Token.Semicolon) continue;
      if (![i - 2, i - 1].some((at) => STATEMENT_KEYWORDS.includes(this.textAt(at)))) return true;
    }
    return false;
  }

  /** Whether a brace comes after parameters, and perhaps a semantic or `const`. */
  private opensBody(brace: number): boolean {
    const { kinds } = this;
    let i = brace - 1;
    if (kinds[i - 1] === Token.Colon) i -= 2;
    else if (this.textAt(i) === "const") i--;
    return kinds[i] === Token.RightParen;
  }

  /** Whether it is `type name(...)`, with no attribute, qualified name or operator. */
  private isPlainHead(start: number, paren: number, last: number): boolean {
    const { kinds } = this;
    if (paren < start + 2 || kinds[paren - 1] !== Token.Identifier) return false;
    if (kinds[paren - 2] !== Token.Identifier && kinds[paren - 2] !== Token.Greater) return false;
    for (let i = start; i < paren; i++) {
      const isType = kinds[i] <= Token.Number || TYPE_PUNCTUATION.includes(kinds[i]);
      if (!isType || NOT_IN_A_PLAIN_HEAD.includes(this.textAt(i))) return false;
    }
    const next = this.after(paren);
    return next === last || (kinds[next] === Token.Colon && next + 2 === last);
  }

  private isNamed(name: number): boolean {
    const next = this.kinds[name + 1];
    return (
      this.kinds[name] === Token.Identifier && (next === Token.LeftBrace || next === Token.Colon)
    );
  }

  private isConstant(start: number): boolean {
    return this.rules.constantKeywords.every((keyword, i) => this.textAt(start + i) === keyword);
  }

  /** Every word that stands where a declared name could, outside parentheses, bodies and initializers. */
  private addNames(start: number, end: number, names: number[]): void {
    const { kinds } = this;
    let isInInitializer = false;
    for (let i = start; i < end;) {
      const kind: Token = kinds[i];
      if (kind === Token.Equal) isInInitializer = true;
      else if (kind === Token.Comma || kind === Token.Semicolon) isInInitializer = false;
      const isName =
        kind === Token.Identifier &&
        !isInInitializer &&
        i > start &&
        kinds[i + 1] !== Token.Identifier &&
        BEFORE_A_NAME.includes(kinds[i - 1]);
      if (isName) names.push(this.tokens.words[i]);
      const holdsNames = kind === Token.LeftBrace && !isInInitializer;
      i = holdsNames && !this.opensFunction(i) ? i + 1 : this.after(i);
    }
  }

  /** `cbuffer Frame : register(b0) {` ends as a function's head does. */
  private opensFunction(brace: number): boolean {
    if (!this.opensBody(brace)) return false;
    let i = brace;
    while (this.kinds[i] !== Token.LeftParen) i--;
    return this.textAt(i - 1) !== "register";
  }
}

const TYPE_PUNCTUATION = [Token.Less, Token.Greater, Token.Comma];
const NOT_IN_A_PLAIN_HEAD = ["template", "operator", "export", "typedef", "layout"];

/** Undefined if the brackets do not pair up. */
export function outline(tokens: Output, rules: Rules): Declaration[] | undefined {
  const closers = closersOf(tokens);
  if (!closers) return undefined;
  const outliner = new Outliner(tokens, closers, rules);
  const declarations = outliner.declarationsIn(0, tokens.count - 1);
  outliner.markLateOnes(declarations);
  return declarations;
}
