// SPIR-V and the IR keep every buffer in a struct. Some targets need none around a single nameless member.

import { isResource } from "../../../ir/resources.js";
import { Type } from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { TextContext } from "../context.js";

/** `isMadeUp` tells of other structs of one member that the user never declared. */
export function findWrappers(context: TextContext, isMadeUp?: (block: Type) => boolean): void {
  const { module, unwrapped, paddings } = context;
  for (const variable of module.globals) {
    const block = variable.type.element;
    const [only] = block.members;
    if (!isResource(variable) || block.members.length !== 1 || paddings.has(only)) continue;
    if ((block.name === "" && only.name === "") || isMadeUp?.(block)) unwrapped.add(variable);
  }
  if (unwrapped.size === 0) return;
  walkModule(module, ({ op, operands }) => {
    if (op !== Op.AccessChain && op !== Op.ArrayLength)
      for (const operand of operands) unwrapped.delete(operand);
  });
}
