// Removes the blocks that flattening makes for the general case and that this function does not
// need: arms left empty by promotion, and the separate header, test and step of a plain loop.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { BasicBlock } from "./blocks.js";

const GONE = -1;

function replacePredecessor({ predecessors }: BasicBlock, old: BasicBlock, by: BasicBlock): void {
  const edge = predecessors.indexOf(old);
  if (edge >= 0) predecessors[edge] = by;
}

/** Lets a selection branch straight to where one empty arm goes. */
function bypassEmptyArm(header: BasicBlock): void {
  const { successors, merge, construct } = header;
  for (let i = 1; i >= 0; i--) {
    const arm = successors[i];
    const other = successors[1 - i];
    if (arm === merge || arm.code.length > 0 || arm.ending !== Op.Branch) continue;
    const [target] = arm.successors;
    if (!target.header || target === other) continue;
    successors[i] = target;
    replacePredecessor(target, arm, header);
    arm.order = GONE;

    // A branch that either leaves or goes on needs no construct, unless it has a hint to carry.
    if (other === merge && merge.phis.length === 0 && construct?.operands.length === 1) {
      header.construct = header.merge = merge.header = undefined;
    }
    return;
  }
}

function canAbsorbSuccessor(block: BasicBlock): boolean {
  if (block.ending !== Op.Branch) return false;
  const [next] = block.successors;
  if (next.predecessors.length > 1 || next.phis.length > 0) return false;
  if (next.header) {
    // The end of a body can be the continue target, but no block can have two such roles.
    if (next.header.continuing !== next || !block.endsBody || block.header) return false;
    return !block.construct || (block === next.header && next.successors.includes(block));
  }
  const onlyBranches = next.ending === Op.Branch || next.ending === Op.BranchConditional;
  return !block.construct || (onlyBranches && !next.construct);
}

function absorbSuccessor(block: BasicBlock): void {
  const [next] = block.successors;
  if (next.code.length > 0)
    block.code = block.code.length > 0 ? [...block.code, ...next.code] : next.code;
  block.ending = next.ending;
  block.choice = next.choice;
  block.successors = next.successors;
  block.endsBody = next.endsBody;
  for (const successor of next.successors) replacePredecessor(successor, next, block);
  if (next.merge) {
    block.construct = next.construct;
    block.merge = next.merge;
    next.merge.header = block;
  }
  if (next.header) {
    block.header = next.header;
    next.header.continuing = block;
  }
  next.order = GONE;
}

export function mergeBlocks(blocks: readonly BasicBlock[]): BasicBlock[] {
  for (const block of blocks) {
    if (block.ending === Op.BranchConditional && block.merge) bypassEmptyArm(block);
  }
  for (const block of blocks) {
    while (block.order !== GONE && canAbsorbSuccessor(block)) absorbSuccessor(block);
  }
  return blocks.filter(({ order }) => order !== GONE);
}
