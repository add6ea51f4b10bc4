// Which conversions are allowed, what each costs, and the type in which two operands meet.
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { Ways } from "../state/typed.js";
import {
  Form,
  hasRows,
  type HlslType,
  isArray,
  isBool,
  isFloat,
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

export const canReshape = (from: HlslType, to: HlslType): boolean =>
  shapeCost(from, to) < IMPOSSIBLE;

/** A literal, or what is chosen or computed from literals alone. */
export const isUntyped = ({ literal, ways }: Argument): boolean =>
  literal !== undefined || ways?.retyped !== undefined;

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
