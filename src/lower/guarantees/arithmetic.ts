// Gives a result to the operations for which SPIR-V has none on some operands. A guard is left out
// where constant operands show that it cannot matter.
import { mapped } from "../../base/lists.js";
import type { Builder } from "../../ir/builder.js";
import { imageMaskIndex } from "../../ir/images.js";
import { type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { BOOL, F32, U32, withScalar } from "../../ir/types.js";
import { saturationRange, scalarsOf } from "../../ir/values.js";
import { ImageOperands, Op, Std } from "../../spirv/grammar/enums.generated.js";

const constantLanes = (value: Instruction): number[] | undefined =>
  value.op === Op.Constant ? (scalarsOf(value.value as Value) as number[]) : undefined;

/** Whether both are constants, and each component of the first is below the second's. */
function isKnownBelow(low: Instruction, high: Instruction): boolean {
  const highs = constantLanes(high);
  return !!highs && !!constantLanes(low)?.every((lane, i) => lane < highs[i]);
}

/** The divisor, or 1 where it is zero or where the quotient would overflow. */
function safeDivisor(builder: Builder, { type, operands: [a, b] }: Instruction): Instruction {
  if (constantLanes(b)?.every((lane) => lane !== 0 && lane !== -1)) return b;
  const { module } = builder;
  const bools = withScalar(type, BOOL);
  const equals = (value: Instruction, number: number): Instruction =>
    builder.emit(Op.IEqual, bools, [value, module.filled(type, number)]);
  let isBad = equals(b, 0);
  if (type.scalar.signed) {
    const overflows = builder.emit(Op.LogicalAnd, bools, [equals(a, -(2 ** 31)), equals(b, -1)]);
    isBad = builder.emit(Op.LogicalOr, bools, [isBad, overflows]);
  }
  return builder.emit(Op.Select, type, [isBad, module.filled(type, 1), b]);
}

/** Makes an instruction the last step of its own expansion, so that it keeps its name and its uses. */
function become(instruction: Instruction, op: Opcode, operands: Instruction[]): void {
  instruction.op = op;
  instruction.operands = operands;
}

/** Vulkan leaves the remainder of a negative number undefined. */
function signedRemainder(builder: Builder, instruction: Instruction): void {
  const { type, operands } = instruction;
  const divisor = safeDivisor(builder, instruction);
  const quotient = builder.emit(Op.SDiv, type, [operands[0], divisor]);
  become(instruction, Op.ISub, [operands[0], builder.emit(Op.IMul, type, [quotient, divisor])]);
}

function maskShift(builder: Builder, { operands }: Instruction): void {
  const count = operands[1];
  if (constantLanes(count)?.every((lane) => lane < 32)) return;
  operands[1] = builder.emit(Op.BitwiseAnd, count.type, [
    count,
    builder.module.filled(count.type, 31),
  ]);
}

function saturate(builder: Builder, { type, operands }: Instruction): void {
  const from = operands[0].type;
  const range = mapped(saturationRange(type.scalar, from.scalar), (end) =>
    builder.module.filled(from, end),
  );
  operands[0] = builder.emit(Std.NClamp, from, [operands[0], ...range]);
}

function clampField(builder: Builder, { operands }: Instruction): void {
  const [offset, count] = operands.slice(-2);
  const isFixed = offset.op === Op.Constant && count.op === Op.Constant;
  if (isFixed && numberOf(offset) + numberOf(count) <= 32) return;
  const width = builder.module.uint(32);
  const start = builder.emit(Std.UMin, U32, [offset, width]);
  const room = builder.emit(Op.ISub, U32, [width, start]);
  operands.splice(-2, 2, start, builder.emit(Std.UMin, U32, [count, room]));
}

/** GLSL.std.450 has no result when the low end is above the high one. */
function clampInSteps(builder: Builder, instruction: Instruction, max: Opcode, min: Opcode): void {
  const [x, low, high] = instruction.operands;
  if (isKnownBelow(low, high)) return;
  become(instruction, min, [builder.emit(max, instruction.type, [x, low]), high]);
}

/** WGSL's edges may come in either order. */
function smoothStep(builder: Builder, instruction: Instruction): void {
  const { type, operands } = instruction;
  const [low, high, x] = operands;
  if (isKnownBelow(low, high)) return;
  const { module } = builder;
  const along = builder.emit(Op.FSub, type, [x, low]);
  const t = builder.emit(Op.FDiv, type, [along, builder.emit(Op.FSub, type, [high, low])]);
  instruction.operands = [module.filled(type, 0), module.filled(type, 1), t];
}

const BIAS_RANGE = [-16, 15.99];

function clampBias(builder: Builder, { op, operands }: Instruction): void {
  const mask = imageMaskIndex(op);
  if (mask >= operands.length || !(numberOf(operands[mask]) & ImageOperands.Bias)) return;
  const range = BIAS_RANGE.map((end) => builder.module.filled(F32, end));
  const bias = operands[mask + 1];
  if (isKnownBelow(range[0], bias) && isKnownBelow(bias, range[1])) return;
  operands[mask + 1] = builder.emit(Std.NClamp, F32, [bias, ...range]);
}

export function defineArithmetic(instruction: Instruction, builder: Builder): void {
  switch (instruction.op) {
    case Op.SDiv:
    case Op.UDiv:
    case Op.UMod:
      instruction.operands[1] = safeDivisor(builder, instruction);
      return;
    case Op.SRem:
      return signedRemainder(builder, instruction);
    case Op.ShiftLeftLogical:
    case Op.ShiftRightLogical:
    case Op.ShiftRightArithmetic:
      return maskShift(builder, instruction);
    case Op.ConvertFToS:
    case Op.ConvertFToU:
      return saturate(builder, instruction);
    case Op.BitFieldInsert:
    case Op.BitFieldSExtract:
    case Op.BitFieldUExtract:
      return clampField(builder, instruction);
    case Std.FClamp:
      return clampInSteps(builder, instruction, Std.FMax, Std.FMin);
    case Std.SClamp:
      return clampInSteps(builder, instruction, Std.SMax, Std.SMin);
    case Std.UClamp:
      return clampInSteps(builder, instruction, Std.UMax, Std.UMin);
    case Std.SmoothStep:
      return smoothStep(builder, instruction);
    case Op.ImageSampleImplicitLod:
      return clampBias(builder, instruction);
  }
}
