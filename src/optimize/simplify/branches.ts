// Branch folding: the parts of it that need to know nothing about values in memory.
import { type Block, Flag, type Instruction, type Scalar } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { fitScalar } from "../../ir/values.js";
import { constantValue } from "../shared/constants.js";

const isDefault = ({ flags }: Instruction): boolean => (flags & Flag.DefaultCase) !== 0;

export const isOnce = ({ blocks: [cases] }: Instruction): boolean =>
  cases.length === 1 && isDefault(cases[0]);

/** All the code that a switch runs, if that is known. It takes the cases apart. */
export function casesThatRun(construct: Instruction): Block | undefined {
  const [selector] = construct.operands;
  const [cases] = construct.blocks;
  const known = constantValue(selector);
  if (known === undefined && !isOnce(construct)) return undefined;
  const matches = ({ value }: Instruction): boolean =>
    fitScalar(value as Scalar, selector.type) === known;
  let first = cases.findIndex(({ operands }) => operands.some(matches));
  if (first < 0) first = cases.findIndex(isDefault);

  const code: Block = [];
  for (let i = first; i >= 0 && i < cases.length; i++) {
    for (const instruction of cases[i].blocks[0]) code.push(instruction);
    if (code.at(-1)?.op !== Ir.Fallthrough) break;
    code.pop();
  }
  return code;
}

/**
 * Where one arm of an `If` jumps away, the other may as well follow the `If`, and its values then
 * stay in scope. This empties that arm, and gives what it held.
 */
export function takeSurvivingArm({ type, blocks }: Instruction): Block | undefined {
  const jumping = blocks.findIndex((arm) => arm.length > 0 && isTerminator(arm[arm.length - 1].op));
  if (type !== VOID || jumping < 0) return undefined;
  const surviving = blocks[1 - jumping];
  // Where both jump, neither comes after the other.
  if (surviving.length === 0 || isTerminator(surviving[surviving.length - 1].op)) return undefined;
  blocks[1 - jumping] = [];
  return surviving;
}

/** Removes the jumps at the end of a block that go where its end goes anyway. */
export function dropLastJump(block: Block, jump: Ir, target: Instruction): void {
  const last = block.at(-1);
  if (last?.op === jump && last.operands[0] === target) block.pop();
  else if (last?.op === Ir.If) for (const arm of last.blocks) dropLastJump(arm, jump, target);
}
