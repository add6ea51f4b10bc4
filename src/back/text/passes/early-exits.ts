// Optimizers give a function one exit: they put its body in a switch or a loop that runs once, and
// break from that. This makes returns of such breaks again.
import { canReachEnd, isTargetOf } from "../../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { VOID } from "../../../ir/types.js";
import { walk } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** The body of a construct that is there only to be left. */
function onlyTrip(construct: Instruction): Block | undefined {
  const { op, blocks } = construct;
  if (op === Ir.Switch) {
    const [clause, other] = blocks[0];
    return !other && clause?.flags & Flag.DefaultCase ? clause.blocks[0] : undefined;
  }
  if (op !== Ir.Loop || canReachEnd(blocks[0]) || isTargetOf(construct, Ir.Continue))
    return undefined;
  return blocks[0];
}

function restoreIn(fn: Instruction): boolean {
  const body = bodyOf(fn);
  const at = body.length - (body.at(-1)?.op === Op.Return ? 2 : 1);
  const construct = body[at];
  const trip = fn.type === VOID && construct && onlyTrip(construct);
  if (!trip) return false;
  walk(trip, (jump) => {
    if (jump.op !== Ir.Break || jump.operands[0] !== construct) return;
    jump.op = Op.Return;
    jump.operands = [];
  });
  fn.blocks[0] = [...body.slice(0, at), ...trip];
  return true;
}

export const restoreEarlyReturns = ({ module }: TextContext): boolean =>
  module.functions.filter(restoreIn).length > 0;
