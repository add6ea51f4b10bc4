// ESSL's `discard` ends an invocation, and its neighbours' derivatives are undefined from then on.
// Where that could show, a demotion is only noted, and the fragment is discarded at the end.
import { Builder } from "../../ir/builder.js";
import { bodyOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect, effectOf } from "../../ir/traits.js";
import { BOOL, VOID } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";

export function deferDemotion({ module, entry }: Context, opcodes: ReadonlySet<Opcode>): void {
  const needsNeighbours = [...opcodes].some((op) => effectOf(op) === Effect.Convergent);
  if (!opcodes.has(Op.DemoteToHelperInvocation) || !needsNeighbours) return;
  const { position } = entry.fn;
  const flag = module.addGlobal("isDiscarded", BOOL, StorageClass.Private, position);
  flag.operands = [module.constant(BOOL, false)];
  rewriteModule(module, ({ op }, builder) =>
    op === Op.DemoteToHelperInvocation
      ? builder.store(flag, module.constant(BOOL, true))
      : undefined,
  );

  const shade = entry.fn;
  shade.name = "shade";
  entry.fn = module.addFunction("main", VOID, [], position);
  const builder = new Builder(module, bodyOf(entry.fn));
  builder.position = position;
  builder.emit(Op.FunctionCall, VOID, [shade]);
  builder.within(builder.if(builder.load(flag)).blocks[0], () => builder.emit(Op.Kill, VOID, []));
}
