// GLSL has no recursion, and what is called needs a body.
import type { Diagnostics } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { LinkageType } from "../../../spirv/grammar/enums.generated.js";
import type { Unit } from "../state/unit.js";
import { Search, type UserFunction } from "../syntax/binding.js";

export function noteCall(unit: Unit, callee: UserFunction, position: Position): void {
  const caller = unit.current?.fn;
  if (!caller) {
    unit.initializerCalls.push({ callee, position });
  } else if (callee.lastCaller !== caller) {
    callee.lastCaller = caller;
    caller.calls = extended(caller.calls, { callee, position });
  }
}

function search(root: UserFunction, needsBodies: boolean, diagnostics: Diagnostics): void {
  if (root.search !== Search.Unseen || root.calls.length === 0) return;
  root.search = Search.Entered;
  // A stack of our own, because a chain of calls can be as long as the shader.
  const stack = [{ fn: root, next: 0 }];
  while (stack.length > 0) {
    const frame = stack[stack.length - 1];
    if (frame.next === frame.fn.calls.length) {
      frame.fn.search = Search.Left;
      stack.pop();
      continue;
    }
    const { callee, position } = frame.fn.calls[frame.next++];
    const { name } = callee.definition;
    if (callee.search === Search.Entered) {
      diagnostics.error("recursion", `this call of '${name}' is recursive`, position);
    } else if (callee.search === Search.Unseen) {
      if (needsBodies && !callee.isDefined) {
        diagnostics.error("undefined-function", `'${name}' is called and has no body`, position);
      }
      callee.search = Search.Entered;
      stack.push({ fn: callee, next: 0 });
    }
  }
}

/** A library imports what it calls and does not define. */
function addImports({ functions, imports }: Unit): void {
  for (const { callee } of functions.flatMap(({ calls }) => calls)) {
    const { definition } = callee;
    if (callee.isDefined || imports.includes(definition)) continue;
    definition.linkage = LinkageType.Import;
    imports.push(definition);
  }
}

export function checkCallGraph(unit: Unit, entry: UserFunction | undefined): void {
  const { isLibrary, diagnostics } = unit;
  for (const call of unit.initializerCalls) entry?.calls.push(call);
  if (isLibrary) addImports(unit);
  else if (entry) search(entry, true, diagnostics);
  for (const fn of unit.functions) search(fn, unit.language.isWebGl && !isLibrary, diagnostics);
}
