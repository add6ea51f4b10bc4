// Takes a module's syntax, and leaves the typed tree of each function and the records of state/.
// A declaration at module scope is checked when it is first named, because WGSL has no order among
// them. So some files here call one another as the language's rules do: an expression names a
// declaration, a declaration has types and attributes, and those hold expressions. A function's body
// is never needed by another declaration, so statements are outside that circle.
import type { Diagnostics } from "../../../base/diagnostics.js";
import type { Module } from "../../../ir/module.js";
import { EXTENSIONS, LANGUAGE_FEATURES } from "../features.js";
import { Checker, type Settings } from "../state/index.js";
import { Binding, Meaning, type UserFunction } from "../state/model.js";
import { Syntax, type TranslationUnit } from "../syntax/ast.js";
import { oneOf } from "../syntax/words.js";
import { checkSuppliedNames, numberOverrides } from "../values/overrides.js";
import { applyFilters, checkAttributes, Site } from "./attributes.js";
import { settle } from "./names.js";
import { checkAssertion, checkBody } from "./statements.js";

function checkDirectives(cx: Checker, { enables, requires, filters }: TranslationUnit): void {
  for (const term of enables)
    cx.enabled.add(oneOf(term, EXTENSIONS, "an extension", "unknown-extension"));
  if (cx.enabled.has("subgroup_size_control")) cx.enabled.add("subgroups");
  for (const term of requires) {
    cx.required.add(oneOf(term, LANGUAGE_FEATURES, "a language feature", "unknown-extension"));
  }
  checkAttributes(filters, Site.Statement, "a module");
  cx.moduleSeverities = applyFilters(cx, cx.moduleSeverities, filters, true);
}

/** Gives the checker, which holds the module's declarations, and its functions in source order. */
export function check(
  unit: TranslationUnit,
  module: Module,
  diagnostics: Diagnostics,
  settings: Settings,
): { cx: Checker; functions: UserFunction[] } {
  const cx = new Checker(module, diagnostics, settings);
  cx.suspects = unit.suspects;
  diagnostics.observer?.started(cx);
  checkDirectives(cx, unit);
  for (const declaration of unit.declarations) {
    const { name, position } = declaration;
    cx.hasOverrides ||= declaration.kind === Syntax.Override;
    const first = cx.globals.get(name);
    if (first) cx.redeclared(declaration, first);
    else cx.globals.set(name, new Binding(Meaning.Pending, name, position, declaration));
  }

  const functions: UserFunction[] = [];
  for (const binding of cx.globals.values()) {
    settle(cx, binding);
    const { fn } = binding;
    if (!fn) continue;
    functions.push(fn);
    cx.owner = binding;
    if (!diagnostics.observer?.isSettled(binding.position)) cx.attempt(() => checkBody(cx, fn));
  }
  cx.owner = undefined;
  for (const assertion of unit.assertions) cx.attempt(() => checkAssertion(cx, assertion));
  if (cx.failures === 0 && !cx.suspects) checkSuppliedNames(cx);
  numberOverrides(cx);
  return { cx, functions };
}
