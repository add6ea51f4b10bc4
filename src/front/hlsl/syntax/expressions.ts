// Parses names, types and expressions.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { precedenceOf, Token } from "../../preprocess/tokens.js";
import { MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_NESTING } from "../../shared/limits.js";
import {
  type ArraySizes,
  type EnumSyntax,
  type ExpressionSyntax,
  Modifier,
  nameOf,
  type NameSyntax,
  type OperatorSyntax,
  type StructSyntax,
  Syntax,
  type TemplateArgument,
  type TypeSyntax,
} from "./ast.js";
import { Cursor, Meaning } from "./cursor.js";

const NO_SIZES: ArraySizes = [];
const ESCAPES: Record<string, string | undefined> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  0: "\0",
};

export abstract class ExpressionParser extends Cursor {
  /** Of the function that is being parsed. */
  protected assigned = new Set<string>();
  private nesting = 0;
  private isInTemplateArguments = false;

  protected abstract definition(): StructSyntax | EnumSyntax;

  protected expression(): ExpressionSyntax {
    let left = this.assignment();
    while (this.kind === Token.Comma) {
      const { index } = this;
      this.advance();
      left = this.operator(Syntax.Binary, index, [left, this.assignment()]);
    }
    return left;
  }

  protected assignment(): ExpressionSyntax {
    const left = this.binary(1);
    const { index, kind } = this;
    if (kind === Token.Question) {
      this.advance();
      const then = this.nested(() => this.expression());
      this.expect(Token.Colon);
      const otherwise = this.nested(() => this.assignment());
      return this.operator(Syntax.Conditional, index, [left, then, otherwise]);
    }
    if (kind < Token.Equal) return left;
    this.advance();
    this.noteAssigned(left);
    return this.operator(Syntax.Assignment, index, [left, this.initializer()]);
  }

  protected initializer(): ExpressionSyntax {
    const { position } = this;
    if (!this.accept(Token.LeftBrace)) return this.nested(() => this.assignment());
    const items: ExpressionSyntax[] = [];
    while (!this.accept(Token.RightBrace)) {
      items.push(this.nested(() => this.initializer()));
      if (!this.accept(Token.Comma) && !this.sees(Token.RightBrace)) this.expected("',' or '}'");
    }
    return { kind: Syntax.List, position, items };
  }

  protected arguments(): ExpressionSyntax[] {
    this.expect(Token.LeftParen);
    const args: ExpressionSyntax[] = [];
    if (this.accept(Token.RightParen)) return args;
    do args.push(this.nested(() => this.assignment()));
    while (this.accept(Token.Comma));
    if (!this.accept(Token.RightParen)) this.expected("',' or ')'");
    return args;
  }

  protected name(isMember = false): NameSyntax {
    let qualifier = this.kind === Token.ColonColon ? nameOf("", this.position) : undefined;
    if (qualifier) this.advance();
    for (;;) {
      const isMarked = this.acceptWord("template");
      const { position } = this;
      if (this.acceptWord("operator")) return nameOf(this.operatorName(), position, qualifier);
      const isTemplate = isMarked || (this.meaning() & Meaning.Template) !== 0;
      const text = this.identifier();
      const hasArguments =
        this.kind === Token.Less &&
        (isMember && !isMarked ? this.seesMethodArguments(isTemplate) : isTemplate);
      const args = hasArguments ? this.templateArguments() : undefined;
      qualifier = nameOf(text, position, qualifier, args);
      if (!this.accept(Token.ColonColon)) return qualifier;
    }
  }

  protected type(): TypeSyntax {
    let modifiers = this.modifiers() | this.matrixPacking();
    const { position, text } = this;
    let base: TypeSyntax["base"];
    if (text === "struct" || text === "class" || text === "enum" || text === "interface") {
      base = this.definition();
    } else if (modifiers & Modifier.Unsigned && !(this.meaning() & Meaning.Type)) {
      base = nameOf("int", position);
    } else {
      if (text === "union") fail("unsupported-feature", "unions are not supported", position);
      this.acceptWord("typename");
      if (this.kind !== Token.Identifier && this.kind !== Token.ColonColon) this.expected("a type");
      base = this.name();
    }
    while (this.meaning() === (Meaning.Keyword | Meaning.Modifier)) modifiers |= this.modifiers();
    return { kind: Syntax.Type, position, base, modifiers, sizes: NO_SIZES };
  }

  /** A type with no name after it, so that its array sizes follow at once. */
  protected abstractType(): TypeSyntax {
    const type = this.type();
    return this.kind === Token.LeftBracket ? { ...type, sizes: this.arraySizes() } : type;
  }

  protected arraySizes(): ArraySizes {
    if (this.kind !== Token.LeftBracket) return NO_SIZES;
    const sizes: (ExpressionSyntax | undefined)[] = [];
    while (this.accept(Token.LeftBracket)) {
      sizes.push(this.sees(Token.RightBracket) ? undefined : this.nested(() => this.expression()));
      this.expect(Token.RightBracket);
    }
    return sizes;
  }

  protected templateArgument(): TemplateArgument {
    return this.nested(() => (this.seesType() ? this.abstractType() : this.assignment()), true);
  }

  protected templateArguments(): TemplateArgument[] {
    this.expect(Token.Less);
    const args: TemplateArgument[] = [];
    if (!this.sees(Token.Greater)) {
      do args.push(this.templateArgument());
      while (this.accept(Token.Comma));
    }
    this.closeAngle();
    return args;
  }

  protected closeAngle(): void {
    if (this.kind === Token.ShiftRight) this.kind = Token.Greater;
    else this.expect(Token.Greater);
  }

  /** Whether a type starts here, and not a constructor call or one of a type's members. */
  protected seesType(): boolean {
    if (this.seesTypeKeyword()) return true;
    const end = this.nameEnd();
    const last = this.lastNamePart;
    return (this.meaning(last) & Meaning.Type) !== 0 && this.tokens.kinds[end] !== Token.LeftParen;
  }

  protected seesTypeKeyword(): boolean {
    if (this.seesModifier()) return true;
    if (!(this.meaning() & Meaning.Keyword)) return false;
    return /^(?:struct|class|enum|typename|interface|union)$/.test(this.text);
  }

  /** Where `nameEnd` found the last identifier of the name. */
  private lastNamePart = 0;

  /** The index after the name that starts here, with its qualifiers and template arguments. */
  protected nameEnd(): number {
    const { kinds } = this.tokens;
    let index = this.kind === Token.ColonColon ? this.index + 1 : this.index;
    for (this.lastNamePart = index; kinds[index] === Token.Identifier; index++) {
      if (this.textAt(index) === "template") continue;
      this.lastNamePart = index++;
      if (kinds[index] === Token.Less && this.meaning(index - 1) & Meaning.Template) {
        index = this.angleEnd(index);
      }
      if (kinds[index] !== Token.ColonColon) break;
    }
    return index;
  }

  private angleEnd(index: number): number {
    const { kinds } = this.tokens;
    let parentheses = 0;
    for (let depth = 0; kinds[index] !== Token.End && kinds[index] !== Token.Semicolon;) {
      const kind = kinds[index++];
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen && --parentheses < 0) break;
      if (parentheses > 0) continue;
      if (kind === Token.Less) depth++;
      if (kind === Token.Greater || kind === Token.ShiftRight) depth--;
      if (kind === Token.ShiftRight) depth--;
      if (depth <= 0) break;
    }
    return index;
  }

  /** After a dot, `<` opens arguments only in a call such as `buffer.Load<float>(0)`. */
  private seesMethodArguments(isTemplate: boolean): boolean {
    if (!isTemplate && !/^(?:Load|Store)$/.test(this.textAt(this.index - 1))) return false;
    const after = this.tokens.kinds[this.angleEnd(this.index)];
    return after === Token.LeftParen || after === Token.ColonColon;
  }

  private operatorName(): string {
    const { kind, text, position } = this;
    if (kind < Token.LeftParen) {
      fail("unsupported-feature", "conversion operators are not supported", position);
    }
    this.advance();
    if (kind !== Token.LeftParen && kind !== Token.LeftBracket) return `operator${text}`;
    this.expect(kind === Token.LeftParen ? Token.RightParen : Token.RightBracket);
    return kind === Token.LeftParen ? "operator()" : "operator[]";
  }

  private noteAssigned(target: ExpressionSyntax): void {
    while (target.kind === Syntax.Index) target = target.operands[0];
    if (target.kind === Syntax.Name) this.assigned.add(target.text);
  }

  private nested<T>(parse: () => T, isTemplateArgument = false): T {
    const outer = this.isInTemplateArguments;
    this.isInTemplateArguments = isTemplateArgument;
    try {
      if (++this.nesting > MAX_EXPRESSION_NESTING) {
        const message = `this expression is nested more than ${MAX_EXPRESSION_NESTING} deep`;
        fail("limit-exceeded", message, this.position);
      }
      return parse();
    } finally {
      this.nesting--;
      this.isInTemplateArguments = outer;
    }
  }

  private operator<Kind extends Syntax>(
    kind: Kind,
    index: number,
    operands: ExpressionSyntax[],
  ): OperatorSyntax<Kind> {
    const { kinds, positions } = this.tokens;
    const spelling = this.textAt(index);
    return { kind, position: positions[index], operator: kinds[index], spelling, operands };
  }

  private binary(lowest: number): ExpressionSyntax {
    let left = this.unary();
    for (let length = 0; precedenceOf(this.kind) >= lowest; length++) {
      const { index, kind } = this;
      const closes = kind === Token.Greater || kind === Token.ShiftRight;
      if ((closes && this.isInTemplateArguments) || kind === Token.CaretCaret) break;
      if (length > MAX_EXPRESSION_DEPTH) {
        const message = `this expression is more than ${MAX_EXPRESSION_DEPTH} operations deep`;
        fail("limit-exceeded", message, this.position);
      }
      this.advance();
      left = this.operator(Syntax.Binary, index, [left, this.binary(precedenceOf(kind) + 1)]);
    }
    return left;
  }

  private operand(): ExpressionSyntax {
    return this.nested(() => this.unary(), this.isInTemplateArguments);
  }

  private unary(): ExpressionSyntax {
    const { index, kind, position } = this;
    if (kind >= Token.Bang && kind <= Token.Minus) {
      this.advance();
      const operand = this.operand();
      if (kind === Token.PlusPlus || kind === Token.MinusMinus) this.noteAssigned(operand);
      return this.operator(Syntax.Unary, index, [operand]);
    }
    if (!this.accept(Token.LeftParen)) return this.postfix(this.primary());
    if (this.seesType()) {
      const type = this.abstractType();
      this.expect(Token.RightParen);
      const operand = this.sees(Token.LeftBrace) ? this.initializer() : this.operand();
      return { kind: Syntax.Cast, position, type, operand };
    }
    const inner = this.nested(() => this.expression());
    this.expect(Token.RightParen);
    return this.postfix(inner);
  }

  private postfix(operand: ExpressionSyntax): ExpressionSyntax {
    for (;;) {
      const { index, kind } = this;
      if (kind === Token.Dot) {
        this.advance();
        const name = this.name(true);
        operand = { kind: Syntax.Member, position: name.position, object: operand, name };
      } else if (kind === Token.LeftParen) {
        const { position } = operand;
        operand = { kind: Syntax.Call, position, callee: operand, args: this.arguments() };
      } else if (kind === Token.LeftBracket) {
        this.advance();
        const subscript = this.nested(() => this.expression());
        this.expect(Token.RightBracket);
        operand = this.operator(Syntax.Index, index, [operand, subscript]);
      } else if (kind === Token.PlusPlus || kind === Token.MinusMinus) {
        this.advance();
        this.noteAssigned(operand);
        operand = this.operator(Syntax.Postfix, index, [operand]);
      } else {
        return operand;
      }
    }
  }

  private primary(): ExpressionSyntax {
    const { kind, position, text } = this;
    if (kind === Token.Number) return this.number(text, position);
    if (kind === Token.String) return { kind: Syntax.String, position, text: this.string() };
    if (text === "'") return this.character(position);
    if (kind !== Token.Identifier && kind !== Token.ColonColon) this.expected("an expression");
    if (text === "static_cast") return this.staticCast(position);
    if (!(this.meaning() & Meaning.Keyword)) return this.name();
    if (this.acceptWord("true") || this.acceptWord("false")) {
      return { kind: Syntax.Boolean, position, text };
    }
    if (!this.acceptWord("sizeof")) this.expected("an expression");
    if (!this.accept(Token.LeftParen))
      return { kind: Syntax.SizeOf, position, operand: this.operand() };
    const operand = this.nested(() => (this.seesType() ? this.abstractType() : this.expression()));
    this.expect(Token.RightParen);
    return { kind: Syntax.SizeOf, position, operand };
  }

  private staticCast(position: Position): ExpressionSyntax {
    this.advance();
    this.expect(Token.Less);
    const type = this.abstractType();
    this.closeAngle();
    this.expect(Token.LeftParen);
    const operand = this.nested(() => this.expression());
    this.expect(Token.RightParen);
    return { kind: Syntax.Cast, position, type, operand };
  }

  private number(text: string, position: Position): ExpressionSyntax {
    this.advance();
    if (text === "1." && this.kind === Token.Hash && this.textAt(this.index + 1) === "INF") {
      this.moveTo(this.index + 2);
      return { kind: Syntax.Number, position, text: "1e999" };
    }
    // The lexer takes `1.xxx` for one number.
    const swizzled = text.charCodeAt(text.length - 1) > 0x70 && /^(\d+)\.(x+|r+)$/.exec(text);
    if (!swizzled) return { kind: Syntax.Number, position, text };
    const object: ExpressionSyntax = { kind: Syntax.Number, position, text: swizzled[1] };
    return { kind: Syntax.Member, position, object, name: nameOf(swizzled[2], position) };
  }

  private string(): string {
    let text = "";
    for (; this.kind === Token.String; this.advance()) text += this.text.slice(1, -1);
    return text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
  }

  /** The preprocessor has no character literals, so one arrives in pieces. */
  private character(position: Position): ExpressionSyntax {
    const location = this.diagnostics.sources.locate(this.spelledAt(position));
    const literal = /'(?:\\(.)|([^'\\]))'/y;
    literal.lastIndex = location?.offset ?? 0;
    const match = literal.exec(location?.source.text ?? "");
    if (!match) return fail("invalid-literal", "expected one character between quotes", position);
    for (
      let quotes = match[1] === "'" ? 3 : 2;
      quotes > 0 && !this.sees(Token.End);
      this.advance()
    ) {
      if (this.text === "'") quotes--;
    }
    const letter = match[2] ?? ESCAPES[match[1]] ?? match[1];
    return { kind: Syntax.Number, position, text: `${letter.charCodeAt(0)}` };
  }

  private spelledAt(position: Position): Position {
    return this.diagnostics.sources.expansions(position)[0]?.spelledAt ?? position;
  }
}
