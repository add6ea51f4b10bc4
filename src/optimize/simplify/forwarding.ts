// Store-to-load forwarding. For each local, and each region of other memory, it knows the last thing
// that may have written there: a store, a declaration, a call or barrier, or a whole construct.
import type { Block, Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { indicesOf, isLocalPointer, rootOf } from "../../ir/pointers.js";
import { Effect, isTerminator } from "../../ir/traits.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { constantIndex } from "../shared/constants.js";
import { effectsOf, isStore, listLocals, Region, regionOf } from "../shared/memory.js";

export class Memory {
  /** By slot: the regions come first, and then the locals. */
  private readonly writers: Instruction[] = [];
  /** By a local's index. */
  private readonly slots: (number | undefined)[];
  /** Each change to `writers`, with what it replaced. */
  private readonly changedSlots: number[] = [];
  private readonly oldWriters: Instruction[] = [];

  constructor(private readonly module: Module) {
    this.slots = new Array(module.instructionCount);
  }

  /** Starts afresh, at the top of a function. */
  enter(fn: Instruction): void {
    this.undo(0);
    let count = 0;
    while (count <= Region.ReadOnly) this.writers[count++] = fn;
    for (const { index } of listLocals(fn)) {
      this.slots[index] = count;
      this.writers[count++] = fn;
    }
  }

  slotOf(pointer: Instruction): number {
    if (!isLocalPointer(pointer)) return regionOf(pointer);
    return this.slots[rootOf(pointer).index] ?? Region.Other;
  }

  /** Two loads of a pointer give the same value if this is the same for both. */
  lastWriter(slot: number): Instruction {
    return this.writers[slot];
  }

  /** What a load of `pointer` would give, if its slot's last writer says. */
  storedValue(pointer: Instruction, slot: number): Instruction | undefined {
    // Robust access drops a store that is out of bounds, and the load must then not see it.
    if (slot === Region.Buffers) return undefined;
    const writer = this.writers[slot];
    const { op, operands } = writer;
    if (op !== Op.Store && op !== Op.Variable) return undefined;
    const target = op === Op.Store ? operands[0] : writer;
    if (op === Op.Store && effectsOf(writer) !== Effect.Writes) return undefined;
    const value = op === Op.Store ? operands[1] : operands.at(0);
    if (target === pointer) return value ?? this.module.undefined(pointer.type.element);
    return value?.op === Op.Constant && target === rootOf(pointer)
      ? constantPart(value, indicesOf(pointer))
      : undefined;
  }

  /** Notes an instruction that writes memory, or a `Variable`. */
  write(instruction: Instruction, effects: Effect, writer = instruction): void {
    const { op, operands } = instruction;
    if (op === Op.Variable) this.set(this.slotOf(instruction), writer);
    else if (effects === Effect.Writes && isStore(op)) this.set(this.slotOf(operands[0]), writer);
    else for (let region = 0; region < Region.ReadOnly; region++) this.set(region, writer);
  }

  /** Makes a construct the last writer of all that anything in it writes. */
  writeAllOf(construct: Instruction): void {
    for (const block of construct.blocks) this.writeAllIn(block, construct);
  }

  /** Where paths meet, `construct` becomes the last writer of what any of them wrote. */
  join(slots: readonly number[], construct: Instruction): void {
    for (const slot of slots) this.set(slot, construct);
  }

  mark(): number {
    return this.changedSlots.length;
  }

  /** Goes back to how things were at `mark`. The slots written since are added to `written`. */
  undo(mark: number, written?: number[]): void {
    while (this.changedSlots.length > mark) {
      const slot = this.changedSlots.pop() as number;
      this.writers[slot] = this.oldWriters.pop() as Instruction;
      written?.push(slot);
    }
  }

  private writeAllIn(block: Block, writer: Instruction): void {
    for (let i = 0; i < block.length; i++) {
      const instruction = block[i];
      const { op, blocks } = instruction;
      for (let j = 0; j < blocks.length; j++) this.writeAllIn(blocks[j], writer);
      if (blocks.length > 0 || op === Op.Variable || isTerminator(op)) continue;
      const effects = effectsOf(instruction);
      if (effects & Effect.Writes) this.write(instruction, effects, writer);
    }
  }

  private set(slot: number, writer: Instruction): void {
    if (this.writers[slot] === writer) return;
    this.changedSlots.push(slot);
    this.oldWriters.push(this.writers[slot]);
    this.writers[slot] = writer;
  }
}

function constantPart(
  constant: Instruction,
  indices: readonly Instruction[],
): Instruction | undefined {
  for (const index of indices) {
    const at = constantIndex(index, constant.type);
    if (at < 0 || constant.op !== Op.Constant) return undefined;
    constant = constant.operands[at];
  }
  return constant;
}
