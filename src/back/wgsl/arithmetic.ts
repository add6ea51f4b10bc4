// The arithmetic for which WGSL has no operator or function with the same operands.
import { unsupported } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { choose } from "../../ir/emit/control.js";
import type { Instruction } from "../../ir/instruction.js";
import {
  F32,
  I32,
  isScalarOrVector,
  Member,
  structOf,
  type Type,
  vectorOf,
  withScalar,
} from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { lowerExtended } from "../text/passes/extended-arithmetic.js";
import { fitSigns } from "../text/passes/signs.js";
import type { Context } from "./context.js";
import {
  callHelper,
  exponentTest,
  FLOAT_MOD,
  INTEGER_MOD,
  INVERSE,
  MULTIPLY_HIGH,
  SCALAR_FORMS,
} from "./helpers.js";
import { checkScalar } from "./types.js";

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

function integerDot(builder: Builder, { op, type, operands, position }: Instruction): Instruction {
  if (type.width !== 32) unsupported("WebGPU has only 32-bit integer dot products", position);
  const { module } = builder;
  const signed = op !== Op.UDot;
  const vectors = operands.slice(0, 2).map((operand, i) => {
    const isSigned = op === Op.SDot || (op === Op.SUDot && i === 0);
    let vector = withSign(builder, operand, isSigned);
    if (vector.type.count === 1) {
      const extract = isSigned ? Op.BitFieldSExtract : Op.BitFieldUExtract;
      const bytes = [0, 8, 16, 24].map((at) =>
        builder.emit(extract, vector.type, [vector, module.uint(at), module.uint(8)]),
      );
      vector = builder.construct(vectorOf(vector.type, 4), bytes);
    }
    return withSign(builder, vector, signed);
  });
  return castTo(builder, intrinsic(builder, "dot", typeWithSign(type, signed), vectors), type);
}

function outerProduct(builder: Builder, type: Type, [column, row]: Instruction[]): Instruction {
  const columns = Array.from({ length: type.count }, (_, i) =>
    builder.emit(Op.VectorTimesScalar, column.type, [column, builder.extract(row, i)]),
  );
  return builder.construct(type, columns);
}

/** Only SPIR-V has an integer remainder that takes the divisor's sign. */
export function lowerFlooredRemainder(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  if (op !== Op.SMod) return undefined;
  checkScalar(type.scalar, instruction.position);
  const signed = fitSigns(builder, instruction, false);
  return castTo(builder, callHelper(context, builder, INTEGER_MOD, signed, operands), type);
}

/** Gives undefined for an instruction that prints as it is. Signs have been fitted. */
export function lowerArithmetic(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  const isScalar = type.count === 1;
  if (op === Std.Refract) operands[2] = converted(builder, operands[2], type.scalar);
  const scalarForm = isScalar && SCALAR_FORMS[op];
  if (scalarForm) return callHelper(context, builder, scalarForm, type, operands);
  switch (op) {
    case Op.FMod:
      return callHelper(context, builder, FLOAT_MOD, type, operands);
    case Std.MatrixInverse:
      return callHelper(context, builder, INVERSE, type, operands);
    case Op.IsNan:
    case Op.IsInf: {
      const test = op === Op.IsNan ? exponentTest("is_nan", ">") : exponentTest("is_inf", "==");
      return callHelper(context, builder, test, type, [converted(builder, operands[0], F32)]);
    }
    case Op.OuterProduct:
      return outerProduct(builder, type, operands);
    case Std.Normalize:
      return isScalar ? builder.emit(Std.FSign, type, operands) : undefined;
    case Std.ModfStruct:
    case Std.FrexpStruct:
      return splitFloat(builder, instruction);
    case Op.IAddCarry:
    case Op.ISubBorrow:
    case Op.UMulExtended:
    case Op.SMulExtended:
      return lowerExtended(builder, instruction, (a, b) =>
        callHelper(context, builder, MULTIPLY_HIGH, a.type, [a, b]),
      );
    case Op.SDot:
    case Op.UDot:
    case Op.SUDot:
      return integerDot(builder, instruction);

    case Op.Select:
      if (isScalarOrVector(type)) return undefined;
      return choose(builder, operands[0], type, [() => operands[1], () => operands[2]]);
    case Op.ExpectKHR:
      return operands[0];
    default:
      if (op < Op.DPdx || op > Op.FwidthCoarse || type.scalar === F32) return undefined;
      return builder.emit(Op.FConvert, type, [
        builder.emit(op, withScalar(type, F32), [converted(builder, operands[0], F32)]),
      ]);
  }
}
