// Alias analysis: no function may reach the same memory by two names if it writes through either.
import { fail } from "../../../base/diagnostics.js";
import { TypeKind } from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import { type Binding, type CallSite, Meaning, Use, type UserFunction } from "../state/model.js";

/** Of the module's variables and a function's pointer parameters, with all that it calls. */
type Uses = Map<Binding, Use>;

const clashes = (a: Use, b: Use): boolean =>
  a !== Use.Mention && b !== Use.Mention && ((a | b) & Use.Write) !== 0;

function checkCall({ callee, args }: CallSite, inside: Uses, outside: Uses): void {
  const { parameters, syntax } = callee;
  const useOf = (binding: Binding): Use => inside.get(binding) ?? Use.Mention;
  args.forEach(({ type, root, position }, i) => {
    if (type.kind !== TypeKind.Pointer || !root) return;
    const use = useOf(parameters[i]);
    const twin = args.findIndex(
      (other, j) => j < i && other.root === root && clashes(use, useOf(parameters[j])),
    );
    if (twin >= 0) {
      const message = `two arguments point into '${root.name}', and '${syntax.name}' writes through one of them`;
      const notes = [{ message: "the other argument is here", position: args[twin].position }];
      fail("aliased-pointer", message, position, { notes });
    }
    if (clashes(use, useOf(root))) {
      const verb = useOf(root) & Use.Write ? "writes" : "reads";
      const message = `this argument points into '${root.name}', which '${syntax.name}' also ${verb} by its own name`;
      const direct = callee.uses.get(root);
      const notes = direct
        ? [{ message: `'${syntax.name}' uses it here`, position: direct.position }]
        : [];
      fail("aliased-pointer", message, position, { notes });
    }
    if (root.meaning === Meaning.Parameter || root.declaration)
      outside.set(root, (outside.get(root) ?? 0) | use);
  });
  for (const [global, use] of inside) {
    if (global.declaration) outside.set(global, (outside.get(global) ?? 0) | use);
  }
}

/** `functions` has callees before their callers. */
export function checkAliasing(cx: Checker, functions: readonly UserFunction[]): void {
  const summaries = new Map<UserFunction, Uses>();
  for (const fn of functions) {
    const uses: Uses = new Map();
    for (const [binding, { use }] of fn.uses) uses.set(binding, use);
    for (const call of fn.calls)
      cx.attempt(() => checkCall(call, summaries.get(call.callee) as Uses, uses));
    summaries.set(fn, uses);
  }
}
