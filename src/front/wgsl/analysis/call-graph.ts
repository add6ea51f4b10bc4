import { fail } from "../../../base/diagnostics.js";
import type { CallSite, UserFunction } from "../state/model.js";

interface Frame {
  readonly fn: UserFunction;
  /** How many of its calls have been followed. */
  next: number;
}

function failRecursion(cycle: readonly Frame[]): never {
  const [{ fn }] = cycle;
  const notes = cycle.map(({ fn: caller, next }) => {
    const { callee, position } = caller.calls[next - 1];
    return { message: `'${caller.syntax.name}' calls '${callee.syntax.name}' here`, position };
  });
  const message = `'${fn.syntax.name}' is recursive, which WGSL does not allow`;
  return fail("recursion", message, fn.syntax.position, { notes });
}

/**
 * The functions that `roots` reach, callees before callers, each with the call that first led to it.
 * It keeps a stack of its own, because a chain of calls can be far deeper than any nesting.
 */
export function reachedFrom(
  roots: readonly UserFunction[],
): Map<UserFunction, CallSite | undefined> {
  const finished = new Map<UserFunction, CallSite | undefined>();
  const active = new Set<UserFunction>();
  for (const root of roots) {
    if (finished.has(root)) continue;
    const stack: Frame[] = [{ fn: root, next: 0 }];
    active.add(root);
    for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
      if (frame.next < frame.fn.calls.length) {
        const { callee } = frame.fn.calls[frame.next++];
        if (finished.has(callee)) continue;
        if (active.has(callee))
          failRecursion(stack.slice(stack.findIndex(({ fn }) => fn === callee)));
        active.add(callee);
        stack.push({ fn: callee, next: 0 });
      } else {
        stack.pop();
        const caller = stack.at(-1);
        finished.set(frame.fn, caller?.fn.calls[caller.next - 1]);
      }
    }
  }
  return finished;
}
