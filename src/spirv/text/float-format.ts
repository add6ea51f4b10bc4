import type { NumberType } from "../binary/number-type.js";
import { FPEncoding } from "../grammar/enums.generated.js";

/** A sign bit, then an exponent, then a fraction. */
export interface FloatFormat {
  /** As friendly names spell it. */
  readonly name: string;
  readonly width: number;
  readonly fractionBits: number;
  readonly bias: number;
  /** Without infinities, the top exponent holds numbers too, and only all ones is NaN. */
  readonly hasInfinity: boolean;
}

const IEEE_FORMATS: Readonly<Record<number, FloatFormat | undefined>> = {
  16: { name: "half", width: 16, fractionBits: 10, bias: 15, hasInfinity: true },
  32: { name: "float", width: 32, fractionBits: 23, bias: 127, hasInfinity: true },
  64: { name: "double", width: 64, fractionBits: 52, bias: 1023, hasInfinity: true },
};

const ENCODED_FORMATS: Readonly<Record<number, FloatFormat | undefined>> = {
  [FPEncoding.BFloat16KHR]: {
    name: "bfloat16",
    width: 16,
    fractionBits: 7,
    bias: 127,
    hasInfinity: true,
  },
  [FPEncoding.Float8E4M3EXT]: {
    name: "fp8e4m3",
    width: 8,
    fractionBits: 3,
    bias: 7,
    hasInfinity: false,
  },
  [FPEncoding.Float8E5M2EXT]: {
    name: "fp8e5m2",
    width: 8,
    fractionBits: 2,
    bias: 15,
    hasInfinity: true,
  },
};

/** None for a float whose literals have no written form. */
export function floatFormat({ width, encoding }: NumberType): FloatFormat | undefined {
  const format = encoding === undefined ? IEEE_FORMATS[width] : ENCODED_FORMATS[encoding];
  return format?.width === width ? format : undefined;
}
