// Specialization constants become function constants. Metal needs a true constant for the size of an
// array, so there they are fixed at their defaults.

import { decorate, decorationValue } from "../../ir/annotations.js";
import { F64 } from "../../ir/types.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import { fixWhereNeeded } from "../text/passes/fixed-specializations.js";
import { computeWhereUsed, mergeSharedIds } from "../text/passes/specializations.js";
import { COMPONENTS } from "../text/print/expressions.js";
import { MslContext } from "./context.js";

const MAX_INDEX = 65535;

export function declareFunctionConstants(context: MslContext): void {
  const { module, entry, kept } = context;
  fixWhereNeeded(context, () => false);
  mergeSharedIds(module);
  entry.workgroupSize?.forEach((size, axis) => {
    if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${COMPONENTS[axis]}`;
  });
  module.specializations = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  const taken = new Set(
    module.specializations.map((each) => decorationValue(each, Decoration.SpecId)),
  );
  let free = 0;
  for (const constant of module.specializations) {
    let id = decorationValue(constant, Decoration.SpecId);
    if (id === undefined) {
      while (taken.has(free)) free++;
      decorate(constant, Decoration.SpecId, (id = free++));
    }
    if (id > MAX_INDEX) context.refuse(`function constant ${id}`, constant.position);
    constant.name ||= `constant_${id}`;
    if (constant.type !== F64) kept.push(constant);
  }
  for (const fn of module.functions) computeWhereUsed(module, fn);
}
