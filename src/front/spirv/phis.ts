// Phis as variables. Each edge sets the variables of its target, so a variable holds its phi's
// value wherever the phi can be used. Until `ScopeRepairer`, a phi's one operand is that variable.
import { fail } from "../../base/diagnostics.js";
import type { Builder } from "../../ir/builder.js";
import { canReachEnd } from "../../ir/flow.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { resolved } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { BasicBlock, Phi } from "./graph.js";

function valueFrom({ value, incoming }: Phi, from: BasicBlock): Instruction {
  const chosen = incoming.get(from);
  if (!chosen)
    fail("invalid-module", `OpPhi has no value for the block %${from.id}`, value.position);
  return resolved(chosen);
}

/** The phi's only value, if every edge that control can take gives the same. */
function onlyValue(phi: Phi, block: BasicBlock): Instruction | undefined {
  const first = valueFrom(phi, block.predecessors[0]);
  if (first === phi.value) return undefined;
  for (const [from, value] of phi.incoming) {
    const other = resolved(value);
    if (from.isReachable && other !== first && other !== phi.value) return undefined;
  }
  return first;
}

export function declarePhis(builder: Builder, block: BasicBlock): void {
  for (const phi of block.phis) {
    const { value } = phi;
    value.forward = value.flags & Flag.NonUniform ? undefined : onlyValue(phi, block);
    if (value.forward) continue;
    const variable = builder.variable(value.name, value.type);
    variable.flags = value.flags & Flag.Relaxed;
    variable.position = value.position;
    value.operands = [variable];
  }
}

export function copyPhis(builder: Builder, from: BasicBlock, to: BasicBlock): void {
  if (to.phis.length === 0) return;
  const copies: [variable: Instruction, value: Instruction][] = [];
  const written = new Set<Instruction>();
  for (const phi of to.phis) {
    if (phi.value.forward) continue;
    const value = valueFrom(phi, from);
    if (value === phi.value || value.op === Op.Undef) continue;
    // The phis change all at once, so one that is set already must be read beforehand.
    copies.push([
      phi.value.operands[0],
      written.has(value) ? builder.load(value.operands[0]) : value,
    ]);
    written.add(phi.value);
  }
  for (const [variable, value] of copies) builder.store(variable, value);
}

/** Makes the only phi of a selection's merge block the result of its `If`, where that can be. */
function tryYield(builder: Builder, construct: Instruction, merge: BasicBlock): boolean {
  const phis = merge.phis.filter(({ value }) => !value.forward);
  if (phis.length !== 1) return false;
  const { value } = phis[0];
  const [variable] = value.operands;
  const arms = construct.blocks.filter(canReachEnd);
  const stores = arms.map((arm) => arm[arm.length - 1]);
  const isDirect = stores.every(
    (store) => store?.op === Op.Store && store.operands[0] === variable,
  );
  if (!isDirect || merge.continueTarget || stores.length !== merge.predecessors.length)
    return false;

  for (const store of stores) {
    store.op = Ir.Yield;
    store.operands.shift();
  }
  construct.type = value.type;
  construct.name = value.name;
  construct.flags = value.flags;
  value.forward = construct;
  builder.block.splice(builder.block.lastIndexOf(variable), 1);
  return true;
}

/** `construct` ends the builder's block, and both of its arms run off their end into `merge`. */
export function settlePhis(
  builder: Builder,
  construct: Instruction,
  header: BasicBlock,
  merge: BasicBlock,
): void {
  if (merge.phis.length === 0 || tryYield(builder, construct, merge)) return;
  // An arm that only sets the variables becomes their first value.
  const direct = header.targets.indexOf(merge);
  if (direct < 0 || merge.continueTarget) return;
  builder.block.splice(-1, 0, ...construct.blocks[direct].splice(0));
}
