// Takes functions that are each right by themselves, and checks what only the whole of a module
// shows: recursion, what a stage may reach, aliasing and uniformity. It changes nothing in the tree,
// and leaves the variables that each entry point uses. It runs after checking because each rule
// needs the callees' results first, and functions are declared in any order. pipeline.ts comes
// later still, once the entry points are chosen.
import type { Checker } from "../state/index.js";
import type { Binding, UserFunction } from "../state/model.js";
import { checkAliasing } from "./aliasing.js";
import { reachedFrom } from "./call-graph.js";
import { checkStage } from "./stages.js";
import { checkUniformity } from "./uniformity.js";

/** Gives each entry point with the module's variables that it uses. */
export function analyse(
  cx: Checker,
  functions: readonly UserFunction[],
): Map<UserFunction, Set<Binding>> {
  const calleesFirst = [...reachedFrom(functions).keys()];
  cx.diagnostics.check();

  const globalsOf = new Map<UserFunction, Set<Binding>>();
  for (const fn of functions) {
    const { stage } = fn;
    if (stage) cx.attempt(() => globalsOf.set(fn, checkStage(fn, stage)));
  }
  if (cx.passesPointers) checkAliasing(cx, calleesFirst);
  checkUniformity(cx, calleesFirst);
  cx.diagnostics.check();
  return globalsOf;
}
