// The instances of struct, alias and variable templates. As in C++, a struct that is only named, in
// a typedef or as a template's argument, gets its members when something needs them.
import { fail } from "../../../base/diagnostics.js";
import { CONSEQUENCE, type Context } from "../state/context.js";
import { type Meaning, Scope, TypeMeaning } from "../state/scope.js";
import type { Origin, Template, TemplateSource, TemplateValue } from "../state/template.js";
import { HlslType, identifierFor } from "../state/types.js";
import {
  declaredName,
  type NameSyntax,
  type StructSyntax,
  Syntax,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { newStruct } from "../values/structs.js";
import { declare } from "./declarations.js";
import { deduce, nameSpecificity, unbound } from "./deduction.js";
import { completeStruct } from "./structs.js";
import { declareOuterMember } from "./template-declarations.js";
import {
  argumentValues,
  bindParameters,
  instantiating,
  keyOfAll,
  quietly,
  scopeOf,
  textOf,
} from "./templates.js";

/** The arguments that a specialization's name comes to in a scope. */
function argumentsIn(
  c: Context,
  scope: Scope,
  template: Template,
  { horizon }: TemplateSource,
  name: NameSyntax,
): TemplateValue[] {
  const own = c.within(scope, () => argumentValues(c, template, name), horizon);
  return bindParameters(c, template, own, name).values;
}

/** The scope in which a specialization's own arguments come to the instance's, if there is one. */
function match(
  c: Context,
  { template, args }: Origin,
  syntax: TemplateSource,
  name: NameSyntax,
): Scope | undefined {
  const bindings = unbound(syntax.parameters);
  name.args?.forEach(
    (pattern, i) => args[i] && deduce(c, template.scope, pattern, args[i], bindings),
  );
  if ([...bindings.values()].includes(undefined)) return undefined;
  const scope = scopeOf(c, template, bindings, name.position);
  const own = quietly(() => argumentsIn(c, scope, template, syntax, name));
  return own && keyOfAll(c, own) === keyOfAll(c, args) ? scope : undefined;
}

interface Definition {
  readonly syntax: TemplateSource;
  readonly scope: Scope;
}

export function specialize(c: Context, template: Template, syntax: TemplateSource): void {
  if (syntax.parameters.length > 0) {
    template.partialSpecializations.push(syntax);
    return;
  }
  // No instance can have an argument that is not supported.
  const name = declaredName(syntax.declaration);
  const args = quietly(() => argumentsIn(c, c.scope, template, syntax, name));
  if (args) template.explicitSpecializations.set(keyOfAll(c, args), syntax);
}

/** The most specific specialization that matches, or else the template itself. */
function definitionOf(c: Context, origin: Origin): Definition {
  const { template, args, name } = origin;
  const explicit = template.explicitSpecializations.get(keyOfAll(c, args));
  if (explicit) return { syntax: explicit, scope: scopeOf(c, template, new Map(), name.position) };
  let best: Definition | undefined;
  for (const syntax of template.partialSpecializations) {
    const scope = match(c, origin, syntax, declaredName(syntax.declaration));
    if (!scope) continue;
    const lead = best ? nameSpecificity(syntax) - nameSpecificity(best.syntax) : 1;
    // A definition takes the place of its forward declaration.
    if (lead > 0 || (lead === 0 && structOf(syntax)?.members)) best = { syntax, scope };
  }
  return best ?? { syntax: template.syntax, scope: bindParameters(c, template, args, name).scope };
}

function structOf({ declaration }: TemplateSyntax): StructSyntax | undefined {
  const base = declaration.kind === Syntax.Variables ? declaration.type.base : undefined;
  return base?.kind === Syntax.Struct ? base : undefined;
}

export function defineOuterMember(c: Context, type: HlslType, syntax: TemplateSource): void {
  const owner = declaredName(syntax.declaration).qualifier as NameSyntax;
  const origin = type.origin as Origin;
  // A specialization has none of the members of a more general definition.
  if (nameSpecificity(syntax, owner) < nameSpecificity(origin.definition)) return;
  const scope = match(c, origin, syntax, owner);
  if (scope) instantiating(c, syntax, scope, syntax.position, () => declareOuterMember(c, syntax));
}

export function completed(c: Context, value: TemplateValue): TemplateValue {
  if (value instanceof HlslType && value.origin?.isWaiting)
    completeInstance(c, value, value.origin);
  return value;
}

/** Gives a waiting struct its members, unless its template is still only declared. */
function completeInstance(c: Context, type: HlslType, origin: Origin): void {
  const { template, name } = origin;
  const { position } = c.tree;
  origin.isWaiting = false;
  const { syntax, scope } = definitionOf(c, origin);
  const struct = structOf(syntax);
  origin.definition = syntax;
  origin.isWaiting = !struct?.members;
  if (!struct?.members) return;
  instantiating(c, syntax, scope, name.position, () => {
    type.scope = new Scope(scope);
    type.scope.owner = type;
    c.declare(textOf(template), struct.position, new TypeMeaning(type));
    completeStruct(c, type, struct);
    for (const member of template.outerMembers) defineOuterMember(c, type, member);
  });
  c.tree.position = position;
}

/** The struct, alias or variable that `name<arguments>` means. */
export function instanceOf(c: Context, template: Template, name: NameSyntax): Meaning {
  const { instances } = template;
  const given = argumentValues(c, template, name);
  const args = bindParameters(c, template, given, name).values;
  const origin: Origin = { template, args, name, isWaiting: true, definition: template.syntax };
  const key = keyOfAll(c, args);
  let meaning = instances.get(key);
  if (meaning) return meaning;

  if (structOf(template.syntax)) {
    const text = `${textOf(template)}<${args.map(textOf).join(", ")}>`;
    const type = newStruct(c, text, identifierFor(text));
    type.origin = origin;
    meaning = new TypeMeaning(type);
  } else {
    const { syntax, scope } = definitionOf(c, origin);
    instantiating(c, syntax, scope, name.position, () => declare(c, syntax.declaration));
    meaning =
      scope.own(declaredName(syntax.declaration).text)?.meaning ??
      fail(CONSEQUENCE, "", name.position);
  }
  instances.set(key, meaning);
  return meaning;
}
