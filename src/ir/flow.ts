// Questions about structured control flow.
import { type Block, Flag, type Instruction } from "./instruction.js";
import { Ir } from "./opcodes.js";
import { isTerminator } from "./traits.js";
import { contains } from "./walk.js";

/** Whether a `Break` or a `Continue` inside a construct names it. */
export const isTargetOf = (construct: Instruction, jump: Ir.Break | Ir.Continue): boolean =>
  contains([construct], ({ op, operands }) => op === jump && operands[0] === construct);

/** Whether control can go on to the next instruction. Conditions are not evaluated. */
export function canComplete(instruction: Instruction): boolean {
  const { op, blocks } = instruction;
  switch (op) {
    case Ir.If:
      return blocks.some((arm) => canReachEnd(arm) || arm.at(-1)?.op === Ir.Yield);
    case Ir.Loop:
      return isTargetOf(instruction, Ir.Break);
    case Ir.Switch:
      return (
        !blocks[0].some(({ flags }) => flags & Flag.DefaultCase) ||
        blocks[0].some((clause) => canReachEnd(clause.blocks[0])) ||
        isTargetOf(instruction, Ir.Break)
      );
    default:
      return !isTerminator(op);
  }
}

export function canReachEnd(block: Block): boolean {
  for (let i = block.length - 1; i >= 0; i--) if (!canComplete(block[i])) return false;
  return true;
}

/**
 * For an `If` that does nothing but break: the index of the arm that breaks. Otherwise -1. This is
 * how a loop's test looks.
 */
export function breakingArm({ op, blocks }: Instruction): number {
  if (op !== Ir.If || blocks[0].length + blocks[1].length !== 1) return -1;
  const arm = blocks[0].length === 1 ? 0 : 1;
  return blocks[arm][0].op === Ir.Break ? arm : -1;
}
