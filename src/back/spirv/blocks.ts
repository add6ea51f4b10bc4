// Flattens a function's constructs into SPIR-V's blocks. Every jump must name the innermost
// construct that it can. Code that cannot be reached is left out, and the IR is not changed.
import { appended, extended } from "../../base/lists.js";
import { breakingArm } from "../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { has, isTerminator, OpTrait } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

export interface Phi {
  readonly result: Instruction;
  /** One for each predecessor of the block. */
  readonly values: Instruction[];
}

/** Most lists stay empty, so they share this one and are replaced, not pushed to. */
const NONE: never[] = [];

export class BasicBlock {
  /** Its place in the function. Only a loop's back edge goes to an earlier one. */
  order = -1;
  id = 0;
  phis: Phi[] = NONE;
  /** It may be a block of the IR itself, and so is never changed in place. */
  code: readonly Instruction[] = NONE;
  predecessors: BasicBlock[] = NONE;
  /** True then false, or the default and then each case. */
  successors: BasicBlock[] = NONE;
  /** `Op.Nop` if the last instruction of `code` ends the block. */
  ending: Op = Op.Unreachable;
  /** The `If` or `Switch` whose operand chooses among the successors. */
  choice: Instruction | undefined = undefined;
  /** What it is the header of. */
  construct: Instruction | undefined = undefined;
  merge: BasicBlock | undefined = undefined;
  continuing: BasicBlock | undefined = undefined;
  /** The header whose merge block or continue target it is. */
  header: BasicBlock | undefined = undefined;
  /** Whether it is where a loop's body reaches its end. */
  endsBody = false;
  isInLoop = false;
}

/** Where jumps go in the construct that is being flattened. */
interface Targets {
  readonly exit: BasicBlock | undefined;
  readonly continuing: BasicBlock | undefined;
  readonly nextCase: BasicBlock | undefined;
}

const NO_TARGETS: Targets = { exit: undefined, continuing: undefined, nextCase: undefined };

/** Constructs and their jumps become edges between blocks. */
const isStructure = ({ op }: Instruction): boolean => has(op, OpTrait.Structure);

class Flattener {
  readonly blocks: BasicBlock[] = [];
  /** Undefined after a terminator. */
  private current: BasicBlock | undefined = undefined;
  private loopDepth = 0;
  /** Inside a continuing block: the merge blocks that nothing reaches, and that have no way on yet. */
  private deadEnds: BasicBlock[] | undefined = undefined;

  function(fn: Instruction): void {
    this.enter(new BasicBlock());
    this.block(bodyOf(fn), NO_TARGETS);
    this.end(fn.type === VOID ? Op.Return : Op.Unreachable, NONE);
  }

  /** Takes the first `end` instructions of a block. A `Yield` is left to the enclosing `If`. */
  private block(block: Block, targets: Targets, end = block.length): void {
    for (let i = 0; i < end && this.current; i++) {
      const start = i;
      while (i < end && !isStructure(block[i]) && !isTerminator(block[i].op)) i++;
      const endsItself = i < end && !isStructure(block[i]);
      const stop = endsItself ? i + 1 : i;
      if (stop > start)
        this.current.code = stop - start === block.length ? block : block.slice(start, stop);
      if (endsItself) this.end(Op.Nop, NONE);
      else if (i < end) this.structure(block[i], targets);
    }
  }

  private structure(instruction: Instruction, targets: Targets): void {
    switch (instruction.op) {
      case Ir.If:
        return this.if(instruction, targets);
      case Ir.Loop:
        return this.loop(instruction);
      case Ir.Switch:
        return this.switch(instruction, targets);
      case Ir.Break:
        return this.branch(targets.exit as BasicBlock);
      case Ir.Continue:
        return this.branch(targets.continuing as BasicBlock);
      case Ir.Fallthrough:
        return this.branch(targets.nextCase as BasicBlock);
    }
  }

  private if(construct: Instruction, targets: Targets): void {
    const { type, operands, blocks } = construct;
    if (breakingArm(construct) >= 0 && operands.length === 1) {
      const onward = new BasicBlock();
      this.test(construct, onward, targets.exit as BasicBlock);
      this.start(onward);
      return;
    }

    const merge = this.head(construct);
    // An empty arm needs no block, but one of the two must have one.
    const first = blocks[0].length > 0 || blocks[1].length === 0 ? new BasicBlock() : merge;
    const arms = [first, blocks[1].length > 0 ? new BasicBlock() : merge];
    this.end(Op.BranchConditional, arms, construct);
    let values: Instruction[] = NONE;
    for (let i = 0; i < 2; i++) {
      if (arms[i] === merge) continue;
      this.start(arms[i]);
      this.block(blocks[i], targets);
      if (type !== VOID && this.current) {
        values = appended(values, blocks[i][blocks[i].length - 1].operands[0]);
      }
      this.branch(merge);
    }
    this.startMerge(merge);
    if (values.length > 0) merge.phis = [{ result: construct, values }];
  }

  private loop(construct: Instruction): void {
    const { blocks } = construct;
    const header = new BasicBlock();
    const body = new BasicBlock();
    const continuing = new BasicBlock();
    const { deadEnds } = this;
    const firstDeadEnd = deadEnds?.length;
    this.branch(header);
    this.loopDepth++;
    this.start(header);
    const exit = this.head(construct);
    header.continuing = continuing;
    continuing.header = header;
    this.branch(body);

    this.start(body);
    this.block(blocks[0], { exit, continuing, nextCase: undefined });
    if (this.current) this.current.endsBody = true;
    this.branch(continuing);

    // SPIR-V wants the back edge even where nothing can reach it.
    const tail = continuing.predecessors.length > 0 ? blocks[1] : [];
    const test =
      tail.length > 0 && breakingArm(tail[tail.length - 1]) >= 0 ? tail.at(-1) : undefined;
    this.enter(continuing);
    this.deadEnds = [];
    this.block(tail, NO_TARGETS, test ? tail.length - 1 : tail.length);
    this.deadEnds = deadEnds;
    if (test) this.test(test, header, exit);
    else this.branch(header);
    this.loopDepth--;
    this.startMerge(exit, firstDeadEnd);
  }

  private switch(construct: Instruction, { continuing }: Targets): void {
    const [cases] = construct.blocks;
    const exit = this.head(construct);
    const firstDeadEnd = this.deadEnds?.length;
    const starts = cases.map(() => new BasicBlock());
    const fallback = starts[cases.findIndex(({ flags }) => flags & Flag.DefaultCase)] ?? exit;
    this.end(Op.Switch, [fallback, ...starts], construct);
    cases.forEach((clause, i) => {
      this.start(starts[i]);
      this.block(clause.blocks[0], { exit, continuing, nextCase: starts[i + 1] ?? exit });
      this.branch(exit);
    });
    this.startMerge(exit, firstDeadEnd);
  }

  /** An `If` that only breaks needs no construct of its own. */
  private test(test: Instruction, onward: BasicBlock, exit: BasicBlock): void {
    const successors = breakingArm(test) === 0 ? [exit, onward] : [onward, exit];
    this.end(Op.BranchConditional, successors, test);
  }

  /** Makes the current block a header, and gives its merge block. */
  private head(construct: Instruction): BasicBlock {
    const header = this.current as BasicBlock;
    header.construct = construct;
    header.merge = new BasicBlock();
    header.merge.header = header;
    return header.merge;
  }

  private enter(block: BasicBlock): void {
    block.order = this.blocks.push(block) - 1;
    block.isInLoop = this.loopDepth > 0;
    this.current = block;
  }

  private start(block: BasicBlock): void {
    this.enter(block);
    if (block.predecessors.length === 0) this.current = undefined;
  }

  /**
   * Every path through a continue construct must lead to its end, even one that cannot be taken. So
   * the dead ends inside a loop or a switch there, from `firstDeadEnd` on, break from it.
   */
  private startMerge(merge: BasicBlock, firstDeadEnd?: number): void {
    const isReached = merge.predecessors.length > 0;
    for (const deadEnd of this.deadEnds?.splice(firstDeadEnd ?? Infinity) ?? NONE) {
      this.current = deadEnd;
      this.branch(merge);
    }
    this.enter(merge);
    if (isReached) return;
    this.current = undefined;
    this.deadEnds?.push(merge);
  }

  private branch(target: BasicBlock): void {
    this.end(Op.Branch, [target]);
  }

  private end(ending: Op, successors: BasicBlock[], choice?: Instruction): void {
    const block = this.current;
    if (!block) return;
    block.ending = ending;
    block.successors = successors;
    block.choice = choice;
    for (let i = 0; i < successors.length; i++) {
      const successor = successors[i];
      const { predecessors } = successor;
      if (predecessors.length > 0 && predecessors[predecessors.length - 1] === block) continue;
      successor.predecessors = extended(predecessors, block);
    }
    this.current = undefined;
  }
}

export function flatten(fn: Instruction): BasicBlock[] {
  const flattener = new Flattener();
  flattener.function(fn);
  return flattener.blocks;
}
