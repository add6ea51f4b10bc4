// The control-flow graph of a function: its block order, its phis, and that definitions dominate.
import { Op } from "../../grammar/enums.generated.js";
import type { Block, Instruction, Routine } from "../module.js";
import { reject } from "../violation.js";
import { DominatorTree } from "./dominators.js";

function connect(block: Block): void {
  const { terminator } = block;
  const { module } = terminator;
  for (let i = terminator.firstReference; i < terminator.endReference; i++) {
    const label = module.definition(module.references[i]);
    if (label.op !== Op.Label) continue;
    const target = label.block as Block;
    if (target.index === 0) reject(terminator, `no branch can go to the first block, ${target}`);
    if (target.predecessors.at(-1) === block) continue;
    target.predecessors.push(block);
    block.successors.push(target);
  }
}

function checkPhi(phi: Instruction, block: Block, tree: DominatorTree): void {
  const { predecessors } = block;
  if (phi.length !== 2 * predecessors.length) {
    const counts = `${predecessors.length} predecessors, but this OpPhi lists ${phi.length / 2}`;
    reject(phi, `block ${block} has ${counts}`);
  }
  const unlisted = phi.module.newMark();
  for (const { label } of predecessors) label.mark = unlisted;
  for (let i = 0; i < phi.length; i += 2) {
    const label = phi.operand(i + 1);
    if (label.mark !== unlisted) {
      reject(phi, `${label} is listed twice, or is not a predecessor of block ${block}`);
    }
    label.mark = 0;
    const home = phi.operand(i).block;
    const from = (label.block as Block).index;
    if (home && tree.isReachable(from) && !tree.dominates(home.index, from)) {
      reject(
        phi,
        `${phi.operand(i)} is defined in block ${home}, which does not dominate ${label}`,
      );
    }
  }
}

function checkUses(user: Instruction, block: Block, tree: DominatorTree): void {
  const { module } = user;
  for (let i = user.firstReference; i < user.endReference; i++) {
    const used = module.definition(module.references[i]);
    const home = used.block;
    if (!home || home === block || used.op === Op.Label) continue;
    if (tree.dominates(home.index, block.index)) continue;
    reject(
      user,
      `${used} is defined in block ${home}, which does not dominate its use in ${block}`,
    );
  }
}

export function checkDominance(routine: Routine): void {
  const { blocks, definition } = routine;
  blocks.forEach(connect);
  if (blocks.length < 2) return;
  const tree = new DominatorTree(blocks.map(({ successors }) => successors.map((b) => b.index)));
  for (const block of blocks) {
    const dominator = tree.parents[block.index];
    if (dominator > block.index) {
      reject(
        block.label,
        `block ${block} must come after ${blocks[dominator]}, which dominates it`,
      );
    }
  }
  for (let i = routine.start; i < routine.end; i++) {
    const instruction = definition.module.instructions[i];
    const { block } = instruction;
    if (!block) continue;
    if (instruction.op === Op.Phi) checkPhi(instruction, block, tree);
    else if (tree.isReachable(block.index)) checkUses(instruction, block, tree);
  }
}
