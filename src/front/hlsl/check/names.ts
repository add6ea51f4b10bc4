// Looks names up.
import { fail } from "../../../base/diagnostics.js";
import { didYouMean } from "../../../base/suggest.js";
import { builtInValue } from "../intrinsics/constants.js";
import { findIntrinsic } from "../intrinsics/index.js";
import { CONSEQUENCE, type Context } from "../state/context.js";
import { Entity, type Meaning, type Scope, TypeMeaning } from "../state/scope.js";
import type { Typed } from "../state/typed.js";
import type { HlslType } from "../state/types.js";
import { NameSyntax } from "../syntax/ast.js";
import { derivesFrom } from "../values/costs.js";
import { selectPath, upcast } from "../values/parts.js";
import { completed, instanceOf } from "./struct-templates.js";
import { builtInType } from "./type-names.js";

export const fullName = ({ qualifier, text }: NameSyntax): string =>
  qualifier?.text ? `${fullName(qualifier)}::${text}` : text;

/** What the user has declared under the name, with a template's arguments not yet applied. */
export function lookUpPlain(c: Context, name: NameSyntax): Meaning | undefined {
  const { qualifier, text } = name;
  const declared = qualifier
    ? scopeNamed(c, qualifier)?.member(text, c.horizon)
    : c.scope.find(text, c.horizon);
  if (declared) c.diagnostics.observer?.used(name.position, declared);
  if (declared?.meaning.kind === Entity.Broken) fail(CONSEQUENCE, "", name.position);
  return declared?.meaning;
}

/** A struct that it gives may still be waiting for its members. */
export function lookUpLazily(c: Context, name: NameSyntax): Meaning | undefined {
  const meaning = lookUpPlain(c, name);
  if (meaning?.kind === Entity.Template) return instanceOf(c, meaning.template, name);
  if (meaning?.kind === Entity.BuiltInTemplate)
    return new TypeMeaning(
      builtInType(c, new NameSyntax(meaning.name, name.position, undefined, name.args)) as HlslType,
    );
  // Inside a template's instance, its bare name is that instance.
  const template = name.args && meaning?.kind === Entity.Type && meaning.type.origin?.template;
  return template ? instanceOf(c, template, name) : meaning;
}

export function lookUp(c: Context, name: NameSyntax): Meaning | undefined {
  const meaning = lookUpLazily(c, name);
  if (meaning?.kind === Entity.Type) completed(c, meaning.type);
  return meaning;
}

/** Undefined for `vk`, unless the user has a namespace of that name too. */
export function scopeNamed(c: Context, name: NameSyntax): Scope | undefined {
  if (name.text === "") return c.globalScope;
  const meaning = lookUp(c, name);
  if (meaning?.kind === Entity.Namespace) return meaning.scope;
  if (meaning?.kind === Entity.Type && meaning.type.scope) return meaning.type.scope;
  if (name.text === "vk") return undefined;
  const message = `'${fullName(name)}' is not a namespace, a struct or an enum`;
  return fail("undeclared-identifier", message, name.position);
}

/** After a dot, where `Base::name` reaches what a derived struct hides. */
export function findMember(c: Context, struct: HlslType, name: NameSyntax): Meaning | undefined {
  const scope = name.qualifier ? scopeNamed(c, name.qualifier) : struct.scope;
  const owner = scope?.owner;
  if (!owner || (owner !== struct && !derivesFrom(struct, owner))) return undefined;
  const declared = scope.member(name.text);
  if (declared) c.diagnostics.observer?.used(name.position, declared);
  return declared?.meaning;
}

export function undeclared(c: Context, name: NameSyntax, what: string, more: string[] = []): never {
  const scope = name.qualifier && scopeNamed(c, name.qualifier);
  const text = fullName(name);
  if (text.startsWith("vk::"))
    fail("unsupported-feature", `'${text}' is not supported`, name.position);
  const later = (scope ?? c.scope).find(name.text, Infinity);
  return fail("undeclared-identifier", `undeclared ${what} '${text}'`, name.position, {
    hint: later
      ? "it is declared only further down"
      : didYouMean(name.text, scope?.memberNames() ?? [...c.scope.visibleNames(), ...more]),
  });
}

/** `this`, as the struct that declares one of its members. */
export function selfAs(c: Context, owner: HlslType, name: string): Typed {
  const self = c.frame?.self?.();
  if (self && (self.type === owner || derivesFrom(self.type, owner))) return upcast(c, self, owner);
  return c.fail("missing-object", `'${name}' needs an object of type ${owner.name}`);
}

export function valueNamed(c: Context, name: NameSyntax): Typed {
  const meaning = lookUp(c, name);
  c.tree.position = name.position;
  if (meaning?.kind === Entity.Value) return meaning.use();
  if (meaning?.kind === Entity.Field) {
    return selectPath(c, selfAs(c, meaning.owner, name.text), meaning.path);
  }
  const text = fullName(name);
  if (meaning || c.types.find(text) || findIntrinsic(text)) {
    c.fail("not-a-value", `'${text}' is not a value`);
  }
  if (text === "this" && c.frame?.self) return c.frame.self();
  return builtInValue(c, text) ?? undeclared(c, name, "identifier");
}
