// Specialization constants become overrides. Where WGSL needs a constant, as for most arrays'
// sizes, they are fixed at their defaults. Expressions of them are computed where they are used.
import { unsupported } from "../../base/diagnostics.js";
import { decorationValue } from "../../ir/annotations.js";
import { Flag, type Instruction, type Value } from "../../ir/instruction.js";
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
import { deriveOverrides } from "./derived-overrides.js";

const MAX_OVERRIDE_ID = 65535;

/** The host can then give no value at all, as WebGPU refuses one for an override that is not there. */
function fix(context: WgslContext, expression: Instruction, why: string): void {
  const parts = new Set([expression]);
  for (const part of parts) {
    if (isSpecializedExpression(part)) for (const operand of part.operands) parts.add(operand);
    if (part.op !== Op.SpecConstant) continue;
    part.op = Op.Constant;
    const id = decorationValue(part, Decoration.SpecId);
    for (const other of context.module.specializations)
      if (id !== undefined && decorationValue(other, Decoration.SpecId) === id) parts.add(other);
    const message = `'${part.name || "a specialization constant"}' is no override, because WGSL needs a constant for ${why}`;
    const hint = `it is ${String(part.value)}, unless the option specializations gives another value`;
    context.diagnostics.warning("fixed-specialization", message, part.position, { hint });
  }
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
    const isFree = type.storage === StorageClass.Workgroup && type.element.countValue !== undefined;
    fixIn(isFree ? type.element.element : type.element);
  }
  walkModule(context.module, ({ op, type, operands }) => {
    fixIn(op === Op.Variable ? type.element : type);
    for (const operand of operands) fixIn(operand.type);
    if (op === Op.ImageGather && isSpecialization(operands[2].op))
      operands[2] = fixed(context, operands[2], "the component to gather");
  });
}

/** One default would be wrong for one of the constants, so the pipeline has to give the value. */
function dropDefault({ diagnostics }: WgslContext, owner: Instruction, id: number): void {
  if (owner.flags & Flag.NoDefault) return;
  owner.flags |= Flag.NoDefault;
  const message = `the constants with the id ${id} differ in default, so their override has none`;
  diagnostics.warning("no-default", message, owner.position, {
    hint: "give it a value in the pipeline, or give them the same default",
  });
}

export function lowerSpecializations(context: WgslContext): void {
  const { module } = context;
  fixWhereNeeded(context, context.usedGlobals());
  mergeSharedIds(module, (owner, id) => dropDefault(context, owner, id));
  deriveOverrides(context);
  for (const { type } of context.usedGlobals()) {
    const { countValue } = type.element;
    if (countValue && isSpecializedExpression(countValue))
      fix(context, countValue, "this array's size");
  }
  for (const entry of module.entryPoints) {
    entry.workgroupSize = entry.workgroupSize?.map((size, axis) => {
      if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${"xyz"[axis]}`;
      return isSpecializedExpression(size)
        ? fixed(context, size, "a workgroup size that is computed")
        : size;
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
  for (const fn of module.functions) computeWhereUsed(module, fn);
}

/**
 * The overrides are part of the interface, so they stay even if nothing uses them. So do
 * those that were fixed as the sizes of arrays.
 */
export function keepOverrides({ module, kept }: WgslContext): false {
  const sizes = module.entryPoints.flatMap(({ workgroupSize = [], modes }) => [
    ...workgroupSize,
    ...modes.flatMap(({ operands }) => operands),
  ]);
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
