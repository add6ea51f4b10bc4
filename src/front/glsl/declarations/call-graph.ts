// GLSL has no recursion, and what is called needs a body.
import type { Position } from "../../../base/sources.js";
import type { UserFunction } from "../syntax/binding.js";
import type { Unit } from "../unit.js";

interface Frame {
  readonly fn: UserFunction;
  readonly calls: Iterator<[UserFunction, Position]>;
}

export function checkCallGraph(unit: Unit, entry: UserFunction): void {
  const { diagnostics } = unit;
  /** True while the function is on the stack. */
  const isActive = new Map<UserFunction, boolean>();

  function search(root: UserFunction, needsBodies: boolean): void {
    // A stack of our own, because a chain of calls can be as long as the shader.
    const stack: Frame[] = [];
    const enter = (fn: UserFunction): void => {
      isActive.set(fn, true);
      stack.push({ fn, calls: fn.callees.entries() });
    };
    if (!isActive.has(root)) enter(root);
    while (stack.length > 0) {
      const { fn, calls } = stack[stack.length - 1];
      const next = calls.next();
      if (next.done) {
        isActive.set(fn, false);
        stack.pop();
        continue;
      }
      const [callee, position] = next.value;
      const { name } = callee.definition;
      if (isActive.get(callee)) {
        diagnostics.error("recursion", `this call of '${name}' is recursive`, position);
      } else if (!isActive.has(callee)) {
        if (needsBodies && !callee.isDefined) {
          diagnostics.error("undefined-function", `'${name}' is called and has no body`, position);
        }
        enter(callee);
      }
    }
  }

  for (const [callee, position] of unit.initializerCallees) entry.callees.set(callee, position);
  search(entry, true);
  for (const fn of unit.functions) search(fn, unit.language.isWebGl);
}
