// Unary and binary operators: which operands each takes, and what it refuses of constants.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { zip } from "../../../ir/evaluate/rule.js";
import type { Scalar, Value } from "../../../ir/instruction.js";
import {
  BOOL,
  isBasic,
  isScalarOrVector,
  type Type,
  TypeKind,
  U32,
  vectorOf,
} from "../../../ir/types.js";
import { scalarsOf } from "../../../ir/values.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import * as shared from "../../shared/operators.js";
import { type Expression, Trait } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { Operand, Phase } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { spellingOf, Token } from "../syntax/tokens.js";
import { ABSTRACT_FLOAT, ABSTRACT_INT, commonType, converts, fits } from "../types/abstract.js";
import { typeName } from "../types/index.js";
import { concretized, materialize, withComponents } from "./index.js";
import { checkIntermediates } from "./intermediates.js";

const OPCODES: Partial<Record<Token, shared.ByScalar>> = {
  [Token.Equal]: shared.EQUAL,
  [Token.NotEqual]: shared.NOT_EQUAL,
  [Token.Less]: shared.LESS,
  [Token.LessEqual]: shared.LESS_EQUAL,
  [Token.Greater]: shared.GREATER,
  [Token.GreaterEqual]: shared.GREATER_EQUAL,
  [Token.Plus]: shared.ADD,
  [Token.Minus]: shared.SUBTRACT,
  [Token.Slash]: shared.DIVIDE,
  [Token.Percent]: shared.REMAINDER,
  [Token.And]: shared.AND,
  [Token.Or]: shared.OR,
  [Token.Xor]: shared.XOR,
  [Token.ShiftLeft]: shared.SHIFT_LEFT,
  [Token.ShiftRight]: shared.SHIFT_RIGHT,
};

/** The most negative integer is its own negation, even where it is abstract. */
const negateAbstract = ([x]: Scalar[]): bigint => BigInt.asIntN(64, -BigInt(x));

function unaryNode(
  cx: Checker,
  { operator, position }: Term,
  { type, node }: Operand,
): Expression | false {
  const tree = cx.at(position);
  if (!isScalarOrVector(type)) return false;
  const { scalar } = type;
  if (operator === Token.Bang)
    return scalar === BOOL && tree.operation(Op.LogicalNot, type, [node]);
  if (operator === Token.Tilde)
    return scalar.kind === TypeKind.Int && tree.operation(Op.Not, type, [node]);
  // Every negative literal comes this way.
  if (type === ABSTRACT_FLOAT) return tree.constant(type, -(node.value as number));
  if (scalar === ABSTRACT_INT)
    return tree.constant(type, zip([node.value as Value], negateAbstract));
  return scalar.signed && shared.negate(tree, node);
}

export function applyUnary(cx: Checker, term: Term, operand: Operand): Operand {
  const node = unaryNode(cx, term, operand);
  if (node) return new Operand(operand.type, node, operand.phase, term.position);
  const message = `'${spellingOf(term.operator)}' cannot be applied to ${typeName(operand.type)}`;
  return fail("invalid-operand", message, term.position);
}

function mismatch(
  operator: Token,
  { type: a }: Operand,
  { type: b }: Operand,
  position: Position,
): never {
  const isMixed = isBasic(a) && isBasic(b) && !commonType(a.scalar, b.scalar);
  const hint =
    operator >= Token.ShiftLeft
      ? "an integer is shifted by a u32, and a vector by a vector of u32"
      : isMixed
        ? "WGSL does not convert between scalar types by itself"
        : undefined;
  const message = `'${spellingOf(operator)}' cannot be applied to ${typeName(a)} and ${typeName(b)}`;
  return fail("invalid-operand", message, position, { hint });
}

/** Whether the left operand of `&&` or `||` is known to give the result. */
export const decides = (operator: Token, left: Operand): boolean =>
  left.node.value === (operator === Token.OrOr);

export function shortCircuit(
  cx: Checker,
  operator: Token,
  left: Operand,
  right: Operand,
  position: Position,
): Operand {
  if (left.type !== BOOL || right.type !== BOOL) mismatch(operator, left, right, position);

  const tree = cx.at(position);
  const op = operator === Token.AndAnd ? Op.LogicalAnd : Op.LogicalOr;
  const phase = Math.max(left.phase, right.phase);
  let node: Expression;
  if (phase === Phase.Runtime) node = tree.shortCircuit(op, left.node, right.node);
  else if (decides(operator, left)) node = left.node;
  else node = tree.operation(op, BOOL, [left.node, right.node]);
  return new Operand(BOOL, node, phase, left.position);
}

/** Whether the operator takes these shapes, with components of type `scalar`. */
function accepts(operator: Token, a: Type, b: Type, scalar: Type): boolean {
  const isArithmetic = operator >= Token.Plus && operator <= Token.Percent;
  if (a.kind === TypeKind.Matrix || b.kind === TypeKind.Matrix) {
    if (operator === Token.Plus || operator === Token.Minus) return commonType(a, b) !== undefined;
    const inner = b.kind === TypeKind.Matrix ? b.element.count : b.count;
    return operator === Token.Star && (a.count === 1 || b.count === 1 || a.count === inner);
  }
  if (a.count !== b.count && !(isArithmetic && (a.count === 1 || b.count === 1))) return false;
  if (scalar === BOOL) {
    return operator <= Token.NotEqual || operator === Token.And || operator === Token.Or;
  }
  return operator < Token.And || scalar.kind === TypeKind.Int;
}

/** Any binary operator but `&&` and `||`. */
export function applyOperator(
  cx: Checker,
  operator: Token,
  left: Operand,
  right: Operand,
  position: Position,
): Operand {
  const phase = (cx.foldingPhase = Math.max(left.phase, right.phase));
  const node =
    operator >= Token.ShiftLeft
      ? shift(cx, operator, left, right, position)
      : combine(cx, operator, left, right, position);
  return new Operand(node.type, node, phase, left.position);
}

function combine(
  cx: Checker,
  operator: Token,
  left: Operand,
  right: Operand,
  position: Position,
): Expression {
  const scalar =
    isBasic(left.type) && isBasic(right.type) && commonType(left.type.scalar, right.type.scalar);
  if (!scalar || !accepts(operator, left.type, right.type, scalar))
    mismatch(operator, left, right, position);
  const a = withComponents(cx, left, scalar);
  const b = withComponents(cx, right, scalar);
  const tree = cx.at(position);
  if (operator === Token.Star) return checkIntermediates(cx, shared.multiply(tree, a, b));
  const opcodes = OPCODES[operator] as shared.ByScalar;
  if (operator < Token.Plus) return shared.compare(tree, opcodes, a, b);
  if ((operator === Token.Slash || operator === Token.Percent) && scalar.kind === TypeKind.Int) {
    checkDivision(cx, a, b, right.phase, position);
    const result = shared.componentWise(tree, opcodes, a, b);
    const isUndefined =
      result.op === Op.SRem && result.traits & Trait.Specialized && !cx.settings.staysWgsl;
    if (!isUndefined) return result;
    // Vulkan has no remainder of negative numbers, and no later pass sees a specialization constant.
    const whole = shared.multiply(tree, shared.componentWise(tree, shared.DIVIDE, a, b), b);
    return shared.componentWise(tree, shared.SUBTRACT, a, whole);
  }
  return checkIntermediates(cx, shared.componentWise(tree, opcodes, a, b));
}

function checkDivision(
  cx: Checker,
  dividend: Expression,
  divisor: Expression,
  divisorPhase: Phase,
  position: Position,
): void {
  if (divisor.value === undefined) return;
  if (scalarsOf(divisor.value).some((lane) => Number(lane) === 0)) {
    cx.evaluationError("integer division by zero", position, divisorPhase);
  }
  const { scalar } = dividend.type;
  if (dividend.value === undefined || !scalar.signed) return;
  zip([dividend.value, divisor.value], ([a, b]) => {
    if (Number(b) === -1 && !fits(-BigInt(a), scalar)) {
      cx.evaluationError(
        `dividing ${a} by -1 overflows ${typeName(scalar)}`,
        position,
        cx.foldingPhase,
      );
    }
    return 0;
  });
}

/** No abstract integer but zero can be shifted further without being lost. */
const MAX_ABSTRACT_SHIFT = 64;

function shift(
  cx: Checker,
  operator: Token,
  left: Operand,
  right: Operand,
  position: Position,
): Expression {
  const counts = isScalarOrVector(left.type) && vectorOf(U32, left.type.count);
  if (!counts || left.type.scalar.kind !== TypeKind.Int || !converts(right.type, counts)) {
    mismatch(operator, left, right, position);
  }
  const { type, node } = right.phase === Phase.Const ? left : concretized(cx, left);
  const by = materialize(cx, right, counts);
  const { scalar } = type;
  const tree = cx.at(position);
  if (scalar !== ABSTRACT_INT && by.value !== undefined) {
    const tooFar = scalarsOf(by.value).find((count) => (count as number) >= scalar.width);
    if (tooFar)
      cx.evaluationError(
        `cannot shift ${typeName(scalar)} by ${tooFar} bits`,
        right.position,
        right.phase,
      );
  }
  let exact: Value | undefined;
  if (node.value !== undefined && by.value !== undefined) {
    exact = zip([node.value, by.value], ([x, count]) => {
      const bits = BigInt(Math.min(count as number, MAX_ABSTRACT_SHIFT));
      const shifted = operator === Token.ShiftLeft ? BigInt(x) << bits : BigInt(x) >> bits;
      if (fits(shifted, scalar)) return shifted;
      cx.evaluationError(
        `${x} << ${count} overflows ${typeName(scalar)}`,
        position,
        cx.foldingPhase,
      );
      return 0n;
    });
  }
  if (scalar === ABSTRACT_INT) return tree.constant(type, exact as Value);
  return shared.componentWise(tree, OPCODES[operator] as shared.ByScalar, node, by);
}
