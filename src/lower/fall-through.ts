// Removes fall-through without copying code. A run of cases that fall into one another becomes one
// case, in which each body but the last runs only for the selectors that would have reached it.
import { Builder } from "../ir/builder.js";
import { Flag, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { BOOL } from "../ir/types.js";
import { walkModule } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";

const isDefault = ({ flags }: Instruction): boolean => (flags & Flag.DefaultCase) !== 0;
const constantsOf = (clauses: Instruction[]): Instruction[] =>
  clauses.flatMap(({ operands }) => operands);

/** Whether control that enters the run does so at one of its first `count` cases. */
function entersEarly(
  builder: Builder,
  selector: Instruction,
  run: Instruction[],
  count: number,
): Instruction {
  const byExclusion = run.slice(0, count).some(isDefault);
  const constants = constantsOf(byExclusion ? run.slice(count) : run.slice(0, count));
  const [compare, join] = byExclusion ? [Op.INotEqual, Op.LogicalAnd] : [Op.IEqual, Op.LogicalOr];
  let condition: Instruction | undefined;
  for (const constant of constants) {
    const test = builder.emit(compare, BOOL, [selector, constant]);
    condition = condition ? builder.emit(join, BOOL, [condition, test]) : test;
  }
  return condition ?? builder.module.constant(BOOL, byExclusion);
}

function mergeRun(module: Module, selector: Instruction, run: Instruction[]): Instruction {
  const builder = new Builder(module);
  const last = run[run.length - 1];
  run.slice(0, -1).forEach((clause, i) => {
    const body = clause.blocks[0].slice(0, -1);
    builder.position = clause.position;
    if (body.length > 0) builder.if(entersEarly(builder, selector, run, i + 1)).blocks[0] = body;
  });
  last.blocks[0] = [...builder.block, ...last.blocks[0]];
  last.operands = constantsOf(run);
  if (run.some(isDefault)) last.flags |= Flag.DefaultCase;
  return last;
}

export function removeFallThrough(module: Module): void {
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
