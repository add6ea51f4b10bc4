// A "once" is a switch with only a default: a block that runs once and that a `Break` can leave.
// Inlined returns and the jumps of loops can become such breaks, and most then become `else`s.
import { canComplete, canReachEnd, isTargetOf } from "./flow.js";
import { type Block, Flag, type Instruction } from "./instruction.js";
import type { Module } from "./module.js";
import { Ir } from "./opcodes.js";
import { isTerminator } from "./traits.js";
import { VOID } from "./types.js";
import { walk } from "./walk.js";

/** Each break that becomes an `else` nests the code after it, and every target limits nesting. */
const MAX_ELSE_DEPTH = 24;

/** Turns a loop or a switch into a once, so that the breaks which name it stay right. */
export function makeOnce(module: Module, construct: Instruction, body: Block): Instruction {
  const clause = module.create(Ir.Case, VOID, [], construct.position);
  clause.flags = Flag.DefaultCase;
  clause.blocks = [body];
  construct.op = Ir.Switch;
  construct.operands = [module.int(0)];
  construct.blocks = [[clause]];
  return construct;
}

const bodyOfOnce = (once: Instruction): Block => once.blocks[0][0].blocks[0];

const isBreakTo = ({ op, operands }: Instruction, target: Instruction): boolean =>
  op === Ir.Break && operands[0] === target;

class Unwrapper {
  /** Breaks that may as well leave an inner construct, after which the once ends. */
  readonly shortened: [jump: Instruction, target: Instruction][] = [];

  constructor(
    private readonly module: Module,
    private readonly once: Instruction,
  ) {}

  /** The same code without breaks to the once, given that nothing runs after it. */
  block(block: Block, depth: number): Block | undefined {
    for (let i = 0; i < block.length; i++) {
      const instruction = block[i];
      if (isBreakTo(instruction, this.once)) return block.slice(0, i);
      if (instruction.blocks.length === 0) continue;
      const breaks = this.breaksIn(instruction);
      if (breaks.length === 0) continue;

      const rest = canComplete(instruction) ? block.slice(i + 1) : [];
      if (instruction.op === Ir.If) {
        const last = this.if(instruction, rest, depth + 1);
        return last && [...block.slice(0, i), last];
      }
      if (rest.length > 0) return undefined;
      for (const jump of breaks) this.shortened.push([jump, instruction]);
      return block.slice(0, i + 1);
    }
    return block;
  }

  /** What follows an `If` can move into the one arm that reaches it. */
  private if(construct: Instruction, rest: Block, depth: number): Instruction | undefined {
    const { type, operands, position, blocks } = construct;
    if (type !== VOID || depth > MAX_ELSE_DEPTH) return undefined;
    if (rest.length > 0 && blocks.every(canReachEnd)) return undefined;
    const rebuilt = this.module.create(Ir.If, VOID, operands, position);
    rebuilt.blocks = [];
    for (const arm of blocks) {
      const unwrapped = this.block(canReachEnd(arm) ? arm.concat(rest) : arm, depth);
      if (!unwrapped) return undefined;
      rebuilt.blocks.push(unwrapped);
    }
    return rebuilt;
  }

  private breaksIn(construct: Instruction): Instruction[] {
    const breaks: Instruction[] = [];
    walk([construct], (instruction) => {
      if (isBreakTo(instruction, this.once)) breaks.push(instruction);
    });
    return breaks;
  }
}

/** The body of a once, rearranged to need no breaks. If it cannot be, nothing is changed. */
export function unwrap(module: Module, once: Instruction): Block | undefined {
  const unwrapper = new Unwrapper(module, once);
  const body = unwrapper.block(bodyOfOnce(once), 0);
  if (body) for (const [jump, target] of unwrapper.shortened) jump.operands = [target];
  return body;
}

/** Code that does what a once does, and that more code may follow. */
export function openOnce(module: Module, once: Instruction): Block {
  const body = unwrap(module, once);
  if (!body) return [once];
  const last = body.at(-1);
  return last && isTerminator(last.op) ? [makeOnce(module, once, body)] : body;
}

/** The end of a loop's body as code that its continuing block can directly follow. */
export function withoutContinues(module: Module, loop: Instruction, tail: Block): Block {
  const once = makeOnce(module, module.create(Ir.Switch, VOID, [], loop.position), tail);
  if (isTargetOf(loop, Ir.Continue)) {
    walk(tail, (jump) => {
      if (jump.op !== Ir.Continue || jump.operands[0] !== loop) return;
      jump.op = Ir.Break;
      jump.operands = [once];
    });
  }
  return openOnce(module, once);
}

/** For when the continuing block is about to hold code that might not reach its end. */
export function moveContinuingIntoBody(module: Module, loop: Instruction): void {
  const [body, continuing] = loop.blocks;
  loop.blocks = [withoutContinues(module, loop, body).concat(continuing), []];
}
