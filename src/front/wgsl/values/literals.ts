import { fail } from "../../../base/diagnostics.js";
import { roundToWidth } from "../../../base/floats.js";
import type { Scalar } from "../../../ir/instruction.js";
import { BOOL, F16, F32, I32, type Type, TypeKind, U32 } from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import { Operand, Phase } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { Token } from "../syntax/tokens.js";
import { ABSTRACT_FLOAT, ABSTRACT_INT, fits } from "../types/abstract.js";
import { typeName } from "../types/index.js";

const isHex = (text: string): boolean => text[1] === "x" || text[1] === "X";

function hexFloat(text: string): number {
  const [significand, exponent = "0"] = text.slice(2).split(/p/i);
  const [whole, fraction = ""] = significand.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  if (!digits) return 0;
  const kept = digits.slice(0, 16);
  const power = Number(exponent) + 4 * (digits.length - kept.length - fraction.length);
  // In two steps, because the power alone can be out of range where the product is not.
  const half = Math.trunc(power / 2);
  return Number(BigInt(`0x${kept}`)) * 2 ** half * 2 ** (power - half);
}

function typeOfNumber({ operator, text }: Term): Type {
  const last = text[text.length - 1];
  if (operator === Token.Integer) return last === "u" ? U32 : last === "i" ? I32 : ABSTRACT_INT;
  if (last === "h") return F16;
  // Without an exponent before it, an 'f' is a hexadecimal digit.
  return last === "f" && (!isHex(text) || /p/i.test(text)) ? F32 : ABSTRACT_FLOAT;
}

function valueOfNumber({ text, position }: Term, type: Type): Scalar {
  const digits = type.width === 64 ? text : text.slice(0, -1);
  const isHexFloat = type.kind === TypeKind.Float && isHex(text);
  const number =
    type === ABSTRACT_INT ? BigInt(digits) : isHexFloat ? hexFloat(digits) : Number(digits);
  const { length } = text;
  if (!fits(number, type)) {
    fail("invalid-literal", `${text} is out of the range of ${typeName(type)}`, position, {
      length,
    });
  }
  if (type.kind !== TypeKind.Float) return number;
  const rounded = roundToWidth(number as number, type.width);
  if (isHexFloat && rounded !== number) {
    fail("invalid-literal", `${typeName(type)} cannot hold ${text} exactly`, position, { length });
  }
  return rounded;
}

function readLiteral(cx: Checker, term: Term): { type: Type; value: Scalar } {
  const { operator, text, position } = term;
  const type = operator === Token.True || operator === Token.False ? BOOL : typeOfNumber(term);
  if (type === F16) cx.needExtension("f16", "the suffix 'h'", position);
  const literal = {
    type,
    value: type === BOOL ? operator === Token.True : valueOfNumber(term, type),
  };
  cx.literals.set(text, literal);
  return literal;
}

export function checkLiteral(cx: Checker, term: Term): Operand {
  const { text, position } = term;
  const { type, value } = cx.literals.get(text) ?? readLiteral(cx, term);
  return new Operand(type, cx.at(position).constant(type, value), Phase.Const, position);
}
