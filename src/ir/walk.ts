// The ways in which passes go over the IR.
import { mapped } from "../base/lists.js";
import { bytePool } from "../base/pool.js";
import type { Stage } from "../base/stage.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { Builder } from "./builder.js";
import { type Block, bodyOf, type Instruction } from "./instruction.js";
import type { Module } from "./module.js";

/** Visits a block's instructions in order, each construct before its contents. */
export function walk(block: Block, visit: (instruction: Instruction) => void): void {
  for (let i = 0; i < block.length; i++) {
    const instruction = block[i];
    visit(instruction);
    if (instruction.blocks.length === 0) continue;
    for (let j = 0; j < instruction.blocks.length; j++) walk(instruction.blocks[j], visit);
  }
}

export function walkModule(module: Module, visit: (instruction: Instruction) => void): void {
  for (const fn of module.functions) walk(bodyOf(fn), visit);
}

export function resolved(instruction: Instruction): Instruction {
  while (instruction.forward) instruction = instruction.forward;
  return instruction;
}

/**
 * Decides one instruction's fate. What it emits through the builder goes in front, and is not
 * visited. It returns `undefined` to keep the instruction, `null` to drop it, or the value that
 * takes its place in every use.
 */
export type Rewriter = (
  instruction: Instruction,
  builder: Builder,
) => Instruction | null | undefined;

const isSameBlock = (a: Block, b: Block): boolean =>
  a.length === b.length && a.every((each, i) => each === b[i]);

function rewriteBlock(block: Block, builder: Builder, rewriter: Rewriter): Block {
  const rebuilt: Block = [];
  for (let j = 0; j < block.length; j++) {
    const instruction = block[j];
    const { operands } = instruction;
    for (let i = 0; i < operands.length; i++) {
      if (operands[i].forward) operands[i] = resolved(operands[i]);
    }
    builder.block = rebuilt;
    builder.position = instruction.position;
    const outcome = rewriter(instruction, builder);
    if (outcome === undefined) {
      rebuilt.push(instruction);
      const { blocks } = instruction;
      for (let i = 0; i < blocks.length; i++)
        blocks[i] = rewriteBlock(blocks[i], builder, rewriter);
    } else if (outcome) {
      instruction.forward = outcome;
    }
  }
  // An unchanged block is kept, so that its copy dies young.
  return isSameBlock(block, rebuilt) ? block : rebuilt;
}

/** Rebuilds a function in `walk`'s order. Definitions come before uses, so one trip is enough. */
export function rewrite(module: Module, fn: Instruction, rewriter: Rewriter): void {
  fn.blocks[0] = rewriteBlock(bodyOf(fn), new Builder(module), rewriter);
}

export function rewriteModule(module: Module, rewriter: Rewriter): void {
  for (const fn of module.functions) rewrite(module, fn, rewriter);
}

/** The functions that `roots` can reach, callees before callers, and the globals that they name. */
export function reachableFrom(
  module: Module,
  roots: readonly Instruction[],
): { functions: Instruction[]; globals: Instruction[] } {
  const used = bytePool.borrowZeroed(module.instructionCount);
  const functions: Instruction[] = [];
  // A stack of our own, because a call chain can be far deeper than any nesting.
  const stack = mapped(roots, (fn) => ({ fn, isEntered: false }));
  for (let frame = stack.pop(); frame; frame = stack.pop()) {
    const { fn } = frame;
    if (frame.isEntered) functions.push(fn);
    if (frame.isEntered || used[fn.index]) continue;
    used[fn.index] = 1;
    stack.push({ fn, isEntered: true });
    const callees: Instruction[] = [];
    walk(bodyOf(fn), ({ operands }) => {
      for (let i = 0; i < operands.length; i++) {
        const operand = operands[i];
        if (operand.op === Op.Variable) used[operand.index] = 1;
        else if (operand.op === Op.Function && !used[operand.index]) callees.push(operand);
      }
    });
    for (const callee of callees.reverse()) stack.push({ fn: callee, isEntered: false });
  }
  const globals = module.globals.filter(({ index }) => used[index]);
  bytePool.giveBack(used);
  return { functions, globals };
}

/** The functions, callees first, and the globals that the entry points, or one stage's, reach. */
export function reachedBy(module: Module, stage?: Stage): ReturnType<typeof reachableFrom> {
  const entries = module.entryPoints.filter((entry) => entry.stage === (stage ?? entry.stage));
  return reachableFrom(
    module,
    mapped(entries, ({ fn }) => fn),
  );
}

/** Gives what is left. */
export function dropUnreachable(module: Module): ReturnType<typeof reachableFrom> {
  const reached = reachedBy(module);
  if (reached.functions.length < module.functions.length) {
    const kept = new Set(reached.functions);
    module.functions = module.functions.filter((fn) => kept.has(fn));
  }
  return reached;
}

/** Whether any instruction in a block, however deep, passes the test. */
export const contains = (block: Block, test: (instruction: Instruction) => boolean): boolean =>
  block.some((each) => test(each) || each.blocks.some((nested) => contains(nested, test)));

/** Runs `emit`, and puts what it emits through the rewriter, as if that had stood there before. */
export function emitRewritten(
  builder: Builder,
  rewriter: Rewriter,
  emit: () => Instruction,
): Instruction {
  const { block, position } = builder;
  const emitted: Block = (builder.block = []);
  const result = emit();
  for (const each of rewriteBlock(emitted, builder, rewriter)) block.push(each);
  builder.block = block;
  builder.position = position;
  return resolved(result);
}
