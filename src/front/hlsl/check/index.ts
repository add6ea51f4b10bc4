// Takes syntax, and leaves the typed tree and the tables of state/. Its files call one another as
// the grammar's rules do: a type holds expressions, a call instantiates a template, and a template
// holds declarations. A body is checked when it is first called, because resources and templates
// make it differ from call to call.
import type { Context } from "../state/context.js";
import type { DeclarationSyntax } from "../syntax/ast.js";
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
  const { bound } = c.resources;
  const boundCount = bound.length;
  c.isReachable = false;
  for (const fn of c.userFunctions) {
    try {
      if (!fn.isInstantiated) instanceFor(c, fn);
    } catch (caught) {
      c.recover(caught);
    }
  }
  bound.length = boundCount;
}
