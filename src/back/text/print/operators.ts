// The operators of the C family, and how tightly they bind.
import { lazy } from "../../../base/lazy.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

/** Loosest first. */
export const enum Precedence {
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitwiseOr,
  BitwiseXor,
  BitwiseAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Unary,
  /** Names, literals, calls and selections. */
  Primary,
}

export interface Operator {
  readonly text: string;
  readonly precedence: Precedence;
}

type Row = readonly [text: string, precedence: Precedence, ...opcodes: Opcode[]];

const rows = (): Row[] => [
  ["||", Precedence.LogicalOr, Op.LogicalOr],
  ["&&", Precedence.LogicalAnd, Op.LogicalAnd],
  ["|", Precedence.BitwiseOr, Op.BitwiseOr],
  ["^", Precedence.BitwiseXor, Op.BitwiseXor],
  ["&", Precedence.BitwiseAnd, Op.BitwiseAnd],
  ["==", Precedence.Equality, Op.IEqual, Op.FOrdEqual, Op.LogicalEqual],
  ["!=", Precedence.Equality, Op.INotEqual, Op.FUnordNotEqual, Op.LogicalNotEqual],
  ["<", Precedence.Relational, Op.SLessThan, Op.ULessThan, Op.FOrdLessThan],
  [">", Precedence.Relational, Op.SGreaterThan, Op.UGreaterThan, Op.FOrdGreaterThan],
  ["<=", Precedence.Relational, Op.SLessThanEqual, Op.ULessThanEqual, Op.FOrdLessThanEqual],
  [">=", Precedence.Relational, Op.SGreaterThanEqual, Op.UGreaterThanEqual],
  [">=", Precedence.Relational, Op.FOrdGreaterThanEqual],
  ["<<", Precedence.Shift, Op.ShiftLeftLogical],
  [">>", Precedence.Shift, Op.ShiftRightLogical, Op.ShiftRightArithmetic],
  ["+", Precedence.Additive, Op.IAdd, Op.FAdd, Ir.MatrixAdd],
  ["-", Precedence.Additive, Op.ISub, Op.FSub, Ir.MatrixSubtract],
  ["*", Precedence.Multiplicative, Op.IMul, Op.FMul, Op.VectorTimesScalar, Op.MatrixTimesScalar],
  ["*", Precedence.Multiplicative, Op.VectorTimesMatrix, Op.MatrixTimesVector],
  ["*", Precedence.Multiplicative, Op.MatrixTimesMatrix],
  ["/", Precedence.Multiplicative, Op.SDiv, Op.UDiv, Op.FDiv],
  ["%", Precedence.Multiplicative, Op.SRem, Op.SMod, Op.UMod, Op.FRem],
  ["-", Precedence.Unary, Op.SNegate, Op.FNegate],
  ["!", Precedence.Unary, Op.LogicalNot],
  ["~", Precedence.Unary, Op.Not],
];

const operators = lazy(() => {
  const table = new Map<Opcode, Operator>();
  for (const [text, precedence, ...opcodes] of rows()) {
    for (const op of opcodes) table.set(op, { text, precedence });
  }
  return table;
});

export const operatorOf = (op: Opcode): Operator | undefined => operators().get(op);

/** Whether the operator can stand before `=`, as in `+=`. */
export function hasCompoundForm(op: Opcode): boolean {
  const precedence = operatorOf(op)?.precedence ?? Precedence.Primary;
  if (precedence >= Precedence.Shift) return precedence <= Precedence.Multiplicative;
  return precedence >= Precedence.BitwiseOr && precedence <= Precedence.BitwiseAnd;
}

/**
 * Whether an operand needs parentheses. This is stricter than C, where C's order surprises: unlike
 * bitwise or logical operators do not mix, and comparisons do not chain. WGSL demands just this.
 */
export function needsParentheses(parent: Precedence, child: Precedence, isLeft: boolean): boolean {
  if (parent === Precedence.Unary) return child <= Precedence.Unary;
  if (child >= Precedence.Unary) return false;
  switch (parent) {
    case Precedence.Conditional:
      return child === parent;
    case Precedence.LogicalOr:
    case Precedence.LogicalAnd:
      return child < Precedence.Equality && !(isLeft && child === parent);
    case Precedence.BitwiseOr:
    case Precedence.BitwiseXor:
    case Precedence.BitwiseAnd:
      return !(isLeft && child === parent);
    case Precedence.Equality:
    case Precedence.Relational:
      return child <= Precedence.Shift;
    case Precedence.Shift:
      return true;
    default:
      return isLeft ? child < parent : child <= parent;
  }
}

/** Pairs of comparisons of which exactly one holds. Ordering floats has none, because of NaN. */
const OPPOSITES: readonly (readonly [Op, Op])[] = [
  [Op.IEqual, Op.INotEqual],
  [Op.LogicalEqual, Op.LogicalNotEqual],
  [Op.FOrdEqual, Op.FUnordNotEqual],
  [Op.SLessThan, Op.SGreaterThanEqual],
  [Op.SGreaterThan, Op.SLessThanEqual],
  [Op.ULessThan, Op.UGreaterThanEqual],
  [Op.UGreaterThan, Op.ULessThanEqual],
];

export function oppositeComparison(op: Opcode): Op | undefined {
  for (const [one, other] of OPPOSITES) {
    if (op === one) return other;
    if (op === other) return one;
  }
  return undefined;
}
