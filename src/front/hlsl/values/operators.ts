// Unary, binary and conditional operators on scalars, vectors and matrices.
import { TypeKind } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import * as shared from "../../shared/operators.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { Typed } from "../state/typed.js";
import { Form, type HlslType, isBool, isEnum, isFloat, isNumeric } from "../state/types.js";
import { byRows, coerce, toCondition, toNumeric, toScalar, untyped } from "./conversions.js";
import { commonScalar, commonShape, conversionCost, intrinsicShape, isUntyped } from "./costs.js";
import { chosenElement } from "./heaps.js";
import { compareLiterals, foldLiterals, literalOf, maskOf } from "./literals.js";

const OPCODES: Partial<Record<Token, shared.ByScalar>> = {
  [Token.Plus]: shared.ADD,
  [Token.Minus]: shared.SUBTRACT,
  [Token.Star]: shared.MULTIPLY,
  [Token.Slash]: shared.DIVIDE,
  [Token.Percent]: shared.REMAINDER,
  [Token.ShiftLeft]: shared.SHIFT_LEFT,
  [Token.ShiftRight]: shared.SHIFT_RIGHT,
  [Token.Ampersand]: shared.AND,
  [Token.Caret]: shared.XOR,
  [Token.Bar]: shared.OR,
  [Token.Less]: shared.LESS,
  [Token.Greater]: shared.GREATER,
  [Token.LessEqual]: shared.LESS_EQUAL,
  [Token.GreaterEqual]: shared.GREATER_EQUAL,
  [Token.EqualEqual]: shared.EQUAL,
  [Token.BangEqual]: shared.NOT_EQUAL,
  [Token.AmpersandAmpersand]: shared.AND,
  [Token.BarBar]: shared.OR,
};

const BITWISE: readonly Token[] = [Token.Ampersand, Token.Caret, Token.Bar];

const promoted = (c: Context, scalar: HlslType): HlslType =>
  isBool(scalar) ? c.types.int : scalar;

/** Like `coerce`, but a scalar stays one: the shared operators spread it. */
const operandAs = (c: Context, value: Typed, type: HlslType): Expression =>
  value.type.size === 1 ? toScalar(c, value, type.scalar) : coerce(c, value, type);

/** An operator on operands that are of `type`, or scalars. */
function arithmetic(
  c: Context,
  opcodes: shared.ByScalar,
  type: HlslType,
  a: Expression,
  b: Expression,
): Expression {
  const { kind } = type.ir;
  if (kind === TypeKind.Array) return rowByRow(c, opcodes, type, [a, b]);
  // `*` of two matrices is not their product.
  const scales = opcodes === shared.MULTIPLY && !(kind === TypeKind.Matrix && a.type === b.type);
  return scales ? shared.multiply(c.tree, a, b) : shared.componentWise(c.tree, opcodes, a, b);
}

const rowByRow = (
  c: Context,
  opcodes: shared.ByScalar,
  type: HlslType,
  operands: Expression[],
): Expression => byRows(c, type, operands, ([x, y]) => shared.componentWise(c.tree, opcodes, x, y));

function shift(c: Context, opcodes: shared.ByScalar, type: HlslType, a: Typed, b: Typed): Typed {
  const { tree, types } = c;
  const amount = operandAs(c, b, types.withScalar(type, types.uint));
  // Only the low bits of the amount count.
  const mask = tree.uint(type.scalar.ir.width - 1);
  const node = byRows(c, type, [operandAs(c, a, type), amount], ([x, y]) => {
    const masked = shared.componentWise(tree, shared.AND, y, mask);
    return shared.componentWise(tree, opcodes, x, masked.value === y.value && y.value ? y : masked);
  });
  return new Typed(type, node);
}

/** In DXC, a literal that is shifted by a variable is a uint if that is one, and else an int. */
function shiftedScalar(c: Context, operator: Token, value: Typed, amount: Typed): HlslType {
  if (isEnum(value.type.scalar)) return promoted(c, commonScalar(c.types, value, amount));
  if (!isUntyped(value) || isUntyped(amount)) return promoted(c, value.type.scalar);
  const scalar = amount.type.scalar === c.types.uint ? c.types.uint : c.types.int;
  const { literal, type } = value;
  const losesSign =
    operator === Token.ShiftRight && (scalar.ir.signed ? !type.ir.signed : Number(literal) < 0);
  if (literal !== undefined && (losesSign || type.ir.width > 32))
    c.warn(
      "literal-shift",
      `as in DXC, ${literal} becomes ${scalar.name} before it is shifted: give it a suffix or a cast`,
    );
  return scalar;
}

function refuse(c: Context, spelling: string, a: Typed, b: Typed, hint?: string): never {
  const message = `'${spelling}' cannot take ${a.type.name} and ${b.type.name}`;
  return c.fail("invalid-operands", message, { hint });
}

function comparison(
  c: Context,
  opcodes: shared.ByScalar,
  type: HlslType,
  a: Typed,
  b: Typed,
): Typed {
  const result = c.types.withScalar(type, c.types.bool);
  const operands = [coerce(c, a, type), coerce(c, b, type)];
  return new Typed(
    result,
    byRows(c, result, operands, ([x, y]) => shared.compare(c.tree, opcodes, x, y)),
  );
}

/** An operator that may skip an operand cannot work by components, so HLSL 2021 refuses that. */
function noteOldEdition(c: Context, what: string, replacement: string): void {
  if (c.options.edition < 2021) return;
  const message = `${what} works on each component here, as in HLSL 2018. HLSL 2021 has ${replacement}()`;
  c.warn("hlsl-2018", message);
}

export function binary(c: Context, operator: Token, spelling: string, a: Typed, b: Typed): Typed {
  const { tree, types } = c;
  if (!isNumeric(a.type) || !isNumeric(b.type)) refuse(c, spelling, a, b);
  const folded = foldLiterals(operator, a.literal, b.literal);
  if (folded !== undefined)
    return BITWISE.includes(operator) ? maskOf(c, folded, [a, b]) : literalOf(c, folded);
  const holds = compareLiterals(operator, a.literal, b.literal);
  if (holds !== undefined) return new Typed(types.bool, tree.constant(types.bool.ir, holds));

  const opcodes = OPCODES[operator] as shared.ByScalar;
  const shape =
    commonShape(a.type, b.type) ??
    refuse(
      c,
      spelling,
      a,
      b,
      operator === Token.Star ? "for a matrix product, use mul()" : undefined,
    );
  const isLogical = operator >= Token.AmpersandAmpersand;
  if (isLogical && shape.size > 1)
    noteOldEdition(c, `'${spelling}'`, operator === Token.BarBar ? "or" : "and");
  else if (isLogical && c.options.edition >= 2021) {
    const op = operator === Token.BarBar ? Op.LogicalOr : Op.LogicalAnd;
    return new Typed(types.bool, tree.shortCircuit(op, toCondition(c, a), toCondition(c, b)));
  }
  let scalar = isLogical ? types.bool : commonScalar(c.types, a, b);
  if (opcodes[0] === Op.Nop && isFloat(scalar))
    refuse(c, spelling, a, b, "its operands must be integers");
  if (operator === Token.ShiftLeft || operator === Token.ShiftRight)
    return shift(c, opcodes, types.withScalar(shape, shiftedScalar(c, operator, a, b)), a, b);
  if (!opcodes[3]) scalar = promoted(c, scalar);
  // Unlike in C++, two values of one enum give another.
  if (a.type === b.type && !isLogical && !isBool(a.type)) scalar = a.type.scalar;
  const type = types.withScalar(shape, scalar);
  if (operator >= Token.Less && !isLogical) return comparison(c, opcodes, type, a, b);
  const result = new Typed(
    type,
    arithmetic(c, opcodes, type, operandAs(c, a, type), operandAs(c, b, type)),
  );
  return isUntyped(a) && isUntyped(b)
    ? untypedBinary(c, operator, spelling, result, [a, b])
    : result;
}

const untypedBinary = (
  c: Context,
  operator: Token,
  spelling: string,
  result: Typed,
  operands: Typed[],
): Typed => untyped(c, result, operands, (a, b) => binary(c, operator, spelling, a, b));

export function unary(c: Context, operator: Token, spelling: string, operand: Typed): Typed {
  const result = applyUnary(c, operator, spelling, operand);
  if (!operand.ways?.retyped) return result;
  return untyped(c, result, [operand], (x) => applyUnary(c, operator, spelling, x));
}

function applyUnary(c: Context, operator: Token, spelling: string, operand: Typed): Typed {
  const { tree, types } = c;
  const { literal } = operand;
  if (!isNumeric(operand.type) || (operator === Token.Tilde && isFloat(operand.type))) {
    c.fail("invalid-operands", `'${spelling}' cannot take ${operand.type.name}`);
  }
  if (literal !== undefined && operator !== Token.Bang) {
    if (operator === Token.Plus) return operand;
    return operator === Token.Minus ? literalOf(c, -literal) : maskOf(c, ~literal, [operand]);
  }
  const scalar = operator === Token.Bang ? types.bool : promoted(c, operand.type.scalar);
  const type = types.withScalar(operand.type, scalar);
  const node = toNumeric(c, operand, type);
  if (operator === Token.Plus) return new Typed(type, node);
  if (operator === Token.Minus && isFloat(type)) return new Typed(type, shared.negate(tree, node));
  const op =
    operator === Token.Minus ? Op.SNegate : operator === Token.Bang ? Op.LogicalNot : Op.Not;
  return new Typed(
    type,
    byRows(c, type, [node], (x, row) => tree.operation(op, row, x)),
  );
}

/** `value + 1` or `value - 1`, in the value's own type. */
export function stepped(c: Context, operator: Token, spelling: string, value: Typed): Expression {
  const { type, node } = value;
  if (!isNumeric(type) || isBool(type)) {
    c.fail("invalid-operands", `'${spelling}' cannot take ${type.name}`);
  }
  const one = c.tree.constant(type.scalar.ir, fitScalar(1, type.scalar.ir));
  return arithmetic(c, operator === Token.PlusPlus ? shared.ADD : shared.SUBTRACT, type, node, one);
}

function commonType(c: Context, a: Typed, b: Typed, isOperator: boolean): HlslType | undefined {
  if (a.type === b.type) return a.type;
  if (!isNumeric(a.type) || !isNumeric(b.type)) {
    if (conversionCost(c.types, b, a.type) < IMPOSSIBLE) return a.type;
    return conversionCost(c.types, a, b.type) < IMPOSSIBLE ? b.type : undefined;
  }
  const shape = isOperator ? commonShape(a.type, b.type) : intrinsicShape(c.types, a.type, b.type);
  return shape && c.types.withScalar(shape, commonScalar(c.types, a, b));
}

/** From HLSL 2021 on, `?:` runs only one arm. Before that, and in `select`, both run. */
export function choose(
  c: Context,
  condition: Typed,
  a: Typed,
  b: Typed,
  isOperator: boolean,
): Typed {
  const { tree, types } = c;
  const cannot = (): never =>
    c.fail("invalid-operands", `cannot choose between ${a.type.name} and ${b.type.name}`);
  if (a.ways?.becomes && b.ways?.becomes && a.type.name === b.type.name)
    return chosenElement(c, toCondition(c, condition), a, b);
  const arms = commonType(c, a, b, isOperator) ?? cannot();
  if (arms.form > Form.Table && arms !== types.void) cannot();
  const isScalar = !isNumeric(condition.type) || condition.type.size === 1;
  const isLazy = isOperator && (c.options.edition >= 2021 || (isUntyped(a) && isUntyped(b)));
  if (!isScalar && isOperator) noteOldEdition(c, "'?:'", "select");
  if (!isNumeric(arms) || (isScalar && isLazy)) {
    const test = toCondition(c, condition);
    const chosen = new Typed(arms, tree.conditional(test, coerce(c, a, arms), coerce(c, b, arms)));
    if (!isUntyped(a) || !isUntyped(b)) return chosen;
    if (test.value !== undefined && a.type === b.type) return test.value ? a : b;
    return chosen.with({
      retyped: (scalar) => tree.conditional(test, toScalar(c, a, scalar), toScalar(c, b, scalar)),
    });
  }
  if (!isNumeric(condition.type)) cannot();
  const shape = isOperator
    ? (commonShape(condition.type, arms) ?? cannot())
    : intrinsicShape(types, condition.type, arms);
  const type = types.withScalar(shape, arms.scalar);
  const test = coerce(c, condition, types.withScalar(shape, types.bool));
  const operands = [test, coerce(c, a, type), coerce(c, b, type)];
  const selected = new Typed(
    type,
    byRows(c, type, operands, (x, row) => tree.operation(Op.Select, row, x)),
  );
  if (!isUntyped(a) || !isUntyped(b)) return selected;
  return untyped(c, selected, [a, b], (x, y) => choose(c, condition, x, y, isOperator));
}
