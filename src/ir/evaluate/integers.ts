// Integers are computed exactly as bigints. As in SPIR-V, the opcode says whether they are signed.
import { mapped } from "../../base/lists.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { Scalar } from "../instruction.js";
import { each, Hazard, pair, type Rule, type Rules, zip } from "./rule.js";

/** Gives undefined where SPIR-V gives no result. */
type Operation = (operands: bigint[], width: bigint) => Scalar | undefined;

function reading(read: (width: number, x: bigint) => bigint): (f: Operation) => Rule {
  return (f) => (values, operand, _, report) => {
    const { width } = operand.scalar;
    return zip(values, (scalars) => {
      const result = f(
        mapped(scalars, (x) => read(width, BigInt(x))),
        BigInt(width),
      );
      if (result === undefined) report(Hazard.Undefined);
      return result ?? 0n;
    });
  };
}

const lowBits = (count: bigint): bigint => (1n << count) - 1n;
const highestBit = (x: bigint): number => (x === 0n ? -1 : x.toString(2).length - 1);
const min = (a: bigint, b: bigint): bigint => (b < a ? b : a);
const max = (a: bigint, b: bigint): bigint => (a < b ? b : a);
const isShift = (by: bigint, width: bigint): boolean => by >= 0n && by < width;
const isField = (at: bigint, count: bigint, width: bigint): boolean =>
  at >= 0n && count >= 0n && at + count <= width;

const divide: Operation = ([a, b]) => (b === 0n ? undefined : a / b);
const remainder: Operation = ([a, b]) => (b === 0n ? undefined : a % b);
const shiftRight: Operation = ([x, by], width) => (isShift(by, width) ? x >> by : undefined);
const highProduct: Operation = ([a, b], width) => (a * b) >> width;
const clamp: Operation = ([x, low, high]) => min(max(x, low), high);

const reverse: Operation = ([x], width) =>
  BigInt(`0b${[...x.toString(2).padStart(Number(width), "0")].reverse().join("")}`);

const insertField: Operation = ([base, field, at, count], width) =>
  isField(at, count, width)
    ? (base & ~(lowBits(count) << at)) | ((field & lowBits(count)) << at)
    : undefined;

function extractField(extend: (width: number, x: bigint) => bigint): Operation {
  return ([x, at, count], width) =>
    isField(at, count, width) ? extend(Number(count), x >> at) : undefined;
}

export function integerRules(): Rules {
  const signed = reading(BigInt.asIntN);
  const unsigned = reading(BigInt.asUintN);
  /** For operations that are the same either way, so that only a true overflow is reported. */
  const exact = reading((_, x) => x);
  const add = exact(([a, b]) => a + b);
  const subtract = exact(([a, b]) => a - b);
  const multiply = exact(([a, b]) => a * b);
  return [
    [Op.SNegate, exact(([x]) => -x)],
    [Op.IAdd, add],
    [Op.ISub, subtract],
    [Op.IMul, multiply],
    [Op.SDiv, signed(divide)],
    [Op.UDiv, unsigned(divide)],
    [Op.SRem, signed(remainder)],
    [Op.UMod, unsigned(remainder)],
    [Op.SMod, signed(([a, b]) => (b === 0n ? undefined : ((a % b) + b) % b))],
    [
      Op.IAddCarry,
      pair(
        add,
        unsigned(([a, b], width) => (a + b) >> width),
      ),
    ],
    [
      Op.ISubBorrow,
      pair(
        subtract,
        unsigned(([a, b]) => BigInt(a < b)),
      ),
    ],
    [Op.UMulExtended, pair(multiply, unsigned(highProduct))],
    [Op.SMulExtended, pair(multiply, signed(highProduct))],

    [Op.Not, exact(([x]) => ~x)],
    [Op.BitwiseAnd, exact(([a, b]) => a & b)],
    [Op.BitwiseOr, exact(([a, b]) => a | b)],
    [Op.BitwiseXor, exact(([a, b]) => a ^ b)],
    [Op.ShiftLeftLogical, exact(([x, by], width) => (isShift(by, width) ? x << by : undefined))],
    [Op.ShiftRightLogical, unsigned(shiftRight)],
    [Op.ShiftRightArithmetic, signed(shiftRight)],
    [Op.BitCount, unsigned(([x]) => x.toString(2).replaceAll("0", "").length)],
    [Op.BitReverse, unsigned(reverse)],
    [Op.BitFieldInsert, unsigned(insertField)],
    [Op.BitFieldSExtract, unsigned(extractField(BigInt.asIntN))],
    [Op.BitFieldUExtract, unsigned(extractField(BigInt.asUintN))],
    [Std.FindILsb, unsigned(([x]) => highestBit(x & -x))],
    [Std.FindUMsb, unsigned(([x]) => highestBit(x))],
    [Std.FindSMsb, signed(([x]) => highestBit(x < 0n ? ~x : x))],

    [Op.SConvert, signed(([x]) => x)],
    [Op.UConvert, unsigned(([x]) => x)],
    [Op.ConvertSToF, signed(([x]) => Number(x))],
    [Op.ConvertUToF, unsigned(([x]) => Number(x))],

    [Op.IEqual, unsigned(([a, b]) => a === b)],
    [Op.INotEqual, unsigned(([a, b]) => a !== b)],
    [Op.SLessThan, signed(([a, b]) => a < b)],
    [Op.SLessThanEqual, signed(([a, b]) => a <= b)],
    [Op.SGreaterThan, signed(([a, b]) => a > b)],
    [Op.SGreaterThanEqual, signed(([a, b]) => a >= b)],
    [Op.ULessThan, unsigned(([a, b]) => a < b)],
    [Op.ULessThanEqual, unsigned(([a, b]) => a <= b)],
    [Op.UGreaterThan, unsigned(([a, b]) => a > b)],
    [Op.UGreaterThanEqual, unsigned(([a, b]) => a >= b)],

    [Std.SAbs, signed(([x]) => max(x, -x))],
    [Std.SSign, signed(([x]) => Math.sign(Number(x)))],
    [Std.SMin, signed(([a, b]) => min(a, b))],
    [Std.UMin, unsigned(([a, b]) => min(a, b))],
    [Std.SMax, signed(([a, b]) => max(a, b))],
    [Std.UMax, unsigned(([a, b]) => max(a, b))],
    [Std.SClamp, signed(clamp)],
    [Std.UClamp, unsigned(clamp)],

    [Op.LogicalNot, each<boolean>((x) => !x)],
    [Op.LogicalAnd, each<boolean>((a, b) => a && b)],
    [Op.LogicalOr, each<boolean>((a, b) => a || b)],
    [Op.LogicalEqual, each<boolean>((a, b) => a === b)],
    [Op.LogicalNotEqual, each<boolean>((a, b) => a !== b)],
    [Op.Any, ([bools]) => (bools as boolean[]).includes(true)],
    [Op.All, ([bools]) => !(bools as boolean[]).includes(false)],
  ];
}
