// An operation on integers of 8 or 16 bits is the same one on their carriers, cut back to its width.
import type { Builder } from "../../../ir/builder.js";
import { type Term, term } from "../../../ir/emit/term.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { intType, isOdd, type Type, withScalar } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { signOf } from "../passes/signs.js";
import { unwrap, wrap } from "./carriers.js";

/** Their result fits any type that holds their operands. */
const STAY_IN_RANGE: readonly Opcode[] = [
  ...[Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor, Op.ShiftRightLogical, Op.ShiftRightArithmetic],
  ...[Op.UDiv, Op.UMod, Op.SRem, Op.SMod, Op.BitCount, Std.SSign],
  ...[Std.UMin, Std.UMax, Std.UClamp, Std.SMin, Std.SMax, Std.SClamp],
];

/** The number that the low bits of some words make, as a scalar of this type would read them. */
export function lowBits(words: Term, { width, signed }: Type): Term {
  const { module } = words.builder;
  const cast = words.as(intType(32, signed));
  if (!signed) return cast.and(2 ** width - 1);
  return cast.emit(Op.BitFieldSExtract, cast.type, module.uint(0), module.uint(width));
}

/** A narrow integer in 32 bits, with its bits read as signed or as unsigned. */
export function extended(narrow: Term, signed: boolean): Term {
  const { scalar } = narrow.type;
  const carrier = unwrap(narrow);
  return scalar.signed === signed ? carrier : lowBits(carrier, intType(scalar.width, signed));
}

export const truncated = (words: Term, type: Type): Term => wrap(lowBits(words, type.scalar), type);

export function computeNarrow(builder: Builder, { op, type, operands }: Instruction): Term {
  const narrow = operands.find((operand) => isOdd(operand.type.scalar))?.type.scalar ?? type.scalar;
  const signed = op === Op.BitCount ? false : (signOf(op) ?? narrow.signed);
  const args = operands.map((operand) =>
    isOdd(operand.type.scalar) ? extended(term(builder, operand), signed).value : operand,
  );
  if (!isOdd(type.scalar)) return term(builder, builder.emit(op, type, args));
  const result = term(builder, args[0]).emit(
    op,
    withScalar(type, intType(32, signed)),
    ...args.slice(1),
  );
  if (op === Op.BitReverse)
    return wrap(result.as(intType(32, type.scalar.signed)).shr(32 - narrow.width), type);
  const fits = STAY_IN_RANGE.includes(op) && signed === type.scalar.signed;
  return fits ? wrap(result, type) : truncated(result, type);
}
