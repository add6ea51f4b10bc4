// SPIR-V keeps one copy of a constant however often it is used. Text would spell it at each use, so
// a large one that has several gets a declaration.
import type { Instruction } from "../../../ir/instruction.js";
import { isAggregate } from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const MAX_REPEATED_SCALARS = 16;

export function declareSharedConstants({ module, kept }: TextContext): false {
  /** How many scalars each aggregate spells, where a declared part counts as one. */
  const sizes = new Map<Instruction, number>();
  const uses = new Map<Instruction, number>();
  function noteUses({ operands }: Instruction): void {
    for (const operand of operands) {
      if (operand.op !== Op.Constant || !isAggregate(operand.type)) continue;
      const count = uses.get(operand) ?? 0;
      if (count === 0) noteUses(operand);
      uses.set(operand, count + 1);
    }
  }
  module.globals.forEach(noteUses);
  walkModule(module, noteUses);

  // Each constant comes after its parts.
  for (const [constant, count] of uses) {
    const size = constant.operands.reduce(
      (sum, part) => sum + (sizes.get(part) ?? part.type.count),
      0,
    );
    const isShared = count > 1 && size > MAX_REPEATED_SCALARS && !constant.name;
    if (isShared) kept.push(Object.assign(constant, { name: "table" }));
    sizes.set(constant, constant.name ? 1 : size);
  }
  return false;
}
