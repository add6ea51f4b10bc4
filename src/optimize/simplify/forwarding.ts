// Store-to-load forwarding. For each local, and each region of other memory, it knows the last thing
// that may have written there: a store, a declaration, a call or barrier, or a whole construct.
import { Effect } from "../../ir/effects.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isTerminator } from "../../ir/opcodes.js";
import { rootOf, walk } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { constantIndex } from "../shared/constants.js";
import {
  effectsOf,
  findLocals,
  indicesOf,
  isLocalPointer,
  isStore,
  Region,
  regionOf,
} from "../shared/memory.js";

export class Memory {
  /** By slot: the regions come first, and then the locals. */
  private readonly writers: Instruction[] = [];
  private readonly slots = new Map<Instruction, number>();
  /** Each change to `writers`, with what it replaced. */
  private readonly changedSlots: number[] = [];
  private readonly oldWriters: Instruction[] = [];

  constructor(
    private readonly module: Module,
    fn: Instruction,
  ) {
    while (this.writers.length <= Region.ReadOnly) this.writers.push(fn);
    for (const local of findLocals(fn)) this.slots.set(local, this.writers.push(fn) - 1);
  }

  slotOf(pointer: Instruction): number {
    if (!isLocalPointer(pointer)) return regionOf(pointer);
    return this.slots.get(rootOf(pointer)) ?? Region.Other;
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
    const value = operands.at(op === Op.Store ? 1 : 0);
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
    walk([construct], (instruction) => {
      const { op, blocks } = instruction;
      if (blocks.length > 0 || op === Op.Variable || isTerminator(op)) return;
      const effects = effectsOf(instruction);
      if (effects & Effect.Writes) this.write(instruction, effects, construct);
    });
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
