// Implicit conversions and casts.
import { F64, isScalarOrVector, type Type, TypeKind } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { convert } from "../../shared/operators.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import { Expression, Precision } from "../../shared/tree.js";
import { Family } from "../objects.js";
import { constantsOf, ticketsOf } from "../resources/tickets.js";
import { Form, hasRows, type HlslType, isArray, isBool, isFloat, isNumeric } from "../types.js";
import type { Context } from "./context.js";
import { fill, firstWord, regroup } from "./initializers.js";
import { upcast } from "./selections.js";
import { settled, Typed, type Ways } from "./typed.js";

const enum Cost {
  Promotion = 2,
  Conversion = 10,
  /** The same components in another form, as from float to float1. */
  Reshape = 1,
  Splat = 100,
  Truncation = 200,
  Aggregate = 300,
}

/** What overload resolution needs to know of an argument. */
export interface Argument {
  readonly type: HlslType;
  readonly literal?: number | bigint;
  readonly ways?: Ways;
}

function scalarCost(from: HlslType, to: HlslType, isLiteral: boolean): number {
  if (from === to) return 0;
  if (to.pointee && to.pointee === from.pointee) return Cost.Promotion;
  if (to.element !== to) return IMPOSSIBLE; // Nothing becomes an enum unasked.
  const isWider = to.rank >= from.rank;
  if (from.ir.kind !== to.ir.kind) {
    if (isBool(to)) return Cost.Conversion + 8;
    // An integer suits float better than it suits half or double.
    return Cost.Conversion + 4 + (to.name === "float" || to.name === "int" ? 0 : 1);
  }
  if (from.ir.signed !== to.ir.signed) return Cost.Conversion + (isWider ? 0 : 1);
  if (from.ir === to.ir) return Cost.Promotion + (isWider ? 0 : 1);
  return isWider || isLiteral ? Cost.Promotion + 2 + (to.ir.width >> 5) : Cost.Conversion + 2;
}

const isLine = (type: HlslType): boolean => !hasRows(type);

function shapeCost(from: HlslType, to: HlslType): number {
  if (from.rows === to.rows && from.columns === to.columns) {
    return from.form === to.form ? 0 : Cost.Reshape;
  }
  if (from.size === 1) return Cost.Splat;
  if (to.size === 1) return Cost.Truncation + 20;
  if (from.form === to.form) {
    const fits = to.rows <= from.rows && to.columns <= from.columns;
    return fits ? Cost.Truncation + from.size - to.size : IMPOSSIBLE;
  }
  if (from.size === to.size) return Cost.Splat / 2;
  return isLine(from) && isLine(to) && to.size < from.size ? Cost.Truncation + 16 : IMPOSSIBLE;
}

export function derivesFrom(type: HlslType, base: HlslType): boolean {
  return type.base !== undefined && (type.base === base || derivesFrom(type.base, base));
}

export function conversionCost({ type: from, literal, ways }: Argument, to: HlslType): number {
  if (from === to) return 0;
  if (isNumeric(from) && isNumeric(to)) {
    return shapeCost(from, to) + scalarCost(from.scalar, to.scalar, literal !== undefined);
  }
  if (ways?.becomes) return to.form === Form.Resource ? Cost.Conversion : IMPOSSIBLE;
  if (derivesFrom(from, to)) return Cost.Conversion + from.depth - to.depth;
  if (from.object?.family === Family.Constants) {
    return Cost.Conversion + conversionCost({ type: from.element }, to);
  }
  if (from.form === Form.Resource && from.object === to.object) {
    // Texture2D<half4> is a Texture2D<float4> in all but name.
    const isSame = from.element.ir === to.element.ir && from.isRowMajor === to.isRowMajor;
    return isSame && from.object?.family === Family.Texture ? Cost.Conversion : IMPOSSIBLE;
  }
  if (isArray(from) && isArray(to) && from.count === to.count) {
    if (from.element.size !== to.element.size) return IMPOSSIBLE;
    const cost = conversionCost({ type: from.element }, to.element);
    return cost === 0 ? Cost.Reshape : Cost.Aggregate + cost;
  }
  return IMPOSSIBLE;
}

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
  if (literal !== undefined) return literalAs(c, literal, scalar.ir);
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

const canReshape = (from: HlslType, to: HlslType): boolean => shapeCost(from, to) < IMPOSSIBLE;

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
  if (conversionCost(value, to) >= IMPOSSIBLE) cannotConvert(c, from, to);
  if (isNumeric(from)) {
    if (to.size < from.size) c.warn("truncation", `${from.name} is truncated to ${to.name}`);
    return toNumeric(c, value, to);
  }
  if (value.ways?.becomes) return settled(value, to).node;
  if (from.form === Form.Struct) return upcast(c, value, to).node;
  if (from.object?.family === Family.Constants) return coerce(c, constantsOf(c, value), to);
  if (from.form === Form.Table && to.form === Form.Array) return ticketsOf(c, value, to);
  if (from.ir !== to.ir) return regroup(c, [value], to);
  return value.node;
}

export const converted = (c: Context, value: Typed, to: HlslType): Typed =>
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
  if (conversionCost(value, to) < IMPOSSIBLE) return converted(c, value, to);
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

/** A literal, or what is chosen or computed from literals alone. */
export const isUntyped = ({ literal, ways }: Argument): boolean =>
  literal !== undefined || ways?.retyped !== undefined;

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

/** Whether it is a literal that takes the other operand's scalar type. */
function yields(operand: Argument, other: HlslType): boolean {
  if (!isUntyped(operand)) return false;
  const { type } = operand;
  return isFloat(other) || (!isFloat(type) && !isBool(other) && type.ir.width < 64);
}

/** The scalar type in which two operands meet. */
export function commonScalar(a: Argument, b: Argument): HlslType {
  const x = a.type.scalar.element;
  const y = b.type.scalar.element;
  if (x === y) return x;
  if (yields(a, y) !== yields(b, x)) return yields(a, y) ? y : x;
  return x.rank > y.rank ? x : y;
}

/** The one of two operands' types whose shape they meet in. */
export function commonShape(a: HlslType, b: HlslType): HlslType | undefined {
  if (a === b) return a;
  if (a.size === 1 || b.size === 1)
    return b.size > a.size || (a.size === 1 && b.form > a.form) ? b : a;
  if (a.form === b.form) {
    const smaller = b.size < a.size ? b : a;
    return canReshape(smaller === a ? b : a, smaller) ? smaller : undefined;
  }
  if (canReshape(b, a)) return a;
  return canReshape(a, b) ? b : undefined;
}
