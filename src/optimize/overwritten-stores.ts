// Removes a store to an output or to shared memory that a later one in the same run of code
// overwrites, with nothing between them that could see it.
import { type Block, bodyOf, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isLocalPointer } from "../ir/pointers.js";
import { Effect } from "../ir/traits.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { effectsOf, isStore, Region, regionOf } from "./shared/memory.js";

/** For each region, the store to each pointer that nothing has had the chance to see. */
type Unseen = (Map<Instruction, Instruction> | undefined)[];

function sweep(block: Block): Block {
  let unseen: Unseen | undefined;
  let dead: Set<Instruction> | undefined;
  for (let j = 0; j < block.length; j++) {
    const instruction = block[j];
    const { op, operands, blocks } = instruction;
    for (let i = 0; i < blocks.length; i++) blocks[i] = sweep(blocks[i]);
    const isSharedStore = op === Op.Store && !isLocalPointer(operands[0]);
    if (!unseen && !isSharedStore) continue;
    unseen ??= new Array(Region.ReadOnly);
    const effects = effectsOf(instruction);
    if (op === Op.Load && effects === Effect.Reads) {
      const region = regionOf(operands[0]);
      if (region !== Region.ReadOnly) unseen[region] = undefined;
    } else if (isSharedStore && effects === Effect.Writes) {
      const stores = (unseen[regionOf(operands[0])] ??= new Map());
      const earlier = stores.get(operands[0]);
      if (earlier) (dead ??= new Set()).add(earlier);
      stores.set(operands[0], instruction);
    } else if (effects & Effect.Reads || (effects & Effect.Writes && !isStore(op))) {
      unseen = undefined;
    }
  }
  return dead ? block.filter((instruction) => !dead.has(instruction)) : block;
}

export function removeOverwrittenStores(module: Module): void {
  for (const fn of module.functions) fn.blocks[0] = sweep(bodyOf(fn));
}
