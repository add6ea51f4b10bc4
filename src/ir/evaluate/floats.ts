import { binaryExponent, roundToEven, roundToWidth } from "../../base/floats.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { Ir } from "../opcodes.js";
import { each, Hazard, pair, type Rule, type Rules, zip } from "./rule.js";

export const clamp = (x: number, low: number, high: number): number =>
  Math.min(Math.max(x, low), high);

const minOfNumbers = (a: number, b: number): number => (b < a || Number.isNaN(a) ? b : a);
const maxOfNumbers = (a: number, b: number): number => (b > a || Number.isNaN(a) ? b : a);
const frexpExponent = (x: number): number =>
  x === 0 || !Number.isFinite(x) ? 0 : binaryExponent(x) + 1;

/** In two steps, because 2^exponent alone can overflow where the product does not. */
const scaled = (x: number, exponent: number): number =>
  x * 2 ** Math.trunc(exponent / 2) * 2 ** (exponent - Math.trunc(exponent / 2));

function smoothStep(low: number, high: number, x: number): number {
  const t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

/** Out of range, it saturates. */
function toInteger(signed: boolean): Rule {
  return (values, _, result, report) => {
    const limit = 1n << BigInt(result.scalar.width - Number(signed));
    const lowest = signed ? -limit : 0n;
    return zip(values, ([x]) => {
      const whole = Math.trunc(x as number);
      if (whole >= lowest && whole < limit) return BigInt(whole);
      report(Hazard.Undefined);
      return whole > 0 ? limit - 1n : whole < 0 ? lowest : 0n;
    });
  };
}

export function floatRules(): Rules {
  const add = each((a, b) => a + b);
  const subtract = each((a, b) => a - b);
  const multiply = each((a, b) => a * b);
  return [
    [Op.FNegate, each((x) => -x)],
    [Op.FAdd, add],
    [Op.FSub, subtract],
    [Op.FMul, multiply],
    [Op.FDiv, each((a, b) => a / b)],
    [Op.FRem, each((a, b) => a % b)],
    [Op.FMod, each((a, b) => a - b * Math.floor(a / b))],
    [Op.VectorTimesScalar, multiply],
    [Op.MatrixTimesScalar, multiply],
    [Ir.MatrixAdd, add],
    [Ir.MatrixSubtract, subtract],

    [Op.FConvert, each((x) => x)],
    [Op.QuantizeToF16, each((x) => roundToWidth(x, 16))],
    [Op.ConvertFToS, toInteger(true)],
    [Op.ConvertFToU, toInteger(false)],

    [Op.IsNan, each(Number.isNaN)],
    [Op.IsInf, each((x) => Math.abs(x) === Infinity)],
    [Op.FOrdEqual, each((a, b) => a === b)],
    [Op.FOrdNotEqual, each((a, b) => a < b || a > b)],
    [Op.FOrdLessThan, each((a, b) => a < b)],
    [Op.FOrdLessThanEqual, each((a, b) => a <= b)],
    [Op.FOrdGreaterThan, each((a, b) => a > b)],
    [Op.FOrdGreaterThanEqual, each((a, b) => a >= b)],
    [Op.FUnordEqual, each((a, b) => !(a < b || a > b))],
    [Op.FUnordNotEqual, each((a, b) => a !== b)],
    [Op.FUnordLessThan, each((a, b) => !(a >= b))],
    [Op.FUnordLessThanEqual, each((a, b) => !(a > b))],
    [Op.FUnordGreaterThan, each((a, b) => !(a <= b))],
    [Op.FUnordGreaterThanEqual, each((a, b) => !(a < b))],

    [Std.Round, each(roundToEven)],
    [Std.RoundEven, each(roundToEven)],
    [Std.Trunc, each(Math.trunc)],
    [Std.Floor, each(Math.floor)],
    [Std.Ceil, each(Math.ceil)],
    [Std.Fract, each((x) => x - Math.floor(x))],
    [Std.FAbs, each(Math.abs)],
    [Std.FSign, each(Math.sign)],
    [Std.Radians, each((x) => (x * Math.PI) / 180)],
    [Std.Degrees, each((x) => (x * 180) / Math.PI)],
    [Std.Sin, each(Math.sin)],
    [Std.Cos, each(Math.cos)],
    [Std.Tan, each(Math.tan)],
    [Std.Asin, each(Math.asin)],
    [Std.Acos, each(Math.acos)],
    [Std.Atan, each(Math.atan)],
    [Std.Atan2, each(Math.atan2)],
    [Std.Sinh, each(Math.sinh)],
    [Std.Cosh, each(Math.cosh)],
    [Std.Tanh, each(Math.tanh)],
    [Std.Asinh, each(Math.asinh)],
    [Std.Acosh, each(Math.acosh)],
    [Std.Atanh, each(Math.atanh)],
    [Std.Pow, each(Math.pow)],
    [Std.Exp, each(Math.exp)],
    [Std.Log, each(Math.log)],
    [Std.Exp2, each((x) => 2 ** x)],
    [Std.Log2, each(Math.log2)],
    [Std.Sqrt, each(Math.sqrt)],
    [Std.InverseSqrt, each((x) => 1 / Math.sqrt(x))],
    [Std.FMin, each((a, b) => (b < a ? b : a))],
    [Std.FMax, each((a, b) => (a < b ? b : a))],
    [Std.FClamp, each(clamp)],
    [Std.NMin, each(minOfNumbers)],
    [Std.NMax, each(maxOfNumbers)],
    [Std.NClamp, each((x, low, high) => minOfNumbers(maxOfNumbers(x, low), high))],
    [Std.FMix, each((a, b, t) => a * (1 - t) + b * t)],
    [Std.Step, each((edge, x) => (x < edge ? 0 : 1))],
    [Std.SmoothStep, each(smoothStep)],
    [Std.Fma, each((a, b, c) => a * b + c)],
    [Std.Ldexp, each((x, exponent) => scaled(x, Number(exponent)))],
    [
      Std.ModfStruct,
      pair(
        each((x) => x - Math.trunc(x)),
        each(Math.trunc),
      ),
    ],
    [
      Std.FrexpStruct,
      pair(
        each((x) => scaled(x, -frexpExponent(x))),
        each(frexpExponent),
      ),
    ],
  ];
}
