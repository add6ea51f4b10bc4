// Structured control flow. The specification defines constructs as sets of blocks, which would be
// quadratic to build. Here one walk down the structural dominator tree gives each block its
// innermost construct, and then each branch is judged by the constructs at its two ends.
import { Op } from "../../grammar/enums.generated.js";
import type { Block, Instruction, Routine } from "../module.js";
import { checkLimit, reject } from "../violation.js";
import { DominatorTree } from "./dominators.js";

const enum Sort {
  Function,
  Selection,
  Switch,
  Case,
  Loop,
  Continue,
}

const SORT_NAMES = ["function body", "selection", "switch", "case", "loop", "continue construct"];

class Construct {
  readonly depth: number;
  /** The loop that a break or a continue from here is of. A continue construct has none. */
  readonly loop: Construct | undefined;
  /** The switch that a break from here may leave. */
  readonly choice: Construct | undefined;
  readonly isInContinue: boolean;
  /** Of a loop: the block that branches back to its header. */
  latch: Block | undefined = undefined;
  /** Of a case: the case that it falls through to, and whether another falls into it. */
  next: Construct | undefined = undefined;
  isFallenInto = false;

  /** The parent of a continue construct is its loop. */
  constructor(
    readonly sort: Sort,
    readonly header: Block,
    readonly parent: Construct | undefined,
  ) {
    const inherited = sort === Sort.Loop || sort === Sort.Continue ? undefined : parent;
    this.depth = (parent?.depth ?? -1) + (sort === Sort.Case || sort === Sort.Continue ? 0 : 1);
    this.loop = sort === Sort.Loop ? this : inherited?.loop;
    this.choice = sort === Sort.Switch ? this : inherited?.choice;
    this.isInContinue = sort === Sort.Continue || parent?.isInContinue === true;
  }

  toString(): string {
    return `the ${SORT_NAMES[this.sort]} that starts at ${this.header}`;
  }
}

const target = (merge: Instruction, index: number): Block => merge.operand(index).block as Block;

const isLoopHeader = (block: Block): boolean => block.merge?.op === Op.LoopMerge;

class Structure {
  private readonly tree: DominatorTree;
  // By block index.
  /** The header that names the block as its merge, as its continue target, and as its case. */
  private readonly mergeOf: (Block | undefined)[];
  private readonly continueOf: (Block | undefined)[];
  private readonly caseOf: (Block | undefined)[];
  /** The construct that a branch to the block enters, and the one that its own branches leave. */
  private readonly outer: Construct[];
  private readonly inner: Construct[];

  constructor(private readonly blocks: readonly Block[]) {
    this.mergeOf = new Array(blocks.length);
    this.continueOf = new Array(blocks.length);
    this.caseOf = new Array(blocks.length);
    this.outer = new Array(blocks.length);
    this.inner = new Array(blocks.length);
    this.tree = new DominatorTree(blocks.map((block) => this.structuralSuccessors(block)));
  }

  check(): void {
    const reachable = this.tree.order.map((index) => this.blocks[index]);
    for (const block of reachable) this.declare(block);
    for (const block of reachable) this.place(block);
    for (const block of reachable) this.checkTerminator(block);
    for (const block of reachable) {
      if (isLoopHeader(block)) this.checkLoop(block);
      else if (block.terminator.op === Op.Switch) this.checkCaseOrder(block);
    }
    if (reachable.length < this.blocks.length) this.checkDeadCycles();
  }

  /** Unreachable blocks belong to no construct, but a cycle of them still needs a loop header. */
  private checkDeadCycles(): void {
    const isPlain = (block: Block): boolean =>
      !this.tree.isReachable(block.index) && !isLoopHeader(block);
    const dead = this.blocks.filter(isPlain);
    const entries = new Map(
      dead.map((block) => [block, block.predecessors.filter(isPlain).length]),
    );
    const free = dead.filter((block) => entries.get(block) === 0);
    for (const block of free) {
      for (const successor of block.successors.filter(isPlain)) {
        const left = (entries.get(successor) as number) - 1;
        entries.set(successor, left);
        if (left === 0) free.push(successor);
      }
    }
    const stuck = dead.find((block) => entries.get(block) !== 0);
    if (stuck) reject(stuck.label, `${stuck} is in or after a cycle that has no loop header`);
  }

  private structuralSuccessors(block: Block): number[] {
    const { merge } = block;
    const successors = block.successors.map(({ index }) => index);
    if (!merge) return successors;
    const exit = target(merge, 0);
    if (exit === block) reject(merge, "a header cannot be its own merge block");
    const other = this.mergeOf[exit.index];
    if (other) reject(merge, `${exit} is already the merge block of ${other}`);
    this.mergeOf[exit.index] = block;
    successors.push(exit.index);
    if (isLoopHeader(block)) successors.push(target(merge, 1).index);
    return successors;
  }

  /** A header has an edge to each block that it names, so it dominates it directly or not at all. */
  private expectDominated(header: Block, block: Block, role: string): void {
    if (this.tree.parents[block.index] === header.index) return;
    const message = `header ${header} must dominate its ${role} ${block}, which is reached without it`;
    reject(header.merge ?? header.terminator, message);
  }

  private declare(header: Block): void {
    const { merge, terminator } = header;
    if (!merge) {
      if (terminator.op === Op.Switch) reject(terminator, "an OpSwitch needs an OpSelectionMerge");
      return;
    }
    const exit = target(merge, 0);
    this.expectDominated(header, exit, "merge block");
    if (isLoopHeader(header)) {
      const next = target(merge, 1);
      if (next === header) return;
      this.expectDominated(header, next, "continue target");
      this.continueOf[next.index] = header;
    } else if (terminator.op === Op.Switch) {
      for (const successor of header.successors) {
        if (successor === exit) continue;
        this.expectDominated(header, successor, "case");
        this.caseOf[successor.index] = header;
      }
    }
  }

  private place(block: Block): void {
    const { index, merge } = block;
    const above = this.tree.parents[index];
    let outer = index === 0 ? new Construct(Sort.Function, block, undefined) : this.inner[above];
    if (this.mergeOf[index]?.index === above) outer = this.outer[above];
    else if (this.continueOf[index]) outer = new Construct(Sort.Continue, block, outer);
    else if (this.caseOf[index]) outer = new Construct(Sort.Case, block, outer);
    this.outer[index] = this.inner[index] = outer;
    if (!merge) return;
    const selection = block.terminator.op === Op.Switch ? Sort.Switch : Sort.Selection;
    this.inner[index] = new Construct(isLoopHeader(block) ? Sort.Loop : selection, block, outer);
    checkLimit(
      merge,
      this.inner[index].depth,
      "control-flow-nesting-depth",
      "levels of control flow",
    );
  }

  private checkTerminator(block: Block): void {
    const { successors, terminator, merge } = block;
    if (successors.length === 0 && this.inner[block.index].isInContinue) {
      reject(terminator, "every path through a continue construct must reach its back edge");
    }
    let onward = 0;
    for (const successor of successors) if (this.checkBranch(block, successor)) onward++;
    if (onward > 1 && merge?.op !== Op.SelectionMerge) {
      reject(terminator, "a branch that goes two ways needs an OpSelectionMerge");
    }
  }

  /** Gives whether the branch goes on within its construct, and is no structured exit. */
  private checkBranch(from: Block, to: Block): boolean {
    const here = this.inner[from.index];
    const there = this.outer[to.index];
    if (this.tree.dominates(to.index, from.index)) {
      this.checkBackEdge(from, to);
      return false;
    }
    const header = this.mergeOf[to.index];
    if (header && this.tree.isReachable(header.index)) {
      const left = this.inner[header.index];
      if (here === left || here.loop === left || here.choice === left) return false;
      const isLatch = from.successors.includes(header);
      if (here.sort === Sort.Continue && here.parent === left && isLatch) return false;
    } else if (this.continueOf[to.index]) {
      if (here.loop === there.parent) return false;
    } else if (this.caseOf[to.index]) {
      if (from === this.caseOf[to.index]) return true;
      if (here.sort === Sort.Case && here.parent === there.parent) {
        this.fallThrough(from, here, there);
        return false;
      }
    } else if (here === there) return true;
    return reject(from.terminator, `the branch to ${to} is not a structured exit from ${here}`);
  }

  private checkBackEdge(from: Block, header: Block): void {
    const { terminator } = from;
    if (!isLoopHeader(header)) {
      reject(terminator, `this branch goes back to ${header}, which is not a loop header`);
    }
    const loop = this.inner[header.index];
    const here = this.inner[from.index];
    const next = target(header.merge as Instruction, 1);
    const isFit = next === header ? from === header : here === this.outer[next.index];
    if (!isFit) {
      reject(terminator, `the branch back to ${header} must end the continue construct at ${next}`);
    }
    if (loop.latch) reject(terminator, `${loop} already has a back edge, from ${loop.latch}`);
    loop.latch = from;
    const exit = target(header.merge as Instruction, 0);
    const stray = from.successors.find((successor) => successor !== header && successor !== exit);
    if (stray) reject(terminator, `a block with a back edge cannot also branch to ${stray}`);
  }

  private fallThrough(from: Block, source: Construct, next: Construct): void {
    if (source.next === next) return;
    if (source.next) reject(from.terminator, `${source} falls through to two cases`);
    if (next.isFallenInto) reject(from.terminator, `two cases fall through to ${next}`);
    source.next = next;
    next.isFallenInto = true;
  }

  private checkLoop(header: Block): void {
    const merge = header.merge as Instruction;
    if (!this.inner[header.index].latch) reject(merge, `no block branches back to ${header}`);
  }

  private checkCaseOrder({ terminator }: Block): void {
    const { module, firstReference, endReference } = terminator;
    const [fallback, ...cases] = module.references
      .slice(firstReference + 1, endReference)
      .map((id) => module.definition(id).block as Block);
    const nextOf = ({ index }: Block): Block | undefined =>
      this.caseOf[index] && this.outer[index].next?.header;
    const isFallbackListed = cases.includes(fallback);
    cases.forEach((block, i) => {
      let next = nextOf(block);
      if (next === fallback && !isFallbackListed) next = nextOf(fallback);
      if (next && cases[i + 1] !== block && cases[i + 1] !== next) {
        reject(terminator, `case ${block} falls through to ${next}, which must be listed next`);
      }
    });
  }
}

export function checkStructure({ blocks, definition }: Routine): void {
  if (blocks.length > 1 && definition.module.isShader) new Structure(blocks).check();
}
