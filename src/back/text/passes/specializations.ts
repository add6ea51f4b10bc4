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

/**
 * SPIR-V gives one value to all the constants that have an id. Text allows only one of them, which
 * is one with a name if there is any. `differ` is told of one that has another default than that.
 */
export function mergeSharedIds(
  module: Module,
  differ?: (owner: Instruction, id: number) => void,
): void {
  const owners = new Map<number, Instruction>();
  for (const constant of module.specializations) {
    const id = decorationValue(constant, Decoration.SpecId);
    const isBetter =
      id !== undefined && !owners.get(id)?.name && (constant.name || !owners.has(id));
    if (isBetter && constant.op !== Op.Constant) owners.set(id, constant);
  }
  module.specializations = module.specializations.filter((constant) => {
    const id = decorationValue(constant, Decoration.SpecId);
    if (id === undefined || constant.op === Op.Constant) return true;
    const owner = owners.get(id) as Instruction;
    if (owner === constant) return true;
    const isAlike =
      owner.type.kind === constant.type.kind && owner.type.width === constant.type.width;
    if (!isAlike || (owner.value !== constant.value && !differ)) {
      const message = `two constants with the id ${id} differ in ${isAlike ? "default" : "type"}, which only SPIR-V allows`;
      unsupported(message, constant.position);
    }
    if (owner.value !== constant.value) differ?.(owner, id);
    for (const { workgroupSize = [] } of module.entryPoints)
      workgroupSize.forEach((size, axis) => size === constant && (workgroupSize[axis] = owner));
    constant.op = Op.SpecConstantOp;
    constant.operands = [module.literal(Op.Bitcast), owner];
    undecorate(constant, Decoration.SpecId);
    return false;
  });
}
