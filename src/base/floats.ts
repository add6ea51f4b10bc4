// Bit patterns of floats.

const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function float32Bits(value: number): number {
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

export function float32FromBits(bits: number): number {
  scratch.setUint32(0, bits);
  return scratch.getFloat32(0);
}

export function float64Bits(value: number): bigint {
  scratch.setFloat64(0, value);
  return scratch.getBigUint64(0);
}

export function float64FromBits(bits: bigint): number {
  scratch.setBigUint64(0, bits);
  return scratch.getFloat64(0);
}

export function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

/** The e for which 2^e <= |value| < 2^(e+1). `Math.log2` rounds, so it can be one too high. */
export function binaryExponent(value: number): number {
  const size = Math.abs(value);
  const estimate = Math.floor(Math.log2(size));
  return 2 ** estimate > size ? estimate - 1 : estimate;
}

/** A float of 16 bits or fewer. */
export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** Without it, the highest exponent holds numbers too, and only the pattern of all ones is NaN. */
  readonly hasInfinity: boolean;
}

/** By the names that reflection gives them. */
export const FLOAT_FORMATS = {
  f16: { exponentBits: 5, fractionBits: 10, hasInfinity: true },
  bf16: { exponentBits: 8, fractionBits: 7, hasInfinity: true },
  f8e4m3: { exponentBits: 4, fractionBits: 3, hasInfinity: false },
  f8e5m2: { exponentBits: 5, fractionBits: 2, hasInfinity: true },
} satisfies Record<string, FloatFormat>;

/** Rounds to the nearest, ties to even. What is too large becomes infinite, or else NaN. */
export function smallFloatBits(value: number, format: FloatFormat): number {
  const { exponentBits, fractionBits, hasInfinity } = format;
  const signBit = 1 << (exponentBits + fractionBits);
  const overflow = signBit - (hasInfinity ? 1 << fractionBits : 1);
  if (Number.isNaN(value)) return overflow | (1 << (fractionBits - 1));
  const sign = value < 0 || Object.is(value, -0) ? signBit : 0;
  const size = Math.min(Math.abs(value), 2 ** 256);
  const lowest = 2 - 2 ** (exponentBits - 1);
  const exponent = Math.max(binaryExponent(size), lowest);
  // A significand that rounds up to the next power of two carries into the exponent by itself.
  const significand = roundToEven(size * 2 ** (fractionBits - exponent));
  return sign | Math.min(((exponent - lowest) << fractionBits) + significand, overflow);
}

export function smallFloatFromBits(bits: number, format: FloatFormat): number {
  const { exponentBits, fractionBits, hasInfinity } = format;
  const signBit = 1 << (exponentBits + fractionBits);
  const one = 1 << fractionBits;
  const [sign, size] = [bits & signBit ? -1 : 1, bits & (signBit - 1)];
  if (size > signBit - (hasInfinity ? one : 2)) return NaN;
  if (hasInfinity && size === signBit - one) return sign * Infinity;
  const exponent = size >> fractionBits;
  const significand = (size & (one - 1)) + (exponent ? one : 0);
  return sign * significand * 2 ** ((exponent || 1) + 1 - 2 ** (exponentBits - 1) - fractionBits);
}

export const float16Bits = (value: number): number => smallFloatBits(value, FLOAT_FORMATS.f16);

export const float16FromBits = (bits: number): number =>
  smallFloatFromBits(bits, FLOAT_FORMATS.f16);

/** The nearest value that a float of `width` bits can hold. */
export function roundToWidth(value: number, width: number): number {
  if (width === 32) return Math.fround(value);
  return width === 16 ? float16FromBits(float16Bits(value)) : value;
}
