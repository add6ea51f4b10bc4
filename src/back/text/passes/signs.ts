// In SPIR-V the opcode says whether integers are signed, and in text their type does. This casts
// operands and results wherever the two disagree.
import { lazy } from "../../../base/lazy.js";
import type { Builder } from "../../../ir/builder.js";
import { typeWithSign, withSign } from "../../../ir/emit/casts.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import type { Type } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../target.js";

const enum Sign {
  Signed,
  Unsigned,
  /** Either will do, if all have the same. */
  Any,
}

interface Rule {
  readonly sign: Sign;
  /** The operands from here on are counts of bits. */
  readonly firstCount: number;
}

type Row = readonly [sign: Sign, firstCount: number, ...opcodes: Opcode[]];
const NONE = Infinity;

const rows = (): Row[] => [
  [Sign.Any, NONE, Op.IAdd, Op.ISub, Op.IMul, Op.IEqual, Op.INotEqual, Op.Not],
  [
    Sign.Any,
    NONE,
    Op.BitwiseAnd,
    Op.BitwiseOr,
    Op.BitwiseXor,
    Op.BitReverse,
    Op.BitCount,
    Std.FindILsb,
  ],
  [Sign.Any, 1, Op.ShiftLeftLogical],
  [Sign.Any, 2, Op.BitFieldInsert],

  [Sign.Signed, NONE, Op.SNegate, Op.SDiv, Op.SRem, Op.SMod, Op.ConvertSToF, Op.ConvertFToS],
  [Sign.Signed, NONE, Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual],
  [Sign.Signed, NONE, Std.SAbs, Std.SSign, Std.SMin, Std.SMax, Std.SClamp, Std.FindSMsb, Std.Ldexp],
  [Sign.Signed, 1, Op.ShiftRightArithmetic, Op.BitFieldSExtract],

  [Sign.Unsigned, NONE, Op.UDiv, Op.UMod, Op.ConvertUToF, Op.ConvertFToU],
  [Sign.Unsigned, NONE, Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual],
  [Sign.Unsigned, NONE, Std.UMin, Std.UMax, Std.UClamp, Std.FindUMsb],
  [Sign.Unsigned, NONE, Std.PackSnorm4x8, Std.PackUnorm4x8, Std.PackSnorm2x16, Std.PackUnorm2x16],
  [
    Sign.Unsigned,
    NONE,
    Std.UnpackSnorm4x8,
    Std.UnpackUnorm4x8,
    Std.UnpackSnorm2x16,
    Std.UnpackUnorm2x16,
  ],
  [Sign.Unsigned, NONE, Std.PackHalf2x16, Std.UnpackHalf2x16],
  [Sign.Unsigned, 1, Op.ShiftRightLogical, Op.BitFieldUExtract],
];

const rules = lazy(() => {
  const table = new Map<Opcode, Rule>();
  for (const [sign, firstCount, ...opcodes] of rows()) {
    for (const op of opcodes) table.set(op, { sign, firstCount });
  }
  return table;
});

/** Whether a subgroup's operation orders integers as signed, where it orders them. */
export const SUBGROUP_SIGNS: Partial<Record<Opcode, boolean>> = {
  [Op.GroupNonUniformSMin]: true,
  [Op.GroupNonUniformSMax]: true,
  [Op.GroupNonUniformUMin]: false,
  [Op.GroupNonUniformUMax]: false,
};

/** Whether an operation reads integers as signed. Undefined if it does not matter. */
export function signOf(op: Opcode): boolean | undefined {
  const sign = rules().get(op)?.sign ?? Sign.Any;
  return sign === Sign.Any ? SUBGROUP_SIGNS[op] : sign === Sign.Signed;
}

/** Casts the operands in place, and gives the type in which the target computes the result. */
export function fitSigns(builder: Builder, instruction: Instruction, target: TextTarget): Type {
  const { op, type, operands } = instruction;
  const rule = rules().get(op);
  if (!rule) return type;
  // A constant is the cheapest to cast.
  const leader =
    operands[0].op === Op.Constant && rule.firstCount > 1
      ? (operands[1] ?? operands[0])
      : operands[0];
  const signed = rule.sign === Sign.Any ? leader.type.scalar.signed : rule.sign === Sign.Signed;
  const keepsCount = target.hasLooseBitOperators && has(op, OpTrait.Shift);
  const countsAreSigned = keepsCount ? operands[1].type.scalar.signed : target.countsAreSigned;
  for (let i = 0; i < operands.length; i++) {
    operands[i] = withSign(builder, operands[i], i < rule.firstCount ? signed : countsAreSigned);
  }
  return typeWithSign(type, signed);
}
