// A pipeline evaluates only the override expressions that its entry point reaches, so what is wrong
// with any other is no error.
import { mapped } from "../../../base/lists.js";
import type { Checker } from "../state/index.js";
import type { Binding, UserFunction } from "../state/model.js";

/** The declarations that these functions name, however indirectly, if the module has overrides. */
export function reachedDeclarations(cx: Checker, entries: readonly UserFunction[]): Set<Binding> {
  const reached = new Set(mapped(entries, ({ syntax }) => cx.globals.get(syntax.name) as Binding));
  for (const { named } of reached) named?.forEach((each) => reached.add(each));
  return reached;
}

/** Reports what was put off until the entry points were known. */
export function checkPipeline(cx: Checker, reached: ReadonlySet<Binding>): void {
  for (const [owner, report] of cx.postponed) if (reached.has(owner)) cx.attempt(report);
  cx.diagnostics.check();
}
