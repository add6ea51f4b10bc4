// Reinterpreting bits. Lower components take lower bits.
import { float16Bits, float16FromBits } from "../../base/floats.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { Scalar } from "../instruction.js";
import { TypeKind } from "../types.js";
import { fitScalar, scalarBits, scalarFromBits, scalarsOf } from "../values.js";
import { clamp } from "./floats.js";
import type { Rule, Rules } from "./rule.js";

function join(fields: readonly bigint[], width: number): bigint {
  return fields.reduceRight(
    (all, field) => (all << BigInt(width)) | BigInt.asUintN(width, field),
    0n,
  );
}

function split(bits: bigint, width: number, count: number): bigint[] {
  return Array.from({ length: count }, (_, i) => BigInt.asUintN(width, bits >> BigInt(i * width)));
}

const bitcast: Rule = ([value], { scalar: from }, { scalar: to, count }) => {
  // Most casts only change the sign of one integer.
  if (from.kind === TypeKind.Int && to.kind === from.kind && to.width === from.width && count === 1)
    return fitScalar(value as Scalar, to);
  const bits = join(
    scalarsOf(value).map((part) => scalarBits(part, from)),
    from.width,
  );
  const parts = split(bits, to.width, count).map((field) => scalarFromBits(field, to));
  return count === 1 ? parts[0] : parts;
};

function pack(width: number, encode: (x: number) => number): Rule {
  const field = (x: number): bigint => BigInt(encode(x) || 0);
  return ([vector]) => join((vector as number[]).map(field), width);
}

function unpack(width: number, decode: (field: bigint) => number): Rule {
  return ([word]) => split(BigInt(word as Scalar), width, 32 / width).map(decode);
}

const largest = (width: number): number => 2 ** width - 1;
const packUnorm = (width: number): Rule =>
  pack(width, (x) => Math.round(clamp(x, 0, 1) * largest(width)));
const packSnorm = (width: number): Rule =>
  pack(width, (x) => Math.round(clamp(x, -1, 1) * largest(width - 1)));
const unpackUnorm = (width: number): Rule => unpack(width, (x) => Number(x) / largest(width));
const unpackSnorm = (width: number): Rule =>
  unpack(width, (x) => Math.max(Number(BigInt.asIntN(width, x)) / largest(width - 1), -1));

export const packingRules = (): Rules => [
  [Op.Bitcast, bitcast],
  [Std.PackDouble2x32, bitcast],
  [Std.UnpackDouble2x32, bitcast],
  [Std.PackUnorm4x8, packUnorm(8)],
  [Std.PackUnorm2x16, packUnorm(16)],
  [Std.PackSnorm4x8, packSnorm(8)],
  [Std.PackSnorm2x16, packSnorm(16)],
  [Std.PackHalf2x16, pack(16, float16Bits)],
  [Std.UnpackUnorm4x8, unpackUnorm(8)],
  [Std.UnpackUnorm2x16, unpackUnorm(16)],
  [Std.UnpackSnorm4x8, unpackSnorm(8)],
  [Std.UnpackSnorm2x16, unpackSnorm(16)],
  [Std.UnpackHalf2x16, unpack(16, (x) => float16FromBits(Number(x)))],
];
