// Removes fall-through without copying code. A run of cases that fall into one another becomes one
// case, in which each body but the last runs only for the selectors that would have reached it.
import { Builder } from "../../../ir/builder.js";
import { Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { BOOL } from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const isDefault = ({ flags }: Instruction): boolean => (flags & Flag.DefaultCase) !== 0;
const constantsOf = (clauses: Instruction[]): Instruction[] =>
  clauses.flatMap(({ operands }) => operands);

/** Whether control has entered the run by its case `index`, given whether it had before. */
function hasEntered(
  builder: Builder,
  selector: Instruction,
  run: Instruction[],
  index: number,
  before: Instruction | undefined,
): Instruction {
  const byExclusion = isDefault(run[index]);
  const [compare, join] = byExclusion ? [Op.INotEqual, Op.LogicalAnd] : [Op.IEqual, Op.LogicalOr];
  let condition = byExclusion ? undefined : before;
  for (const constant of byExclusion ? constantsOf(run.slice(index + 1)) : run[index].operands) {
    const test = builder.emit(compare, BOOL, [selector, constant]);
    condition = condition ? builder.emit(join, BOOL, [condition, test]) : test;
  }
  return condition ?? builder.module.constant(BOOL, byExclusion);
}

function mergeRun(module: Module, selector: Instruction, run: Instruction[]): Instruction {
  const builder = new Builder(module);
  const last = run[run.length - 1];
  let entered: Instruction | undefined;
  run.slice(0, -1).forEach((clause, i) => {
    const body = clause.blocks[0].slice(0, -1);
    builder.position = clause.position;
    entered = hasEntered(builder, selector, run, i, entered);
    if (body.length > 0) builder.if(entered).blocks[0] = body;
  });
  last.blocks[0] = [...builder.block, ...last.blocks[0]];
  last.operands = constantsOf(run);
  if (run.some(isDefault)) last.flags |= Flag.DefaultCase;
  return last;
}

export function removeFallThrough({ module }: TextContext): void {
  walkModule(module, ({ op, operands, blocks }) => {
    if (op !== Ir.Switch) return;
    const merged: Instruction[] = [];
    let run: Instruction[] = [];
    for (const clause of blocks[0]) {
      run.push(clause);
      if (clause.blocks[0].at(-1)?.op === Ir.Fallthrough) continue;
      merged.push(mergeRun(module, operands[0], run));
      run = [];
    }
    blocks[0] = merged;
  });
}
