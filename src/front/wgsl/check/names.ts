// From a name to what it means. A declaration at module scope is checked when it is first needed.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import { didYouMean } from "../../../base/suggest.js";
import { builtins } from "../builtins/index.js";
import type { Term } from "../syntax/ast.js";
import { namedTypes } from "../types/index.js";
import { ACCESS_MODES, SPACE_NAMES } from "../types/spaces.js";
import { formatNames, textureGenerators } from "../types/textures.js";
import { Cascade, type Checker } from "./checker.js";
import { checkGlobal } from "./globals.js";
import { type Binding, Meaning } from "./model.js";
import { typeGenerators } from "./type-expressions.js";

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
  const { fn, isEvaluating } = cx;
  cx.fn = undefined;
  cx.isEvaluating = true;
  binding.meaning = Meaning.InProgress;
  cx.trail.push(binding);
  try {
    checkGlobal(cx, binding);
  } catch (caught) {
    binding.meaning = Meaning.Broken;
    cx.report(caught);
  }
  cx.trail.pop();
  cx.fn = fn;
  cx.isEvaluating = isEvaluating;
}

/** The user's declaration that a name refers to. It hides whatever is predeclared. */
export function resolve(cx: Checker, { text, templates, position }: Term): Binding | undefined {
  const binding = cx.lookUp(text);
  if (!binding) return undefined;
  if (binding.meaning <= Meaning.Broken) {
    if (binding.meaning === Meaning.InProgress) failCycle(cx, binding);
    settle(cx, binding);
    if (binding.meaning === Meaning.Broken) throw new Cascade();
  }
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

const MEANING_NAMES: Partial<Record<Meaning, string>> = {
  [Meaning.Type]: "the type",
  [Meaning.Function]: "the function",
  [Meaning.Const]: "the 'const'",
  [Meaning.Override]: "the 'override'",
  [Meaning.Let]: "the 'let'",
  [Meaning.Parameter]: "the parameter",
  [Meaning.Var]: "the variable",
};

export const describe = ({ meaning, name }: Binding): string =>
  `${MEANING_NAMES[meaning]} '${name}'`;

export const declaredHere = ({
  name,
  position,
}: Binding): { message: string; position: Position } => ({
  message: `'${name}' is declared here`,
  position,
});

const predeclared = lazy(() => {
  const kinds = new Map<string, string>();
  const add = (kind: string, names: Iterable<string>): void => {
    for (const name of names) kinds.set(name, kind);
  };
  add("the type", [
    "buffer",
    ...namedTypes().keys(),
    ...typeGenerators().keys(),
    ...textureGenerators().keys(),
  ]);
  add("the built-in function", builtins().keys());
  add("the address space", SPACE_NAMES);
  add("the access mode", ACCESS_MODES);
  add("the texel format", formatNames());
  return kinds;
});

/** Reports a name that does not mean `wanted`, such as "a value". */
export function misused(cx: Checker, { text, position }: Term, wanted: string): never {
  const binding = cx.lookUp(text);
  if (binding) {
    const notes = [declaredHere(binding)];
    fail("misused-name", `${describe(binding)} is not ${wanted}`, position, { notes });
  }
  const kind = predeclared().get(text);
  if (kind) fail("misused-name", `${kind} '${text}' is not ${wanted}`, position);
  const hint = didYouMean(text, [...cx.visibleNames(), ...predeclared().keys()]);
  return fail("undeclared-identifier", `'${text}' is not declared`, position, { hint });
}

/** The text of a term that must be one of a few fixed names. */
export function oneOf<Name extends string>(
  { text, position }: Term,
  names: readonly Name[],
  what: string,
  code = "invalid-attribute",
): Name {
  if (names.includes(text as Name)) return text as Name;
  const hint = didYouMean(text, names) ?? `use one of ${names.join(", ")}`;
  return fail(code, text ? `'${text}' is not ${what}` : `expected ${what}`, position, { hint });
}
