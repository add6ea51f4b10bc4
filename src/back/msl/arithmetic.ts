// The arithmetic for which Metal has no operator or function with the same operands.

import { lazy } from "../../base/lazy.js";
import { Builder } from "../../ir/builder.js";
import { converted, withSign } from "../../ir/emit/casts.js";
import { term, Term, terms } from "../../ir/emit/term.js";
import { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { has, OpTrait } from "../../ir/traits.js";
import { F16, F32, I32, intType, Type, U32, vectorOf } from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { callHelper, type Helper } from "../text/passes/helpers.js";
import { splitByArgument } from "../text/passes/output-arguments.js";
import { transposedType } from "../text/passes/stored-forms.js";
import { MslContext } from "./context.js";

const countZeros = (name: string, x: Term): Term =>
  term(x.builder, intrinsic(x.builder, name, x.type, [x.value]));

const LOWEST_SET: Helper = {
  name: "lowest_bit",
  parameters: ["value"],
  body: ([value]) => countZeros("ctz", value).where(value.ne(0), -1),
};

/** Of a negative number, the highest zero. */
function highestBit(x: Term): Term {
  const { width, signed } = x.type.scalar;
  const bits = signed ? x.xor(x.shr(width - 1)) : x;
  return x.filled(width - 1).minus(countZeros("clz", bits));
}

/** The fast forms of these give a NaN for a large argument, or on an axis. */
const precisely =
  (name: string) =>
  (args: Term[]): Term => {
    const [{ builder, type }] = args;
    const floats = args.map((arg) => arg.to(F32).value);
    return term(builder, intrinsic(builder, `precise::${name}`, floats[0].type, floats)).to(
      type.scalar,
    );
  };

type Formula = (operands: Term[], type: Type) => Term | undefined;

const formulas = lazy((): Partial<Record<Opcode, Formula>> => ({
  [Std.Radians]: ([x]) => x.times(Math.PI / 180),
  [Std.Degrees]: ([x]) => x.times(180 / Math.PI),
  [Std.Tanh]: precisely("tanh"),
  [Std.Atan2]: precisely("atan2"),
  [Std.SSign]: ([x]) => x.clamp(-1, 1),
  [Std.Length]: ([x]) => (x.type.count === 1 ? x.call(Std.FAbs) : undefined),
  [Std.Distance]: ([a, b]) =>
    a.type.count === 1 ? a.emit(Op.FSub, a.type, b).call(Std.FAbs) : undefined,
  [Std.FindSMsb]: ([x], type) => highestBit(x).to(type.scalar),
  [Std.FindUMsb]: ([x], type) =>
    highestBit(x).as(intType(x.type.scalar.width, true)).to(type.scalar),
  [Op.BitCount]: ([x], type) => x.call(Op.BitCount).to(type.scalar),
  [Std.PackHalf2x16]: ([v]) => v.to(F16).emit(Op.Bitcast, U32),
  [Std.UnpackHalf2x16]: ([word]) => word.emit(Op.Bitcast, vectorOf(F16, 2)).to(F32),
}));

const isTranspose = ({ op, name }: Instruction): boolean => op === Op.Transpose && name === "";

/** A matrix that is stored by rows is read transposed, which a product can do without. */
export function foldTransposes(
  { op, type, operands: [a, b] }: Instruction,
  builder: Builder,
): Instruction | undefined {
  if (op === Op.Transpose && isTranspose(a)) return a.operands[0];
  if (op === Op.MatrixTimesVector && isTranspose(a))
    return builder.emit(Op.VectorTimesMatrix, type, [b, a.operands[0]]);
  if (op === Op.VectorTimesMatrix && isTranspose(b))
    return builder.emit(Op.MatrixTimesVector, type, [b.operands[0], a]);
  if (op !== Op.MatrixTimesMatrix || !isTranspose(a) || !isTranspose(b)) return undefined;
  const product = builder.emit(op, transposedType(type), [b.operands[0], a.operands[0]]);
  return builder.emit(Op.Transpose, type, [product]);
}

/** Gives undefined for an instruction that prints as it is. Signs have been fitted. */
export function lowerMslArithmetic(
  context: MslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  switch (op) {
    case Op.SConvert:
    case Op.UConvert:
      return converted(builder, withSign(builder, operands[0], op === Op.SConvert), type.scalar);
    case Std.ModfStruct:
    case Std.FrexpStruct:
      return splitByArgument(builder, instruction);
    case Std.FindILsb: {
      const bits = withSign(builder, operands[0], true);
      return converted(
        builder,
        callHelper(context, builder, LOWEST_SET, bits.type, [bits]),
        type.scalar,
      );
    }
    case Op.FRem:
      return intrinsic(builder, "fmod", type, operands);
    case Std.Refract:
      operands[2] = converted(builder, operands[2], type.scalar);
      return undefined;
    case Std.Ldexp:
      operands[1] = converted(builder, operands[1], I32);
      return undefined;
  }
  // Two vectors must have components of one width.
  if (has(op, OpTrait.Shift) && operands[1].type.scalar.width !== type.scalar.width)
    operands[1] = converted(builder, operands[1], type.scalar);
  return formulas()[op]?.(terms(builder, operands), type)?.value;
}
