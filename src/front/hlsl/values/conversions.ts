// The files of this folder take checked expressions, as `Typed`, and leave others. They never see a
// name or a statement, so the checker, the intrinsics and the stages can all build on them. This
// one has implicit conversions and casts.
import { F64, isScalarOrVector, type Type, TypeKind } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import { convert } from "../../shared/operators.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import { Expression, Kind, Precision } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { settled, Typed } from "../state/typed.js";
import {
  Form,
  hasRows,
  type HlslType,
  isBool,
  isFloat,
  isInteger,
  isNumeric,
} from "../state/types.js";
import { Family } from "../syntax/objects.js";
import { canReshape, conversionCost, derivesFrom, isLine, isUntyped } from "./costs.js";
import { upcast } from "./parts.js";
import { fill, firstWord, regroup } from "./regroup.js";
import { constantsOf, tableElement } from "./tickets.js";

function literalAs(c: Context, literal: number | bigint, ir: Type): Expression {
  const truncates = typeof literal === "number" && ir.kind === TypeKind.Int;
  const exact = !truncates ? literal : Number.isFinite(literal) ? Math.trunc(literal) : 0;
  return c.tree.constant(ir, fitScalar(exact, ir));
}

/** Applies `f` to each row of the matrices among `operands`, or once if the result has no rows. */
export function byRows(
  c: Context,
  result: HlslType,
  operands: readonly Expression[],
  f: (operands: readonly Expression[], row: Type) => Expression,
): Expression {
  if (!hasRows(result)) return f(operands, result.ir);
  const steps = c.steps();
  const held = operands.map((operand) => steps.hold(operand));
  const rows = Array.from({ length: result.rows }, (_, i) => {
    const parts = held.map((x) => (!isScalarOrVector(x.type) ? c.tree.part(x, i) : x));
    return f(parts, result.ir.element);
  });
  return steps.finish(c.tree.construct(result.ir, rows));
}

function convertRows(c: Context, { type, node }: Typed, scalar: HlslType): Expression {
  if (type.scalar.ir === scalar.ir) return node;
  return byRows(c, c.types.withScalar(type, scalar), [node], ([x]) =>
    convert(c.tree, x, scalar.ir),
  );
}

/** Converts the components, and keeps the shape. */
export function toScalar(c: Context, value: Typed, scalar: HlslType): Expression {
  const { type, node, literal } = value;
  if (type.scalar === scalar) return node;
  if (literal !== undefined) {
    const number = literalAs(c, literal, scalar.ir);
    const isMacro = node.kind === Kind.Variable;
    return isMacro ? c.tree.namedAfterMacro(number, node.position, c.diagnostics.sources) : number;
  }
  if (value.ways?.retyped) return value.ways.retyped(scalar);
  const converted = hasRows(type)
    ? convertRows(c, value, scalar)
    : convert(c.tree, node, scalar.ir);
  if (scalar.isRelaxed || converted.precision !== Precision.Medium) return converted;
  // What is computed from it must not inherit its low precision.
  const { kind, operands, position } = converted;
  const copy = Object.assign(new Expression(kind, converted.type, operands, position), converted);
  copy.precision = Precision.High;
  return copy;
}

/** Changes the shape, and keeps the components' type. `shapeCost` has allowed it. */
function toShape(c: Context, value: Typed, to: HlslType): Expression {
  const { tree } = c;
  const { type: from, node } = value;
  if (from.ir === to.ir) return node;
  if (from.size === 1) {
    if (isLine(to)) return tree.splat(node, to.size);
    const row = tree.splat(node, to.columns);
    return tree.bind(row, (held) => tree.construct(to.ir, new Array(to.rows).fill(held)));
  }
  if (isLine(from) && isLine(to)) return tree.slice(node, 0, to.size);
  if (from.size === to.size) return regroup(c, [value], to);
  const row = (matrix: Expression, i: number): Expression =>
    tree.slice(tree.part(matrix, i), 0, to.columns);
  if (to.rows === 1) return row(node, 0);
  return tree.bind(node, (matrix) => {
    const rows = Array.from({ length: to.rows }, (_, i) => row(matrix, i));
    return tree.construct(to.ir, rows);
  });
}

/** Between scalars, vectors and matrices, with no warning. */
export function toNumeric(c: Context, value: Typed, to: HlslType): Expression {
  const from = value.type;
  if (from === to) return value.node;
  if (to.size < from.size) {
    const smaller = c.types.withScalar(to, from.scalar);
    return toScalar(c, new Typed(smaller, toShape(c, value, smaller)), to.scalar);
  }
  const converted = c.types.withScalar(from, to.scalar);
  return toShape(c, new Typed(converted, toScalar(c, value, to.scalar)), to);
}

function cannotConvert(c: Context, from: HlslType, to: HlslType): never {
  const needsCast = !isNumeric(to) ? isNumeric(from) && from.size === 1 : canReshape(from, to);
  return c.fail("type-mismatch", `cannot convert ${from.name} to ${to.name}`, {
    hint:
      needsCast && isNumeric(from) && to.form <= Form.Struct ? `cast it: (${to.name})` : undefined,
  });
}

/** The conversion of an assignment, an argument or a result. */
export function coerce(c: Context, value: Typed, to: HlslType): Expression {
  const from = value.type;
  if (from === to) return value.node;
  if (conversionCost(c.types, value, to) >= IMPOSSIBLE) cannotConvert(c, from, to);
  if (isNumeric(from)) {
    if (to.size < from.size) c.warn("truncation", `${from.name} is truncated to ${to.name}`);
    return toNumeric(c, value, to);
  }
  if (value.ways?.becomes) return settled(value, to).node;
  if (derivesFrom(from, to)) return upcast(c, value, to).node;
  if (from.object?.family === Family.Constants) return coerce(c, constantsOf(c, value), to);
  if (from.form === Form.Table && to.form === Form.Array) return ticketsOf(c, value, to);
  if (from.ir !== to.ir) return regroup(c, [value], to);
  return value.node;
}

const converted = (c: Context, value: Typed, to: HlslType): Typed =>
  new Typed(to, coerce(c, value, to));

/** `(T)value`, which can also fill or cut any aggregate. */
export function cast(c: Context, value: Typed, to: HlslType): Typed {
  const from = value.type;
  if (to === c.types.void) return c.effect(c.tree.sequence([value.node, c.tree.sequence([])]));
  if (isNumeric(from) && isNumeric(to)) {
    if (!canReshape(from, to)) cannotConvert(c, from, to);
    if (from === to && !isUntyped(value)) return value;
    return new Typed(to, toNumeric(c, value, to));
  }
  if (from === to) return value;
  if (derivesFrom(from, to)) return upcast(c, value, to);
  if (conversionCost(c.types, value, to) < IMPOSSIBLE) return converted(c, value, to);
  if (from.object?.family === Family.Constants) return cast(c, constantsOf(c, value), to);
  if (from.form > Form.Struct || to.form > Form.Struct) cannotConvert(c, from, to);
  if (isNumeric(from) && from.size === 1) return new Typed(to, fill(c, value, to));
  if (from.size < to.size) cannotConvert(c, from, to);
  const isScalar = isNumeric(to) && to.size === 1;
  return new Typed(to, regroup(c, [isScalar ? firstWord(c, value) : value], to));
}

export function toCondition(c: Context, value: Typed): Expression {
  if (!isNumeric(value.type) || value.type.size !== 1) {
    c.fail("type-mismatch", `a condition must be a scalar, not ${value.type.name}`, {
      hint: isNumeric(value.type) ? "use any() or all()" : undefined,
    });
  }
  return toScalar(c, value, c.types.bool);
}

/**
 * Lets the result of an operation on untyped operands take the type that it meets, as they would.
 * `redo` is the operation, so that a double does not get the digits of a float.
 */
export function untyped(
  c: Context,
  result: Typed,
  operands: readonly Typed[],
  redo?: (...operands: Typed[]) => Typed,
): Typed {
  const { type, node } = result;
  if (type.form !== Form.Scalar || isBool(type)) return result;
  return result.with({
    retyped: (scalar) =>
      redo && scalar.ir === F64 && isFloat(type)
        ? redo(...operands.map((operand) => converted(c, operand, scalar))).node
        : convert(c.tree, node, scalar.ir),
  });
}

export function toIndex(c: Context, index: Typed): Expression {
  const { type } = index;
  if (!isNumeric(type) || type.size !== 1) {
    c.fail("type-mismatch", `an index must be a scalar, not ${type.name}`);
  }
  return isInteger(type) && type.ir.width === 32 ? index.node : toNumeric(c, index, c.types.uint);
}

/** Copies an array of descriptors into an array of the shader's own. */
function ticketsOf(c: Context, table: Typed, array: HlslType): Expression {
  if (array.size > MAX_EXPANDED_SCALARS)
    c.fail("limit-exceeded", `${array.name} is too large to copy`);
  const steps = c.steps();
  const held = new Typed(table.type, steps.hold(table.node));
  const parts = Array.from({ length: array.count }, (_, i) =>
    coerce(c, tableElement(c, held, c.tree.uint(i)), array.element),
  );
  return steps.finish(c.tree.construct(array.ir, parts));
}
