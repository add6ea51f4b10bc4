// Which conversions are allowed, what each costs, and the type in which two operands meet.
import { type Type, U32 } from "../../../ir/types.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { TypeTable } from "../state/type-table.js";
import type { Ways } from "../state/typed.js";
import {
  Form,
  hasRows,
  type HlslType,
  innermost,
  isArray,
  isBool,
  isEnum,
  isFloat,
  isInteger,
  isNumeric,
} from "../state/types.js";
import { Family } from "../syntax/objects.js";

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

export const isLine = (type: HlslType): boolean => !hasRows(type);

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

const isAggregate = ({ form }: HlslType): boolean => form === Form.Array || form === Form.Struct;

/** The runs of one scalar type in a value, in order. Undefined if it holds anything else. */
function runsOf(
  type: HlslType,
  runs: [scalar: Type, count: number][] = [],
): typeof runs | undefined {
  const leaf = innermost(type);
  if (isNumeric(leaf)) {
    const last = runs.at(-1);
    if (last?.[0] === leaf.scalar.ir) last[1] += type.size;
    else runs.push([leaf.scalar.ir, type.size]);
    return runs;
  }
  if (leaf.form !== Form.Struct || type.size > MAX_EXPANDED_SCALARS) return undefined;
  for (let size = 0; size < type.size; size += leaf.size) {
    if (!leaf.fields.every((field) => runsOf(field.type, runs))) return undefined;
  }
  return runs;
}

/** An array, and before HLSL 2021 a struct, converts to any other that has the same scalars. */
function haveSameScalars({ convertsStructs }: TypeTable, from: HlslType, to: HlslType): boolean {
  if (!isAggregate(from) || !isAggregate(to) || from.size !== to.size) return false;
  if (!convertsStructs && (from.form === Form.Struct || to.form === Form.Struct)) return false;
  const [ours, theirs] = [runsOf(from), runsOf(to)];
  if (!ours || ours.length !== theirs?.length) return false;
  return ours.every(([scalar, count], i) => scalar === theirs[i][0] && count === theirs[i][1]);
}

export function conversionCost(types: TypeTable, argument: Argument, to: HlslType): number {
  const { type: from, literal, ways } = argument;
  if (from === to) return 0;
  if (isNumeric(from) && isNumeric(to)) {
    return shapeCost(from, to) + scalarCost(from.scalar, to.scalar, literal !== undefined);
  }
  if (ways?.becomes) return to.form === Form.Resource ? Cost.Conversion : IMPOSSIBLE;
  if (derivesFrom(from, to)) return Cost.Conversion + from.depth - to.depth;
  if (from.object?.family === Family.Constants) {
    return Cost.Conversion + conversionCost(types, { type: from.element }, to);
  }
  if (from.form === Form.Resource && from.object === to.object) {
    // Texture2D<half4> is a Texture2D<float4> in all but name.
    const isSame = from.element.ir === to.element.ir && from.isRowMajor === to.isRowMajor;
    return isSame && from.object?.family === Family.Texture ? Cost.Conversion : IMPOSSIBLE;
  }
  if (isArray(from) && isArray(to) && from.count === to.count) {
    const fits = from.element.size === to.element.size;
    const cost = fits ? conversionCost(types, { type: from.element }, to.element) : IMPOSSIBLE;
    if (cost < IMPOSSIBLE) return cost === 0 ? Cost.Reshape : Cost.Aggregate + cost;
  }
  return haveSameScalars(types, from, to) ? 2 * Cost.Aggregate : IMPOSSIBLE;
}

export const canReshape = (from: HlslType, to: HlslType): boolean =>
  shapeCost(from, to) < IMPOSSIBLE;

/** A literal, or what is chosen or computed from literals alone. */
export const isUntyped = ({ literal, ways }: Argument): boolean =>
  literal !== undefined || ways?.retyped !== undefined;

/** Whether it has so little of a type that it takes the other operand's. */
function yields(operand: Argument, other: HlslType): boolean {
  const { scalar } = operand.type;
  if (isEnum(scalar)) return !isBool(other);
  if (!isUntyped(operand)) return isBool(scalar);
  return isFloat(other) || (!isFloat(scalar) && !isBool(other) && scalar.ir.width < 64);
}

const isPacked = ({ name }: HlslType): boolean => name.endsWith("_packed");

/** What a scalar counts as beside one of another type. */
function plain(types: TypeTable, scalar: HlslType): HlslType {
  if (isEnum(scalar)) return types.int;
  return scalar.ir === U32 && isPacked(scalar) ? types.uint : scalar.element;
}

/** The scalar type in which two operands meet. Unlike in C, it is unsigned if either is. */
export function commonScalar(types: TypeTable, a: Argument, b: Argument): HlslType {
  if (a.type.scalar === b.type.scalar) return a.type.scalar.element;
  const x = plain(types, a.type.scalar);
  const y = plain(types, b.type.scalar);
  if (yields(a, y) !== yields(b, x)) return yields(a, y) ? y : x;
  const higher = x.rank > y.rank ? x : y;
  const lower = higher === x ? y : x;
  if (isFloat(higher)) return higher.name === "half" && lower !== higher ? types.float : higher;
  return isInteger(lower) && !lower.ir.signed ? types.unsigned(higher) : higher;
}

/** From the mildest to the worst. One of any kind outweighs any number of the milder kinds. */
const enum Penalty {
  Splat = 1,
  /** The kinds for a scalar are about the type in which the argument and the parameter meet. */
  ArgumentPromoted = Splat * 128,
  ParameterChangesSign = ArgumentPromoted * 128,
  ArgumentChangesSign = ParameterChangesSign * 128,
  ParameterConverted = ArgumentChangesSign * 128,
  ArgumentConverted = ParameterConverted * 128,
  Truncation = ArgumentConverted * 128,
}

const isPlainInteger = (scalar: HlslType): boolean =>
  isInteger(scalar) && !scalar.isMinimum && !isPacked(scalar) && !isEnum(scalar);

const differInSign = (a: HlslType, b: HlslType): boolean =>
  isPlainInteger(a) && isPlainInteger(b) && a.ir.width === b.ir.width;

function isPromotion(from: HlslType, to: HlslType): boolean {
  if (isFloat(from)) return true;
  if (!isInteger(to)) return false;
  if (!from.isMinimum) return isPlainInteger(from) && to.ir.width > from.ir.width;
  return from.ir.signed === to.ir.signed && (to.isMinimum || to.ir.width >= 32);
}

function scalarPenalty(types: TypeTable, argument: Argument, to: HlslType): number {
  const from = argument.type.scalar;
  if (from === to) return 0;
  if (isUntyped(argument)) {
    if (from.ir.kind === to.ir.kind && !to.isMinimum && !isPacked(to)) return 0;
    const isKept = isFloat(from) ? !isFloat(to) : isBool(to) || isPacked(to);
    return isKept ? Penalty.ParameterConverted : Penalty.ArgumentConverted;
  }
  const met = commonScalar(types, argument, { type: to });
  let penalty = 0;
  if (met !== to)
    penalty += differInSign(to, met) ? Penalty.ParameterChangesSign : Penalty.ParameterConverted;
  if (met === from) return penalty;
  if (isPromotion(from, met)) return penalty + Penalty.ArgumentPromoted;
  return (
    penalty + (differInSign(from, met) ? Penalty.ArgumentChangesSign : Penalty.ArgumentConverted)
  );
}

/** How DXC ranks a conversion among overloads. */
export function penaltyOf(types: TypeTable, argument: Argument, to: HlslType): number {
  const from = argument.type;
  if (from === to) return 0;
  if (!isNumeric(from) || !isNumeric(to)) return Penalty.ParameterConverted;
  const shape =
    from.size === to.size ? 0 : from.size < to.size ? Penalty.Splat : Penalty.Truncation;
  return shape + scalarPenalty(types, argument, to.scalar);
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

/** The same for an intrinsic, which spreads only a true scalar, and takes a vector for a row. */
export function intrinsicShape(types: TypeTable, a: HlslType, b: HlslType): HlslType {
  if (a.form === Form.Scalar || a === b) return b;
  if (b.form === Form.Scalar) return a;
  const columns = Math.min(a.columns, b.columns);
  if (a.form === Form.Vector && b.form === Form.Vector) return types.vector(a.scalar, columns);
  if (a.form !== b.form && a.size === b.size) return a;
  return types.matrix(a.scalar, Math.min(a.rows, b.rows), columns);
}
