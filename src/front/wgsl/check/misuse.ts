// What to say of a name that does not mean what its place needs.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { didYouMean } from "../../../base/suggest.js";
import { builtins } from "../builtins/index.js";
import { Cascade, type Checker } from "../state/index.js";
import { declaredHere, describe } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { typeGenerators } from "../types/generators.js";
import { namedTypes } from "../types/index.js";
import { ACCESS_MODES, SPACE_NAMES } from "../types/spaces.js";
import { formatNames, textureGenerators } from "../types/textures.js";

/** What each name is, as in "the type". */
export const predeclared = lazy(() => {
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
  if (cx.suspects?.has(text)) throw new Cascade();
  const kind = predeclared().get(text);
  if (kind) fail("misused-name", `${kind} '${text}' is not ${wanted}`, position);
  const hint = didYouMean(text, [...cx.visibleNames(), ...predeclared().keys()]);
  return fail("undeclared-identifier", `'${text}' is not declared`, position, { hint });
}
