// Literal numbers as spirv-as reads them. Each parser gives the literal's bits, or says what is wrong.
import { float32Bits, float32FromBits, float64Bits } from "../../base/floats.js";
import type { NumberType } from "../binary/number-type.js";
import { type FloatFormat, floatFormat } from "./float-format.js";

/** Completes "'1.5' ...". */
export type Problem = string;

const INTEGER = /^([-+]?)(?:0x([\da-f]+)|0([0-7]*)|([1-9]\d*))$/i;
const DECIMAL_FLOAT = /^[-+]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;
const HEX_FLOAT = /^([-+]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([-+]?\d+)$/i;

/** Longer than the exact decimal form of any double. It keeps big-integer work bounded. */
const MAX_LENGTH = 2000;

function parseInteger(text: string, { width, isSigned }: NumberType): bigint | Problem {
  const [, sign, hex, octal, decimal] = INTEGER.exec(text) ?? [];
  if (sign === undefined) return "is not an integer";
  const size = BigInt(hex ? `0x${hex}` : (decimal ?? `0o0${octal}`));
  const value = sign === "-" ? -size : size;
  const bits = isSigned ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  // Hexadecimal may spell out the bits of a negative number.
  if (bits === value || (hex && BigInt.asUintN(width, value) === value)) return bits;
  return `does not fit in ${isSigned ? "a signed" : "an unsigned"} ${width}-bit integer`;
}

/** The bits, less the sign, of `significand * 2^exponent` rounded toward zero. They may overflow. */
function truncated(significand: bigint, exponent: number, format: FloatFormat): bigint {
  const { fractionBits, bias } = format;
  const leading = significand.toString(2).length - 1 + exponent;
  if (significand === 0n || leading < -bias - fractionBits) return 0n;
  if (leading > bias + 1) return 1n << BigInt(format.width);
  const scale = Math.max(leading, 1 - bias);
  // A normal number's leading one lands on the exponent field, and adds the 1 that is left out.
  const field = BigInt(scale + bias - 1) << BigInt(fractionBits);
  return field + (significand << BigInt(exponent - scale + fractionBits));
}

const signBit = ({ width }: FloatFormat): bigint => 1n << BigInt(width - 1);

/** The first pattern that is not a finite number. */
const firstNonFinite = (format: FloatFormat): bigint =>
  signBit(format) - (format.hasInfinity ? 1n << BigInt(format.fractionBits) : 1n);

const tooLarge = ({ width }: FloatFormat): Problem => `is too large for a float of ${width} bits`;

/** The top exponent spells infinities and NaNs, and what is larger still becomes infinity. */
function parseHexFloat(match: RegExpExecArray, format: FloatFormat): bigint | Problem {
  const [, sign, whole, fraction = "", power] = match;
  const exponent = Number(power) - 4 * fraction.length;
  let bits = truncated(BigInt(`0x${whole}${fraction}`), exponent, format);
  if (bits >= signBit(format)) {
    if (!format.hasInfinity) return tooLarge(format);
    bits = firstNonFinite(format);
  }
  return sign === "-" ? bits | signBit(format) : bits;
}

/** A float's bits, less the sign, as `significand * 2^exponent`. */
function partsOfFloat32(bits: number): [significand: bigint, exponent: number] {
  const field = bits >>> 23;
  return [BigInt((bits & 0x7fffff) | (field ? 0x800000 : 0)), Math.max(field, 1) - 150];
}

/** Rounding twice goes wrong when the double falls just between two floats, so the digits decide. */
function nearestFloat32(
  [, whole, fraction = "", power = "0"]: RegExpExecArray,
  size: number,
): number {
  const rounded = float32Bits(size);
  const below = float32FromBits(rounded) > size ? rounded - 1 : rounded;
  const above = Math.min(float32FromBits(below + 1), 2 ** 128);
  if ((float32FromBits(below) + above) / 2 !== size) return rounded;
  const [significand, exponent] = partsOfFloat32(below);
  const tens = Number(power) - fraction.length;
  const scaled = (value: bigint, twos: number, decades: number): bigint =>
    (value << BigInt(Math.max(twos, 0))) * 10n ** BigInt(Math.max(decades, 0));
  const written = scaled(BigInt(whole + fraction), 1 - exponent, tens);
  const middle = scaled(significand * 2n + 1n, exponent - 1, -tens);
  return written === middle ? rounded : written < middle ? below : below + 1;
}

function decimalBits(match: RegExpExecArray, format: FloatFormat): bigint {
  const size = Math.abs(Number(match[0]));
  if (format.width === 64) return float64Bits(size);
  const bits = nearestFloat32(match, size);
  // As in spirv-as, a narrower float is the 32-bit one, cut short.
  return format.width === 32 ? BigInt(bits) : truncated(...partsOfFloat32(bits), format);
}

function parseFloatingPoint(text: string, format: FloatFormat): bigint | Problem {
  const decimal = DECIMAL_FLOAT.exec(text);
  if (!decimal) {
    const hex = HEX_FLOAT.exec(text);
    return hex ? parseHexFloat(hex, format) : "is not a floating-point number";
  }
  const bits = decimalBits(decimal, format);
  if (bits >= firstNonFinite(format)) return tooLarge(format);
  return text[0] === "-" ? bits | signBit(format) : bits;
}

/** The bits of a short decimal that lies close to a 32-bit float, and so is no tie. Else -1. */
export function plainFloat32(text: string): number {
  const value = /^-?\d{1,20}(?:\.\d{1,20})?$/.test(text) ? Number(text) : NaN;
  // A tie is at least 2^-25 of the number away from the floats on both sides.
  const isClose = Math.abs(Math.fround(value) - value) <= Math.abs(value) * 2 ** -26;
  return isClose ? float32Bits(value) : -1;
}

/** A negative integer stays negative, so that it fills its words with its sign. */
export function parseNumber(text: string, type: NumberType): bigint | Problem {
  if (text.length > MAX_LENGTH) return "is too long for a number";
  const format = type.isFloat ? floatFormat(type) : undefined;
  if (format) return parseFloatingPoint(text, format);
  if (!type.isFloat && type.width >= 1 && type.width <= 64) return parseInteger(text, type);
  return `cannot be written for a ${type.width}-bit type; give its words, each as !number`;
}
