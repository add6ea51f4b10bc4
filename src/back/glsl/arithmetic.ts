// The arithmetic for which GLSL has no operator or function with the same operands.
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { byLanes, gather, lanesOf, slice } from "../../ir/emit/lanes.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import {
  F16,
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
import { lowerExtended } from "../text/passes/extended-arithmetic.js";
import type { Context } from "./context.js";
import { callEsHelper, hasEsHelper } from "./es-helpers.js";
import { noteScalar } from "./types.js";
import { glslFunctionOf } from "./vocabulary.js";

/** The same bits, as other numbers with another count. */
function regroupBits(
  context: Context,
  builder: Builder,
  value: Instruction,
  type: Type,
): Instruction {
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
      `${isPacking ? "pack" : "unpack"}${hasHalves ? "Float2x16" : width}`,
      vectorOf(wanted.scalar, given),
      [slice(builder, bits, i * taken, taken)],
    ),
  );
  return castTo(builder, groups === 1 ? parts[0] : builder.construct(wanted, parts), type);
}

function lowerBitcast(
  context: Context,
  builder: Builder,
  { type, operands: [value], position }: Instruction,
): Instruction | undefined {
  const number = [type, value.type].find(({ kind }) => kind !== TypeKind.Pointer);
  if (type.kind !== TypeKind.Pointer && value.type.kind !== TypeKind.Pointer) {
    return type.count === value.type.count ? undefined : regroupBits(context, builder, value, type);
  }
  if (!number) return undefined;
  context.needsVulkan(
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

function integerDot(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const { module } = builder;
  const [a, b] = operands.slice(0, 2).map((operand, i) => {
    let vector = withSign(builder, operand, op === Op.SDot || (op === Op.SUDot && i === 0));
    if (vector.type.count === 1) {
      const bytes = builder.splat(vector, 4);
      const atTop = builder.emit(Op.ShiftLeftLogical, bytes.type, [
        bytes,
        module.constant(vectorOf(I32, 4), [24, 16, 8, 0]),
      ]);
      vector = builder.emit(Op.ShiftRightLogical, bytes.type, [atTop, module.int(24)]);
    }
    return converted(builder, vector, type);
  });
  const products = builder.emit(Op.IMul, a.type, [a, b]);
  return lanesOf(products)
    .map((lane) => gather(builder, [lane]))
    .reduce((sum, each) => builder.emit(Op.IAdd, type, [sum, each]));
}

/** Calls a function that gives some of its results through arguments. */
function callWithOutputs(
  builder: Builder,
  name: string,
  type: Type,
  args: readonly Instruction[],
  outputs: readonly (readonly [name: string, Type])[],
): Instruction[] {
  const variables = outputs.map((output) => builder.variable(...output));
  const result = intrinsic(
    builder,
    name,
    type,
    [...args, ...variables],
    Effect.Reads | Effect.Writes,
  );
  return [result, ...variables.map((variable) => builder.load(variable))];
}

function splitFloat(
  context: Context,
  builder: Builder,
  { op, type, operands: [x] }: Instruction,
): Instruction {
  const isModf = op === Std.ModfStruct;
  const exponent = withScalar(x.type, I32);
  const [fraction, rest] =
    isModf || !context.isEs
      ? callWithOutputs(
          builder,
          isModf ? "modf" : "frexp",
          x.type,
          [x],
          [isModf ? ["whole", x.type] : ["exponent", exponent]],
        )
      : [
          callEsHelper(context, builder, "frexpFraction", x.type, [x]),
          callEsHelper(context, builder, "frexpExponent", exponent, [x]),
        ];
  const other = isModf ? rest : converted(builder, rest, type.members[1].type.scalar);
  return builder.construct(type, [fraction, other]);
}

function extended(context: Context, builder: Builder, instruction: Instruction): Instruction {
  const { op, type, operands, position } = instruction;
  if (operands[0].type.scalar.width !== 32)
    context.refuse("extended arithmetic but on 32 bits", position);
  if (context.isEs)
    return lowerExtended(builder, instruction, (a, b) =>
      callEsHelper(context, builder, "multiplyHigh", a.type, [a, b]),
    );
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

/** GLSL's `%` is undefined for negative integers, and missing for floats. */
function truncatedRemainder(
  builder: Builder,
  type: Type,
  [a, b]: readonly Instruction[],
): Instruction {
  const isFloat = type.scalar.kind === TypeKind.Float;
  const ratio = builder.emit(isFloat ? Op.FDiv : Op.SDiv, type, [a, b]);
  const whole = isFloat ? builder.emit(Std.Trunc, type, [ratio]) : ratio;
  return builder.emit(isFloat ? Op.FSub : Op.ISub, type, [
    a,
    builder.emit(isFloat ? Op.FMul : Op.IMul, type, [b, whole]),
  ]);
}

function quantize(builder: Builder, value: Instruction): Instruction {
  return byLanes(builder, [value], (lane) => {
    const pair = builder.splat(lane, 2);
    return builder.extract(
      builder.emit(Std.UnpackHalf2x16, pair.type, [builder.emit(Std.PackHalf2x16, U32, [pair])]),
      0,
    );
  });
}

/** What GLSL's functions give as `int`, whatever they are given. */
const COUNTS: readonly Opcode[] = [Op.BitCount, Std.FindILsb, Std.FindSMsb, Std.FindUMsb];

const PLAIN_DERIVATIVES = [Op.DPdx, Op.DPdy, Op.Fwidth];

/** Gives undefined for an instruction that prints as it is. Signs have been fitted. */
export function lowerGlslArithmetic(
  context: Context,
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
    case Op.SRem:
    case Op.FRem:
      return truncatedRemainder(builder, type, operands);
    case Std.ModfStruct:
    case Std.FrexpStruct:
      return splitFloat(context, builder, instruction);
    case Op.IAddCarry:
    case Op.ISubBorrow:
    case Op.UMulExtended:
    case Op.SMulExtended:
      return extended(context, builder, instruction);
    case Op.SDot:
    case Op.UDot:
    case Op.SUDot:
      return integerDot(builder, instruction);
    case Op.QuantizeToF16:
      return quantize(builder, operands[0]);
    case Op.ExpectKHR:
      return operands[0];
  }
  if (context.isEs && op >= Op.DPdxFine && op <= Op.FwidthCoarse) {
    return builder.emit(PLAIN_DERIVATIVES[(op - Op.DPdx) % 3], type, operands);
  }
  const name = glslFunctionOf(op);
  const isMissing = context.isEs && name !== undefined && hasEsHelper(name);
  if (!isMissing && !COUNTS.includes(op)) return undefined;
  const result = COUNTS.includes(op) ? withScalar(type, I32) : type;
  const value = isMissing
    ? callEsHelper(context, builder, name, result, operands)
    : builder.emit(op, result, operands);
  return converted(builder, value, type.scalar);
}
