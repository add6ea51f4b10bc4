// What WGSL demands of control flow: `discard` does not end an invocation, every loop has a way
// out, every switch has a default, and a function with a result cannot reach its end.
import { Builder } from "../../ir/builder.js";
import { canReachEnd, isTargetOf } from "../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { BOOL, VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

function returns(block: Block): boolean {
  let found = false;
  walk(block, ({ op }) => (found ||= op === Op.Return || op === Op.ReturnValue));
  return found;
}

export function legalizeControlFlow(module: Module, fn: Instruction): void {
  const builder = new Builder(module);
  const leave = (): Instruction =>
    fn.type === VOID
      ? builder.emit(Op.Return, VOID, [])
      : builder.emit(Op.ReturnValue, VOID, [module.null(fn.type)]);

  function legalize(block: Block, isInLoop: boolean): void {
    for (let i = 0; i < block.length; i++) {
      const construct = block[i];
      const { op, blocks } = construct;
      if (blocks.length === 0) continue;
      for (const nested of blocks) legalize(nested, isInLoop || op === Ir.Loop);
      builder.position = construct.position;
      if (op === Ir.Switch && !blocks[0].some(({ flags }) => flags & Flag.DefaultCase)) {
        builder.case(construct, []).flags |= Flag.DefaultCase;
      }
      if (op === Ir.Loop && !isTargetOf(construct, Ir.Break) && !returns(blocks[0])) {
        builder.block = [];
        builder.breakUnless(module.constant(BOOL, true), construct);
        blocks[0] = [...builder.block, ...blocks[0]];
      }
    }

    const last = block.at(-1);
    if (last?.op === Op.Unreachable) block.pop();
    if (last?.op !== Op.Kill && last?.op !== Op.TerminateInvocation) return;
    last.op = Op.DemoteToHelperInvocation;
    builder.block = block;
    builder.position = last.position;
    // The loop may have no other end. Elsewhere a return would only spoil derivatives.
    if (isInLoop) leave();
  }

  legalize(bodyOf(fn), false);
  builder.block = bodyOf(fn);
  builder.position = fn.position;
  if (fn.type !== VOID && canReachEnd(bodyOf(fn))) leave();
}
