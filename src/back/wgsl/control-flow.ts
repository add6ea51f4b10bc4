// What WGSL demands of control flow: `discard` does not end an invocation, every loop has a way
// out, every switch has a default, and a function with a result cannot reach its end.
import { Builder } from "../../ir/builder.js";
import { canReachEnd, isTargetOf } from "../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { BOOL, VOID } from "../../ir/types.js";
import { contains, rewriteModule, walk } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { cutChain } from "./long-chains.js";

const isReturn = ({ op }: Instruction): boolean => op === Op.Return || op === Op.ReturnValue;
const isDiscard = ({ op }: Instruction): boolean => op === Op.Kill || op === Op.TerminateInvocation;

const STEPS: readonly Opcode[] = [Op.IAdd, Op.ISub, Op.FAdd, Op.FSub];

/** It ends by itself, and keeps its discarded invocations for the derivatives of their neighbours. */
const stepsByConstant = (loop: Instruction): boolean =>
  loop.blocks[1].some(({ op, operands }) => STEPS.includes(op) && operands[1].op === Op.Constant) &&
  isTargetOf(loop, Ir.Break);

/** The loops that a discarded invocation can be in, and that may not end for it. Callees come first. */
function endangeredLoops(functions: readonly Instruction[]): Instruction[] {
  const discarding = new Set<Instruction>();
  const callsOne = ({ op, operands }: Instruction): boolean =>
    op === Op.FunctionCall && discarding.has(operands[0]);
  const discards = (each: Instruction): boolean => isDiscard(each) || callsOne(each);
  for (const fn of functions) if (contains(bodyOf(fn), discards)) discarding.add(fn);

  const calledAfter = new Set<Instruction>();
  const loops: Instruction[] = [];
  for (const fn of [...functions].reverse()) {
    let isAfter = calledAfter.has(fn);
    walk(bodyOf(fn), (each) => {
      if (each.op === Ir.Loop) {
        isAfter ||= contains(each.blocks.flat(), callsOne);
        if (isAfter && !stepsByConstant(each)) loops.push(each);
      }
      if (isAfter && each.op === Op.FunctionCall) calledAfter.add(each.operands[0]);
      isAfter ||= discards(each);
    });
  }
  return loops;
}

/** A shader may count on a `discard` to keep it from a loop without an end, so each leaves a note. */
export function leaveLoopsOnceDiscarded(module: Module, functions: readonly Instruction[]): void {
  const loops = endangeredLoops(functions);
  if (loops.length === 0) return;

  const flag = module.addGlobal("isDiscarded", BOOL, StorageClass.Private, loops[0].position);
  rewriteModule(module, (each, builder) => {
    if (isDiscard(each)) builder.store(flag, module.constant(BOOL, true));
    return undefined;
  });
  for (const loop of loops) {
    const [body] = loop.blocks;
    const builder = new Builder(module);
    builder.position = loop.position;
    builder.breakUnless(builder.emit(Op.LogicalNot, BOOL, [builder.load(flag)]), loop);
    loop.blocks[0] = [...builder.block, ...body];
  }
}

export function legalizeControlFlow(module: Module, fn: Instruction): void {
  const builder = new Builder(module);
  const leave = (): Instruction =>
    fn.type === VOID
      ? builder.emit(Op.Return, VOID, [])
      : builder.emit(Op.ReturnValue, VOID, [module.null(fn.type)]);

  function legalize(block: Block, isInLoop: boolean): void {
    for (let i = 0; i < block.length; i++) {
      if (block[i].op === Ir.If) cutChain(module, block, i);
      const construct = block[i];
      const { op, blocks } = construct;
      if (blocks.length === 0) continue;
      for (const nested of blocks) legalize(nested, isInLoop || op === Ir.Loop);
      builder.position = construct.position;
      if (op === Ir.Switch && !blocks[0].some(({ flags }) => flags & Flag.DefaultCase)) {
        builder.case(construct, []).flags |= Flag.DefaultCase;
      }
      if (op === Ir.Loop && !isTargetOf(construct, Ir.Break) && !contains(blocks[0], isReturn)) {
        builder.block = [];
        builder.breakUnless(module.constant(BOOL, true), construct);
        blocks[0] = [...builder.block, ...blocks[0]];
      }
    }

    const last = block.at(-1);
    if (last?.op === Op.Unreachable) block.pop();
    if (!last || !isDiscard(last)) return;
    last.op = Op.DemoteToHelperInvocation;
    builder.block = block;
    builder.position = last.position;
    // The loop may have no other end. Elsewhere a return would only spoil derivatives.
    if (isInLoop) leave();
  }

  legalize(bodyOf(fn), false);
  builder.block = bodyOf(fn);
  builder.position = fn.position;
  if (fn.type !== VOID && canReachEnd(bodyOf(fn))) leave();
}
