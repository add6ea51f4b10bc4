// Changes of sign and of width.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import { evaluate } from "../evaluate/index.js";
import type { Instruction } from "../instruction.js";
import { intType, type Type, TypeKind, withScalar } from "../types.js";

/** Any type but an integer one stays as it is. */
export function typeWithSign(type: Type, signed: boolean): Type {
  const { scalar } = type;
  if (scalar.kind !== TypeKind.Int || scalar.signed === signed) return type;
  return withScalar(type, intType(scalar.width, signed));
}

export function castTo(builder: Builder, value: Instruction, type: Type): Instruction {
  if (value.type === type) return value;
  const folded =
    value.op === Op.Constant && value.name === "" ? evaluate(Op.Bitcast, type, [value]) : undefined;
  return folded === undefined
    ? builder.emit(Op.Bitcast, type, [value])
    : builder.module.constant(type, folded);
}

export const withSign = (builder: Builder, value: Instruction, signed: boolean): Instruction =>
  castTo(builder, value, typeWithSign(value.type, signed));

/** A scalar or vector with other components, by whichever conversion that takes. */
export function converted(builder: Builder, value: Instruction, scalar: Type): Instruction {
  const type = withScalar(value.type, scalar);
  const from = value.type.scalar;
  if (from === scalar) return value;
  if (scalar.kind === TypeKind.Int) {
    if (from.width === scalar.width) return castTo(builder, value, type);
    return builder.emit(from.signed ? Op.SConvert : Op.UConvert, type, [value]);
  }
  const op =
    from.kind === TypeKind.Float ? Op.FConvert : from.signed ? Op.ConvertSToF : Op.ConvertUToF;
  return builder.emit(op, type, [value]);
}
