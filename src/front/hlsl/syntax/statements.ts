// Parses statements and attributes.
import { fail, Fault } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_STATEMENT_NESTING } from "../../shared/limits.js";
import {
  type Attribute,
  BlockSyntax,
  type DeclarationSyntax,
  type ExpressionSyntax,
  IfSyntax,
  LoopSyntax,
  type StatementSyntax,
  SwitchSyntax,
  Syntax,
  ValueStatement,
  type VariablesSyntax,
} from "./ast.js";
import { knownAttribute } from "./attribute-names.js";
import { ExpressionParser } from "./expressions.js";
import { NameScope } from "./name-scope.js";
import { Keyword } from "./words.js";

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
  protected depth = 0;
  /** Set after an error: the names in what was skipped, any of which may have been declared there. */
  protected suspects: Set<string> | undefined = undefined;
  private isEndReported = false;

  protected abstract declaration(attributes: readonly Attribute[]): DeclarationSyntax | undefined;
  /** Without the semicolon. */
  protected abstract variables(attributes: readonly Attribute[]): VariablesSyntax;

  /** Items between braces, which declare their names in `scope`. */
  protected braced<T>(item: (this: this) => T | undefined, scope: NameScope): T[] {
    this.expect(Token.LeftBrace);
    const outer = this.scope;
    this.scope = scope;
    const items = this.itemsUntil(Token.RightBrace, item);
    this.scope = outer;
    if (!this.accept(Token.RightBrace)) this.assumeBrace();
    return items;
  }

  /** After an error, it goes on with the next item. */
  protected itemsUntil<T>(end: Token, item: (this: this) => T | undefined): T[] {
    const { depth, nesting, argumentNesting, scope } = this;
    let items: T[] = [];
    while (this.kind !== end && this.kind !== Token.End) {
      const { index } = this;
      try {
        const isEmpty = this.accept(Token.Semicolon) || this.acceptPragma();
        const parsed = isEmpty ? undefined : item.call(this);
        if (parsed) items = extended(items, parsed);
      } catch (caught) {
        if (!(caught instanceof Fault && this.isEndReported && this.sees(Token.End)))
          this.diagnostics.report(caught);
        this.depth = depth;
        this.nesting = nesting;
        this.argumentNesting = argumentNesting;
        this.scope = scope;
        this.skipItem(index);
        this.isEndReported ||= this.sees(Token.End);
      }
    }
    return items;
  }

  protected block(): StatementSyntax[] {
    return this.braced(this.statement, new NameScope(this.scope));
  }

  /** glslang's `layout(set = 1, binding = 2)`, as the attributes that say the same. */
  protected layoutAttributes(): readonly Attribute[] {
    if (this.peek() !== Token.LeftParen) return NO_ATTRIBUTES;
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
        isKnown: true,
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
    let attributes: Attribute[] = [];
    while (this.accept(Token.LeftBracket)) {
      const isDoubled = this.accept(Token.LeftBracket);
      do {
        if (!this.sees(Token.Identifier)) continue;
        const attribute = this.attribute();
        attributes = extended(attributes, attribute);
      } while (this.accept(Token.Comma));
      this.expect(Token.RightBracket);
      if (isDoubled) this.expect(Token.RightBracket);
    }
    return attributes;
  }

  private attribute(): Attribute {
    const { position } = this;
    let namespace = "";
    let { text } = this.word;
    for (this.advance(); this.accept(Token.ColonColon); this.advance()) {
      if (!this.sees(Token.Identifier)) this.expected("a name");
      namespace = namespace ? `${namespace}::${text}` : text;
      text = this.word.text;
    }
    const known = knownAttribute(namespace, text);
    const name = known ?? (namespace ? `${namespace}::${text}` : text).toLowerCase();
    const args = this.sees(Token.LeftParen) ? this.arguments() : [];
    return { name, isKnown: known !== undefined, args, position };
  }

  /** The file ends in a block. One error serves for all that are open. */
  private assumeBrace(): void {
    if (!this.isEndReported)
      this.diagnostics.error(
        "syntax-error",
        "expected '}', but found the end of the file",
        this.position,
      );
    this.isEndReported = true;
    this.suspects ??= new Set();
  }

  /** Skips the statement or declaration that starts at `start`, up to the error at least. */
  private skipItem(start: number): void {
    const error = this.index;
    const suspects = (this.suspects ??= new Set());
    this.moveTo(start);
    for (let braces = 0, parentheses = 0; this.kind !== Token.End;) {
      const { kind, index } = this;
      if (kind === Token.RightBrace && braces === 0 && index > start) return;
      if (kind === Token.Identifier) suspects.add(this.word.text);
      this.advance();
      if (kind === Token.LeftParen) parentheses++;
      if (kind === Token.RightParen) parentheses--;
      if (kind === Token.LeftBrace) braces++;
      if (kind === Token.RightBrace) braces--;
      const isInHeader = parentheses > 0 && this.wordAt(start).text === "for";
      const ends = kind === Token.RightBrace || (kind === Token.Semicolon && !isInHeader);
      if (ends && braces <= 0 && index >= error && this.word.text !== "else") return;
    }
  }

  private statement(): StatementSyntax {
    if (++this.depth > MAX_STATEMENT_NESTING) {
      const message = `statements are nested more than ${MAX_STATEMENT_NESTING} deep`;
      fail("limit-exceeded", message, this.position);
    }
    const statement = this.statementAfter(this.attributes());
    this.depth--;
    return statement;
  }

  private seesDeclaration(): boolean {
    if (this.seesTypeKeyword()) return true;
    const end = this.nameEnd();
    return end > this.index && this.tokens.kinds[end] === Token.Identifier;
  }

  private simpleStatement(attributes: readonly Attribute[]): StatementSyntax {
    const { position } = this;
    const { keyword } = this.word;
    const isOther = keyword === Keyword.Using || keyword === Keyword.StaticAssert;
    if (isOther || this.seesDeclaration()) {
      return this.declaration(attributes) ?? new BlockSyntax(position, []);
    }
    const value = this.optionalExpression(Token.Semicolon);
    if (!value) return new BlockSyntax(position, []);
    return new ValueStatement(Syntax.Expression, position, value);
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

  private statementAfter(attributes: readonly Attribute[]): StatementSyntax {
    const { position, index } = this;
    const { keyword } = this.word;
    if (this.sees(Token.LeftBrace)) return new BlockSyntax(position, this.block());
    if (keyword === Keyword.None) return this.simpleStatement(attributes);
    this.advance();
    switch (keyword) {
      case Keyword.Return:
        return new ValueStatement(
          Syntax.Return,
          position,
          this.optionalExpression(Token.Semicolon),
        );
      case Keyword.If: {
        const condition = this.parenthesized();
        const then = this.statement();
        const otherwise = this.acceptKeyword(Keyword.Else) ? this.statement() : undefined;
        return new IfSyntax(position, attributes, condition, then, otherwise);
      }
      case Keyword.For:
      case Keyword.While:
      case Keyword.Do:
        return this.loop(keyword, position, attributes);
      case Keyword.Switch: {
        const selector = this.parenthesized();
        return new SwitchSyntax(position, attributes, selector, this.block());
      }
      case Keyword.Case:
      case Keyword.Default: {
        const value = keyword === Keyword.Case ? this.assignment() : undefined;
        this.expect(Token.Colon);
        return new ValueStatement(Syntax.Case, position, value);
      }
      case Keyword.Break:
      case Keyword.Continue:
        this.expect(Token.Semicolon);
        return { kind: keyword === Keyword.Break ? Syntax.Break : Syntax.Continue, position };
      case Keyword.Discard:
        this.expect(Token.Semicolon);
        return { kind: Syntax.Discard, position };
      case Keyword.Goto:
        return fail("unsupported-feature", "HLSL has no goto", position);
      case Keyword.Else:
        return fail("syntax-error", "this 'else' has no 'if'", position);
    }
    this.moveTo(index);
    return this.simpleStatement(attributes);
  }

  private loop(keyword: Keyword, position: Position, attributes: readonly Attribute[]): LoopSyntax {
    const scope = this.openScope();
    const testsLast = keyword === Keyword.Do;
    let start: LoopSyntax["start"];
    let condition: LoopSyntax["condition"];
    let step: LoopSyntax["step"];
    if (keyword === Keyword.While) condition = this.parenthesized();
    if (keyword === Keyword.For) {
      this.expect(Token.LeftParen);
      start = this.simpleStatement(NO_ATTRIBUTES);
      if (!this.sees(Token.Semicolon)) condition = this.condition();
      this.expect(Token.Semicolon);
      step = this.optionalExpression(Token.RightParen);
    }
    const body = this.statement();
    if (testsLast) {
      if (!this.acceptKeyword(Keyword.While)) this.expected("'while'");
      this.expect(Token.LeftParen);
      condition = this.expression();
      this.expect(Token.RightParen);
      this.expect(Token.Semicolon);
    }
    this.scope = scope;
    return new LoopSyntax(position, attributes, start, condition, step, body, testsLast);
  }
}
