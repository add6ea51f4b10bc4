// A template is its syntax. An instance is that syntax, checked in a scope that binds the parameters.
import { fail, Fault } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  declaredName,
  type FunctionSyntax,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { Form, HlslType, identifierFor } from "../types.js";
import { CONSEQUENCE, type Context } from "./context.js";
import { toNumeric } from "./conversions.js";
import { declare } from "./declarations.js";
import { type Bindings, deduce, specificity, unbound } from "./deduction.js";
import { expression } from "./expressions.js";
import { overloadsIn, UserFunction } from "./functions.js";
import { lookUp, lookUpPlain } from "./names.js";
import { Entity, type Meaning, Scope } from "./scope.js";
import { completeStruct, newStruct, typeMeaning } from "./structs.js";
import { resolveType, typeArgument } from "./type-names.js";
import { Typed } from "./typed.js";

const MAX_TEMPLATE_DEPTH = 128;
const MAX_TEMPLATE_INSTANCES = 20_000;

/** A type, or a constant. */
export type TemplateValue = HlslType | Typed;

export class Template {
  readonly specializations: TemplateSyntax[] = [];
  /** A struct's members that are defined outside it. */
  readonly outerMembers: TemplateSyntax[] = [];
  readonly instances = new Map<string, Meaning>();
  readonly functions = new Map<string, UserFunction>();

  constructor(
    public syntax: TemplateSyntax,
    readonly scope: Scope,
  ) {}
}

function keyOf(c: Context, value: TemplateValue): string {
  if (value instanceof HlslType) return `#${c.types.idOf(value)}`;
  const constant = value.node.value;
  return `${typeof constant === "boolean" ? Number(constant) : constant}`;
}

const keyOfAll = (c: Context, values: readonly TemplateValue[]): string =>
  values.map((value) => keyOf(c, value)).join();
const textOf = (value: TemplateValue): string =>
  value instanceof HlslType ? value.name : `${value.node.value}`;

function bind(c: Context, scope: Scope, name: string, value: TemplateValue, at: Position): void {
  const meaning: Meaning =
    value instanceof HlslType ? typeMeaning(value) : { kind: Entity.Value, use: () => value };
  c.declare(name, at, meaning, scope);
}

function parameterScope(parent: Scope): Scope {
  const scope = new Scope(parent);
  scope.isInTemplate = true;
  return scope;
}

function scopeOf(c: Context, template: Template, bindings: Bindings, at: Position): Scope {
  const scope = parameterScope(template.scope);
  for (const [name, value] of bindings) if (value) bind(c, scope, name, value, at);
  return scope;
}

function argumentValue(c: Context, argument: TemplateArgument): TemplateValue {
  // The parser cannot know that `T::Inner` is a type, or that a reused name is not.
  const name = argument.kind === Syntax.Type ? argument.base : argument;
  const meaning = name.kind === Syntax.Name ? lookUp(c, name) : undefined;
  const syntax = meaning?.kind === Entity.Value && name.kind === Syntax.Name ? name : argument;
  if (syntax.kind === Syntax.Type || meaning?.kind === Entity.Type) return typeArgument(c, syntax);
  const value = expression(c, syntax);
  if (value.type.form === Form.Scalar && value.node.value !== undefined) return value;
  return fail("not-constant", "a template argument must be a type or a constant", syntax.position);
}

/** Binds a template's parameters to what is given, or else to their defaults. */
function bindParameters(
  c: Context,
  template: Template,
  given: readonly (TemplateValue | undefined)[],
  { text, position }: NameSyntax,
): { scope: Scope; values: TemplateValue[] } {
  const { parameters } = template.syntax;
  const refuse = (why: string): never =>
    fail("invalid-template-argument", `'${text}' ${why}`, position);
  if (given.length > parameters.length)
    refuse(`takes only ${parameters.length} template arguments`);
  const scope = parameterScope(template.scope);
  const values = c.within(scope, () =>
    parameters.map(({ name, type, fallback }, i) => {
      let value =
        given[i] ??
        (fallback ? argumentValue(c, fallback) : refuse(`needs an argument for '${name}'`));
      if (value instanceof HlslType !== !type)
        refuse(`needs a ${type ? "constant" : "type"} for '${name}'`);
      if (type && value instanceof Typed) {
        const wanted = resolveType(c, type);
        if (wanted.form !== Form.Scalar) refuse(`cannot have a parameter of type ${wanted.name}`);
        value = new Typed(wanted, c.tree.folded(toNumeric(c, value, wanted)));
      }
      bind(c, scope, name, value, position);
      return value;
    }),
  );
  return { scope, values };
}

/** Undefined if `work` meets an error: a candidate that cannot be instantiated is no candidate. */
function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (caught) {
    if (caught instanceof Fault && caught.code !== "limit-exceeded" && caught.code !== CONSEQUENCE)
      return undefined;
    throw caught;
  }
}

/** The scope in which a specialization's own arguments come to `values`, if there is one. */
function match(
  c: Context,
  template: Template,
  syntax: TemplateSyntax,
  name: NameSyntax,
  values: readonly TemplateValue[],
): Scope | undefined {
  const bindings = unbound(syntax);
  const patterns = name.args ?? [];
  patterns.forEach((pattern, i) => values[i] && deduce(c, pattern, values[i], bindings));
  if ([...bindings.values()].includes(undefined)) return undefined;
  const scope = scopeOf(c, template, bindings, name.position);
  return quietly(() => {
    const own = c.within(scope, () => patterns.map((pattern) => argumentValue(c, pattern)));
    const matches =
      keyOfAll(c, bindParameters(c, template, own, name).values) === keyOfAll(c, values);
    return matches ? scope : undefined;
  });
}

function instantiating<T>(c: Context, scope: Scope, at: Position, work: () => T): T {
  const { horizon, frame, block } = c;
  try {
    if (++c.templateDepth > MAX_TEMPLATE_DEPTH) {
      fail("limit-exceeded", `templates are nested more than ${MAX_TEMPLATE_DEPTH} deep`, at);
    }
    if (++c.templateInstances > MAX_TEMPLATE_INSTANCES) {
      fail("limit-exceeded", `templates have more than ${MAX_TEMPLATE_INSTANCES} instances`, at);
    }
    Object.assign(c, { horizon: Infinity, frame: undefined, block: c.prologue });
    return c.within(scope, work);
  } finally {
    c.templateDepth--;
    Object.assign(c, { horizon, frame, block });
    c.tree.position = at;
  }
}

function defineOuterMember(c: Context, type: HlslType, syntax: TemplateSyntax): void {
  const { template, args } = type.origin as NonNullable<HlslType["origin"]>;
  const scope = match(
    c,
    template,
    syntax,
    declaredName(syntax.declaration).qualifier as NameSyntax,
    args,
  );
  if (scope) instantiating(c, scope, syntax.position, () => declare(c, syntax.declaration));
}

/** The struct, alias or variable that `name<arguments>` means. */
export function instanceOf(c: Context, template: Template, name: NameSyntax): Meaning {
  const given = name.args?.map((argument) => argumentValue(c, argument)) ?? [];
  const primary = bindParameters(c, template, given, name);
  const { values } = primary;
  const key = keyOfAll(c, values);
  const known = template.instances.get(key);
  if (known) return known;

  let best = { syntax: template.syntax, scope: primary.scope, weight: -Infinity };
  for (const syntax of template.specializations) {
    const scope = match(c, template, syntax, declaredName(syntax.declaration), values);
    const weight = specificity(syntax);
    if (scope && weight > best.weight) best = { syntax, scope, weight };
  }
  const { declaration } = best.syntax;
  const struct = declaration.kind === Syntax.Variables && declaration.type.base;
  return instantiating(c, best.scope, name.position, () => {
    if (!struct || struct.kind !== Syntax.Struct) {
      declare(c, declaration);
      const meaning = best.scope.own(name.text)?.meaning ?? fail(CONSEQUENCE, "", name.position);
      template.instances.set(key, meaning);
      return meaning;
    }
    const text = `${name.text}<${values.map(textOf).join(", ")}>`;
    const type = newStruct(c, text, identifierFor(text));
    const meaning = typeMeaning(type);
    type.origin = { template, args: values };
    template.instances.set(key, meaning);
    c.declare(name.text, struct.position, meaning);
    completeStruct(c, type, struct);
    for (const member of template.outerMembers) defineOuterMember(c, type, member);
    return meaning;
  });
}

/** The instance of a function template that suits a call, if any does. */
export function functionInstance(
  c: Context,
  template: Template,
  name: NameSyntax,
  args: readonly Typed[],
): UserFunction | undefined {
  const { syntax } = template;
  const declaration = syntax.declaration as FunctionSyntax;
  const explicit = name.args?.map((argument) => argumentValue(c, argument)) ?? [];
  const bindings = unbound(syntax);
  // A literal takes the type that another argument gives.
  for (const wantsLiteral of [false, true]) {
    declaration.parameters.forEach(({ type, sizes }, i) => {
      if (!args[i] || (args[i].literal !== undefined) !== wantsLiteral) return;
      deduce(c, type, args[i].type, bindings, sizes);
    });
  }
  const given = syntax.parameters.map(
    (parameter, i) => explicit[i] ?? bindings.get(parameter.name),
  );
  if (explicit.length > given.length) return undefined;
  return quietly(() => {
    const { scope, values } = bindParameters(c, template, given, name);
    const key = keyOfAll(c, values);
    let fn = template.functions.get(key);
    if (fn) return fn;
    const { owner } = template.scope;
    fn = instantiating(c, scope, name.position, () => new UserFunction(c, declaration, owner));
    fn.specificity = specificity(syntax);
    for (const { declaration: special } of template.specializations) {
      const own = c.within(
        template.scope,
        () => new UserFunction(c, special as FunctionSyntax, owner),
      );
      const listed = c.within(
        template.scope,
        () => own.syntax.head.name.args?.map((x) => argumentValue(c, x)) ?? [],
      );
      const agrees = listed.every(
        (value, i) => values[i] && keyOf(c, value) === keyOf(c, values[i]),
      );
      if (agrees && own.hasSignatureOf(fn) && own.result === fn.result) fn.define(c, own);
    }
    template.functions.set(key, fn);
    return fn;
  });
}

export function declareTemplate(c: Context, syntax: TemplateSyntax): void {
  const { declaration, position } = syntax;
  const name = declaredName(declaration);
  const outer = name.qualifier?.args && lookUpPlain(c, name.qualifier);
  if (outer && outer.kind === Entity.Template) {
    outer.template.outerMembers.push(syntax);
    for (const instance of outer.template.instances.values()) {
      if (instance.kind === Entity.Type) defineOuterMember(c, instance.type, syntax);
    }
    return;
  }
  const earlier =
    name.qualifier || name.args ? lookUpPlain(c, name) : c.scope.own(name.text)?.meaning;
  if (declaration.kind === Syntax.Function) {
    const { templates } =
      earlier?.kind === Entity.Functions ? earlier : overloadsIn(c, c.scope, name);
    if (syntax.parameters.length === 0) {
      for (const template of templates) template.specializations.push(syntax);
      return;
    }
    const prototype = templates.find((template) => isPrototypeOf(template.syntax, syntax));
    if (prototype) prototype.syntax = syntax;
    else templates.push(new Template(syntax, c.scope));
  } else if (name.args) {
    if (earlier?.kind !== Entity.Template)
      fail("not-a-template", `'${name.text}' is not a template`, position);
    earlier.template.specializations.push(syntax);
  } else if (earlier?.kind === Entity.Template && isForward(earlier.template.syntax)) {
    const { parameters } = earlier.template.syntax;
    const merged = syntax.parameters.map((p, i) => ({
      ...p,
      fallback: p.fallback ?? parameters[i]?.fallback,
    }));
    earlier.template.syntax = { ...syntax, parameters: merged };
  } else {
    c.declare(name.text, name.position, {
      kind: Entity.Template,
      template: new Template(syntax, c.scope),
    });
  }
}

function isForward({ declaration }: TemplateSyntax): boolean {
  if (declaration.kind === Syntax.Function) return !declaration.body;
  return declaration.type.base.kind === Syntax.Struct && !declaration.type.base.members;
}

function isPrototypeOf(earlier: TemplateSyntax, later: TemplateSyntax): boolean {
  const shape = ({ parameters, declaration }: TemplateSyntax): string => {
    const names = parameters.map(({ name }) => name);
    const types = (declaration as FunctionSyntax).parameters.map(({ type: { base } }) =>
      base.kind !== Syntax.Name || names.includes(base.text) ? "" : base.text,
    );
    return `${names.length} ${types.join()} ${types.length}`;
  };
  return isForward(earlier) && shape(earlier) === shape(later);
}
