// The arithmetic for which WGSL has no operator or function with the same operands.
import { NOWHERE } from "../../base/sources.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted } from "../../ir/emit/casts.js";
import { choose } from "../../ir/emit/control.js";
import { term } from "../../ir/emit/term.js";
import type { Instruction } from "../../ir/instruction.js";
import { has, OpTrait } from "../../ir/traits.js";
import { F32, I32, isScalarOrVector, Member, structOf, U32, withScalar } from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { WgslContext } from "./context.js";

/** For `modf` and `frexp`, whose result is a struct that has no name in WGSL. */
function splitFloat(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const [x] = operands;
  const isModf = op === Std.ModfStruct;
  const second = isModf
    ? new Member("whole", x.type, NOWHERE)
    : new Member("exp", withScalar(x.type, I32), NOWHERE);
  const name = isModf ? "modf" : "frexp";
  const parts = intrinsic(
    builder,
    name,
    structOf(`__${name}`, [new Member("fract", x.type, NOWHERE), second]),
    [x],
  );
  const other = castTo(builder, builder.extract(parts, 1), type.members[1].type);
  return builder.construct(type, [builder.extract(parts, 0), other]);
}

/** Four bytes by four, where the language feature for that may be used. */
function packedDot(
  context: WgslContext,
  builder: Builder,
  { op, type, operands }: Instruction,
): Instruction | undefined {
  const feature = "packed_4x8_integer_dot_product";
  if (operands[0].type.count > 1 || !context.mayUse(feature)) return undefined;
  context.requires.add(feature);
  const args = operands.slice(0, 2).map((each) => castTo(builder, each, U32));
  const [name, result] = op === Op.SDot ? ["dot4I8Packed", I32] : ["dot4U8Packed", U32];
  return castTo(builder, intrinsic(builder, name, result, args), type);
}

/** Gives undefined for an instruction that needs nothing of WGSL's own. Signs have been fitted. */
export function lowerArithmetic(
  context: WgslContext,
  instruction: Instruction,
  builder: Builder,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  if (op === Op.SDot || op === Op.UDot) return packedDot(context, builder, instruction);
  if (op === Std.Refract) operands[2] = converted(builder, operands[2], type.scalar);
  if (op === Std.ModfStruct || op === Std.FrexpStruct) return splitFloat(builder, instruction);
  if (op === Op.Select && !isScalarOrVector(type))
    return choose(builder, operands[0], type, [() => operands[1], () => operands[2]]);
  if (!has(op, OpTrait.Derivative) || type.scalar === F32) return undefined;
  return term(builder, operands[0]).to(F32).call(op).to(type.scalar).value;
}
