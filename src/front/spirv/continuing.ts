// A SPIR-V continue construct may do more than the IR's continuing block may.
import { breakingArm, canReachEnd } from "../../ir/flow.js";
import type { Block, Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { resolved, walk } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Phi } from "./graph.js";

/** Whether the loop's continuing block always reaches its end, but for a last test. */
export function isLegalContinuing(loop: Instruction): boolean {
  const continuing = loop.blocks[1];
  const last = continuing.at(-1);
  const arm = last ? breakingArm(last) : -1;
  const hasTest = last?.blocks[arm]?.[0].operands[0] === loop;
  const own = new Set<Instruction>();
  let leaves = false;
  walk(hasTest ? continuing.slice(0, -1) : continuing, (instruction) => {
    const { op, operands } = instruction;
    if (op === Ir.Loop || op === Ir.Switch) own.add(instruction);
    if (op === Ir.Break || op === Ir.Continue) leaves ||= !own.has(operands[0]);
    else leaves ||= isTerminator(op) && op !== Ir.Yield && op !== Ir.Fallthrough;
  });
  return !leaves && canReachEnd(continuing);
}

function operandsIn(block: Block): Instruction[] {
  const all: Instruction[] = [];
  walk(block, ({ operands }) => {
    for (const operand of operands) all.push(resolved(operand));
  });
  return all;
}

/**
 * For a loop with no `Continue`. The continuing block sees none of the body's values, so what
 * needs them moves to the end of the body, and what only steps a counter stays.
 */
export function settleContinuing(loop: Instruction, phis: readonly Phi[]): void {
  const [body, continuing] = loop.blocks;
  if (continuing.length === 0) return;
  const ofBody = new Set<Instruction>();
  walk(body, (instruction) => ofBody.add(instruction));
  const needsBody = (operand: Instruction): boolean =>
    ofBody.has(operand.op === Op.Phi ? operand.operands[0] : operand);
  const operands = operandsIn(continuing);
  if (!operands.some(needsBody)) return;

  // Only stores to phis that the continuing block does not read can go ahead of the rest.
  const read = new Set(operands);
  const unread = new Set(phis.flatMap(({ value }) => (read.has(value) ? [] : value.operands)));
  for (const { op, operands } of continuing) if (op === Op.Load) unread.delete(operands[0]);
  const goesAhead = ({ op, operands: [variable, value] }: Instruction): boolean =>
    op === Op.Store && unread.has(variable) && needsBody(resolved(value));
  const rest = continuing.filter((instruction) => !goesAhead(instruction));
  if (operandsIn(rest).some(needsBody)) loop.blocks = [body.concat(continuing), []];
  else loop.blocks = [body.concat(continuing.filter(goesAhead)), rest];
}
