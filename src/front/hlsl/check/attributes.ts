// Checks attributes, and reads their arguments.
import { fail } from "../../../base/diagnostics.js";
import type { Context } from "../state/context.js";
import { type Attribute, type ExpressionSyntax, Syntax } from "../syntax/ast.js";
import { constantInteger } from "./expressions.js";

/** Warns of those that mean nothing. */
export function checkAttributes(c: Context, attributes: readonly Attribute[]): void {
  for (let i = 0; i < attributes.length; i++) {
    const { name, isKnown, position } = attributes[i];
    if (isKnown) continue;

    c.warn("unknown-attribute", `unknown attribute '${name}' is ignored`, position);
  }
}

export function attributeArgument(attribute: Attribute, index: number): ExpressionSyntax {
  const { name, args, position } = attribute;
  if (index < args.length) return args[index];
  const wanted = index === 0 ? "an argument" : `${index + 1} arguments`;
  return fail("invalid-attribute", `'${name}' needs ${wanted}`, position);
}

export function attributeInteger(c: Context, attribute: Attribute, index = 0): number {
  const syntax = attributeArgument(attribute, index);
  const value = constantInteger(c, syntax, "an attribute's argument");
  if (value >= 0 && value <= 0xffffffff) return value;
  return fail("invalid-attribute", `'${attribute.name}' cannot be ${value}`, syntax.position);
}

/** For a number of things, of which there must be some. */
export function attributeCount(c: Context, attribute: Attribute): number {
  return (
    attributeInteger(c, attribute) ||
    fail("invalid-attribute", `'${attribute.name}' must be at least 1`, attribute.args[0].position)
  );
}

export function attributeText(attribute: Attribute, index = 0): string {
  const syntax = attributeArgument(attribute, index);
  if (syntax.kind === Syntax.String) return syntax.text;
  return fail("invalid-attribute", `'${attribute.name}' needs a string`, syntax.position);
}

/** What a table has for the attribute's string, whatever its case. */
export function attributeChoice<T>(attribute: Attribute, choices: Record<string, T>): T {
  const text = attributeText(attribute);
  const key = Object.keys(choices).find((each) => each.toLowerCase() === text.toLowerCase());
  if (key !== undefined) return choices[key];
  const message = `'${attribute.name}' cannot be "${text}"`;
  return fail("invalid-attribute", message, attribute.args[0].position, {
    hint: `it is one of ${Object.keys(choices).join(", ")}`,
  });
}
