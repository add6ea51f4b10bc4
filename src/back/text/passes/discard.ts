// A `discard` either ends an invocation or demotes it to a helper, which goes on for the sake of its
// neighbours' derivatives. These passes give each meaning to a target that has only the other.
import { wrapEntry } from "../../../ir/emit/control.js";
import type { Pass } from "../../../ir/passes.js";
import { OpTrait } from "../../../ir/traits.js";
import { BOOL, VOID } from "../../../ir/types.js";
import { rewriteModule } from "../../../ir/walk.js";
import { demoteDiscards } from "../../../lower/shared/demotion.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** Where ending the invocation could show, a demotion is only noted, and is done at the end. */
function deferDemotion({ module }: TextContext): void {
  const [entry] = module.entryPoints;
  const flag = module.addGlobal("isDiscarded", BOOL, StorageClass.Private, entry.fn.position);
  flag.operands = [module.constant(BOOL, false)];
  rewriteModule(module, ({ op }, builder) =>
    op === Op.DemoteToHelperInvocation
      ? builder.store(flag, module.constant(BOOL, true))
      : undefined,
  );
  const builder = wrapEntry(module, entry);
  builder.within(builder.if(builder.load(flag)).blocks[0], () => builder.emit(Op.Kill, VOID, []));
}

/** For a target whose `discard` only demotes. */
export const demotingPass = (): Pass<TextContext> => ({
  run: ({ module }) => demoteDiscards(module, [Op.Kill, Op.TerminateInvocation]),
  when: ({ target, scan }) =>
    target.discard === "demotes" && scan.finds(Op.Kill, Op.TerminateInvocation),
});

export const discardPasses = (): Pass<TextContext>[] => [
  {
    run: deferDemotion,
    when: ({ target, scan }) =>
      target.discard === "ends" &&
      scan.finds(Op.DemoteToHelperInvocation) &&
      scan.traits & (OpTrait.Derivative | OpTrait.Samples),
  },
  demotingPass(),
];
