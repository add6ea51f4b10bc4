// One look at a module's code, which tells the writer the rewrites that it needs. Most need none.
import { bytePool } from "../../base/pool.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { isScalarOrVector } from "../../ir/types.js";
import { reachableFrom } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { SpirvVersion } from "../../spirv/version.js";
import { needsExpanding } from "./expand.js";

export class Scan {
  /** The functions that hold an instruction that `needsExpanding`. */
  readonly toExpand: Instruction[] = [];
  /** The locals that hold an array or a struct. */
  readonly aggregates: Instruction[] = [];
  readonly decoratedLocals: Instruction[] = [];
  hasFarJumps = false;

  /** By index: whether a variable or a function is an operand anywhere. */
  private readonly isNamed: Uint8Array;
  private needsExpanding = false;

  constructor(
    private readonly module: Module,
    private readonly version: SpirvVersion,
  ) {
    this.isNamed = bytePool.borrowZeroed(module.instructionCount);
    for (const fn of module.functions) {
      this.needsExpanding = false;
      this.block(bodyOf(fn), undefined, undefined);
      if (this.needsExpanding) this.toExpand.push(fn);
    }
  }

  globalsUsedBy({ fn }: EntryPoint): Instruction[] {
    const { module, isNamed } = this;
    // Without recursion, calls that lead to every other function can only start from this one.
    let reachesAll = true;
    for (const other of module.functions) reachesAll &&= other === fn || isNamed[other.index] > 0;
    const used = reachesAll ? this.namedGlobals() : reachableFrom(module, [fn]).globals;
    // A variable pointer can start as the address of another variable.
    for (const { operands } of used) {
      if (operands[0]?.op === Op.Variable && !used.includes(operands[0])) used.push(operands[0]);
    }
    return used;
  }

  /** It can answer no more questions after this. */
  close(): void {
    bytePool.giveBack(this.isNamed);
  }

  private namedGlobals(): Instruction[] {
    const named: Instruction[] = [];
    for (const global of this.module.globals) if (this.isNamed[global.index]) named.push(global);
    return named;
  }

  private block(block: Block, breakable?: Instruction, loop?: Instruction): void {
    for (const instruction of block) {
      const { op, type, operands, blocks } = instruction;
      // Arithmetic names no variable, and needs no rewriting.
      if (op >= Op.SNegate && op <= Op.Dot) continue;
      for (const operand of operands) {
        if (operand.op === Op.Variable || operand.op === Op.Function)
          this.isNamed[operand.index] = 1;
      }
      if (op === Op.Load || op === Op.Store) continue;
      if (op === Op.Variable) {
        if (!isScalarOrVector(type.element)) this.aggregates.push(instruction);
        if (instruction.annotations.length > 0) this.decoratedLocals.push(instruction);
      } else if (op === Ir.Break || op === Ir.Continue) {
        this.hasFarJumps ||= operands[0] !== (op === Ir.Break ? breakable : loop);
      } else if (blocks.length > 0) {
        const innerLoop = op === Ir.Loop ? instruction : loop;
        const inner = op === Ir.Loop || op === Ir.Switch ? instruction : breakable;
        for (const nested of blocks) this.block(nested, inner, innerLoop);
      } else {
        this.needsExpanding ||= needsExpanding(instruction, this.version);
      }
    }
  }
}
