// From an operator and its operands' types to opcodes. The operands already have one scalar type,
// except for a shift's, and shapes that go together.
import { fail } from "../../base/diagnostics.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import {
  BOOL,
  childCount,
  intType,
  isScalar,
  isScalarOrVector,
  matrixOf,
  type Type,
  TypeKind,
  vectorOf,
  withScalar,
} from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "./limits.js";
import type { TreeBuilder } from "./tree-builder.js";
import type { Expression } from "./tree.js";

/** An opcode for floats, one for signed integers, one for unsigned integers, and one for bools. */
export type ByScalar = readonly [Opcode, Opcode, Opcode, Opcode?];

export function opcodeFor(choices: ByScalar, { kind, signed }: Type): Opcode {
  if (kind === TypeKind.Float) return choices[0];
  return kind === TypeKind.Bool ? (choices[3] as Opcode) : choices[signed ? 1 : 2];
}

/** Marks a kind of operand that an operator does not take. */
const NONE = Op.Nop;

const FROM_FLOAT: ByScalar = [Op.FConvert, Op.ConvertFToS, Op.ConvertFToU];

export const NEGATE: ByScalar = [Op.FNegate, Op.SNegate, Op.SNegate];
export const ADD: ByScalar = [Op.FAdd, Op.IAdd, Op.IAdd];
export const SUBTRACT: ByScalar = [Op.FSub, Op.ISub, Op.ISub];
export const MULTIPLY: ByScalar = [Op.FMul, Op.IMul, Op.IMul];
export const DIVIDE: ByScalar = [Op.FDiv, Op.SDiv, Op.UDiv];
export const REMAINDER: ByScalar = [Op.FRem, Op.SRem, Op.UMod];
export const SHIFT_LEFT: ByScalar = [NONE, Op.ShiftLeftLogical, Op.ShiftLeftLogical];
export const SHIFT_RIGHT: ByScalar = [NONE, Op.ShiftRightArithmetic, Op.ShiftRightLogical];
export const AND: ByScalar = [NONE, Op.BitwiseAnd, Op.BitwiseAnd, Op.LogicalAnd];
export const OR: ByScalar = [NONE, Op.BitwiseOr, Op.BitwiseOr, Op.LogicalOr];
export const XOR: ByScalar = [NONE, Op.BitwiseXor, Op.BitwiseXor, Op.LogicalNotEqual];
export const EQUAL: ByScalar = [Op.FOrdEqual, Op.IEqual, Op.IEqual, Op.LogicalEqual];
export const NOT_EQUAL: ByScalar = [
  Op.FUnordNotEqual,
  Op.INotEqual,
  Op.INotEqual,
  Op.LogicalNotEqual,
];
export const LESS: ByScalar = [Op.FOrdLessThan, Op.SLessThan, Op.ULessThan];
export const LESS_EQUAL: ByScalar = [Op.FOrdLessThanEqual, Op.SLessThanEqual, Op.ULessThanEqual];
export const GREATER: ByScalar = [Op.FOrdGreaterThan, Op.SGreaterThan, Op.UGreaterThan];
export const GREATER_EQUAL: ByScalar = [
  Op.FOrdGreaterThanEqual,
  Op.SGreaterThanEqual,
  Op.UGreaterThanEqual,
];

/** Between two number types. No opcode changes both an integer's width and its sign. */
function conversionOpcode(from: Type, to: Type): Opcode {
  if (from.kind === TypeKind.Float) return opcodeFor(FROM_FLOAT, to);
  if (to.kind === TypeKind.Float) return from.signed ? Op.ConvertSToF : Op.ConvertUToF;
  if (from.width === to.width) return Op.Bitcast;
  if (from.signed !== to.signed) return NONE;
  return from.signed ? Op.SConvert : Op.UConvert;
}

const convertColumns = (tree: TreeBuilder, matrix: Expression, to: Type): Expression =>
  tree.mapParts(matrix, to, (column) => convert(tree, column, to.scalar));

/** Converts the components of a scalar, vector or matrix to another scalar type. */
export function convert(tree: TreeBuilder, value: Expression, to: Type): Expression {
  const from = value.type.scalar;
  if (from === to) return value;
  const type = withScalar(value.type, to);
  if (type.kind === TypeKind.Matrix) return convertColumns(tree, value, type);
  if (from === BOOL) {
    return tree.operation(Op.Select, type, [value, tree.filled(type, 1), tree.filled(type, 0)]);
  }
  if (to === BOOL) return compare(tree, NOT_EQUAL, value, tree.filled(value.type, 0));

  const op = conversionOpcode(from, to);
  if (op !== NONE) return tree.operation(op, type, [value]);
  // The source's sign decides how it is extended. A change of sign is best done at the wider size.
  const isWidening = to.width > from.width;
  const halfway = isWidening ? intType(to.width, from.signed) : intType(from.width, to.signed);
  return convert(tree, convert(tree, value, halfway), to);
}

export function negate(tree: TreeBuilder, value: Expression): Expression {
  const { type } = value;
  if (type.kind !== TypeKind.Matrix)
    return tree.operation(opcodeFor(NEGATE, type.scalar), type, [value]);
  return tree.operation(Op.MatrixTimesScalar, type, [value, tree.filled(type.scalar, -1)]);
}

const widened = (tree: TreeBuilder, value: Expression, count: number): Expression =>
  value.type.count === count ? value : tree.splat(value, count);

/** Applies an operator to matching components. A scalar goes with every component. */
export function componentWise(
  tree: TreeBuilder,
  operator: ByScalar,
  left: Expression,
  right: Expression,
): Expression {
  if (left.type.kind === TypeKind.Matrix || right.type.kind === TypeKind.Matrix) {
    return byColumns(tree, operator, left, right);
  }
  const { scalar } = left.type;
  const count = Math.max(left.type.count, right.type.count);
  const operands = [widened(tree, left, count), widened(tree, right, count)];
  return tree.operation(opcodeFor(operator, scalar), vectorOf(scalar, count), operands);
}

function byColumns(
  tree: TreeBuilder,
  operator: ByScalar,
  a: Expression,
  b: Expression,
): Expression {
  const type = a.type.kind === TypeKind.Matrix ? a.type : b.type;
  if (a.type === b.type && (operator === ADD || operator === SUBTRACT)) {
    return tree.operation(operator === ADD ? Ir.MatrixAdd : Ir.MatrixSubtract, type, [a, b]);
  }
  return tree.bindAll([a, b], (operands) => {
    const columns = Array.from({ length: type.count }, (_, i) => {
      const [left, right] = operands.map((x) => (x.type === type ? tree.part(x, i) : x));
      return componentWise(tree, operator, left, right);
    });
    return tree.construct(type, columns);
  });
}

/** The product of linear algebra if a matrix meets a matrix or a vector. */
export function multiply(tree: TreeBuilder, left: Expression, right: Expression): Expression {
  const a = left.type;
  const b = right.type;
  if (a.scalar.kind !== TypeKind.Float) return componentWise(tree, MULTIPLY, left, right);
  if (a.kind === TypeKind.Matrix && b.kind === TypeKind.Matrix) {
    return tree.operation(Op.MatrixTimesMatrix, matrixOf(a.element, b.count), [left, right]);
  }
  if (a.kind === b.kind) return tree.operation(Op.FMul, a, [left, right]);
  if (b.kind === TypeKind.Float) return scale(tree, left, right);
  if (a.kind === TypeKind.Float) return scaleFromLeft(tree, left, right);
  if (a.kind === TypeKind.Matrix)
    return tree.operation(Op.MatrixTimesVector, a.element, [left, right]);
  return tree.operation(Op.VectorTimesMatrix, vectorOf(a.scalar, b.count), [left, right]);
}

function scale(tree: TreeBuilder, value: Expression, factor: Expression): Expression {
  const op = value.type.kind === TypeKind.Matrix ? Op.MatrixTimesScalar : Op.VectorTimesScalar;
  return tree.operation(op, value.type, [value, factor]);
}

/** SPIR-V wants the scalar last, and it must still be evaluated first. */
function scaleFromLeft(tree: TreeBuilder, factor: Expression, value: Expression): Expression {
  if (factor.value !== undefined) return scale(tree, value, factor);
  return tree.bind(factor, (bound) => scale(tree, value, bound));
}

/** Compares scalars, or vectors component by component. */
export function compare(
  tree: TreeBuilder,
  operator: ByScalar,
  left: Expression,
  right: Expression,
): Expression {
  const { scalar, count } = left.type;
  return tree.operation(opcodeFor(operator, scalar), vectorOf(BOOL, count), [left, right]);
}

/** One bool for two values of any one type. `operator` is `EQUAL` or `NOT_EQUAL`. */
export function compareWhole(
  tree: TreeBuilder,
  operator: ByScalar,
  left: Expression,
  right: Expression,
): Expression {
  if (isScalar(left.type)) return compare(tree, operator, left, right);
  let budget = MAX_EXPANDED_SCALARS;

  function whole(a: Expression, b: Expression): Expression {
    if (--budget < 0)
      fail("limit-exceeded", "these values are too large to compare", tree.position);
    if (!isScalarOrVector(a.type)) {
      return tree.bindAll([a, b], ([x, y]) => parts(x, y, 0, childCount(a.type)));
    }
    const lanes = compare(tree, operator, a, b);
    if (lanes.type === BOOL) return lanes;
    return tree.operation(operator === EQUAL ? Op.All : Op.Any, BOOL, [lanes]);
  }

  /** By halves, so that a long array makes a shallow tree. */
  function parts(a: Expression, b: Expression, start: number, end: number): Expression {
    if (end - start === 1) return whole(tree.part(a, start), tree.part(b, start));
    const middle = (start + end + 1) >> 1;
    const halves = [parts(a, b, start, middle), parts(a, b, middle, end)];
    return tree.operation(operator === EQUAL ? Op.LogicalAnd : Op.LogicalOr, BOOL, halves);
  }

  return whole(left, right);
}
