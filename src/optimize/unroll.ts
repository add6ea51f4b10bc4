// Unrolls a loop whose trips can be counted, if it is small or marked for unrolling.
import { Copier } from "../ir/copier.js";
import { type Block, bodyOf, Flag, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { makeOnce, openOnce, withoutContinues } from "../ir/once.js";
import { Ir } from "../ir/opcodes.js";
import { isLocalPointer } from "../ir/pointers.js";
import { TypeKind } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import { LoopControl, Op } from "../spirv/grammar/enums.generated.js";
import { findLocals } from "./shared/memory.js";
import { hasFloatControls } from "./simplify/fold.js";
import { Counting } from "./trip-counts.js";

/** The most instructions that one run of this pass may add to a module. */
export const UNROLLING_BUDGET = 50_000;
/** What a loop costs in labels, branches, phis and counting. */
const LOOP_OVERHEAD = 12;

/** How many more instructions than the loop the unrolled code may have. */
export interface UnrollingLimits {
  readonly marked: number;
  readonly unmarked: number;
}

class Unroller {
  isChanged = false;
  private budget = UNROLLING_BUDGET;
  private locals: Set<Instruction> | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly limits: UnrollingLimits,
  ) {}

  function(fn: Instruction): void {
    this.locals = undefined;
    fn.blocks[0] = this.block(bodyOf(fn), fn);
  }

  /** Inner loops go first, so that an outer one is measured as it will be. */
  private block(block: Block, fn: Instruction): Block {
    const out: Block = [];
    for (let j = 0; j < block.length; j++) {
      const instruction = block[j];
      const { op, blocks } = instruction;
      for (let i = 0; i < blocks.length; i++) blocks[i] = this.block(blocks[i], fn);
      const unrolled = op === Ir.Loop ? this.unroll(instruction, out, fn) : undefined;
      if (!unrolled) out.push(instruction);
      else for (const each of unrolled) out.push(each);
    }
    return out;
  }

  private unroll(loop: Instruction, before: Block, fn: Instruction): Block | undefined {
    const control = loop.operands.length > 0 ? numberOf(loop.operands[0]) : LoopControl.None;
    if (control & LoopControl.DontUnroll) return undefined;
    const counting = Counting.of(loop, before, (variable) =>
      (this.locals ??= findLocals(fn)).has(variable),
    );
    if (!counting || counting.steps.some((step) => this.isInexact(step))) return undefined;

    let size = 0;
    let lasting = -counting.steps.length;
    walk([loop], ({ op, operands }) => {
      size++;
      // Forwarding will take these away, and folding the steps.
      const isLocalAccess = (op === Op.Load || op === Op.Store) && isLocalPointer(operands[0]);
      if (!isLocalAccess && op !== Op.Variable && op !== Ir.DebugValue) lasting++;
    });
    const growth = control & LoopControl.Unroll ? this.limits.marked : this.limits.unmarked;
    const affordable = 1 + (growth + LOOP_OVERHEAD) / Math.max(lasting, 1);
    const trips = counting.countTrips(Math.min(affordable, this.budget / size));
    if (trips === undefined) return undefined;
    this.budget -= trips * size;
    this.isChanged = true;
    return this.repeat(loop, counting.test, trips);
  }

  /** Whether the device might count otherwise than the evaluator does. */
  private isInexact({ type, flags }: Instruction): boolean {
    if (type.scalar.kind !== TypeKind.Float) return false;
    return (flags & Flag.Precise) !== 0 || hasFloatControls(this.module);
  }

  private repeat(loop: Instruction, test: Instruction, trips: number): Block {
    const { module } = this;
    const [body, continuing] = loop.blocks;
    const at = body.indexOf(test);
    const rest = withoutContinues(module, loop, body.slice(at + 1)).concat(continuing);
    const beforeTest = at >= 0 ? body.slice(0, at) : rest.slice(0, -1);
    const afterTest = at >= 0 ? rest : [];

    const code: Block = [];
    const copier = new Copier(module);
    for (let i = 0; i < trips; i++) copier.block(afterTest, copier.block(beforeTest, code));
    copier.finish();
    return openOnce(module, makeOnce(module, loop, code.concat(beforeTest)));
  }
}

export function unrollLoops(module: Module, limits: UnrollingLimits): boolean {
  const unroller = new Unroller(module, limits);
  for (const fn of module.functions) unroller.function(fn);
  return unroller.isChanged;
}
