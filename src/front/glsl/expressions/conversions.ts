// Implicit conversions, and the checks on any expression whose value is used.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  BOOL,
  containsType,
  F32,
  F64,
  floatType,
  I32,
  imageOf,
  type ImageShape,
  intType,
  isBasic,
  isHandle,
  isRuntimeArray,
  type Type,
  TypeKind,
  withoutArrays,
  withScalar,
} from "../../../ir/types.js";
import { ImageFormat, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { convert } from "../../shared/operators.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import { Access, type Expression, rootVariable } from "../../shared/tree.js";
import type { Language } from "../language/language.js";
import { arithmeticAvailability, typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { literalAsDouble } from "./literals.js";
import { tolerateRead } from "./places.js";

const ANY_CONVERSION = "120 EXT_shader_implicit_conversions";
const SIGN_CONVERSION = "400 ARB_gpu_shader5 EXT_shader_implicit_conversions";

const enum Cost {
  Exact,
  Promotion,
  Conversion,
  ToInt64,
  IntToDouble,
}

function scalarCost(language: Language, from: Type, to: Type): number {
  if (from === to) return Cost.Exact;
  if (from === BOOL || to === BOOL || to.width < from.width) return IMPOSSIBLE;
  if (!language.allows(ANY_CONVERSION)) return IMPOSSIBLE;
  // A small float only widens, and only from another.
  if (to.encoding && !from.encoding) return IMPOSSIBLE;
  if (from.encoding && to.width === from.width) return IMPOSSIBLE;
  if (from.kind === TypeKind.Float) {
    if (to.kind !== TypeKind.Float) return IMPOSSIBLE;
    return to.width === from.width * 2 ? Cost.Promotion : Cost.Conversion;
  }
  if (to.kind === TypeKind.Float) return to.width === 64 ? Cost.IntToDouble : Cost.Conversion;
  if (to.width === from.width) {
    return from.signed && language.allows(SIGN_CONVERSION) ? Cost.Conversion : IMPOSSIBLE;
  }
  return to === I32 ? Cost.Promotion : to.width === 64 ? Cost.ToInt64 : Cost.Conversion;
}

/** A parameter does not say what format its image has, and a built-in's array is of no module. */
function fitsParameter(from: Type, to: Type): boolean {
  if (from === to) return true;
  if (from.kind === TypeKind.Array) {
    const hasSameSize = to.count === from.count && to.countValue === from.countValue;
    return to.kind === from.kind && hasSameSize && fitsParameter(from.element, to.element);
  }
  if (from.kind !== TypeKind.Image) return false;
  return (
    imageOf(from.element, { ...(from.image as ImageShape), format: ImageFormat.Unknown }) === to
  );
}

export function conversionCost(language: Language, from: Type, to: Type): number {
  if (from === to) return Cost.Exact;
  if (!isBasic(from)) return fitsParameter(from, to) ? Cost.Exact : IMPOSSIBLE;
  const hasSameShape =
    isBasic(to) && from.count === to.count && from.element.count === to.element.count;
  return hasSameShape ? scalarCost(language, from.scalar, to.scalar) : IMPOSSIBLE;
}

/** The scalar type in which an operator works on two others. */
export function commonScalar(language: Language, a: Type, b: Type): Type | undefined {
  if (scalarCost(language, b, a) < IMPOSSIBLE) return a;
  if (scalarCost(language, a, b) < IMPOSSIBLE) return b;
  const cost = Math.max(scalarCost(language, a, F32), scalarCost(language, b, F32));
  return cost < IMPOSSIBLE ? F32 : undefined;
}

/** A type that may only be stored is converted by way of the 32-bit type of its kind. */
function computable(language: Language, scalar: Type): Type {
  if (scalar.width > 16 || language.allows(arithmeticAvailability(scalar))) return scalar;
  return scalar.kind === TypeKind.Float ? floatType(32) : intType(32, scalar.signed);
}

/** Converts the components of a scalar, vector or matrix, as a constructor does. */
export function convertComponents(unit: Unit, value: Expression, to: Type): Expression {
  const { tree, language } = unit;
  if (value.type.scalar === to) return value;
  const double = to === F64 && literalAsDouble(tree, value);
  if (double) return double;
  const source = convert(tree, value, computable(language, value.type.scalar));
  return convert(tree, convert(tree, source, computable(language, to)), to);
}

function failWriteOnly(value: Expression): never {
  const message =
    rootVariable(value)?.storage === StorageClass.Output
      ? "a mesh shader cannot read its outputs"
      : "this is writeonly, so it cannot be read";
  return fail("write-only", message, value.position);
}

/** An array without a size, or a block that has one. It can be indexed, but is no value. */
export const lacksSize = (type: Type): boolean =>
  type.depth > 0 &&
  (withoutArrays(type).isBlock ? containsType(type, isRuntimeArray) : isRuntimeArray(type));

/** Checks that an expression's value may be read. */
export function readable(value: Expression): Expression {
  if (value.access & Access.WriteOnly && !isHandle(withoutArrays(value.type))) failWriteOnly(value);
  if (lacksSize(value.type)) {
    fail("unsized-array", "an array without a size can only be indexed", value.position);
  }
  return value;
}

export function convertImplicitly(
  unit: Unit,
  value: Expression,
  to: Type,
  position: Position = value.position,
): Expression {
  const from = readable(value).type;
  if (from === to) return value;
  if (conversionCost(unit.language, from, to) >= IMPOSSIBLE) {
    const converted = unit.hooks?.convert(unit, value, to);
    if (converted) return converted;
    const couldConstruct = isBasic(from) && isBasic(to) && withScalar(from, to.scalar) === to;
    fail("type-mismatch", `cannot convert ${typeName(from)} to ${typeName(to)}`, position, {
      hint: couldConstruct ? `write ${typeName(to)}(...)` : undefined,
    });
  }
  if (!isBasic(to)) return value;
  unit.tree.position = value.position;
  return convertComponents(unit, value, to.scalar);
}

export function asCondition(unit: Unit, value: Expression): Expression {
  if (value.type !== BOOL) {
    fail(
      "type-mismatch",
      `a condition must be a bool, not ${typeName(value.type)}`,
      value.position,
    );
  }
  return readable(tolerateRead(unit, value));
}
