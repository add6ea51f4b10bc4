// Specialization constants become function constants. Metal needs a true constant for the size of an
// array, so there they are fixed at their defaults.

import { decorate, decorationValue } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { F64 } from "../../ir/types.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import { fixWhereNeeded } from "../text/passes/fixed-specializations.js";
import { computeWhereUsed } from "../text/passes/specializations.js";
import { COMPONENTS } from "../text/print/expressions.js";
import { MslContext } from "./context.js";

const MAX_INDEX = 65535;

/** The constants of one id share a function constant, and each keeps its own default. */
export function firstWithId({ module }: MslContext, constant: Instruction): Instruction {
  const id = decorationValue(constant, Decoration.SpecId);
  return (
    module.specializations.find((each) => decorationValue(each, Decoration.SpecId) === id) ??
    constant
  );
}

export function declareFunctionConstants(context: MslContext): void {
  const { module, entry, kept } = context;
  fixWhereNeeded(context, () => false);

  entry.workgroupSize?.forEach((size, axis) => {
    if (size.op === Op.SpecConstant) size.name ||= `workgroup_size_${COMPONENTS[axis]}`;
  });
  module.specializations = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  // They are declared in the order of their positions.
  module.specializations.sort((a, b) => a.position - b.position || a.index - b.index);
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
    const first = firstWithId(context, constant).type;
    if (first.width !== constant.type.width)
      context.refuse(
        `way to give the constants with the id ${id} different widths`,
        constant.position,
      );
    if (constant.type !== F64) kept.push(constant);
  }
  for (const fn of module.functions) computeWhereUsed(module, fn);
}
