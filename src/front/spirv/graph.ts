// A function's control-flow graph, and what the structurizer needs to know of it.
//
// Order and dominance are structural, as in SPIR-V's specification: a header also has an edge to
// its merge block and to its continue target. Predecessors count only edges that control can take.
import { fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Block, Instruction } from "../../ir/instruction.js";

const UNVISITED = -1;

export interface Phi {
  /** What its uses name, until the structurizer decides what it becomes. */
  readonly value: Instruction;
  readonly incoming: Map<BasicBlock, Instruction>;
}

export class BasicBlock {
  readonly phis: Phi[] = [];
  /** With its terminator, unless that is a branch. */
  readonly code: Block = [];
  /** A conditional branch has `[true, false]`, and a switch `[default, ...cases]`. */
  readonly targets: BasicBlock[] = [];
  /** A branch's condition or a switch's selector. */
  selector: Instruction | undefined = undefined;
  /** Of a switch: the constant for each target after the default. */
  cases: Instruction[] | undefined = undefined;
  merge: BasicBlock | undefined = undefined;
  /** Only a loop's header has one. */
  continueTarget: BasicBlock | undefined = undefined;
  /** The merge instruction's control mask and its parameters. */
  hints: Instruction[] = [];

  /** Its place in reverse postorder. */
  order: number = UNVISITED;
  dominator: BasicBlock = this;
  isReachable = false;
  /** The reachable blocks that branch forward to it. */
  readonly predecessors: BasicBlock[] = [];
  /**
   * The blocks that it dominates directly and that must follow its branch instead of standing in
   * one of the arms: its own merge block and continue target, and those where paths join. In order.
   */
  readonly followers: BasicBlock[] = [];
  isFollower = false;

  constructor(
    readonly id: number,
    /** Of its terminator. */
    public position: Position,
  ) {}
}

/** Merge blocks come first, so that reverse postorder has them after their constructs. */
function structuralSuccessors({ merge, continueTarget, targets }: BasicBlock): BasicBlock[] {
  if (!merge) return targets;
  return continueTarget ? [merge, continueTarget, ...targets] : [merge, ...targets];
}

function reversePostorder(entry: BasicBlock): BasicBlock[] {
  const finished: BasicBlock[] = [];
  const stack = [{ block: entry, successors: structuralSuccessors(entry), next: 0 }];
  entry.order = 0;
  while (stack.length > 0) {
    const frame = stack[stack.length - 1];
    const block = frame.successors.at(frame.next++);
    if (!block) {
      finished.push(frame.block);
      stack.pop();
    } else if (block.order === UNVISITED) {
      block.order = 0;
      stack.push({ block, successors: structuralSuccessors(block), next: 0 });
    }
  }
  finished.reverse().forEach((block, order) => (block.order = order));
  return finished;
}

function commonDominator(a: BasicBlock, b: BasicBlock): BasicBlock {
  while (a !== b) {
    if (a.order > b.order) a = a.dominator;
    else b = b.dominator;
  }
  return a;
}

/** Structured control flow is reducible, so back edges change nothing and one trip is enough. */
export function analyze(entry: BasicBlock): void {
  entry.isReachable = true;
  for (const block of reversePostorder(entry)) {
    const { dominator } = block;
    const isDeclared = block === dominator.merge || block === dominator.continueTarget;
    if (block.isReachable && block !== entry && (isDeclared || block.predecessors.length > 1)) {
      block.isFollower = true;
      dominator.followers.push(block);
    }
    for (const successor of structuralSuccessors(block)) {
      if (successor.order <= block.order) continue;
      const isFirst = successor.dominator === successor;
      successor.dominator = isFirst ? block : commonDominator(successor.dominator, block);
    }
    if (block.isReachable) for (const target of block.targets) addEdge(block, target);
  }
}

function addEdge(from: BasicBlock, to: BasicBlock): void {
  if (to.order > from.order) {
    to.isReachable = true;
    if (to.predecessors.at(-1) !== from) to.predecessors.push(from);
  } else if (!to.continueTarget) {
    const message = `this branch goes back to %${to.id}, which has no OpLoopMerge`;
    fail("unstructured-control-flow", message, from.position);
  }
}
