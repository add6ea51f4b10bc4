// Declares templates, their specializations, and members that are defined outside them.
import { fail } from "../../../base/diagnostics.js";
import type { Context } from "../state/context.js";
import { Entity } from "../state/scope.js";
import { Template, type TemplateSource } from "../state/template.js";
import {
  declaredName,
  type FunctionSyntax,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { declare } from "./declarations.js";
import { specializeFunction } from "./function-templates.js";
import { declareFunction, overloadsIn } from "./functions.js";
import { lookUpPlain, scopeNamed } from "./names.js";
import { defineOuterMember, specialize } from "./struct-templates.js";

function isForward({ declaration }: TemplateSyntax): boolean {
  if (declaration.kind === Syntax.Function) return !declaration.body;
  return declaration.type.base.kind === Syntax.Struct && !declaration.type.base.members;
}

/** A definition, with the default arguments that only its first declaration has. */
function withDefaultsOf(earlier: TemplateSyntax, later: TemplateSource): TemplateSource {
  const parameters = later.parameters.map((each, i) => ({
    ...each,
    fallback: each.fallback ?? earlier.parameters[i]?.fallback,
  }));
  const { declaration } = later;
  if (declaration.kind !== Syntax.Function) return { ...later, parameters };
  const declared = (earlier.declaration as FunctionSyntax).parameters;
  const own = declaration.parameters.map((each, i) => ({
    ...each,
    initializer: each.initializer ?? declared[i].initializer,
  }));
  return { ...later, parameters, declaration: { ...declaration, parameters: own } };
}

/** A function's parameter types as they are written, down to some depth of template arguments. */
function spellingOf({ parameters, declaration }: TemplateSyntax, depth: number): string {
  const spell = (argument: TemplateArgument, left: number): string => {
    const base = argument.kind === Syntax.Type ? argument.base : argument;
    if (left > 0 && base.kind === Syntax.Number) return base.text;
    if (left === 0 || base.kind !== Syntax.Name) return "?";
    const index = parameters.findIndex(({ name }) => name === base.text);
    return index < 0 ? `${base.text}<${base.args?.map((x) => spell(x, left - 1))}>` : `#${index}`;
  };
  const types = (declaration as FunctionSyntax).parameters.map(({ type }) => spell(type, depth));
  return `${parameters.length} ${types.join()}`;
}

/** Types cannot be compared before they have arguments, so the nearest spelling is taken. */
function prototypeOf(
  templates: readonly Template[],
  syntax: TemplateSyntax,
  depths: readonly number[],
): Template | undefined {
  const prototypes = templates.filter((template) => isForward(template.syntax));
  for (const depth of depths) {
    const spelling = spellingOf(syntax, depth);
    const found = prototypes.find((template) => spellingOf(template.syntax, depth) === spelling);
    if (found) return found;
  }
  return undefined;
}

function declareFunctionTemplate(c: Context, syntax: TemplateSource, name: NameSyntax): void {
  const earlier = name.qualifier || name.args ? lookUpPlain(c, name) : undefined;
  const { templates } =
    earlier?.kind === Entity.Functions ? earlier : overloadsIn(c, c.scope, name);
  const home = name.qualifier && scopeNamed(c, name.qualifier);
  const scope = home ? home.reopened(c.scope) : c.scope;
  if (syntax.parameters.length === 0)
    return c.within(scope, () =>
      specializeFunction(c, templates, syntax.declaration as FunctionSyntax),
    );
  // A qualified name must have been declared, however its types were spelled then.
  const depths = home ? [Infinity, 1, 0] : isForward(syntax) ? [Infinity] : [Infinity, 1];
  const prototype = scope.owner ? undefined : prototypeOf(templates, syntax, depths);
  if (!prototype) {
    templates.push(new Template(syntax, scope));
    return;
  }
  prototype.syntax = withDefaultsOf(prototype.syntax, syntax);
  if (home) prototype.scope = scope;
}

/** A member of an instance of a struct template, whose arguments the current scope binds. */
export function declareOuterMember(c: Context, syntax: TemplateSource): void {
  const { declaration, parameters, ownParameters } = syntax;
  if (declaration.kind !== Syntax.Function) return declare(c, declaration);
  if (!ownParameters) return declareFunction(c, declaration, parameters.length === 0);
  declareFunctionTemplate(c, { ...syntax, parameters: ownParameters }, declaration.head.name);
}

export function declareTemplate(c: Context, written: TemplateSyntax): void {
  // Its own name takes the next place in the order, and it can see that.
  const syntax = { ...written, horizon: Math.min(c.horizon, c.declarationCount + 1) };
  declareSource(c, syntax);
  c.declarationCount = Math.max(c.declarationCount, syntax.horizon);
}

function declareSource(c: Context, syntax: TemplateSource): void {
  const { declaration, position } = syntax;
  const name = declaredName(declaration);
  const outer = name.qualifier?.args && lookUpPlain(c, name.qualifier);
  if (outer && outer.kind === Entity.Template) {
    outer.template.outerMembers.push(syntax);
    for (const instance of outer.template.instances.values()) {
      if (instance.kind === Entity.Type && instance.type.isComplete)
        defineOuterMember(c, instance.type, syntax);
    }
    return;
  }
  if (syntax.ownParameters)
    fail("not-a-template", `'${name.text}' is not a member of a template`, position);
  if (declaration.kind === Syntax.Function) return declareFunctionTemplate(c, syntax, name);
  const earlier =
    name.qualifier || name.args ? lookUpPlain(c, name) : c.scope.own(name.text)?.meaning;
  if (name.args) {
    if (earlier?.kind !== Entity.Template)
      fail("not-a-template", `'${name.text}' is not a template`, position);
    specialize(c, earlier.template, syntax);
  } else if (earlier?.kind === Entity.Template && isForward(earlier.template.syntax)) {
    earlier.template.syntax = withDefaultsOf(earlier.template.syntax, syntax);
  } else {
    c.declare(name.text, name.position, {
      kind: Entity.Template,
      template: new Template(syntax, c.scope),
    });
  }
}
