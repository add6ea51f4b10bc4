// Functions that stand in for built-ins. Each is written once, in the IR, and then lowered and
// printed like a function of the user's.
import { NOWHERE } from "../../../base/sources.js";
import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { type Term, terms } from "../../../ir/emit/term.js";
import { bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import { isBasic, type Type, VOID } from "../../../ir/types.js";
import { rewrite, type Rewriter } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

export interface Helper {
  readonly name: string;
  readonly parameters: readonly string[];
  /** Gives the result. The types of the parameters are those of the first call's arguments. */
  readonly body: (parameters: Term[], builder: Builder, result: Type) => Term;
}

/** `lowering` goes over the function's body when that is made. */
export function callHelper(
  { module, target, helpers, structs }: TextContext,
  builder: Builder,
  { name: stem, parameters: names, body }: Helper,
  type: Type,
  args: readonly Instruction[],
  lowering?: Rewriter,
): Instruction {
  const key = `${stem} ${[type, ...args.map((arg) => arg.type)].map((each) => structs.spelling(each))}`;
  let fn = helpers.get(key);
  if (!fn) {
    const parameters = args.map((arg, i) =>
      Object.assign(module.create(Op.FunctionParameter, arg.type, [], NOWHERE), { name: names[i] }),
    );
    const namesake = isBasic(args[0].type) ? args[0].type : type;
    fn = module.addFunction(`${stem}_${target.basicTypeName(namesake)}`, type, parameters, NOWHERE);
    fn.flags = Flag.Pure;
    const inner = new Builder(module, bodyOf(fn));
    inner.position = builder.position;
    inner.emit(Op.ReturnValue, VOID, [
      castTo(inner, body(terms(inner, parameters), inner, type).value, type),
    ]);
    if (lowering) rewrite(module, fn, lowering);
    helpers.set(key, fn);
  }
  return builder.emit(Op.FunctionCall, type, [fn, ...args]);
}
