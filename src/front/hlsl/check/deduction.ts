// Works out a template's arguments from the types that it meets.
import type { Context } from "../state/context.js";
import { Entity, type Scope } from "../state/scope.js";
import type { TemplateValue } from "../state/template.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType, isArray, isNumeric } from "../state/types.js";
import {
  type ArraySizes,
  declaredName,
  type FunctionSyntax,
  Modifier,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TemplateParameter,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { lookUpPlain } from "./names.js";
import { instantiating, quietly, textOf } from "./templates.js";

export type Bindings = Map<string, TemplateValue | undefined>;

type Making = readonly [template: TemplateValue, ...args: TemplateValue[]];

/** The template and the arguments that a type was made from. A scalar counts as a vector. */
function makingOf(c: Context, type: HlslType): Making | undefined {
  const { form, scalar, object, origin } = type;
  const count = (value: number): Typed => new Typed(c.types.int, c.tree.int(value));
  if (form === Form.Matrix) return ["matrix", scalar, count(type.rows), count(type.columns)];
  if (isNumeric(type)) return ["vector", scalar, count(type.columns)];
  if (object) return [object.name, type.element, count(type.count)];
  return origin && [origin.template, ...origin.args];
}

/** The template arguments of a type or of its base, if that is an instance of this name. */
function argumentsOf(c: Context, type: HlslType, name: string): TemplateValue[] | undefined {
  const [template, ...args] = makingOf(c, type) ?? [];
  if (template && textOf(template) === name) return args;
  return type.base && argumentsOf(c, type.base, name);
}

/** The arguments with which an alias template, such as `Row<T>`, would give this type. */
function aliasArguments(
  c: Context,
  scope: Scope,
  type: HlslType,
  name: NameSyntax,
): readonly (TemplateValue | undefined)[] | undefined {
  const meaning = quietly(() => c.within(scope, () => lookUpPlain(c, name), Infinity));
  if (meaning?.kind !== Entity.Template) return undefined;
  const { parameters, declaration } = meaning.template.syntax;
  if (declaration.kind !== Syntax.Variables || !(declaration.type.modifiers & Modifier.Typedef))
    return undefined;
  const { template } = meaning;
  const bindings = unbound(parameters);
  // Counting it as an instance stops an alias that names itself.
  instantiating(c, template.syntax, template.scope, c.tree.position, () =>
    deduce(c, template.scope, declaration.type, type, bindings),
  );
  return parameters.map((parameter) => bindings.get(parameter.name));
}

/**
 * Binds the parameters that stand in `pattern` to the matching parts of `value`. Gives true if it
 * met any. `scope` is where the pattern was written.
 */
export function deduce(
  c: Context,
  scope: Scope,
  pattern: TemplateArgument,
  value: TemplateValue,
  bindings: Bindings,
  sizes: ArraySizes = pattern.kind === Syntax.Type ? pattern.sizes : [],
): boolean {
  let isMet = false;
  if (isConstPattern(pattern) && value instanceof HlslType && value.isConst) value = value.element;
  for (const size of sizes) {
    if (!(value instanceof HlslType) || !isArray(value)) return isMet;
    const count = new Typed(c.types.int, c.tree.int(value.count));
    if (size && deduce(c, scope, size, count, bindings)) isMet = true;
    value = value.element;
  }
  const name = pattern.kind === Syntax.Type ? pattern.base : pattern;
  if (name.kind !== Syntax.Name) return isMet;
  const isParameter = !name.qualifier && bindings.has(name.text);
  if (isParameter && !name.args) {
    bindings.set(name.text, bindings.get(name.text) ?? value);
    return true;
  }
  if (!name.args || !(value instanceof HlslType)) return isMet;
  let { text } = name;
  const template = isParameter && makingOf(c, value)?.[0];
  if (template) {
    bindings.set(text, bindings.get(text) ?? template);
    text = textOf(template);
    isMet = true;
  }
  const actual = argumentsOf(c, value, text) ?? aliasArguments(c, scope, value, name) ?? [];
  name.args.forEach((inner, i) => {
    const part = actual[i];
    if (part && deduce(c, scope, inner, part, bindings)) isMet = true;
  });
  return isMet;
}

export const unbound = (parameters: readonly TemplateParameter[]): Bindings =>
  new Map(parameters.map(({ name }) => [name, undefined]));

/** Less than any difference between two patterns. `<T, T>` is more specific than `<T, U>`. */
const PARAMETER_WEIGHT = 1e-9;

const sum = (weights: readonly number[]): number =>
  weights.reduce((total, each) => total + each, 0);

const weightAround = (parts: readonly number[]): number =>
  parts.every((part) => part === 1) ? 1 : (sum(parts) + 1) / (parts.length + 2);

/** A bare parameter weighs 0, a pattern without any 1, and all others something between. */
function weightOf(
  parameters: readonly TemplateParameter[],
  pattern: TemplateArgument,
  sizes: ArraySizes = pattern.kind === Syntax.Type ? pattern.sizes : [],
): number {
  const weigh = (part: TemplateArgument | undefined): number =>
    part ? weightOf(parameters, part) : 0;
  const name = pattern.kind === Syntax.Type ? pattern.base : pattern;
  if (name.kind !== Syntax.Name) return 1;
  const isParameter = !name.qualifier && parameters.some((each) => each.name === name.text);
  const parts = name.args?.map(weigh) ?? [];
  const element = isParameter && !name.args ? 0 : weightAround(isParameter ? [0, ...parts] : parts);
  return sizes.reduce((inner, size) => weightAround([inner, weigh(size)]), element);
}

const isConstPattern = (pattern: TemplateArgument): boolean =>
  pattern.kind === Syntax.Type && (pattern.modifiers & Modifier.Const) !== 0;

/** Of the arguments after a name, as in `Box<vector<T, 2>>`. More is more specific. */
export function nameSpecificity(
  { parameters, declaration }: TemplateSyntax,
  name = declaredName(declaration),
): number {
  const weights = name.args?.map(
    (each) => weightOf(parameters, each) + Number(isConstPattern(each)),
  );
  return sum(weights ?? []) - parameters.length * PARAMETER_WEIGHT;
}

/** The same of a function's parameters. */
export function functionSpecificity({ parameters, declaration }: TemplateSyntax): number {
  const weights = (declaration as FunctionSyntax).parameters.map(({ type, sizes }) =>
    weightOf(parameters, type, sizes),
  );
  return sum(weights) - parameters.length * PARAMETER_WEIGHT;
}
