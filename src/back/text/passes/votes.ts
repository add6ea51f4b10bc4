// The bits of a ballot that the same invocations have just taken are a sum of their votes.
import { keepingNames } from "../../../ir/emit/names.js";
import { term } from "../../../ir/emit/term.js";
import type { Instruction } from "../../../ir/instruction.js";
import { OpTrait } from "../../../ir/traits.js";
import { builtInIn, SUBGROUP_MASKS } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { BuiltIn, Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** Whether fewer invocations may run what follows it. */
const mayDiverge = ({ op, blocks }: Instruction): boolean =>
  blocks.length > 0 || op === Op.FunctionCall || op === Op.DemoteToHelperInvocation;

export function countVotes({ module }: TextContext): void {
  const rewriter = keepingNames(({ op, type, operands }, builder) => {
    if (op !== Op.GroupNonUniformBallotBitCount) return undefined;
    const [scope, operation, ballot] = operands;
    const at = builder.block.lastIndexOf(ballot);
    if (
      ballot.op !== Op.GroupNonUniformBallot ||
      at < 0 ||
      builder.block.slice(at).some(mayDiverge)
    )
      return undefined;
    const vote = term(builder, ballot.operands[1]).to(type);
    return builder.emit(Op.GroupNonUniformIAdd, type, [scope, operation, vote.value]);
  });
  rewriteModule(module, rewriter);
}

/** Whether the module may use ballots, or the masks of a subgroup. */
export const mayHaveBallots = ({ module, scan }: TextContext): boolean =>
  (scan.traits & OpTrait.Subgroup) !== 0 ||
  module.globals.some((each) => SUBGROUP_MASKS.includes(builtInIn(each) as BuiltIn));
