// Constants as plain values: fitting them to a type, and their bits.
import {
  float32Bits,
  float32FromBits,
  float64Bits,
  float64FromBits,
  FLOAT_FORMATS,
  roundToWidth,
  smallFloatBits,
  smallFloatFromBits,
} from "../base/floats.js";
import type { Scalar, Value } from "./instruction.js";
import { childCount, childType, isComposite, type Type, TypeKind } from "./types.js";

/** Wraps an integer or rounds a float into a scalar type. */
export function fitScalar(value: Scalar, type: Type): Scalar {
  if (type.kind === TypeKind.Bool) return Boolean(value);
  if (type.encoding) return scalarFromBits(scalarBits(Number(value), type), type);
  if (type.kind === TypeKind.Float) return roundToWidth(Number(value), type.width);
  if (type.width === 32 && typeof value === "number") return type.signed ? value | 0 : value >>> 0;
  const wrapped = (type.signed ? BigInt.asIntN : BigInt.asUintN)(type.width, BigInt(value));
  return type.width === 64 ? wrapped : Number(wrapped);
}

/** A value of any sized type with `number` in every scalar. */
export function uniformValue(type: Type, number: number): Value {
  if (!isComposite(type)) return fitScalar(number, type);
  const parts: Value[] = [];
  for (let i = 0; i < childCount(type); i++) parts.push(uniformValue(childType(type, i), number));
  return parts;
}

/** A number's bit pattern, unsigned. */
export function scalarBits(value: Scalar, { kind, width, encoding }: Type): bigint {
  if (kind !== TypeKind.Float) return BigInt.asUintN(width, BigInt(value));
  const float = value as number;
  if (width === 64) return float64Bits(float);
  return BigInt(
    width === 32 ? float32Bits(float) : smallFloatBits(float, FLOAT_FORMATS[encoding ?? "f16"]),
  );
}

export function scalarFromBits(bits: bigint, type: Type): Scalar {
  if (type.kind !== TypeKind.Float) return fitScalar(bits, type);
  if (type.width === 64) return float64FromBits(BigInt.asUintN(64, bits));
  const word = Number(BigInt.asUintN(type.width, bits));
  if (type.width === 32) return float32FromBits(word);
  return smallFloatFromBits(word, FLOAT_FORMATS[type.encoding ?? "f16"]);
}

/** Every scalar of a value, in order. */
export function scalarsOf(value: Value): Scalar[] {
  return typeof value === "object" ? value.flatMap(scalarsOf) : [value];
}

/** The integers nearest to the ends of a 32-bit type's range that a float type can hold. */
export function saturationRange(integer: Type, float: Type): [number, number] {
  if (float.width === 16) return [integer.signed ? -65504 : 0, 65504];
  const limit = 2 ** (integer.signed ? 31 : 32);
  return [integer.signed ? -limit : 0, limit - (float.width === 32 ? limit / 2 ** 24 : 1)];
}
