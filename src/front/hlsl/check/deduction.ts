// Works out a template's arguments from the types that it meets.
import { OBJECT_KINDS } from "../objects.js";
import {
  type ArraySizes,
  declaredName,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TemplateSyntax,
} from "../syntax/ast.js";
import { Form, HlslType, isArray, isNumeric } from "../types.js";
import { type Context } from "./context.js";
import type { TemplateValue } from "./templates.js";
import { Typed } from "./typed.js";

export type Bindings = Map<string, TemplateValue | undefined>;

/** The template arguments that a type was made with, if it is an instance of that name. */
function argumentsOf(
  c: Context,
  type: HlslType,
  name: NameSyntax,
): readonly TemplateValue[] | undefined {
  const count = (value: number): Typed => new Typed(c.types.int, c.tree.int(value));
  if (name.text === "vector" && isNumeric(type) && type.form !== Form.Matrix) {
    return [type.scalar, count(type.columns)];
  }
  if (name.text === "matrix" && type.form === Form.Matrix) {
    return [type.scalar, count(type.rows), count(type.columns)];
  }
  if (type.object && type.object === OBJECT_KINDS().get(name.text)) {
    return [type.element, count(type.count)];
  }
  const { origin, base } = type;
  if (origin && declaredName(origin.template.syntax.declaration).text === name.text)
    return origin.args;
  return base && argumentsOf(c, base, name);
}

/** Binds the parameters that stand in `pattern` to the matching parts of `value`. */
export function deduce(
  c: Context,
  pattern: TemplateArgument,
  value: TemplateValue,
  bindings: Bindings,
  sizes: ArraySizes = pattern.kind === Syntax.Type ? pattern.sizes : [],
): void {
  for (const size of sizes) {
    if (!(value instanceof HlslType) || !isArray(value)) return;
    if (size) deduce(c, size, new Typed(c.types.int, c.tree.int(value.count)), bindings);
    value = value.element;
  }
  const name = pattern.kind === Syntax.Type ? pattern.base : pattern;
  if (name.kind !== Syntax.Name) return;
  if (!name.qualifier && bindings.has(name.text)) {
    bindings.set(name.text, bindings.get(name.text) ?? value);
  } else if (name.args && value instanceof HlslType) {
    const actual = argumentsOf(c, value, name) ?? [];
    name.args.forEach((inner, i) => actual[i] && deduce(c, inner, actual[i], bindings));
  }
}

export const unbound = ({ parameters }: TemplateSyntax): Bindings =>
  new Map(parameters.map(({ name }) => [name, undefined]));

/** More is more specific: what the patterns spell out, less what they leave open. */
export function specificity(syntax: TemplateSyntax): number {
  const weigh = (argument: TemplateArgument): number => {
    const name = argument.kind === Syntax.Type ? argument.base : argument;
    const inner = name.kind === Syntax.Name ? (name.args ?? []) : [];
    return inner.reduce((sum, each) => sum + 1 + weigh(each), 0);
  };
  const { declaration, parameters } = syntax;
  const patterns =
    declaration.kind === Syntax.Function
      ? declaration.parameters.map(({ type }) => type)
      : [declaredName(declaration)];
  return patterns.reduce((sum, each) => sum + weigh(each), 0) * 2 - parameters.length;
}
