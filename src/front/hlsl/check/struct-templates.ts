// The instances of struct, alias and variable templates. As in C++, a struct that is only named, in
// a typedef or as a template's argument, gets its members when something needs them.
import { fail } from "../../../base/diagnostics.js";
import {
  declaredName,
  type NameSyntax,
  type StructSyntax,
  Syntax,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { type HlslType, identifierFor } from "../types.js";
import { CONSEQUENCE, type Context } from "./context.js";
import { declare } from "./declarations.js";
import { deduce, nameSpecificity, unbound } from "./deduction.js";
import { type Meaning, Scope } from "./scope.js";
import { completeStruct, newStruct, typeMeaning } from "./structs.js";
import { declareOuterMember } from "./template-declarations.js";
import {
  argumentValue,
  bindParameters,
  instantiating,
  keyOfAll,
  quietly,
  scopeOf,
  type Template,
  type TemplateSource,
  type TemplateValue,
  textOf,
} from "./templates.js";

/** What an instance is made from. */
export interface Origin {
  readonly template: Template;
  readonly args: readonly TemplateValue[];

  /** Where it was first named. */
  readonly name: NameSyntax;
  /** A struct whose members have not been declared yet. */
  isWaiting: boolean;
  /** The template or the specialization that gives it its members. */
  definition: TemplateSource;
}

/** The arguments that a specialization's name comes to in a scope. */
function argumentsIn(
  c: Context,
  scope: Scope,
  template: Template,
  { horizon }: TemplateSource,
  name: NameSyntax,
): TemplateValue[] {
  const own = c.within(
    scope,
    () => name.args?.map((each) => argumentValue(c, each)) ?? [],
    horizon,
  );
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

export class Specializations {
  private readonly partial: TemplateSource[] = [];
  private readonly explicit = new Map<string, TemplateSource>();

  constructor(private readonly template: Template) {}

  add(c: Context, syntax: TemplateSource): void {
    const name = declaredName(syntax.declaration);
    if (syntax.parameters.length > 0) {
      this.partial.push(syntax);
      return;
    }
    // No instance can have an argument that is not supported.
    const args = quietly(() => argumentsIn(c, c.scope, this.template, syntax, name));
    if (args) this.explicit.set(keyOfAll(c, args), syntax);
  }

  /** The most specific that matches, or else the template itself. */
  definitionOf(c: Context, origin: Origin): Definition {
    const { template } = this;
    const { args, name } = origin;
    const explicit = this.explicit.get(keyOfAll(c, args));
    if (explicit)
      return { syntax: explicit, scope: scopeOf(c, template, new Map(), name.position) };
    let best: Definition | undefined;
    for (const syntax of this.partial) {
      const scope = match(c, origin, syntax, declaredName(syntax.declaration));
      if (!scope) continue;
      const lead = best ? nameSpecificity(syntax) - nameSpecificity(best.syntax) : 1;
      // A definition takes the place of its forward declaration.
      if (lead > 0 || (lead === 0 && structOf(syntax)?.members)) best = { syntax, scope };
    }
    return (
      best ?? { syntax: template.syntax, scope: bindParameters(c, template, args, name).scope }
    );
  }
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

/** Gives a waiting struct its members, unless its template is still only declared. */
export function completeInstance(c: Context, type: HlslType, origin: Origin): void {
  const { template, name } = origin;
  const { position } = c.tree;
  origin.isWaiting = false;
  const { syntax, scope } = template.specializations.definitionOf(c, origin);
  const struct = structOf(syntax);
  origin.definition = syntax;
  origin.isWaiting = !struct?.members;
  if (!struct?.members) return;
  instantiating(c, syntax, scope, name.position, () => {
    type.scope = new Scope(scope);
    type.scope.owner = type;
    c.declare(name.text, struct.position, typeMeaning(type));
    completeStruct(c, type, struct);
    for (const member of template.outerMembers) defineOuterMember(c, type, member);
  });
  c.tree.position = position;
}

/** The struct, alias or variable that `name<arguments>` means. */
export function instanceOf(c: Context, template: Template, name: NameSyntax): Meaning {
  const { instances, specializations } = template;
  const given = name.args?.map((argument) => argumentValue(c, argument)) ?? [];
  const args = bindParameters(c, template, given, name).values;
  const origin: Origin = { template, args, name, isWaiting: true, definition: template.syntax };
  const key = keyOfAll(c, args);
  let meaning = instances.get(key);
  if (meaning) return meaning;

  if (structOf(template.syntax)) {
    const text = `${name.text}<${args.map(textOf).join(", ")}>`;
    const type = newStruct(c, text, identifierFor(text));
    type.origin = origin;
    meaning = typeMeaning(type);
  } else {
    const { syntax, scope } = specializations.definitionOf(c, origin);
    instantiating(c, syntax, scope, name.position, () => declare(c, syntax.declaration));
    meaning = scope.own(name.text)?.meaning ?? fail(CONSEQUENCE, "", name.position);
  }
  instances.set(key, meaning);
  return meaning;
}
