// Inlines calls. What to inline is decided from the leaves up, where sizes are known. The copying
// goes from the roots down, so that no instruction is copied more often than the output has it.
import type { Position } from "../base/sources.js";
import { Builder } from "../ir/builder.js";
import { Copier } from "../ir/copier.js";
import { NO_SITE } from "../ir/debug.js";
import { type Block, bodyOf, Flag, type Instruction } from "../ir/instruction.js";
import { isLinked } from "../ir/linkage.js";
import type { Module } from "../ir/module.js";
import { makeOnce, moveContinuingIntoBody, openOnce } from "../ir/once.js";
import { Ir, type Opcode } from "../ir/opcodes.js";
import { has, isTerminator, OpTrait } from "../ir/traits.js";
import { VOID } from "../ir/types.js";
import { reachableFrom, rewrite, walk, walkModule } from "../ir/walk.js";
import { FunctionControl, Op } from "../spirv/grammar/enums.generated.js";
import { inlinedPositions } from "./debug-info.js";
import { isVolatileOrCoherent } from "./shared/memory.js";
import { standIn } from "./shared/non-uniform.js";

/** The most instructions that inlining may add to a module. */
const INLINING_BUDGET = 200_000;
/** A larger function is not copied: the call costs next to nothing, and copies of copies multiply. */
const MAX_COPIED_SIZE = 4_000;
/** A function stays one if the constructs and inlined calls in it nest deeper than this. */
const MAX_INLINED_DEPTH = 64;
/** What a call costs, and each of its arguments, in instructions of code not yet optimized. */
const CALL_SIZE = 12;
const ARGUMENT_SIZE = 12;

/** A function as it will be once its own calls are inlined. */
interface Callee {
  readonly fn: Instruction;
  /** The calls to it in the module. */
  calls: number;
  size: number;
  depth: number;
  /** Whether it might loop for ever or end the invocation. */
  mayNotReturn: boolean;
  isInlined: boolean;
}

type InliningPolicy = (callee: Callee) => boolean;

const controlOf = (fn: Instruction): number => (fn.value as number | undefined) ?? 0;

/** A parameter's memory qualifiers would be lost with it. */
export const inlineForSpeed: InliningPolicy = ({ fn }) =>
  !(controlOf(fn) & FunctionControl.DontInline) && !fn.operands.some(isVolatileOrCoherent);

export const inlineForSize: InliningPolicy = (callee) => {
  const { fn, calls, size } = callee;
  const saving = calls * (CALL_SIZE + ARGUMENT_SIZE * fn.operands.length);
  const isMarked = (controlOf(fn) & FunctionControl.Inline) !== 0;
  return inlineForSpeed(callee) && (isMarked || (calls - 1) * size <= saving);
};

const isReturn = (op: Opcode): boolean => op === Op.Return || op === Op.ReturnValue;
const endsInvocation = (op: Opcode): boolean =>
  isTerminator(op) && !has(op, OpTrait.Structure) && !isReturn(op);

/** Leaves a function with no terminator at its top level but perhaps a last return, its only one. */
function makeSingleExit(module: Module, fn: Instruction): void {
  const last = bodyOf(fn).at(-1);
  const endsInReturn = last !== undefined && isReturn(last.op);
  let isSimple = endsInReturn || (fn.type === VOID && !(last && isTerminator(last.op)));
  walk(bodyOf(fn), (instruction) => {
    if (isReturn(instruction.op) && instruction !== last) isSimple = false;
  });
  if (isSimple) return;

  const outer = new Builder(module);
  outer.position = fn.position;
  const result = fn.type === VOID ? undefined : outer.variable("", fn.type);
  if (result) result.flags = fn.flags & Flag.Relaxed;
  const once = module.create(Ir.Switch, VOID, [], fn.position);
  rewrite(module, fn, ({ op, operands }, builder) => {
    if (!isReturn(op)) return undefined;
    if (result) builder.store(result, operands[0]);
    builder.emit(Ir.Break, VOID, [once]);
    return null;
  });
  outer.block = outer.block.concat(openOnce(module, makeOnce(module, once, bodyOf(fn))));
  if (result) outer.emit(Op.ReturnValue, VOID, [outer.load(result)]);
  fn.blocks[0] = outer.block;
}

class Inliner {
  private readonly callees = new Map<Instruction, Callee>();
  /** Called before they were measured, which only a module that is not valid can do. */
  private readonly recursive = new Set<Instruction>();

  constructor(readonly module: Module) {}

  /** Gives whether any function is to be inlined. */
  choose(policy: InliningPolicy): boolean {
    const { module, callees } = this;
    const calls = new Map<Instruction, number>();
    walkModule(module, ({ op, operands }) => {
      if (op === Op.FunctionCall) calls.set(operands[0], (calls.get(operands[0]) ?? 0) + 1);
    });
    for (const { fn } of module.entryPoints) calls.delete(fn);
    if (calls.size === 0) return false;

    let budget = INLINING_BUDGET;
    for (const fn of reachableFrom(module, module.functions).functions) {
      const callee = { fn, calls: 0, size: 0, depth: 0, mayNotReturn: false, isInlined: false };
      callee.calls = calls.get(fn) ?? 0;
      this.measure(callee, bodyOf(fn), 0);
      if (this.recursive.has(fn)) continue;
      callees.set(fn, callee);
      const growth = (callee.calls - 1) * callee.size;
      if (callee.calls === 0 || growth > budget || callee.depth > MAX_INLINED_DEPTH) continue;
      if (callee.calls > 1 && callee.size > MAX_COPIED_SIZE) continue;
      if (isLinked(fn) || !policy(callee)) continue;
      budget -= growth;
      callee.isInlined = true;
      makeSingleExit(module, fn);
    }
    return true;
  }

  isInlined(fn: Instruction): boolean {
    return this.callees.get(fn)?.isInlined ?? false;
  }

  /** Appends the callee's code to `out`, and gives its result. */
  expand(
    call: Instruction,
    args: readonly Instruction[],
    out: Block,
    at: Position,
  ): Instruction | null {
    const [fn] = call.operands;
    const { debug } = this.module;
    const copier = new InliningCopier(this, debug && inlinedPositions(debug, at));
    fn.operands.forEach((parameter, i) => {
      copier.map(parameter, standIn(this.module, parameter, args[i], out));
    });
    const body = bodyOf(fn);
    const last = body.at(-1);
    copier.block(body, out, last && isReturn(last.op) ? body.length - 1 : body.length);
    const result = last?.op === Op.ReturnValue && copier.copyOf(last.operands[0]);
    copier.finish();
    return result ? standIn(this.module, call, result, out) : null;
  }

  /** Adds a block to what is known of `caller`, and gives whether a call in it may not return. */
  private measure(caller: Callee, block: Block, depth: number): boolean {
    let callMayNotReturn = false;
    caller.size += block.length;
    caller.depth = Math.max(caller.depth, depth);
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      if (op === Ir.Loop || endsInvocation(op)) caller.mayNotReturn = true;
      for (let i = 0; i < blocks.length; i++) {
        if (!this.measure(caller, blocks[i], depth + 1)) continue;
        callMayNotReturn = true;
        if (op === Ir.Loop && i === 1) moveContinuingIntoBody(this.module, instruction);
      }
      if (op !== Op.FunctionCall) continue;
      const callee = this.callees.get(operands[0]);
      if (!callee) this.recursive.add(operands[0]);
      if (!callee?.isInlined) continue;
      caller.size += callee.size;
      caller.depth = Math.max(caller.depth, depth + callee.depth + 1);
      if (callee.mayNotReturn) caller.mayNotReturn = callMayNotReturn = true;
    }
    return callMayNotReturn;
  }
}

class InliningCopier extends Copier {
  constructor(
    private readonly inliner: Inliner,
    private readonly moved: ((position: Position) => Position) | undefined,
  ) {
    super(inliner.module);
  }

  protected override instruction(original: Instruction, out: Block): void {
    const { op, operands } = original;
    const position = this.moved ? this.moved(original.position) : original.position;
    if (op !== Op.FunctionCall || !this.inliner.isInlined(operands[0])) {
      super.instruction(original, out);
      out[out.length - 1].position = position;
      return;
    }
    const args = operands.slice(1).map((argument) => this.copyOf(argument));
    const result = this.inliner.expand(original, args, out, position);
    if (result) this.map(original, result);
  }
}

/**
 * Inlines every call to each function that `policy` chooses, within the budget. It asks about
 * callees before their callers. The functions themselves are left for `removeUnusedFunctions`.
 */
export function inlineFunctions(module: Module, policy: InliningPolicy): void {
  if (module.functions.length < 2) return;
  const inliner = new Inliner(module);
  if (!inliner.choose(policy)) return;
  for (const fn of module.functions) {
    if (inliner.isInlined(fn)) continue;
    rewrite(module, fn, (instruction, { block }) => {
      const { op, operands } = instruction;
      if (op !== Op.FunctionCall || !inliner.isInlined(operands[0])) return undefined;
      // A wrapper that a debugger knows nothing of becomes the function that it wraps.
      if (module.debug?.siteOf(fn.position) === NO_SITE) fn.position = operands[0].position;
      return inliner.expand(instruction, operands.slice(1), block, instruction.position);
    });
  }
}
