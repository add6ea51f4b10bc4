// Decides which values print inside the expression that uses them.
//
// Printing a value inline moves its evaluation down to its use. Values on their way down are
// "pending", and one is declared where it stands as soon as anything would conflict with it. So no
// two pending values conflict, and the order in which an expression evaluates them is free.
// Declaring a value where it stands is always right, even after a use has taken it.
import { type Block, bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { isPlace } from "../../../ir/pointers.js";
import { BOOL, isHandle, TypeKind, VOID } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../target.js";
import { hasCompoundForm } from "./operators.js";
import { ALL_REGIONS, type Footprint, Region, Regions } from "./regions.js";
import type { Usage } from "./usage.js";

/** Compilers limit how deep an expression may be, and readers do too. */
const MAX_DEPTH = 48;
/** Each instruction is checked against every pending value, which a huge constructor piles up. */
const MAX_PENDING = 256;

/** A value that prints inline, with everything that prints inside it. */
interface Tree extends Footprint {
  readonly value: Instruction;
  readonly depth: number;
  /** A name, or a selection from one: it may be spelled out at each of several uses. */
  readonly isCheap: boolean;
  usesSeen: number;
}

const yieldOf = (arm: Block): Instruction | undefined =>
  arm.at(-1)?.op === Ir.Yield ? arm[arm.length - 1].operands[0] : undefined;

/** For an `If` that means `a && b` or `a || b`: the opcode of that. */
export function shortCircuitOf({ type, blocks }: Instruction): Op | undefined {
  if (type !== BOOL) return undefined;
  const yieldsOnly = (arm: Block, value: boolean): boolean =>
    arm.length === 1 && yieldOf(arm)?.op === Op.Constant && yieldOf(arm)?.value === value;
  if (yieldsOnly(blocks[1], false)) return Op.LogicalAnd;
  return yieldsOnly(blocks[0], true) ? Op.LogicalOr : undefined;
}

/** The value of an arm of an `If` that prints inline. */
export const armValue = (construct: Instruction, arm: number): Instruction =>
  yieldOf(construct.blocks[arm]) as Instruction;

function isSelection({ op, type, operands }: Instruction): boolean {
  switch (op) {
    case Op.Load:
    case Op.AccessChain:
    case Op.CompositeExtract:
    case Ir.Splat:
    case Op.CopyLogical:
      return true;
    case Op.VectorShuffle:
      return operands[0] === operands[1];
    case Op.Bitcast:
      return type.kind === TypeKind.Int && operands[0].type.kind === TypeKind.Int;
    default:
      return false;
  }
}

/** Whether the target may skip this operand, as `&&` and `?:` do. */
const isLazyOperand = ({ op }: Instruction, index: number): boolean =>
  index > 0 && (op === Op.LogicalAnd || op === Op.LogicalOr || op === Op.Select);

export class Inlining {
  private readonly trees: (Tree | undefined)[];
  private readonly regions = new Regions();
  private readonly own: Footprint = { reads: Region.None, writes: Region.None };

  constructor(
    module: Module,
    private readonly usage: Usage,
    private readonly target: TextTarget,
  ) {
    this.trees = new Array<Tree | undefined>(module.instructionCount);
  }

  /** A function's callees must come before it. */
  analyse(fn: Instruction): void {
    const footprint = { reads: Region.None, writes: Region.None };
    this.analyseBlock(bodyOf(fn), footprint);
    this.regions.functions.set(fn, footprint);
  }

  isInline({ index }: Instruction): boolean {
    return this.trees[index] !== undefined;
  }

  /** Whether a store is `place = place op value`, and can print as `place op= value`. */
  isCompound({ op, operands }: Instruction): boolean {
    if (op !== Op.Store) return false;
    const value = operands[1];
    if (!this.isInline(value) || !hasCompoundForm(value.op)) return false;
    const old = value.operands[0];
    return old.op === Op.Load && old.operands[0] === operands[0] && this.isInline(old);
  }

  private analyseBlock(block: Block, total: Footprint): void {
    const pending: Tree[] = [];
    for (const instruction of block) {
      if (!this.usage.isDead(instruction)) this.place(instruction, block, pending, total);
    }
    // What is left is used in some other block.
    for (const tree of pending) this.declare(tree.value);
  }

  private place(value: Instruction, block: Block, pending: Tree[], total: Footprint): void {
    const { own } = this;
    const { op, operands, blocks } = value;
    if (blocks.length === 0) {
      this.regions.measure(value, own);
    } else {
      const inner = { reads: Region.None, writes: Region.None };
      for (const nested of blocks) this.analyseBlock(nested, inner);
      own.reads = inner.reads;
      own.writes = inner.writes;
    }
    let { reads, writes } = own;
    total.reads |= reads;
    total.writes |= writes;

    let depth = 0;
    let isCheap = isSelection(value);
    const first = op === Op.VectorShuffle && isCheap ? 1 : 0;
    for (let i = first; i < operands.length; i++) {
      const tree = this.trees[operands[i].index];
      if (!tree || !this.take(tree, value, i, pending)) continue;
      reads |= tree.reads;
      writes |= tree.writes;
      isCheap &&= tree.isCheap;
      if (tree.depth > depth) depth = tree.depth;
    }

    const isInline = this.canInline(value, block, isCheap, depth);
    // A construct can leave the block, so nothing with an effect moves past it.
    if (!isInline && blocks.length > 0) writes = ALL_REGIONS;
    if (pending.length > 0) this.settleConflicts(pending, reads, writes);
    if (!isInline) return;
    const tree = { value, reads, writes, depth: depth + 1, isCheap, usesSeen: 0 };
    this.trees[value.index] = tree;
    if (reads | writes) pending.push(tree);
    if (pending.length > MAX_PENDING) this.declare((pending.shift() as Tree).value);
    const isPlaceable = (isCheap && !reads) || this.usage.isUsedOnlyIn(value, block);
    if (!isPlaceable) this.declare(value);
  }

  /** Notes one use of a tree, and tells whether it still prints there. */
  private take(tree: Tree, user: Instruction, index: number, pending: Tree[]): boolean {
    const { value } = tree;
    if (++tree.usesSeen === this.usage.counts[value.index]) {
      const at = pending.lastIndexOf(tree);
      if (at >= 0) pending.splice(at, 1);
    }
    const mustRun = tree.writes !== Region.None || (tree.reads & Region.Control) !== 0;
    if (mustRun && isLazyOperand(user, index)) {
      this.declare(value);
      return false;
    }
    // Only a pointer comes here twice without being cheap.
    if (tree.usesSeen > 1 && !tree.isCheap && !(tree.usesSeen === 2 && this.isCompound(user))) {
      this.declare(value, true);
    }
    return true;
  }

  private canInline(value: Instruction, block: Block, isCheap: boolean, depth: number): boolean {
    const { op, type, name, index } = value;
    if (type === VOID || op === Op.Variable) return false;
    if (isPlace(value) || isHandle(type)) return true;
    const uses = this.usage.counts[index];
    if (name !== "" || uses === 0 || depth >= MAX_DEPTH) return false;
    if (op === Ir.If && !this.isExpression(value)) return false;
    return isCheap || (uses === 1 && this.usage.isUsedOnlyIn(value, block));
  }

  private isExpression(construct: Instruction): boolean {
    if (!this.target.hasConditionalOperator && !shortCircuitOf(construct)) return false;
    const isSilent = (instruction: Instruction): boolean =>
      instruction.op === Ir.Yield || this.isInline(instruction) || this.usage.isDead(instruction);
    return construct.blocks.every((arm) => yieldOf(arm) && arm.every(isSilent));
  }

  private settleConflicts(pending: Tree[], reads: Region, writes: Region): void {
    let kept = 0;
    for (const tree of pending) {
      if (tree.reads & writes || tree.writes & (reads | writes)) this.declare(tree.value);
      else pending[kept++] = tree;
    }
    pending.length = kept;
  }

  /** Pointers and handles cannot be declared, so their indices are. */
  private declare(value: Instruction, sparesCheap = false): void {
    const tree = this.trees[value.index];
    if (!tree) return;
    if (isPlace(value) || isHandle(value.type)) {
      for (const operand of value.operands) {
        const isFixed = this.trees[operand.index]?.reads === Region.None;
        this.declare(operand, sparesCheap || isFixed);
      }
    } else if (!(sparesCheap && tree.isCheap)) {
      this.trees[value.index] = undefined;
    }
  }
}
