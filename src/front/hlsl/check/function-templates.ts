// The instances of function templates.
import { mapped } from "../../../base/lists.js";
import type { Context } from "../state/context.js";
import type { Template, TemplateValue } from "../state/template.js";
import type { Typed } from "../state/typed.js";
import { type HlslType, isArray } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import type { FunctionSyntax, NameSyntax } from "../syntax/ast.js";
import { derivesFrom } from "../values/costs.js";
import { deduce, functionSpecificity, unbound } from "./deduction.js";
import { newFunction } from "./functions.js";
import { argumentValues, bindParameters, instantiating, keyOfAll, quietly } from "./templates.js";

const signatureOf = (c: Context, { result, parameters }: UserFunction): string =>
  keyOfAll(c, [result, ...parameters]);

export function specializeFunction(
  c: Context,
  templates: readonly Template[],
  syntax: FunctionSyntax,
): void {
  const fn = newFunction(c, syntax, templates[0]?.owner);
  const listed = argumentValues(c, templates[0], syntax.head.name);
  const explicit = { fn, key: keyOfAll(c, listed), count: listed.length };
  const signature = signatureOf(c, fn);
  for (const { explicitFunctions } of templates) {
    const others = explicitFunctions.get(signature);
    if (others) others.push(explicit);
    else explicitFunctions.set(signature, [explicit]);
  }
}

function instanceWith(
  c: Context,
  template: Template,
  name: NameSyntax,
  given: readonly (TemplateValue | undefined)[],
): UserFunction {
  const { syntax, owner, functions, explicitFunctions } = template;
  const { scope, values } = bindParameters(c, template, given, name);
  const key = keyOfAll(c, values);
  const known = functions.get(key);
  if (known) return known;
  const declaration = syntax.declaration as FunctionSyntax;
  const fn = instantiating(c, syntax, scope, name.position, () =>
    newFunction(c, declaration, owner),
  );
  fn.specificity = functionSpecificity(syntax);
  const keys: string[] = [];
  for (const explicit of explicitFunctions.get(signatureOf(c, fn)) ?? []) {
    keys[explicit.count] ??= keyOfAll(c, values.slice(0, explicit.count));
    if (keys[explicit.count] === explicit.key) fn.define(explicit.fn);
  }
  functions.set(key, fn);
  return fn;
}

/** However large it is, an integer literal makes `T` an int. */
const deducedType = (c: Context, { type, literal }: Typed): HlslType =>
  typeof literal === "bigint" ? c.types.int : type;

const isDeducedFrom = (parameter: HlslType, argument: HlslType): boolean =>
  parameter === argument ||
  derivesFrom(argument, parameter) ||
  (isArray(parameter) && isArray(argument) && isDeducedFrom(parameter.element, argument.element));

/**
 * The instance that suits a call, if any does. It is loose if an argument has to be converted to a
 * type that was deduced, as when two arguments disagree about it. DXC would not consider it.
 */
export function functionInstance(
  c: Context,
  template: Template,
  name: NameSyntax,
  args: readonly Typed[],
): { fn: UserFunction; isLoose: boolean } | undefined {
  const { syntax } = template;
  // An overload may have a template's parameter where this one has a type's.
  const takesTemplate = syntax.parameters.some(({ isTemplate }) => isTemplate);
  const listed = (): TemplateValue[] => argumentValues(c, template, name);
  const explicit = takesTemplate ? quietly(listed) : listed();
  if (!explicit || explicit.length > syntax.parameters.length) return undefined;
  const bindings = unbound(syntax.parameters.slice(explicit.length));
  const deduced: number[] = [];
  // A literal takes the type that another argument gives.
  for (const wantsLiteral of [false, true]) {
    (syntax.declaration as FunctionSyntax).parameters.forEach(({ type, sizes }, i) => {
      if (!args[i] || (args[i].literal !== undefined) !== wantsLiteral) return;
      if (deduce(c, template.scope, type, deducedType(c, args[i]), bindings, sizes))
        deduced.push(i);
    });
  }
  const given = mapped(syntax.parameters, ({ name }, i) => explicit[i] ?? bindings.get(name));
  const fn = quietly(() => instanceWith(c, template, name, given));
  return (
    fn && {
      fn,
      isLoose: deduced.some((i) => !isDeducedFrom(fn.parameters[i], deducedType(c, args[i]))),
    }
  );
}
