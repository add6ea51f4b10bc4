// From a name to what it means. A declaration at module scope is checked when it is first needed.
import { fail } from "../../../base/diagnostics.js";
import { Cascade, type Checker } from "../state/index.js";
import { type Binding, declaredHere, describe, Meaning, Phase } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { checkDeclaration } from "./declarations.js";

/** Declarations that each need the next to be checked first. */
const MAX_TRAIL = 256;

function failCycle(cx: Checker, binding: Binding): never {
  const cycle = cx.trail.slice(cx.trail.indexOf(binding));
  const notes = cycle.slice(1).map(({ name, position }, i) => ({
    message: `'${cycle[i].name}' uses '${name}', which is declared here`,
    position,
  }));
  const path = [...cycle, binding].map(({ name }) => `'${name}'`).join(" -> ");
  return fail("recursion", `'${binding.name}' depends on itself: ${path}`, binding.position, {
    notes,
  });
}

/** Checks a pending declaration, away from whatever function led to it. */
export function settle(cx: Checker, binding: Binding): void {
  if (binding.meaning !== Meaning.Pending) return;
  if (cx.trail.length >= MAX_TRAIL) {
    const message = `more than ${MAX_TRAIL} declarations in a row each use a later one`;
    fail("limit-exceeded", message, binding.position, { hint: "declare them before their uses" });
  }
  const { fn, owner, skippedFrom } = cx;
  cx.fn = undefined;
  cx.owner = binding;
  cx.skippedFrom = Phase.Runtime;
  binding.meaning = Meaning.InProgress;
  cx.trail.push(binding);
  try {
    checkDeclaration(cx, binding);
  } catch (caught) {
    binding.meaning = Meaning.Broken;
    cx.report(caught);
  }
  cx.trail.pop();
  cx.fn = fn;
  cx.owner = owner;
  cx.skippedFrom = skippedFrom;
}

/** The user's declaration that a name refers to. It hides whatever is predeclared. */
export function resolve(cx: Checker, { text, templates, position }: Term): Binding | undefined {
  const binding = cx.lookUp(text);
  if (!binding) return undefined;
  cx.diagnostics.observer?.used(position, binding);
  if (binding.meaning <= Meaning.Broken) {
    if (binding.meaning === Meaning.InProgress) failCycle(cx, binding);
    settle(cx, binding);
    if (binding.meaning === Meaning.Broken) throw new Cascade();
  }
  if (cx.hasOverrides && binding.declaration && cx.owner)
    (cx.owner.named ??= new Set()).add(binding);
  if (binding.skippedBy) {
    const notes = [declaredHere(binding), { message: "'continuing' uses it here", position }];
    fail("invalid-jump", `this 'continue' skips the declaration of '${text}'`, binding.skippedBy, {
      notes,
    });
  }
  if (templates.length > 0) {
    fail("invalid-type", `${describe(binding)} takes no template arguments`, position, {
      notes: [declaredHere(binding)],
    });
  }
  return binding;
}
