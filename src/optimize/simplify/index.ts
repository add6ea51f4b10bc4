// One trip through each function that forwards stores, folds constants, applies identities, shares
// common values and folds branches. Each of these feeds the others, so they run together. This file
// follows the control flow, and values.ts has the rest.
import { breakingArm } from "../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { makeOnce, moveContinuingIntoBody, unwrap } from "../../ir/once.js";
import { Ir } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { resolved } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { constantValue } from "../shared/constants.js";
import { standIn } from "../shared/non-uniform.js";
import { casesThatRun, dropLastJump, isOnce, takeSurvivingArm } from "./branches.js";
import { ValueSimplifier } from "./values.js";

/** Each method appends to `out`, and gives whether control can go on from there. */
class Simplifier {
  /** Whether control flow was removed too late for the code around it to gain by that. */
  leftWork = false;
  private readonly values: ValueSimplifier;
  private readonly broken = new Set<Instruction>();
  private readonly continued = new Set<Instruction>();
  /** Tests at the end of continuing blocks, where a `Break` may only stand in an `If`. */
  private readonly lastTests = new Set<Instruction>();

  constructor(private readonly module: Module) {
    this.values = new ValueSimplifier(module);
  }

  function(fn: Instruction): void {
    const out: Block = [];
    this.values.enter(fn);
    this.block(bodyOf(fn), out);
    fn.blocks[0] = out;
  }

  private block(block: Block, out: Block): boolean {
    for (let j = 0; j < block.length; j++) {
      const instruction = block[j];
      const { op, operands, blocks } = instruction;
      for (let i = 0; i < operands.length; i++) {
        if (operands[i].forward) operands[i] = resolved(operands[i]);
      }
      if (blocks.length > 0) {
        if (!this.construct(instruction, out)) return false;
      } else if (isTerminator(op)) {
        if (op === Ir.Break) this.broken.add(operands[0]);
        if (op === Ir.Continue) this.continued.add(operands[0]);
        out.push(instruction);
        return op === Ir.Yield || op === Ir.Fallthrough;
      } else if (op === Ir.DebugValue || op === Ir.DebugDeclare) {
        out.push(instruction);
      } else {
        this.values.simplify(instruction, out);
      }
    }
    return true;
  }

  private construct(construct: Instruction, out: Block): boolean {
    if (construct.op === Ir.If) return this.if(construct, out);
    return construct.op === Ir.Loop ? this.loop(construct, out) : this.switch(construct, out);
  }

  /**
   * Simplifies a construct's block, and then forgets what was learned in it. If control reaches
   * its end, the memory that it wrote is added to `written`.
   */
  private nested(owner: Instruction, index: number, written?: number[]): boolean {
    const { values } = this;
    const valueMark = values.common.mark();
    const memoryMark = values.memory.mark();
    const out: Block = [];
    values.lastDivergence = owner;
    const completes = this.block(owner.blocks[index], out);
    owner.blocks[index] = out;
    values.common.forget(valueMark);
    values.memory.undo(memoryMark, completes ? written : undefined);
    values.lastDivergence = owner;
    return completes;
  }

  private if(construct: Instruction, out: Block): boolean {
    const { type, operands, blocks } = construct;
    if (operands[0].op === Op.LogicalNot) {
      operands[0] = operands[0].operands[0];
      blocks.reverse();
    }
    const known = constantValue(operands[0]);
    const taken = known === undefined ? undefined : blocks[known ? 0 : 1];
    if (taken && !(taken.length > 0 && this.lastTests.has(construct))) {
      const completes = this.block(taken, out);
      if (type !== VOID && completes) {
        const [value] = (out.pop() as Instruction).operands;
        construct.forward = standIn(this.module, construct, value, out);
      }
      return completes;
    }

    const after = takeSurvivingArm(construct);
    const written: number[] = [];
    const thenCompletes = this.nested(construct, 0, written);
    const elseCompletes = this.nested(construct, 1, written);
    this.values.memory.join(written, construct);
    out.push(construct);
    return (thenCompletes || elseCompletes) && (!after || this.block(after, out));
  }

  private loop(loop: Instruction, out: Block): boolean {
    const { module } = this;
    const { blocks } = loop;
    dropLastJump(blocks[0], Ir.Continue, loop);
    const last = blocks[1].at(-1);
    if (last && breakingArm(last) >= 0) this.lastTests.add(last);

    // What holds at the top of every trip holds in the continuing block and after the loop too.
    this.values.memory.writeAllOf(loop);
    if (!this.nested(loop, 0) && !this.continued.has(loop)) {
      return this.finishOnce(makeOnce(module, loop, blocks[0]), this.broken.has(loop), out);
    }
    if (!this.nested(loop, 1)) moveContinuingIntoBody(module, loop);
    out.push(loop);
    return this.broken.has(loop);
  }

  private switch(construct: Instruction, out: Block): boolean {
    const { module } = this;
    const { memory } = this.values;
    const chosen = casesThatRun(construct);
    const body = chosen && unwrap(module, makeOnce(module, construct, chosen));
    if (body) return this.block(body, out);

    const [cases] = construct.blocks;
    let completes = !cases.some(({ flags }) => flags & Flag.DefaultCase);
    let fallenThrough: number[] = [];
    for (const clause of cases) {
      const mark = memory.mark();
      memory.join(fallenThrough, clause);
      const written: number[] = [];
      dropLastJump(clause.blocks[0], Ir.Break, construct);
      const reachesEnd = this.nested(clause, 0, written);
      memory.undo(mark, written);
      const falls = clause.blocks[0].at(-1)?.op === Ir.Fallthrough;
      if (falls && clause === cases.at(-1)) clause.blocks[0].pop();
      fallenThrough = falls ? written : [];
      completes ||= reachesEnd && (!falls || clause === cases.at(-1));
    }
    memory.writeAllOf(construct);
    this.values.lastDivergence = construct;
    completes ||= this.broken.has(construct);
    if (isOnce(construct)) return this.finishOnce(construct, completes, out);
    out.push(construct);
    return completes;
  }

  /** Simplifying a once may have removed the breaks that kept it. */
  private finishOnce(once: Instruction, completes: boolean, out: Block): boolean {
    const body = unwrap(this.module, once);
    if (body) this.leftWork = true;
    for (const instruction of body ?? [once]) out.push(instruction);
    return completes;
  }
}

/** Gives whether running it again could do more. */
export function simplify(module: Module): boolean {
  const simplifier = new Simplifier(module);
  for (const fn of module.functions) simplifier.function(fn);
  return simplifier.leftWork;
}
