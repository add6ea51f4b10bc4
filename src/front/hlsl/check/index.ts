// Takes syntax, and leaves the typed tree and the tables of state/. Its files call one another as
// the grammar's rules do: a type holds expressions, a call instantiates a template, and a template
// holds declarations. A body is checked when it is first called, because resources and templates
// make it differ from call to call.
import { LinkageType } from "../../../spirv/grammar/enums.generated.js";
import { unsupported } from "../../../base/diagnostics.js";
import type { Context } from "../state/context.js";
import { Form } from "../state/types.js";
import { type DeclarationSyntax, Modifier } from "../syntax/ast.js";
import { declareAll } from "./declarations.js";
import { instanceFor } from "./functions.js";
import { finishPostponed } from "./postponed.js";

export function declareFile(c: Context, declarations: readonly DeclarationSyntax[]): void {
  declareAll(c, declarations);
  finishPostponed(c);
}

/** Functions that are never called must still be right. */
export function checkUnreached(c: Context): void {
  // What only they ask for, such as a counter, must not take a binding.
  const { bound, hasOpenTickets } = c.resources;
  const boundCount = bound.length;
  c.isReachable = false;
  for (const fn of c.userFunctions) {
    try {
      if (!fn.isInstantiated && !c.diagnostics.observer?.isSettled(fn.syntax.position))
        instanceFor(c, fn);
    } catch (caught) {
      c.recover(caught);
    }
  }
  bound.length = boundCount;
  c.resources.hasOpenTickets = hasOpenTickets;
}

/** A library has the functions that are marked `export`, whether an entry point calls them or not. */
export function checkExports(c: Context): void {
  for (const fn of c.userFunctions) {
    const { syntax, prototype, parameters } = fn;
    if (
      !syntax.body ||
      !((syntax.head.type.modifiers | prototype.head.type.modifiers) & Modifier.Export)
    )
      continue;
    if ([fn.result, ...parameters].some(({ form }) => form === Form.Resource))
      unsupported("an exported function cannot take or return a resource", syntax.position);
    instanceFor(c, fn).definition.linkage = LinkageType.Export;
  }
}
