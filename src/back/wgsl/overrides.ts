// Specialization constants become overrides. Where WGSL needs a constant, as for most arrays'
// sizes, they are fixed at their defaults. Expressions of them are computed where they are used.
import { unsupported } from "../../base/diagnostics.js";
import { decorationValue } from "../../ir/annotations.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import { isSpecialization } from "../../ir/traits.js";
import { containsType, isComposite, type Type } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import {
  computeWhereUsed,
  isSpecializedExpression,
  mergeSharedIds,
} from "../text/passes/specializations.js";
import type { WgslContext } from "./context.js";

const MAX_OVERRIDE_ID = 65535;

function fix(context: WgslContext, constant: Instruction, why: string): void {
  if (constant.op !== Op.SpecConstant) {
    for (const operand of constant.operands)
      if (isSpecialization(operand.op)) fix(context, operand, why);
    return;
  }
  constant.op = Op.Constant;
  const message = `'${constant.name || "a specialization constant"}' is fixed at ${String(constant.value)}, because WGSL needs a constant for ${why}`;
  context.diagnostics.warning("fixed-specialization", message, constant.position);
}

/** Fixes an expression, and gives its value. */
function fixed(context: WgslContext, value: Instruction, why: string): Instruction {
  fix(context, value, why);
  return context.module.constant(value.type, value.value as Value);
}

/** Of the sizes of arrays, only a workgroup variable's own may be an override. */
function fixWhereNeeded(context: WgslContext, used: readonly Instruction[]): void {
  const seen = new Set<Type>();
  const fixIn = (type: Type): void => {
    if (!isComposite(type)) return;
    const visit = ({ count, countValue }: Type): false => {
      if (!countValue) return false;
      if (count < 1)
        unsupported(
          `WGSL needs a constant for this array's size, and its default is ${count}`,
          countValue.position,
        );
      fix(context, countValue, "this array's size");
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
    fixIn(op === Op.Variable ? type.element : type);
    for (const operand of operands) fixIn(operand.type);
    if (op === Op.ImageGather && isSpecialization(operands[2].op))
      operands[2] = fixed(context, operands[2], "the component to gather");
  });
}

export function lowerSpecializations(context: WgslContext): void {
  const { module } = context;
  fixWhereNeeded(context, context.scan.usedGlobals);
  for (const entry of module.entryPoints) {
    entry.workgroupSize = entry.workgroupSize?.map((size, axis) => {
      if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${"xyz"[axis]}`;
      return isSpecializedExpression(size)
        ? fixed(context, size, "a workgroup size that is computed")
        : size;
    });
  }
  module.specializations = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  mergeSharedIds(module);
  for (const constant of module.specializations) {
    const id = decorationValue(constant, Decoration.SpecId);
    if (id === undefined) continue;
    constant.name ||= `constant_${id}`;
    if (id > MAX_OVERRIDE_ID)
      unsupported(`WebGPU's constant ids end at ${MAX_OVERRIDE_ID}`, constant.position);
  }
  for (const fn of module.functions) computeWhereUsed(module, fn);
}

/**
 * The overrides are part of the interface, so they stay even if nothing uses them. So do
 * those that were fixed as the sizes of arrays.
 */
export function keepOverrides({ module, kept }: WgslContext): false {
  const sizes = module.entryPoints.flatMap(({ workgroupSize }) => workgroupSize ?? []);
  const overrides = [...module.specializations, ...sizes].filter(
    ({ op, type }) => op === Op.SpecConstant && type.width !== 64 && type.width !== 8,
  );
  const fixed = module
    .arrayTypes()
    .flatMap(({ countValue }) => countValue ?? [])
    .filter(({ op, name }) => op === Op.Constant && name !== "");
  kept.push(...overrides, ...fixed);
  return false;
}
