import { Flag, type Instruction } from "../../../ir/instruction.js";
import { isAccessChain } from "../../../ir/pointers.js";
import { isHandle } from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import type { TextContext } from "../context.js";

/** Text says so of the index. SPIR-V may say so of anything that follows from it. */
export function markNonUniformIndices({ module }: TextContext): void {
  const mark = (value: Instruction): void => {
    if (isAccessChain(value)) value.flags |= Flag.NonUniform;
    for (const operand of value.operands)
      if (isAccessChain(operand) || isHandle(operand.type)) mark(operand);
  };
  walkModule(module, (instruction) => {
    const isMarked = [
      instruction,
      ...(isAccessChain(instruction) ? instruction.operands : []),
    ].some(({ flags }) => flags & Flag.NonUniform);
    if (isMarked) mark(instruction);
  });
}
