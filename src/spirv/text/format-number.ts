// Literal numbers as spirv-dis writes them. Every form reads back to the same bits.
import { float32FromBits, float64FromBits } from "../../base/floats.js";
import { hexWord } from "../binary/module.js";
import type { NumberType } from "../binary/number-type.js";
import { type FloatFormat, floatFormat } from "./float-format.js";

const SMALLEST_NORMAL_32 = 2 ** -126;
const SMALLEST_NORMAL_64 = 2 ** -1022;

const wide = (words: Uint32Array, at: number): bigint =>
  (BigInt(words[at + 1]) << 32n) | BigInt(words[at]);

/** `toExponential` rounds an exact tie away from zero, where C rounds it to even. */
function toExponentialEven(size: number, digits: number): string {
  const longer = size.toExponential(digits);
  const isTie = /[02468]5e/.test(longer) && /^0*e/.test(size.toExponential(100).slice(digits + 2));
  return isTie ? longer.replace("5e", "e") : size.toExponential(digits - 1);
}

/** C's `%.*g`, for a positive number. */
function generalFormat(size: number, digits: number): string {
  if (size >= 1e-4 && size < 1e9) {
    const shortest = String(size);
    // Few enough digits to be exact, which a double's shortest form need not be.
    if (Number.isInteger(size) || (digits <= 9 && shortest.length <= digits + 1)) return shortest;
  }
  const text = toExponentialEven(size, digits);
  const exponent = Number(text.slice(digits + 2));
  let end = digits + 1;
  while (text[end - 1] === "0") end--;
  const figures = text[0] + text.slice(2, end);
  if (exponent < -4 || exponent >= digits) {
    const power = String(Math.abs(exponent)).padStart(2, "0");
    return `${withPoint(figures, 1)}e${exponent < 0 ? "-" : "+"}${power}`;
  }
  if (exponent < 0) return `0.${"0".repeat(-exponent - 1)}${figures}`;
  return withPoint(figures.padEnd(exponent + 1, "0"), exponent + 1);
}

const withPoint = (figures: string, at: number): string =>
  figures.length > at ? `${figures.slice(0, at)}.${figures.slice(at)}` : figures;

/** Only zeros and normal numbers have a decimal form. */
function decimalFloat(value: number, digits: number, smallest: number): string | undefined {
  if (value === 0) return Object.is(value, 0) ? "0" : "-0";
  const size = Math.abs(value);
  if (!(size >= smallest && size < Infinity)) return undefined;
  return value < 0 ? `-${generalFormat(size, digits)}` : generalFormat(size, digits);
}

/** Subnormals are normalized. Infinities and NaNs are written as if their exponent were ordinary. */
function hexFloat(bits: bigint, { width, fractionBits, bias }: FloatFormat): string {
  const binary = bits.toString(2).padStart(width, "0");
  const sign = binary[0] === "1" ? "-" : "";
  let fraction = binary.slice(-fractionBits);
  let exponent = parseInt(binary.slice(1, -fractionBits), 2) - bias;
  if (exponent === -bias) {
    const zeros = fraction.indexOf("1");
    if (zeros < 0) return `${sign}0x0p+0`;
    exponent -= zeros;
    fraction = fraction.slice(zeros + 1);
  }
  const nibbles = fraction.padEnd(Math.ceil(fraction.length / 4) * 4, "0");
  const figures = BigInt(`0b1${nibbles}`).toString(16).replace(/0+$/, "");
  return `${sign}0x${withPoint(figures, 1)}p${exponent < 0 ? "" : "+"}${exponent}`;
}

function formatFloat(words: Uint32Array, at: number, type: NumberType): string | undefined {
  const format = floatFormat(type);
  if (!format) return undefined;
  if (format.width === 64) {
    const bits = wide(words, at);
    return decimalFloat(float64FromBits(bits), 17, SMALLEST_NORMAL_64) ?? hexFloat(bits, format);
  }
  if (format.width === 32) {
    const decimal = decimalFloat(float32FromBits(words[at]), 9, SMALLEST_NORMAL_32);
    return decimal ?? hexFloat(BigInt(words[at]), format);
  }
  return hexFloat(BigInt.asUintN(format.width, BigInt(words[at])), format);
}

function formatInteger(words: Uint32Array, at: number, type: NumberType): string | undefined {
  if (type.width <= 32) return String(type.isSigned ? words[at] | 0 : words[at]);
  if (type.width > 64) return undefined;
  return String(type.isSigned ? BigInt.asIntN(64, wide(words, at)) : wide(words, at));
}

/** A number of a type that has no written form comes out as raw words, such as `!0x00000001`. */
export function formatNumber(words: Uint32Array, at: number, type: NumberType): string {
  const text = type.isFloat ? formatFloat(words, at, type) : formatInteger(words, at, type);
  if (text !== undefined) return text;
  const raw = words.subarray(at, at + Math.ceil(type.width / 32));
  return Array.from(raw, (word) => `!${hexWord(word)}`).join(" ");
}
