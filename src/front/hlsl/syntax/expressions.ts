// Parses expressions.
import { fail } from "../../../base/diagnostics.js";
import { extended, youngList } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { unquote } from "../../preprocess/strings.js";
import { precedenceOf, Token } from "../../preprocess/tokens.js";
import { MAX_EXPRESSION_DEPTH } from "../../shared/limits.js";
import {
  CallSyntax,
  CastSyntax,
  type ExpressionSyntax,
  ListSyntax,
  LiteralSyntax,
  MemberSyntax,
  NameSyntax,
  OperatorSyntax,
  Syntax,
} from "./ast.js";
import { TypeParser } from "./types.js";
import { Keyword, WordClass } from "./words.js";

/** Its groups are the digits before and after the point, the exponent and the suffix. */
export const HEX_FLOAT = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([-+]?\d+)([fhl]?)$/i;

export abstract class ExpressionParser extends TypeParser {
  /** The names that are assigned to, in order. */
  protected readonly targets: string[] = [];
  /** Functions in templates that assign to an output, which may turn out to be a resource. */
  protected assigners: Set<string> | undefined = undefined;

  protected expression(): ExpressionSyntax {
    let left = this.assignment();
    while (this.kind === Token.Comma) {
      const { index } = this;
      this.advance();
      left = this.operator(Syntax.Binary, index, left, this.assignment());
    }
    return left;
  }

  /** Any expression but a comma's. Each one nests a level deeper. */
  protected assignment(): ExpressionSyntax {
    this.deepen();
    let value = this.binary(this.unary(), 1);
    const { index, kind } = this;
    if (kind === Token.Question) {
      this.advance();
      const then = this.expression();
      this.expect(Token.Colon);
      value = this.operator(Syntax.Conditional, index, value, then, this.otherwise());
    } else if (kind >= Token.Equal) {
      this.advance();
      this.noteAssigned(value);
      value = this.operator(Syntax.Assignment, index, value, this.initializer());
    }
    this.nesting--;
    return value;
  }

  /** The last arm of `?:`, which a template argument's `>` ends too. */
  private otherwise(): ExpressionSyntax {
    const outer = this.argumentNesting;
    if (outer === this.nesting) this.argumentNesting++;
    const value = this.assignment();
    this.argumentNesting = outer;
    return value;
  }

  protected initializer(): ExpressionSyntax {
    const { position } = this;
    if (!this.accept(Token.LeftBrace)) return this.assignment();
    const items = youngList<ExpressionSyntax>();
    this.deepen();
    while (!this.accept(Token.RightBrace)) {
      items.push(this.initializer());
      if (!this.accept(Token.Comma) && !this.sees(Token.RightBrace)) this.expected("',' or '}'");
    }
    this.nesting--;
    return new ListSyntax(position, items);
  }

  protected arguments(): ExpressionSyntax[] {
    this.expect(Token.LeftParen);
    if (this.accept(Token.RightParen)) return [];
    let args = youngList(this.assignment());
    while (this.accept(Token.Comma)) args = extended(args, this.assignment());
    if (!this.accept(Token.RightParen)) this.expected("',' or ')'");
    return args;
  }

  private noteAssigned(target: ExpressionSyntax): void {
    while (target.kind === Syntax.Index) target = target.operands[0];
    if (target.kind === Syntax.Name) this.targets.push(target.text);
  }

  private noteOutputs({ callee, args }: CallSyntax): void {
    const name = callee.kind === Syntax.Member ? callee.name : callee;
    if (name.kind !== Syntax.Name || !this.assigners?.has(name.text)) return;
    for (const arg of args) this.noteAssigned(arg);
  }

  private operator<Kind extends Syntax>(
    kind: Kind,
    index: number,
    ...operands: ExpressionSyntax[]
  ): OperatorSyntax<Kind> {
    const { kinds, positions } = this.tokens;
    const spelling = this.wordAt(index).text;
    return new OperatorSyntax(kind, positions[index], kinds[index], spelling, operands);
  }

  /** `left` and the operators after it that bind at least as tightly as `lowest`. */
  private binary(left: ExpressionSyntax, lowest: number): ExpressionSyntax {
    for (let length = 0; this.kind >= Token.Plus; length++) {
      const { index, kind } = this;
      const precedence = precedenceOf(kind);
      if (precedence < lowest || kind === Token.CaretCaret) break;
      const closes = kind === Token.Greater || kind === Token.ShiftRight;
      if (closes && this.nesting === this.argumentNesting) break;
      if (length > MAX_EXPRESSION_DEPTH) {
        const message = `this expression is more than ${MAX_EXPRESSION_DEPTH} operations deep`;
        fail("limit-exceeded", message, this.position);
      }
      this.advance();
      left = this.operator(Syntax.Binary, index, left, this.binary(this.unary(), precedence + 1));
    }
    return left;
  }

  private operand(): ExpressionSyntax {
    this.deepen();
    const operand = this.unary();
    this.nesting--;
    return operand;
  }

  private unary(): ExpressionSyntax {
    const { index, kind, position } = this;
    if (kind < Token.LeftParen) return this.postfix(this.primary());
    if (kind >= Token.Bang && kind <= Token.Minus) {
      this.advance();
      const operand = this.operand();
      if (kind === Token.PlusPlus || kind === Token.MinusMinus) this.noteAssigned(operand);
      return this.operator(Syntax.Unary, index, operand);
    }
    if (!this.accept(Token.LeftParen)) return this.postfix(this.primary());
    if (this.seesType()) {
      const type = this.abstractType();
      this.expect(Token.RightParen);
      const operand = this.sees(Token.LeftBrace) ? this.initializer() : this.operand();
      return new CastSyntax(position, type, operand);
    }
    const inner = this.expression();
    this.expect(Token.RightParen);
    return this.postfix(inner);
  }

  private postfix(operand: ExpressionSyntax): ExpressionSyntax {
    for (;;) {
      const { index, kind } = this;
      if (kind === Token.Dot) {
        this.advance();
        const name = this.name(true);
        operand = new MemberSyntax(name.position, operand, name);
      } else if (kind === Token.LeftParen) {
        operand = new CallSyntax(operand.position, operand, this.arguments());
        if (this.assigners) this.noteOutputs(operand);
      } else if (kind === Token.LeftBracket) {
        this.advance();
        const subscript = this.expression();
        this.expect(Token.RightBracket);
        operand = this.operator(Syntax.Index, index, operand, subscript);
      } else if (kind === Token.PlusPlus || kind === Token.MinusMinus) {
        this.advance();
        this.noteAssigned(operand);
        operand = this.operator(Syntax.Postfix, index, operand);
      } else {
        return operand;
      }
    }
  }

  private primary(): ExpressionSyntax {
    const { kind, position } = this;
    const { text, keyword, wordClass } = this.word;
    if (keyword === Keyword.StaticCast) return this.staticCast(position);
    const isName = kind === Token.Identifier && !(wordClass & WordClass.Reserved);
    if (isName || kind === Token.ColonColon || keyword === Keyword.Operator) return this.name();
    if (kind === Token.Number) return this.number(text, position);
    if (kind === Token.String) return new LiteralSyntax(Syntax.String, position, this.string());
    if (text === "'") return this.character(position);
    if (this.acceptKeyword(Keyword.True) || this.acceptKeyword(Keyword.False)) {
      return new LiteralSyntax(Syntax.Boolean, position, text);
    }
    if (!this.acceptKeyword(Keyword.SizeOf)) this.expected("an expression");
    if (!this.accept(Token.LeftParen))
      return { kind: Syntax.SizeOf, position, operand: this.operand() };
    const operand = this.seesType() ? this.abstractType() : this.expression();
    this.expect(Token.RightParen);
    return { kind: Syntax.SizeOf, position, operand };
  }

  private staticCast(position: Position): ExpressionSyntax {
    this.advance();
    this.expect(Token.Less);
    this.deepen();
    const type = this.abstractType();
    this.nesting--;
    this.closeAngle();
    this.expect(Token.LeftParen);
    const operand = this.expression();
    this.expect(Token.RightParen);
    return new CastSyntax(position, type, operand);
  }

  private number(text: string, position: Position): ExpressionSyntax {
    this.advance();
    if (this.kind === Token.Hash && text === "1." && this.wordAt(this.index + 1).text === "INF") {
      this.moveTo(this.index + 2);
      return new LiteralSyntax(Syntax.Number, position, "1e999");
    }
    if (text.length > 1 && (text[1] === "x" || text[1] === "X"))
      return new LiteralSyntax(Syntax.Number, position, this.hexadecimal(text));
    // The lexer takes `1.xxx` for one number.
    const swizzled = text.charCodeAt(text.length - 1) > 0x70 && /^(\d+)\.(x+|r+)$/.exec(text);
    if (!swizzled) return new LiteralSyntax(Syntax.Number, position, text);
    const object = new LiteralSyntax(Syntax.Number, position, swizzled[1]);
    return new MemberSyntax(position, object, new NameSyntax(swizzled[2], position));
  }

  /** The lexer ends a number at its point and at its exponent's sign, as in `0xA.Bp-3`. */
  private hexadecimal(start: string): string {
    const { index } = this;
    const goesOn = start.endsWith("p") || start.endsWith("P") || this.word.text[0] === ".";
    let text = start;
    for (let end = index; goesOn && end < Math.min(index + 4, this.tokens.count - 1);) {
      text += this.wordAt(end++).text;
      if (!HEX_FLOAT.test(text)) continue;
      this.moveTo(end);
      return text;
    }
    return start;
  }

  private string(): string {
    let text = "";
    for (; this.kind === Token.String; this.advance()) text += unquote(this.word.text);
    return text;
  }

  /** The preprocessor has no character literals, so one arrives in pieces. */
  private character(position: Position): ExpressionSyntax {
    const location = this.diagnostics.sources.locate(this.spelledAt(position));
    const literal = /'(?:\\(x[\da-fA-F]+|[0-7]{1,3}|.)|[^'\\])'/y;
    literal.lastIndex = location?.offset ?? 0;
    const match = literal.exec(location?.source.text ?? "");
    if (!match) return fail("invalid-literal", "expected one character between quotes", position);
    for (
      let quotes = match[1] === "'" ? 3 : 2;
      quotes > 0 && !this.sees(Token.End);
      this.advance()
    ) {
      if (this.word.text === "'") quotes--;
    }
    return new LiteralSyntax(Syntax.Number, position, `${unquote(match[0]).charCodeAt(0)}`);
  }

  private spelledAt(position: Position): Position {
    return this.diagnostics.sources.expansions(position)[0]?.spelledAt ?? position;
  }
}
