// Removes what no effect depends on. All is dead until proven live, so this also finds variables
// that only feed themselves, and whole constructs. A loop goes only if it is sure to end.
import { type Block, bodyOf, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { rootOf } from "../ir/pointers.js";
import { Effect, has, isFloating, OpTrait } from "../ir/traits.js";
import { VOID } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { forgetValue } from "./debug-info.js";
import { effectsOf, isStore } from "./shared/memory.js";
import { countsToABound } from "./trip-counts.js";

const enum Liveness {
  /** It must run. For an `If`, that does not mean that its result is wanted. */
  Runs = 1,
  Used,
}

/** Only the invocation can see it, so a store there matters only if the variable is used. */
function ownVariableOf(pointer: Instruction): Instruction | undefined {
  const { storage } = pointer.type;
  if (storage !== StorageClass.Function && storage !== StorageClass.Private) return undefined;
  const root = rootOf(pointer);
  return root.op === Op.Variable ? root : undefined;
}

const MAX_REVIVED_DEPTH = 3;

class Marker {
  /** By index. What is dead has none. */
  private readonly liveness: (Liveness | undefined)[];
  private readonly parents: (Instruction | undefined)[];
  /** What comes alive with a variable or a construct: its stores, or its cases and jumps. */
  private readonly dependents = new Map<Instruction, Instruction[]>();
  private readonly pending: Instruction[] = [];
  private readonly loops: Instruction[] = [];

  private readonly debugInstructions: Instruction[] = [];

  constructor(private readonly module: Module) {
    const { instructionCount } = module;
    this.liveness = new Array(instructionCount);
    this.parents = new Array<Instruction | undefined>(instructionCount);
  }

  scan(block: Block, parent?: Instruction): void {
    for (let i = 0; i < block.length; i++) {
      const instruction = block[i];
      const { op, operands, blocks } = instruction;
      this.parents[instruction.index] = parent;
      if (op === Ir.Break || op === Ir.Continue) {
        this.livesWith(operands[0], instruction);
      } else if (op === Ir.Case || op === Ir.Fallthrough) {
        this.livesWith(parent as Instruction, instruction);
      } else if (op === Ir.DebugValue || op === Ir.DebugDeclare) {
        this.debugInstructions.push(instruction);
      } else if (blocks.length === 0 && op !== Ir.Yield) {
        this.scanEffects(instruction);
      }
      if (op === Ir.Loop) this.loops.push(instruction);
      for (let j = 0; j < blocks.length; j++) this.scan(blocks[j], instruction);
    }
  }

  mark(): void {
    this.propagate();
    for (const loop of this.loops) {
      if (this.liveness[loop.index] || countsToABound(loop)) continue;
      this.keep(loop);
      this.propagate();
    }
    for (const instruction of this.debugInstructions) this.keepForDebugger(instruction);
  }

  /** It keeps no code alive but what regroups values that are computed anyway. */
  private keepForDebugger(instruction: Instruction): void {
    const parent = this.parents[instruction.index];
    const isThere =
      (!parent || this.liveness[parent.index]) &&
      instruction.operands.every((x) => this.revive(x, MAX_REVIVED_DEPTH));
    if (isThere) this.liveness[instruction.index] = Liveness.Runs;
  }

  private revive(value: Instruction, depth: number): boolean {
    const { op, operands, index } = value;
    if (this.liveness[index] === Liveness.Used || isFloating(op) || op === Op.FunctionParameter)
      return true;
    // A call that runs for its effects has its result, but an `If` does not.
    if (this.liveness[index]) return op !== Ir.If;
    const canRevive =
      depth > 0 && has(op, OpTrait.MovesParts) && operands.every((x) => this.revive(x, depth - 1));
    if (canRevive) this.liveness[index] = Liveness.Used;
    return canRevive;
  }

  sweep(block: Block): void {
    if (this.debugInstructions.length > 0) this.forgetDeadValues(block);
    let length = 0;
    for (let i = 0; i < block.length; i++) {
      const instruction = block[i];
      const liveness = this.liveness[instruction.index];
      if (!liveness) continue;
      if (instruction.op === Ir.If && liveness !== Liveness.Used) {
        instruction.type = VOID;
        instruction.flags = 0;
      }
      for (let j = 0; j < instruction.blocks.length; j++) this.sweep(instruction.blocks[j]);
      block[length++] = instruction;
    }
    if (length < block.length) block.length = length;
  }

  /** In place of dead code, a debugger is told that the variables which it set are unknown. */
  private forgetDeadValues(block: Block): void {
    for (const instruction of block.splice(0)) {
      if (this.liveness[instruction.index]) {
        block.push(instruction);
        continue;
      }
      walk([instruction], (dead) => {
        if (dead.op !== Ir.DebugValue) return;
        this.liveness[dead.index] = Liveness.Runs;
        block.push(forgetValue(this.module, dead));
      });
    }
  }

  private scanEffects(instruction: Instruction): void {
    const effects = effectsOf(instruction);
    if (!(effects & Effect.Writes)) return;
    const isPlainStore = effects === Effect.Writes && isStore(instruction.op);
    const variable = isPlainStore && ownVariableOf(instruction.operands[0]);
    if (variable) this.livesWith(variable, instruction);
    else this.keep(instruction);
  }

  private livesWith(owner: Instruction, dependent: Instruction): void {
    const list = this.dependents.get(owner);
    if (list) list.push(dependent);
    else this.dependents.set(owner, [dependent]);
  }

  private keep(instruction: Instruction): void {
    if (this.liveness[instruction.index]) return;
    this.liveness[instruction.index] = Liveness.Runs;
    this.pending.push(instruction);
  }

  private use(value: Instruction): void {
    const liveness = this.liveness[value.index];
    if (liveness === Liveness.Used) return;
    if (!liveness) this.pending.push(value);
    this.liveness[value.index] = Liveness.Used;
    if (value.op !== Ir.If) return;
    for (const arm of value.blocks) {
      const last = arm.at(-1);
      if (last?.op === Ir.Yield) this.keep(last);
    }
  }

  private propagate(): void {
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      const parent = this.parents[next.index];
      if (parent) this.keep(parent);
      for (let i = 0; i < next.operands.length; i++) this.use(next.operands[i]);
      if (next.op !== Op.Variable && next.blocks.length === 0) continue;
      const dependents = this.dependents.get(next);
      if (dependents) for (const dependent of dependents) this.keep(dependent);
    }
  }
}

export function removeDeadCode(module: Module): void {
  const marker = new Marker(module);
  for (const fn of module.functions) marker.scan(bodyOf(fn));
  marker.mark();
  for (const fn of module.functions) marker.sweep(bodyOf(fn));
}
