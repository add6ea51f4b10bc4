// Text has specialization constants, but computes expressions of them like any others.
import { unsupported } from "../../../base/diagnostics.js";
import { decorationValue, undecorate } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { bodyOf, type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { rewrite } from "../../../ir/walk.js";
import { Decoration, Op } from "../../../spirv/grammar/enums.generated.js";

export const isSpecializedExpression = ({ op }: Instruction): boolean =>
  op === Op.SpecConstantOp || op === Op.SpecConstantComposite;

/** Emits the last step of an expression. `operand` gives what stands for each of its operands. */
export function computeSpecialized(
  builder: Builder,
  { op, type, operands }: Instruction,
  operand: (value: Instruction) => Instruction,
): Instruction {
  if (op === Op.SpecConstantComposite) return builder.construct(type, operands.map(operand));
  return builder.emit(numberOf(operands[0]), type, operands.slice(1).map(operand));
}

export function computeWhereUsed(module: Module, fn: Instruction): void {
  // What the user named is computed once, when the function starts.
  const prologue = new Builder(module);
  const declared = new Map<Instruction, Instruction>();

  function compute(
    value: Instruction,
    builder: Builder,
    known: Map<Instruction, Instruction>,
  ): Instruction {
    if (!isSpecializedExpression(value)) return value;
    if (value.name !== "" && !value.name.startsWith("gl_")) [builder, known] = [prologue, declared];
    let computed = known.get(value);
    if (computed) return computed;
    computed = computeSpecialized(builder, value, (each) => compute(each, builder, known));
    if (builder === prologue) computed.name = value.name;
    known.set(value, computed);
    return computed;
  }

  rewrite(module, fn, (instruction, builder) => {
    if (!instruction.operands.some(isSpecializedExpression)) return undefined;
    const known = new Map<Instruction, Instruction>();
    instruction.operands = instruction.operands.map((operand) => compute(operand, builder, known));
    return undefined;
  });
  fn.blocks[0] = [...prologue.block, ...bodyOf(fn)];
}

/** SPIR-V gives one value to all the constants that have an id. Text allows only one of them. */
export function mergeSharedIds(module: Module): void {
  const owners = new Map<number, Instruction>();
  module.specializations = module.specializations.filter((constant) => {
    const id = decorationValue(constant, Decoration.SpecId);
    if (id === undefined || constant.op === Op.Constant) return true;
    const owner = owners.get(id);
    if (!owner) return owners.set(id, constant);
    if (
      owner.type.kind !== constant.type.kind ||
      owner.type.width !== constant.type.width ||
      owner.value !== constant.value
    ) {
      unsupported(
        `two constants with the id ${id} differ in type or default, which only SPIR-V allows`,
        constant.position,
      );
    }
    constant.op = Op.SpecConstantOp;
    constant.operands = [module.literal(Op.Bitcast), owner];
    undecorate(constant, Decoration.SpecId);
    return false;
  });
}
