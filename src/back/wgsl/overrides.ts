// Specialization constants become overrides. Where WGSL needs a constant, as for most arrays'
// sizes, they are fixed at their defaults. Expressions of them are computed where they are used.
import { decorationValue } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import { isSpecialization } from "../../ir/opcodes.js";
import { containsType, isComposite, type Type } from "../../ir/types.js";
import { rewrite, walkModule } from "../../ir/walk.js";
import { unsupported } from "../../lower/rewriting.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";

const MAX_OVERRIDE_ID = 65535;

function fix(context: Context, constant: Instruction, why: string): void {
  if (constant.op !== Op.SpecConstant) {
    for (const operand of constant.operands)
      if (isSpecialization(operand.op)) fix(context, operand, why);
    return;
  }
  constant.op = Op.Constant;
  const message = `'${constant.name || "a specialization constant"}' is fixed at ${String(constant.value)}, because WGSL needs a constant for ${why}`;
  context.diagnostics.warning("fixed-specialization", message, constant.position);
}

/** Fixes what sizes an array. Only a workgroup variable's own length may be an override. */
function fixArraySizes(context: Context, used: ReadonlySet<Instruction>): void {
  const seen = new Set<Type>();
  const fixIn = (type: Type): void => {
    if (!isComposite(type)) return;
    const visit = ({ countValue }: Type): false => {
      if (countValue) fix(context, countValue, "this array's size");
      return false;
    };
    containsType(type, visit, seen);
  };
  for (const { type } of used) {
    const isFree =
      type.storage === StorageClass.Workgroup && type.element.countValue?.op === Op.SpecConstant;
    fixIn(isFree ? type.element.element : type.element);
  }
  walkModule(context.module, ({ op, type, operands }) => {
    fixIn(op === Op.Variable ? type.element : op === Op.Store ? operands[1].type : type);
  });
}

const isExpression = ({ op }: Instruction): boolean =>
  op === Op.SpecConstantOp || op === Op.SpecConstantComposite;

function computeWhereUsed({ module }: Context, fn: Instruction): void {
  // What the user named is computed once, when the function starts.
  const prologue = new Builder(module);
  const declared = new Map<Instruction, Instruction>();

  function compute(
    value: Instruction,
    builder: Builder,
    known: Map<Instruction, Instruction>,
  ): Instruction {
    if (!isExpression(value)) return value;
    const isComposed = value.op === Op.SpecConstantComposite;
    if (value.name !== "" && !value.name.startsWith("gl_")) [builder, known] = [prologue, declared];
    let computed = known.get(value);
    if (computed) return computed;
    const operands = value.operands
      .slice(isComposed ? 0 : 1)
      .map((each) => compute(each, builder, known));
    computed = builder.emit(
      isComposed ? Op.CompositeConstruct : numberOf(value.operands[0]),
      value.type,
      operands,
    );
    if (builder === prologue) computed.name = value.name;
    known.set(value, computed);
    return computed;
  }

  rewrite(module, fn, (instruction, builder) => {
    if (!instruction.operands.some(isExpression)) return undefined;
    const known = new Map<Instruction, Instruction>();
    instruction.operands = instruction.operands.map((operand) => compute(operand, builder, known));
    return undefined;
  });
  fn.blocks[0] = [...prologue.block, ...bodyOf(fn)];
}

export function lowerSpecializations(context: Context, used: ReadonlySet<Instruction>): void {
  const { module } = context;
  fixArraySizes(context, used);
  for (const entry of module.entryPoints) {
    entry.workgroupSize = entry.workgroupSize?.map((size, axis) => {
      if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${"xyz"[axis]}`;
      if (!isExpression(size)) return size;
      fix(context, size, "a workgroup size that is computed");
      return module.constant(size.type, size.value as Value);
    });
  }
  module.specializations = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  for (const constant of module.specializations) {
    const id = decorationValue(constant, Decoration.SpecId);
    if (id === undefined) continue;
    constant.name ||= `constant_${id}`;
    if (id > MAX_OVERRIDE_ID)
      unsupported(`WebGPU's constant ids end at ${MAX_OVERRIDE_ID}`, constant.position);
  }
  for (const fn of module.functions) computeWhereUsed(context, fn);
}
