// Text has no way to say that control never gets somewhere, so a function with a result must return
// one wherever its compiler sees a path.
import { Builder } from "../../../ir/builder.js";
import { canReachEnd } from "../../../ir/flow.js";
import { type Block, bodyOf } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { VOID } from "../../../ir/types.js";
import { contains } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

function dropUnreachableMarks(block: Block): void {
  if (block.at(-1)?.op === Op.Unreachable) block.pop();
  for (const { op, type, blocks } of block)
    if (op !== Ir.If || type === VOID) blocks.forEach(dropUnreachableMarks);
}

export function endWithReturns({ module }: TextContext): void {
  for (const fn of module.functions) {
    const body = bodyOf(fn);
    dropUnreachableMarks(body);
    if (
      fn.type === VOID ||
      (!canReachEnd(body) && contains(body, ({ op }) => op === Op.ReturnValue))
    )
      continue;
    const builder = new Builder(module, body);
    builder.position = fn.position;
    builder.emit(Op.ReturnValue, VOID, [module.null(fn.type)]);
  }
}
