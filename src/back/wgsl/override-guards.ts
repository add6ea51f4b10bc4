// An expression of overrides is computed when a pipeline is created, which fails if the host's values
// make it divide by zero or index out of range, even under a test that rules that out. Such an
// expression reads a variable instead, which the function sets once.
import { Builder } from "../../ir/builder.js";
import { opaque } from "../../ir/emit/names.js";
import { bodyOf, Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { Effect, effectOf } from "../../ir/traits.js";
import { rewrite } from "../../ir/walk.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";

/** These fail by their later operands alone. */
const BY_LATER_OPERANDS: readonly Opcode[] = [
  Op.SDiv,
  Op.UDiv,
  Op.SRem,
  Op.UMod,
  Op.ShiftLeftLogical,
  Op.ShiftRightLogical,
  Op.ShiftRightArithmetic,
  Op.AccessChain,
  Op.VectorExtractDynamic,
  Ir.ExtractDynamic,
  Op.BitFieldInsert,
  Op.BitFieldSExtract,
  Op.BitFieldUExtract,
  Std.FClamp,
  Std.NClamp,
  Std.SClamp,
  Std.UClamp,
  Std.SmoothStep,
  Std.Ldexp,
];

/** These fail only if all their operands are known. Under naga, integers that wrap around do too. */
const BY_ALL_OPERANDS: readonly Opcode[] = [
  Op.IAdd,
  Op.ISub,
  Op.IMul,
  Op.FDiv,
  Op.FRem,
  Op.ShiftLeftLogical,
  Std.Sqrt,
  Std.InverseSqrt,
  Std.Log,
  Std.Log2,
  Std.Pow,
  Std.Exp,
  Std.Exp2,
  Std.Asin,
  Std.Acos,
  Std.Acosh,
  Std.Atanh,
  Std.Normalize,
];

export function guardOverrides(module: Module, fn: Instruction): void {
  const start = new Builder(module);
  start.position = fn.position;
  const variables = new Map<Instruction, Instruction>();
  /** What depends on overrides, and on nothing that is only known at run time. */
  const early = new Set(module.specializations);
  const isKnown = (value: Instruction): boolean => early.has(value) || value.op === Op.Constant;

  rewrite(module, fn, (instruction, builder) => {
    const { op, operands } = instruction;
    const allKnown = operands.every(isKnown) && effectOf(op) === Effect.Pure;
    const first =
      allKnown && BY_ALL_OPERANDS.includes(op)
        ? 0
        : BY_LATER_OPERANDS.includes(op)
          ? 1
          : operands.length;
    for (let i = first; i < operands.length; i++) {
      const operand = operands[i];
      if (!early.has(operand)) continue;
      if (operand.op === Op.SpecConstant && !variables.has(operand))
        variables.set(operand, opaque(start, operand, `${operand.name}_value`));
      operands[i] = variables.get(operand) ?? opaque(builder, operand, "operand");
    }
    if (allKnown && operands.every(isKnown) && operands.some((each) => early.has(each)))
      early.add(instruction);
    return undefined;
  });
  bodyOf(fn).unshift(...start.block);
}
