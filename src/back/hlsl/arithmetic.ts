// The arithmetic for which HLSL has no operator or function with the same operands.

import { lazy } from "../../base/lazy.js";
import { NOWHERE } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { converted, withSign } from "../../ir/emit/casts.js";
import { choose } from "../../ir/emit/control.js";
import { composite, term, Term } from "../../ir/emit/term.js";
import { Instruction, type Value } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { has, OpTrait } from "../../ir/traits.js";
import {
  F16,
  F32,
  F64,
  I32,
  isBasic,
  Member,
  structOf,
  Type,
  TypeKind,
  U32,
  vectorOf,
  withScalar,
} from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { Helper } from "../text/passes/helpers.js";
import { splitByArgument } from "../text/passes/output-arguments.js";
import { isPlainCast, lowerBitCast } from "./bit-casts.js";
import { HlslContext } from "./context.js";
import { lowerOnDoubles } from "./doubles.js";

/** Most of a shader, and nearly all of it prints as it is. */
const PLAIN =
  OpTrait.IntegerArithmetic |
  OpTrait.FloatArithmetic |
  OpTrait.Logical |
  OpTrait.Bitwise |
  OpTrait.Shift |
  OpTrait.MovesParts;

const PRODUCTS: readonly Opcode[] = [
  Op.MatrixTimesVector,
  Op.VectorTimesMatrix,
  Op.MatrixTimesMatrix,
];

/** They give unsigned numbers, or differ in that between the two compilers. */
const BIT_FUNCTIONS: Partial<Record<Opcode, string>> = {
  [Op.BitCount]: "countbits",
  [Op.BitReverse]: "reversebits",
  [Std.FindILsb]: "firstbitlow",
  [Std.FindSMsb]: "firstbithigh",
  [Std.FindUMsb]: "firstbithigh",
};

const PACK_HALVES: Helper = {
  name: "pack_half",
  parameters: ["v"],
  body([v], builder) {
    const halves = term(builder, intrinsic(builder, "f32tof16", vectorOf(U32, 2), [v.value])).named(
      "halves",
    );
    return halves.at(0).or(halves.at(1).shl(16));
  },
};

const UNPACK_HALVES: Helper = {
  name: "unpack_half",
  parameters: ["word"],
  body([word], builder, type) {
    const halves = composite(builder, vectorOf(U32, 2), [word.and(0xffff), word.shr(16)]);
    return term(builder, intrinsic(builder, "f16tof32", type, [halves.value]));
  },
};

const packingPair = (name: string, least: number, scale: number): Helper => ({
  name,
  parameters: ["v"],
  body([v]) {
    const rounded = v.clamp(least, 1).times(scale).call(Std.Round);
    const halves = rounded.emit(Op.ConvertFToS, vectorOf(I32, 2)).as(U32).named("halves");
    return halves.at(0).and(0xffff).or(halves.at(1).shl(16));
  },
});

const unpackingPair = (name: string, integer: Type, scale: number): Helper => ({
  name,
  parameters: ["word"],
  body: ([word], builder) =>
    composite(builder, vectorOf(U32, 2), [word.shl(16), word])
      .as(integer)
      .shr(16)
      .to(F32)
      .over(scale)
      .max(-1),
});

const ofOne = (name: string, body: (x: Term) => Term): Helper => ({
  name,
  parameters: ["x"],
  body: ([x]) => body(x),
});

const helpers = lazy((): Partial<Record<Opcode, Helper>> => ({
  [Std.PackHalf2x16]: PACK_HALVES,
  [Std.UnpackHalf2x16]: UNPACK_HALVES,
  [Std.PackUnorm2x16]: packingPair("pack_unorm", 0, 65535),
  [Std.PackSnorm2x16]: packingPair("pack_snorm", -1, 32767),
  [Std.UnpackUnorm2x16]: unpackingPair("unpack_unorm_pair", U32, 65535),
  [Std.UnpackSnorm2x16]: unpackingPair("unpack_snorm_pair", I32, 32767),
  // By the magnitude, because the sum would cancel for a negative number.
  [Std.Asinh]: ofOne("asinh", (x) =>
    x.call(Std.FAbs).plus(x.times(x).plus(1).call(Std.Sqrt)).call(Std.Log).times(x.call(Std.FSign)),
  ),
  [Std.Acosh]: ofOne("acosh", (x) => x.plus(x.times(x).minus(1).call(Std.Sqrt)).call(Std.Log)),
  [Std.Atanh]: ofOne("atanh", (x) => x.plus(1).over(x.filled(1).minus(x)).call(Std.Log).times(0.5)),
}));

const widthOf =
  (x: Op, y: Op) =>
  (value: Term): Term =>
    value.call(x).call(Std.FAbs).plus(value.call(y).call(Std.FAbs));

const formulas = lazy((): Partial<Record<Opcode, (x: Term, type: Type) => Term>> => ({
  [Op.FwidthFine]: widthOf(Op.DPdxFine, Op.DPdyFine),
  [Op.FwidthCoarse]: widthOf(Op.DPdxCoarse, Op.DPdyCoarse),
  [Std.PackDouble2x32]: (x, type) => x.emit(Op.Bitcast, type),
  [Std.UnpackDouble2x32]: (x, type) => x.emit(Op.Bitcast, type),
}));

/** `lower` puts what it is given through the lowering of instructions. */
export interface Relowering {
  readonly lower: (builder: Builder, emit: () => Instruction) => Instruction;
  readonly call: (
    builder: Builder,
    helper: Helper,
    type: Type,
    args: readonly Instruction[],
  ) => Instruction;
}

const isAll = ({ op, name, value }: Instruction, number: number): boolean =>
  op === Op.Constant && name === "" && scalarsOf(value as Value).every((each) => each === number);

/** Gives undefined for an instruction that prints as it is. Signs have been fitted. */
export function lowerHlslArithmetic(
  context: HlslContext,
  builder: Builder,
  instruction: Instruction,
  again: Relowering,
): Instruction | undefined {
  const { op, type, operands, position } = instruction;
  const [first, second, third] = operands;
  if (first?.type.scalar === F64) {
    const exact = lowerOnDoubles(context, builder, instruction, again);
    if (exact) return exact;
  }
  if (has(op, PLAIN) && op !== Op.FRem && !PRODUCTS.includes(op)) return undefined;
  switch (op) {
    case Op.Bitcast:
      if (type.kind === TypeKind.Pointer || first.type.kind === TypeKind.Pointer)
        context.refuse("buffer addresses", position);
      return isPlainCast(first.type, type)
        ? undefined
        : again.lower(builder, () => lowerBitCast(builder, first, type));
    case Op.SConvert:
    case Op.UConvert:
      return converted(builder, withSign(builder, first, op === Op.SConvert), type.scalar);
    case Op.FRem:
      return intrinsic(builder, "fmod", type, operands);
    case Std.Fma:
    case Op.FmaKHR:
      return type.scalar === F64 ? undefined : intrinsic(builder, "mad", type, operands);
    case Std.FClamp:
    case Std.NClamp:
      return isAll(second, 0) && isAll(third, 1)
        ? intrinsic(builder, "saturate", type, [first])
        : undefined;
    case Std.FSign:
      return converted(
        builder,
        intrinsic(builder, "sign", withScalar(type, I32), operands),
        type.scalar,
      );
    case Std.ModfStruct:
      return splitByArgument(builder, instruction);
    case Std.Ldexp:
    case Std.FrexpStruct:
      return first.type.scalar === F16
        ? again.lower(builder, () => inSingles(builder, instruction))
        : undefined;
    case Op.Select:
      return isBasic(type) ? undefined : choose(builder, first, type, [() => second, () => third]);
  }
  if (PRODUCTS.includes(op)) return intrinsic(builder, "mul", type, [second, first]);
  const counter = BIT_FUNCTIONS[op];
  if (counter) {
    const bits = withSign(builder, first, op === Std.FindSMsb);
    const given = op === Op.BitReverse ? bits.type : withScalar(type, U32);
    const result = converted(builder, intrinsic(builder, counter, given, [bits]), type.scalar);
    const isAmbiguous = op === Std.FindSMsb && result.type === given;
    return isAmbiguous ? builder.construct(type, [result]) : result;
  }
  const helper = helpers()[op];
  if (helper) return again.call(builder, helper, type, operands);
  const formula = formulas()[op];
  return formula && again.lower(builder, () => formula(term(builder, first), type).value);
}

/** For `ldexp` and `frexp`, whose expansions know the bits of a 32-bit float. */
function inSingles(
  builder: Builder,
  { op, type, operands: [x, ...rest] }: Instruction,
): Instruction {
  const single = converted(builder, x, F32);
  if (op === Std.Ldexp)
    return converted(
      builder,
      builder.emit(op, single.type, [single, converted(builder, rest[0], I32)]),
      F16,
    );
  const types = [single.type, withScalar(x.type, I32)];
  const parts = builder.emit(
    op,
    structOf(
      "",
      types.map((each) => new Member("", each, NOWHERE)),
    ),
    [single],
  );
  return builder.construct(
    type,
    type.members.map((member, i) =>
      converted(builder, builder.extract(parts, i), member.type.scalar),
    ),
  );
}
