// The expressions of `#if` and `#line`, in 32-bit integers.
import { quotedToken } from "../../base/characters.js";
import { fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Expander } from "./expander.js";
import type { Rules } from "./language.js";
import { MAX_EXPANSION_DEPTH } from "./limits.js";
import { type MacroTable, wordOf } from "./macros.js";
import { precedenceOf, Token } from "./tokens.js";
import type { Words } from "./words.js";

function apply(operator: Token, left: number, right: number): number | boolean {
  switch (operator) {
    case Token.BarBar:
      return left !== 0 || right !== 0;
    case Token.AmpersandAmpersand:
      return left !== 0 && right !== 0;
    case Token.Bar:
      return left | right;
    case Token.Caret:
      return left ^ right;
    case Token.Ampersand:
      return left & right;
    case Token.EqualEqual:
      return left === right;
    case Token.BangEqual:
      return left !== right;
    case Token.Less:
      return left < right;
    case Token.Greater:
      return left > right;
    case Token.LessEqual:
      return left <= right;
    case Token.GreaterEqual:
      return left >= right;
    case Token.ShiftLeft:
      return left * 2 ** Math.min(right >>> 0, 32);
    case Token.ShiftRight:
      return Math.floor(left / 2 ** Math.min(right >>> 0, 32));
    case Token.Plus:
      return left + right;
    case Token.Minus:
      return left - right;
    case Token.Star:
      return Math.imul(left, right);
    case Token.Slash:
      return left / right;
    default:
      return left % right;
  }
}

/** Reads expressions from the directive's line that the expander is within. */
export class ConditionParser {
  kind = Token.End;
  text = "";
  position: Position = 0;
  private depth = 0;
  /** Whether the value just computed is unsigned. */
  private isUnsigned = false;

  constructor(
    private readonly expander: Expander,
    private readonly macros: MacroTable,
    private readonly words: Words,
    private readonly rules: Rules,
    private readonly lineEnd: Position,
    /** In `#line`, a name that is no macro never counts as 0. */
    private readonly needsDefinedNames: boolean,
  ) {
    this.advance();
  }

  advance(code = this.expander.next()): void {
    this.kind = this.words.kindOf(wordOf(code));
    this.text = this.words.spellings[wordOf(code)];
    this.position = this.kind === Token.End ? this.lineEnd : this.expander.position;
  }

  expect(kind: Token, what: string): void {
    if (this.kind === kind) return;
    const found = this.kind === Token.End ? "the end of the line" : quotedToken(this.text);
    fail("invalid-condition", `expected ${what}, but found ${found}`, this.position);
  }

  /** An operand that is not `live` is only parsed: it can divide by zero or use unknown names. */
  expression(live = true): number {
    const condition = this.binary(1, live);
    if (this.kind !== Token.Question || !this.rules.followsCpp) return condition;
    this.advance();
    const accepted = this.expression(live && condition !== 0);
    this.expect(Token.Colon, "':'");
    this.advance();
    const rejected = this.expression(live && condition === 0);
    return condition !== 0 ? accepted : rejected;
  }

  private binary(lowest: number, live: boolean): number {
    let left = this.unary(live);
    while (precedenceOf(this.kind) >= lowest && this.kind !== Token.CaretCaret) {
      const { kind, position, isUnsigned: isLeftUnsigned } = this;
      const isDecided = kind === (left === 0 ? Token.AmpersandAmpersand : Token.BarBar);
      this.advance();
      const right = this.binary(precedenceOf(kind) + 1, live && !isDecided);
      if (live && right === 0 && (kind === Token.Slash || kind === Token.Percent)) {
        fail("invalid-condition", "division by zero in a preprocessor expression", position);
      }
      const shifts = kind === Token.ShiftLeft || kind === Token.ShiftRight;
      const isUnsigned = isLeftUnsigned || (this.isUnsigned && !shifts);
      const value = isUnsigned ? apply(kind, left >>> 0, right >>> 0) : apply(kind, left, right);
      this.isUnsigned = isUnsigned && typeof value === "number";
      left = Number(value) | 0;
    }
    return left;
  }

  private unary(live: boolean): number {
    if (++this.depth > MAX_EXPANSION_DEPTH) {
      const message = `the expression is nested more than ${MAX_EXPANSION_DEPTH} deep`;
      fail("limit-exceeded", message, this.position);
    }
    const { kind } = this;
    let value: number;
    if (
      kind === Token.Plus ||
      kind === Token.Minus ||
      kind === Token.Tilde ||
      kind === Token.Bang
    ) {
      this.advance();
      value = this.unary(live);
      if (kind === Token.Minus) value = -value | 0;
      else if (kind === Token.Tilde) value = ~value;
      else if (kind === Token.Bang) [value, this.isUnsigned] = [Number(value === 0), false];
    } else {
      value = this.primary(live);
      this.advance();
    }
    this.depth--;
    return value;
  }

  /** Stops at its last token. */
  private primary(live: boolean): number {
    this.isUnsigned = false;
    if (this.kind === Token.Number) return this.integer();
    if (this.kind === Token.Identifier) {
      if (this.text === "defined") return this.defined();
      if (live && (this.needsDefinedNames || this.rules.undefinedInConditionIsError)) {
        fail("undefined-macro", `'${this.text}' is not defined as a number`, this.position, {
          hint: `to test whether it is a macro, write defined(${this.text})`,
        });
      }
      return this.rules.followsCpp && this.text === "true" ? 1 : 0;
    }
    this.expect(Token.LeftParen, "an integer expression");
    this.advance();
    const value = this.expression(live);
    this.expect(Token.RightParen, "')'");
    return value;
  }

  private integer(): number {
    const { text, position } = this;
    const match = /^(?:(0x[\da-f]+|[1-9]\d*)|(0[0-7]*))(ul{0,2}|l{1,2}u?)?$/i.exec(text);
    if (!match) fail("invalid-condition", `'${text}' is not an integer`, position);
    const value = match[1] ? Number(match[1]) : parseInt(match[2], 8);
    if (value > 0xffffffff) fail("invalid-condition", `${text} does not fit in 32 bits`, position);
    this.isUnsigned = /u/i.test(text) || (value > 0x7fffffff && this.rules.followsCpp === true);
    return value | 0;
  }

  private defined(): number {
    if (this.position < 0 && this.rules.undefinedInConditionIsError) {
      fail("invalid-condition", "'defined' cannot come from a macro", this.position);
    }
    let code = this.expander.read();
    const hasParentheses = wordOf(code) === Token.LeftParen;
    if (hasParentheses) code = this.expander.read();
    this.advance(code);
    this.expect(Token.Identifier, "a macro name after 'defined'");
    if (hasParentheses) {
      this.advance(this.expander.read());
      this.expect(Token.RightParen, "')'");
    }
    return this.macros.get(wordOf(code)) ? 1 : 0;
  }
}
