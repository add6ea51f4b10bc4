// Text says of a variable what the Vulkan memory model says of each access.
import { type Annotated, decorate, hasDecoration } from "../../../ir/annotations.js";
import { numberOf } from "../../../ir/instruction.js";
import { rootOf } from "../../../ir/pointers.js";
import { walkModule } from "../../../ir/walk.js";
import {
  Decoration,
  MemoryAccess,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** `coherent` or `volatile` on a variable or a member. */
export const isCoherent = (holder: Annotated): boolean =>
  hasDecoration(holder, Decoration.Coherent) || hasDecoration(holder, Decoration.Volatile);

export function qualifyByAccesses({ module }: TextContext): false {
  walkModule(module, ({ op, operands }) => {
    const mask = op === Op.Load ? operands.at(1) : op === Op.Store ? operands.at(2) : undefined;
    if (!mask || operands[0].type.storage !== StorageClass.StorageBuffer) return;
    const root = rootOf(operands[0]);
    if (numberOf(mask) & MemoryAccess.Volatile) decorate(root, Decoration.Volatile);
    if (numberOf(mask) & MemoryAccess.NonPrivatePointer) decorate(root, Decoration.Coherent);
  });
  return false;
}
