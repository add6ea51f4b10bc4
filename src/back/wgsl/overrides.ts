// Specialization constants become overrides. Where WGSL needs a constant, as for most arrays'
// sizes, they are fixed at their defaults. Expressions of them are computed where they are used.
import { unsupported } from "../../base/diagnostics.js";
import { mapFlat } from "../../base/lists.js";
import { decorationValue } from "../../ir/annotations.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import {
  fixedValue,
  fixSpecialization,
  fixWhereNeeded,
} from "../text/passes/fixed-specializations.js";
import {
  computeWhereUsed,
  isSpecializedExpression,
  mergeSharedIds,
} from "../text/passes/specializations.js";
import type { WgslContext } from "./context.js";
import { deriveOverrides } from "./derived-overrides.js";

const MAX_OVERRIDE_ID = 65535;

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
  fixWhereNeeded(
    context,
    ({ type }) => type.storage === StorageClass.Workgroup && type.element.countValue !== undefined,
  );
  mergeSharedIds(module, (owner, id) => dropDefault(context, owner, id));
  deriveOverrides(context);
  for (const { type } of context.usedGlobals()) {
    const { countValue } = type.element;
    if (countValue && isSpecializedExpression(countValue))
      fixSpecialization(context, countValue, "this array's size");
  }
  for (const entry of module.entryPoints) {
    entry.workgroupSize = entry.workgroupSize?.map((size, axis) => {
      if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${"xyz"[axis]}`;
      return isSpecializedExpression(size)
        ? fixedValue(context, size, "a workgroup size that is computed")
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
  const sizes = mapFlat(module.entryPoints, ({ workgroupSize = [], modes }) => [
    ...workgroupSize,
    ...mapFlat(modes, ({ operands }) => operands),
  ]);
  const overrides = module.specializations
    .concat(sizes)
    .filter(({ op, type }) => op === Op.SpecConstant && type.width !== 64 && type.width !== 8);
  const fixed = module
    .arrayTypes()
    .flatMap(({ countValue }) => countValue ?? [])
    .filter(({ op, name }) => op === Op.Constant && name !== "");
  kept.push(...overrides, ...fixed);
  return false;
}
