// SPIR-V and the IR keep every buffer in a struct. Some targets need none around a single nameless member.

import { Instruction } from "../../../ir/instruction.js";
import { isResource } from "../../../ir/resources.js";
import { walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { TextContext } from "../context.js";

function isWrapped({ paddings }: TextContext, variable: Instruction): boolean {
  const { name, members } = variable.type.element;
  return (
    isResource(variable) &&
    name === "" &&
    members.length === 1 &&
    members[0].name === "" &&
    !paddings.has(members[0])
  );
}

export function findWrappers(context: TextContext): void {
  const { module, unwrapped } = context;
  for (const variable of module.globals) if (isWrapped(context, variable)) unwrapped.add(variable);
  if (unwrapped.size === 0) return;
  walkModule(module, ({ op, operands }) => {
    if (op !== Op.AccessChain && op !== Op.ArrayLength)
      for (const operand of operands) unwrapped.delete(operand);
  });
}
