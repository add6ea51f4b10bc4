// Binds a template's parameters to arguments.
import { fail, Fault } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { CONSEQUENCE, type Context } from "../state/context.js";
import { Entity, type Meaning, Scope, TypeMeaning, ValueMeaning } from "../state/scope.js";
import { Template, type TemplateSource, type TemplateValue } from "../state/template.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType } from "../state/types.js";
import {
  declaredName,
  Modifier,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TemplateParameter,
  type TypeSyntax,
  typeSyntaxOf,
} from "../syntax/ast.js";
import { OBJECT_KINDS } from "../syntax/objects.js";
import { toNumeric } from "../values/conversions.js";
import type { Bindings } from "./deduction.js";
import { expression } from "./expressions.js";
import { lookUpLazily, lookUpPlain } from "./names.js";
import { completed } from "./struct-templates.js";
import { modifiersOf, resolveType, typeArgument } from "./type-names.js";

const MAX_TEMPLATE_DEPTH = 128;
const MAX_TEMPLATE_INSTANCES = 20_000;

function keyOf(c: Context, value: TemplateValue): string {
  if (typeof value === "string") return value;
  if (!(value instanceof Typed)) return `#${c.types.idOf(value)}`;
  const constant = value.node.value;
  return `${typeof constant === "boolean" ? Number(constant) : constant}`;
}

export const keyOfAll = (c: Context, values: readonly TemplateValue[]): string =>
  mapped(values, (value) => keyOf(c, value)).join();

export function textOf(value: TemplateValue): string {
  if (value instanceof Typed) return `${value.node.value}`;
  if (value instanceof Template) return declaredName(value.syntax.declaration).text;
  return typeof value === "string" ? value : value.name;
}

function bind(c: Context, scope: Scope, name: string, value: TemplateValue, at: Position): void {
  let meaning: Meaning;
  if (value instanceof Typed) meaning = new ValueMeaning(() => value);
  else if (value instanceof Template) meaning = { kind: Entity.Template, template: value };
  else if (typeof value === "string") meaning = { kind: Entity.BuiltInTemplate, name: value };
  else
    meaning = value.isConst
      ? new TypeMeaning(value.element, Modifier.Const)
      : new TypeMeaning(value);
  c.declare(name, at, meaning, scope);
}

function parameterScope(parent: Scope): Scope {
  const scope = new Scope(parent);
  scope.isInTemplate = true;
  return scope;
}

export function scopeOf(c: Context, template: Template, bindings: Bindings, at: Position): Scope {
  const scope = parameterScope(template.scope);
  for (const [name, value] of bindings) if (value) bind(c, scope, name, value, at);
  return scope;
}

function templateNamed(c: Context, argument: TemplateArgument): TemplateValue {
  const name = argument.kind === Syntax.Type ? argument.base : argument;
  if (name.kind === Syntax.Name && !name.args) {
    const meaning = lookUpPlain(c, name);
    if (meaning?.kind === Entity.Template) return meaning.template;
    if (meaning?.kind === Entity.BuiltInTemplate) return meaning.name;
    if (meaning?.kind === Entity.Type && meaning.type.origin) return meaning.type.origin.template;
    const isBuiltIn = /^(?:vector|matrix)$/.test(name.text) || OBJECT_KINDS().has(name.text);
    if (!meaning && isBuiltIn) return name.text;
  }
  return fail("invalid-template-argument", "expected a template", argument.position);
}

/** What is written after a template's name. */
export const argumentValues = (
  c: Context,
  template: Template | undefined,
  { args = [] }: NameSyntax,
): TemplateValue[] =>
  mapped(args, (each, i) => argumentValue(c, each, template?.syntax.parameters[i]));

/** For a built-in template, which needs its types whole. */
export const completedArguments = (c: Context, name: NameSyntax): TemplateValue[] =>
  argumentValues(c, undefined, name).map((value) => completed(c, value));

export function argumentValue(
  c: Context,
  argument: TemplateArgument,
  parameter?: TemplateParameter,
): TemplateValue {
  if (parameter?.isTemplate) return templateNamed(c, argument);
  const value = unqualifiedValue(c, argument);
  if (value instanceof Typed) return value;
  const syntax = argument.kind === Syntax.Name ? typeSyntaxOf(argument) : (argument as TypeSyntax);
  return modifiersOf(c, syntax) & Modifier.Const ? c.types.constant(value) : value;
}

function unqualifiedValue(c: Context, argument: TemplateArgument): HlslType | Typed {
  // The parser cannot know that `T::Inner` is a type, or that a reused name is not.
  const name = argument.kind === Syntax.Type ? argument.base : argument;
  const meaning = name.kind === Syntax.Name ? lookUpLazily(c, name) : undefined;
  const isArray = argument.kind === Syntax.Type && argument.sizes.length > 0;
  if (meaning?.kind === Entity.Type && meaning.type.origin && !isArray) return meaning.type;
  const syntax = meaning?.kind === Entity.Value && name.kind === Syntax.Name ? name : argument;
  if (syntax.kind === Syntax.Type || meaning?.kind === Entity.Type) return typeArgument(c, syntax);
  const value = expression(c, syntax);
  if (value.type.form === Form.Scalar && value.node.value !== undefined) return value;
  return fail("not-constant", "a template argument must be a type or a constant", syntax.position);
}

/** Binds a template's parameters to what is given, or else to their defaults. */
export function bindParameters(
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
  const values = c.within(
    scope,
    () =>
      mapped(parameters, (parameter, i) => {
        const { name, isTemplate, type, fallback } = parameter;
        let value =
          given[i] ??
          (fallback
            ? argumentValue(c, fallback, parameter)
            : refuse(`needs an argument for '${name}'`));
        if (!isTemplate && !(value instanceof (type ? Typed : HlslType)))
          refuse(`needs a ${type ? "constant" : "type"} for '${name}'`);
        if (type && value instanceof Typed) {
          const wanted = resolveType(c, type);
          if (wanted.form !== Form.Scalar) refuse(`cannot have a parameter of type ${wanted.name}`);
          value = new Typed(wanted, c.tree.folded(toNumeric(c, value, wanted)));
        }
        bind(c, scope, name, value, position);
        return value;
      }),
    template.syntax.horizon,
  );
  return { scope, values };
}

/** Undefined if `work` meets an error: a candidate that cannot be instantiated is no candidate. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (caught) {
    if (caught instanceof Fault && caught.code !== "limit-exceeded" && caught.code !== CONSEQUENCE)
      return undefined;
    throw caught;
  }
}

export function instantiating<T>(
  c: Context,
  { horizon }: TemplateSource,
  scope: Scope,
  at: Position,
  work: () => T,
): T {
  const { frame, block, isEvaluated } = c;
  try {
    if (++c.templateDepth > MAX_TEMPLATE_DEPTH) {
      fail("limit-exceeded", `templates are nested more than ${MAX_TEMPLATE_DEPTH} deep`, at);
    }
    if (++c.templateInstances > MAX_TEMPLATE_INSTANCES) {
      fail("limit-exceeded", `templates have more than ${MAX_TEMPLATE_INSTANCES} instances`, at);
    }
    Object.assign(c, { frame: undefined, block: c.prologue, isEvaluated: true });
    return c.within(scope, work, horizon);
  } finally {
    c.templateDepth--;
    Object.assign(c, { frame, block, isEvaluated });
    c.tree.position = at;
  }
}
