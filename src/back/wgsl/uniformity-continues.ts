// After a `continue` that only some invocations take, WGSL counts every later trip of the loop as
// not uniform, although they all meet again in its continuing block. It sees that they meet if
// they leave a construct of the body's instead.
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import { withoutContinues } from "../../ir/once.js";
import { Ir } from "../../ir/opcodes.js";
import { contains, reachedBy, walk } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../text/context.js";
import { isBarrier } from "./early-returns.js";

const jumpsTo = (block: Block, loop: Instruction, jump: Ir.Break | Ir.Continue): boolean =>
  contains(block, ({ op, operands }) => op === jump && operands[0] === loop);

/** A `break` can leave only the innermost loop or switch. */
const canBecomeBreaks = (tail: Block, loop: Instruction): boolean =>
  !jumpsTo(tail, loop, Ir.Break) &&
  !contains(tail, (each) => each.op === Ir.Switch && jumpsTo([each], loop, Ir.Continue));

/** For the loops that reach a barrier. Tells whether any had a `continue` that could go. */
export function removeContinues({ module }: TextContext): boolean {
  const waiting = new Set<Instruction>();
  const waits = (each: Instruction): boolean =>
    isBarrier(each) || (each.op === Op.FunctionCall && waiting.has(each.operands[0]));
  const loops: Instruction[] = [];
  for (const fn of reachedBy(module).functions) {
    if (!contains(bodyOf(fn), waits)) continue;
    waiting.add(fn);
    walk(bodyOf(fn), (each) => each.op === Ir.Loop && contains([each], waits) && loops.push(each));
  }

  let isChanged = false;
  // Inner loops first, since the rest of a body may move.
  for (const loop of loops.reverse()) {
    const [body] = loop.blocks;
    const first = body.findIndex((each) => jumpsTo([each], loop, Ir.Continue));
    if (first < 0 || !canBecomeBreaks(body.slice(first), loop)) continue;
    loop.blocks[0] = body.slice(0, first).concat(withoutContinues(module, loop, body.slice(first)));
    isChanged = true;
  }
  return isChanged;
}
