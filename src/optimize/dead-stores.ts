// Removes the stores to locals that no load can see, by following liveness backwards.
import { type Block, bodyOf, Flag, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { isLocalPointer, rootOf } from "../ir/pointers.js";
import { isTerminator } from "../ir/traits.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { isStore, listLocals } from "./shared/memory.js";

/** A bit for each local whose value may yet be loaded. */
type Live = number[];

function union(into: Live, other: Live): Live {
  for (let i = 0; i < into.length; i++) into[i] |= other[i];
  return into;
}

/** Each method takes what is live after some code, which it may change, and gives what is before. */
class Liveness {
  private readonly atBreak = new Map<Instruction, Live>();
  private readonly atContinue = new Map<Instruction, Live>();
  /** False while a loop is gone over only to learn what is live at its top. */
  private removes = true;

  constructor(private readonly bits: Map<Instruction, number>) {}

  nothing(): Live {
    return new Array<number>((this.bits.size + 31) >> 5).fill(0);
  }

  block(block: Block, live: Live): Live {
    let dead: Set<Instruction> | undefined;
    for (let i = block.length - 1; i >= 0; i--) {
      const instruction = block[i];
      const { op, blocks } = instruction;
      if (blocks.length > 0 || isTerminator(op)) live = this.flow(instruction, live);
      else if (this.isDead(instruction, live) && this.removes)
        (dead ??= new Set()).add(instruction);
    }
    if (dead) {
      let length = 0;
      for (const instruction of block) if (!dead.has(instruction)) block[length++] = instruction;
      block.length = length;
    }
    return live;
  }

  /** Steps back over an instruction, and gives whether it is a dead store. */
  private isDead(instruction: Instruction, live: Live): boolean {
    const { op, operands } = instruction;
    if (op !== Op.Load && op !== Op.Variable && !isStore(op)) return false;
    const pointer = op === Op.Variable ? instruction : operands[0];
    const bit = isLocalPointer(pointer) ? this.bits.get(rootOf(pointer)) : undefined;
    if (bit === undefined) return false;
    const mask = 1 << (bit & 31);
    const wasLive = (live[bit >> 5] & mask) !== 0;
    if (op === Op.Load) live[bit >> 5] |= mask;
    else if (pointer.op === Op.Variable && op !== Ir.StoreSwizzle) live[bit >> 5] &= ~mask;
    if (op === Op.Variable && !wasLive && this.removes) instruction.operands = [];
    return !wasLive && isStore(op);
  }

  private flow(instruction: Instruction, live: Live): Live {
    const { op, operands, blocks } = instruction;
    switch (op) {
      case Ir.If:
        return union(this.block(blocks[0], live.slice()), this.block(blocks[1], live));
      case Ir.Loop:
        return this.loop(instruction, live);
      case Ir.Switch:
        return this.switch(instruction, live);
      case Ir.Break:
        return (this.atBreak.get(operands[0]) as Live).slice();
      case Ir.Continue:
        return (this.atContinue.get(operands[0]) as Live).slice();
      case Ir.Yield:
      case Ir.Fallthrough:
        return live;
      default:
        return live.fill(0);
    }
  }

  /** What is live at the top does not depend on the back edge, so two trips are exact. */
  private loop(loop: Instruction, after: Live): Live {
    const trip = (atTop: Live): Live => {
      const continuing = this.block(loop.blocks[1], atTop);
      this.atContinue.set(loop, continuing);
      return this.block(loop.blocks[0], continuing.slice());
    };
    const { removes } = this;
    this.atBreak.set(loop, after);
    this.removes = false;
    const atTop = trip(this.nothing());
    this.removes = removes;
    return removes ? trip(atTop) : atTop;
  }

  private switch(construct: Instruction, after: Live): Live {
    const [cases] = construct.blocks;
    this.atBreak.set(construct, after);
    const hasDefault = cases.some(({ flags }) => flags & Flag.DefaultCase);
    const before = hasDefault ? this.nothing() : after.slice();
    let next = after;
    for (let i = cases.length - 1; i >= 0; i--) {
      const [body] = cases[i].blocks;
      next = this.block(body, (body.at(-1)?.op === Ir.Fallthrough ? next : after).slice());
      union(before, next);
    }
    return before;
  }
}

function gatherLoaded(block: Block, loaded: Set<Instruction>): void {
  for (let i = 0; i < block.length; i++) {
    const { op, operands, blocks } = block[i];
    if (op === Op.Load && isLocalPointer(operands[0])) loaded.add(rootOf(operands[0]));
    for (let j = 0; j < blocks.length; j++) gatherLoaded(blocks[j], loaded);
  }
}

export function removeDeadStores(module: Module): void {
  for (const fn of module.functions) {
    // A local that is never loaded is dead code as a whole.
    const loaded = new Set<Instruction>();
    gatherLoaded(bodyOf(fn), loaded);
    if (loaded.size === 0) continue;
    const bits = new Map<Instruction, number>();
    for (const local of listLocals(fn)) if (loaded.has(local)) bits.set(local, bits.size);
    const liveness = new Liveness(bits);
    liveness.block(bodyOf(fn), liveness.nothing());
  }
}
