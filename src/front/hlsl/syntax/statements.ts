// Parses statements and attributes.
import { fail } from "../../../base/diagnostics.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_STATEMENT_NESTING } from "../../shared/limits.js";
import {
  type Attribute,
  type DeclarationSyntax,
  type ExpressionSyntax,
  type LoopSyntax,
  type StatementSyntax,
  Syntax,
  type VariablesSyntax,
} from "./ast.js";
import { Meaning } from "./cursor.js";
import { ExpressionParser } from "./expressions.js";

const NO_ATTRIBUTES: readonly Attribute[] = [];
const LAYOUT_NAMES = [
  "set",
  "binding",
  "location",
  "offset",
  "push_constant",
  "constant_id",
  "input_attachment_index",
];

export abstract class StatementParser extends ExpressionParser {
  private depth = 0;

  protected abstract declaration(attributes: readonly Attribute[]): DeclarationSyntax | undefined;
  /** Without the semicolon. */
  protected abstract variables(attributes: readonly Attribute[]): VariablesSyntax;

  /** Items between braces. After an error, it goes on with the next one. */
  protected braced<T>(item: () => T | undefined): T[] {
    this.expect(Token.LeftBrace);
    const items = this.scoped(() => this.itemsUntil(Token.RightBrace, item));
    this.expect(Token.RightBrace);
    return items;
  }

  protected itemsUntil<T>(end: Token, item: () => T | undefined): T[] {
    const items: T[] = [];
    while (this.kind !== end && this.kind !== Token.End) {
      const { index } = this;
      try {
        const parsed = this.accept(Token.Semicolon) ? undefined : item();
        if (parsed) items.push(parsed);
      } catch (caught) {
        this.diagnostics.report(caught);
        this.skipItem(index);
        if (this.sees(Token.End)) this.diagnostics.check();
      }
    }
    return items;
  }

  protected block(): StatementSyntax[] {
    return this.braced(() => this.statement());
  }

  /** glslang's `layout(set = 1, binding = 2)`, as the attributes that say the same. */
  protected layoutAttributes(): readonly Attribute[] {
    if (this.text !== "layout" || this.peek() !== Token.LeftParen) return NO_ATTRIBUTES;
    this.diagnostics.warning(
      "glslang-hlsl",
      "DXC has [[vk::...]] attributes in place of layout(...)",
      this.position,
    );
    this.moveTo(this.index + 2);
    const given = new Map<string, Attribute>();
    do {
      const { position } = this;
      const name = this.identifier();
      given.set(name, {
        name: `vk::${name}`,
        args: this.accept(Token.Equal) ? [this.assignment()] : [],
        position,
      });
      if (!LAYOUT_NAMES.includes(name))
        fail("unsupported-feature", `layout(${name}) is not supported in HLSL`, position);
    } while (this.accept(Token.Comma));
    this.expect(Token.RightParen);
    const [set, binding] = [given.get("set"), given.get("binding")];
    if (set && !binding)
      fail("unsupported-feature", "layout(set) needs a binding beside it", set.position);
    if (set && binding) given.set("binding", { ...binding, args: [...binding.args, ...set.args] });
    given.delete("set");
    return [...given.values()];
  }

  protected attributes(): readonly Attribute[] {
    if (this.kind !== Token.LeftBracket) return NO_ATTRIBUTES;
    const attributes: Attribute[] = [];
    while (this.accept(Token.LeftBracket)) {
      const isDoubled = this.accept(Token.LeftBracket);
      do {
        const { position } = this;
        let name = "";
        while (this.sees(Token.Identifier) || this.sees(Token.ColonColon)) {
          name += this.text.toLowerCase();
          this.advance();
        }
        const args = this.sees(Token.LeftParen) ? this.arguments() : [];
        if (name) attributes.push({ name, args, position });
      } while (this.accept(Token.Comma));
      this.expect(Token.RightBracket);
      if (isDoubled) this.expect(Token.RightBracket);
    }
    return attributes;
  }

  /** Skips the statement or declaration that starts at `start`, up to the error at least. */
  private skipItem(start: number): void {
    const error = this.index;
    this.moveTo(start);
    for (let braces = 0, parentheses = 0; this.kind !== Token.End;) {
      const { kind, index } = this;
      if (kind === Token.RightBrace && braces === 0 && index > start) return;
      this.advance();
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen) parentheses--;
      if (kind === Token.LeftBrace) braces++;
      if (kind === Token.RightBrace) braces--;
      const isInHeader = parentheses > 0 && this.textAt(start) === "for";
      const ends = kind === Token.RightBrace || (kind === Token.Semicolon && !isInHeader);
      if (ends && braces <= 0 && index >= error && this.text !== "else") return;
    }
  }

  private statement(): StatementSyntax {
    try {
      if (++this.depth > MAX_STATEMENT_NESTING) {
        const message = `statements are nested more than ${MAX_STATEMENT_NESTING} deep`;
        fail("limit-exceeded", message, this.position);
      }
      const attributes = this.attributes();
      const { position } = this;
      if (this.sees(Token.LeftBrace)) return { kind: Syntax.Block, position, body: this.block() };
      const control = this.meaning() & Meaning.Keyword ? this.control(attributes) : undefined;
      return control ?? this.simpleStatement(attributes);
    } finally {
      this.depth--;
    }
  }

  private seesDeclaration(): boolean {
    if (this.seesTypeKeyword()) return true;
    const end = this.nameEnd();
    return end > this.index && this.tokens.kinds[end] === Token.Identifier;
  }

  private simpleStatement(attributes: readonly Attribute[]): StatementSyntax {
    const { position, text } = this;
    const isOther = text === "using" || text === "static_assert" || text === "_Static_assert";
    if (isOther || this.seesDeclaration()) {
      return this.declaration(attributes) ?? { kind: Syntax.Block, position, body: [] };
    }
    const value = this.optionalExpression(Token.Semicolon);
    if (!value) return { kind: Syntax.Block, position, body: [] };
    return { kind: Syntax.Expression, position, value };
  }

  private optionalExpression(end: Token): ExpressionSyntax | undefined {
    const value = this.sees(end) ? undefined : this.expression();
    this.expect(end);
    return value;
  }

  private condition(): ExpressionSyntax | VariablesSyntax {
    return this.seesDeclaration() ? this.variables(NO_ATTRIBUTES) : this.expression();
  }

  private parenthesized(): ExpressionSyntax | VariablesSyntax {
    this.expect(Token.LeftParen);
    const condition = this.condition();
    this.expect(Token.RightParen);
    return condition;
  }

  private control(attributes: readonly Attribute[]): StatementSyntax | undefined {
    const { position, text, index } = this;
    this.advance();
    switch (text) {
      case "if": {
        const condition = this.parenthesized();
        const then = this.statement();
        const otherwise = this.acceptWord("else") ? this.statement() : undefined;
        return { kind: Syntax.If, position, attributes, condition, then, otherwise };
      }
      case "for":
      case "while":
      case "do":
        return { kind: Syntax.Loop, position, attributes, ...this.scoped(() => this.loop(text)) };
      case "switch": {
        const selector = this.parenthesized();
        return { kind: Syntax.Switch, position, attributes, selector, body: this.block() };
      }
      case "case":
      case "default": {
        const value = text === "case" ? this.assignment() : undefined;
        this.expect(Token.Colon);
        return { kind: Syntax.Case, position, value };
      }
      case "return":
        return { kind: Syntax.Return, position, value: this.optionalExpression(Token.Semicolon) };
      case "break":
      case "continue":
        this.expect(Token.Semicolon);
        return { kind: text === "break" ? Syntax.Break : Syntax.Continue, position };
      case "discard":
        this.expect(Token.Semicolon);
        return { kind: Syntax.Discard, position };
      case "goto":
        return fail("unsupported-feature", "HLSL has no goto", position);
      case "else":
        return fail("syntax-error", "this 'else' has no 'if'", position);
    }
    this.moveTo(index);
    return undefined;
  }

  private loop(keyword: string): Omit<LoopSyntax, "kind" | "position" | "attributes"> {
    if (keyword === "do") {
      const body = this.statement();
      if (!this.acceptWord("while")) this.expected("'while'");
      this.expect(Token.LeftParen);
      const condition = this.expression();
      this.expect(Token.RightParen);
      this.expect(Token.Semicolon);
      return { start: undefined, condition, step: undefined, body, testsLast: true };
    }
    if (keyword === "while") {
      const condition = this.parenthesized();
      const body = this.statement();
      return { start: undefined, condition, step: undefined, body, testsLast: false };
    }
    this.expect(Token.LeftParen);
    const start = this.simpleStatement(NO_ATTRIBUTES);
    const condition = this.sees(Token.Semicolon) ? undefined : this.condition();
    this.expect(Token.Semicolon);
    const step = this.optionalExpression(Token.RightParen);
    return { start, condition, step, body: this.statement(), testsLast: false };
  }
}
