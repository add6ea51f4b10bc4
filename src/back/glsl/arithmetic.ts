// The arithmetic for which GLSL has no operator or function with the same operands.
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { slice } from "../../ir/emit/lanes.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import {
  F16,
  F64,
  I32,
  intType,
  type Type,
  TypeKind,
  U32,
  U64,
  vectorOf,
  VOID,
  withScalar,
} from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { callWithOutputs, splitByArgument } from "../text/passes/output-arguments.js";
import type { GlslContext } from "./context.js";
import { noteScalar } from "./types.js";

/** The same bits, as other numbers with another count. */
function regroupBits(
  context: GlslContext,
  builder: Builder,
  value: Instruction,
  type: Type,
): Instruction {
  if ([value.type, type].includes(F64) && !context.has("extended types")) {
    const words = vectorOf(U32, 2);
    if (type === F64)
      return builder.emit(Std.PackDouble2x32, type, [castTo(builder, value, words)]);
    return castTo(builder, builder.emit(Std.UnpackDouble2x32, words, [value]), type);
  }
  // Halves have functions of their own, which need no 16-bit integers.
  const scalars = [value.type.scalar, type.scalar];
  const hasHalves = scalars.includes(F16) && scalars.some(({ width }) => width === 32);
  const unsignedOf = ({ scalar, count }: Type): Type =>
    vectorOf(hasHalves && scalar === F16 ? F16 : intType(scalar.width, false), count);
  const bits = castTo(builder, value, unsignedOf(value.type));
  const wanted = unsignedOf(type);
  for (const { scalar } of [bits.type, wanted]) noteScalar(context, scalar, builder.position);
  const { width } = wanted.scalar;
  const isPacking = wanted.count < bits.type.count;
  const groups = Math.min(wanted.count, bits.type.count);
  const [taken, given] = [bits.type.count / groups, wanted.count / groups];
  const parts = Array.from({ length: groups }, (_, i) =>
    intrinsic(
      builder,
      `${isPacking ? "pack" : "unpack"}${hasHalves ? "Float2x16" : context.has("extended types") ? width : "Uint2x32"}`,
      vectorOf(wanted.scalar, given),
      [slice(builder, bits, i * taken, taken)],
    ),
  );
  return castTo(builder, groups === 1 ? parts[0] : builder.construct(wanted, parts), type);
}

function lowerBitcast(
  context: GlslContext,
  builder: Builder,
  { type, operands: [value], position }: Instruction,
): Instruction | undefined {
  const number = [type, value.type].find(({ kind }) => kind !== TypeKind.Pointer);
  if (type.kind !== TypeKind.Pointer && value.type.kind !== TypeKind.Pointer) {
    return type.count === value.type.count ? undefined : regroupBits(context, builder, value, type);
  }
  if (!number) return undefined;
  context.need(
    "buffer addresses",
    position,
    number.count > 1 ? "EXT_buffer_reference_uvec2" : "EXT_buffer_reference2",
  );
  // An integer of fewer than 64 bits is the low end of the address.
  const plain = number.count > 1 ? typeWithSign(number, false) : U64;
  if (number === type)
    return converted(builder, builder.emit(Op.Bitcast, plain, [value]), type.scalar);
  const address = converted(builder, withSign(builder, value, false), plain.scalar);
  return builder.emit(Op.Bitcast, type, [address]);
}

function extended(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const args = operands.map((operand) => withSign(builder, operand, op === Op.SMulExtended));
  const word = args[0].type;
  const parts =
    op === Op.IAddCarry || op === Op.ISubBorrow
      ? callWithOutputs(builder, op === Op.IAddCarry ? "uaddCarry" : "usubBorrow", word, args, [
          ["carry", word],
        ])
      : callWithOutputs(builder, word.scalar.signed ? "imulExtended" : "umulExtended", VOID, args, [
          ["high", word],
          ["low", word],
        ])
          .slice(1)
          .reverse();
  return builder.construct(
    type,
    parts.map((part) => castTo(builder, part, type.members[0].type)),
  );
}

const EXTENDED: readonly Opcode[] = [Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended, Op.SMulExtended];

/** What GLSL's functions give as `int`, whatever they are given. */
const COUNTS: readonly Opcode[] = [Op.BitCount, Std.FindILsb, Std.FindSMsb, Std.FindUMsb];

/** Gives undefined for an instruction that prints as it is. Signs have been fitted. */
export function lowerGlslArithmetic(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  switch (op) {
    case Op.Bitcast:
    case Op.ConvertUToPtr:
    case Op.ConvertPtrToU:
      return lowerBitcast(context, builder, instruction);
    case Op.SConvert:
    case Op.UConvert:
      return converted(builder, withSign(builder, operands[0], op === Op.SConvert), type.scalar);
    case Std.ModfStruct:
      return splitByArgument(builder, instruction);
  }
  if (!context.has("bit functions")) return undefined;
  if (op === Std.FrexpStruct) return splitByArgument(builder, instruction);
  if (EXTENDED.includes(op) && operands[0].type.scalar.width === 32)
    return extended(builder, instruction);
  if (!COUNTS.includes(op)) return undefined;
  return converted(builder, builder.emit(op, withScalar(type, I32), operands), type.scalar);
}
