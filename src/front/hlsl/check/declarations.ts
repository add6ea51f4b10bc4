// Declarations, in a file, a namespace, a struct or a function.
import { fail } from "../../../base/diagnostics.js";
import type { Context } from "../state/context.js";
import { Entity, NamespaceMeaning, Scope, TypeMeaning } from "../state/scope.js";
import { Form, type HlslType } from "../state/types.js";
import {
  type DeclarationSyntax,
  type Declarator,
  Modifier,
  type NameSyntax,
  Syntax,
  type TypeSyntax,
  type VariablesSyntax,
} from "../syntax/ast.js";
import { toCondition } from "../values/conversions.js";
import { checkAttributes } from "./attributes.js";
import { noteDependence } from "./dependence.js";
import { expression, unevaluated } from "./expressions.js";
import { declareBuffer } from "./externals.js";
import { declareFunction, overloadsIn } from "./functions.js";
import { addNeeds } from "./inline-spirv.js";
import { lookUpPlain, scopeNamed, undeclared } from "./names.js";
import { addAnonymous } from "./structs.js";
import { declareTemplate } from "./template-declarations.js";
import { aliasedType, modifiersOf, resolveType, withSizes } from "./type-names.js";
import { declareVariable } from "./variables.js";

type Of<Kind extends Syntax> = Extract<DeclarationSyntax, { kind: Kind }>;

const TYPE_MODIFIERS = Modifier.Const | Modifier.RowMajor | Modifier.ColumnMajor;

/** A type with no name after it. */
function declareType(c: Context, syntax: TypeSyntax): void {
  const { base, position } = syntax;
  const { owner } = c.scope;
  const type = resolveType(c, syntax);
  if (base.kind !== Syntax.Struct || base.name.text !== "") return;
  if (!owner) fail("syntax-error", "this struct needs a name", position);
  addAnonymous(c, owner, type, position);
}

const isAuto = (c: Context, { base }: TypeSyntax): boolean =>
  base.kind === Syntax.Name && base.text === "auto" && !lookUpPlain(c, base);

function deducedType(c: Context, { initializer }: Declarator): HlslType {
  if (!initializer) c.fail("invalid-variable", "'auto' needs an initializer");
  return unevaluated(c, initializer).type;
}

function declareVariables(c: Context, { type: syntax, declarators }: VariablesSyntax): void {
  const isAlias =
    (syntax.modifiers & Modifier.Typedef) !== 0 &&
    declarators.every(({ sizes }) => sizes.length === 0);
  let base: HlslType | undefined;
  if (declarators.length === 0) declareType(c, syntax);
  for (let i = 0; i < declarators.length; i++) {
    const declarator = declarators[i];
    const { name, sizes, attributes } = declarator;
    try {
      c.tree.position = name.position;
      if (isAuto(c, syntax)) base = deducedType(c, declarator);
      else base ??= isAlias ? aliasedType(c, syntax) : resolveType(c, syntax);
      checkAttributes(c, attributes);
      const type = withSizes(c, base, sizes);
      const modifiers = modifiersOf(c, syntax);
      c.tree.position = name.position;
      if (name.text === "" && (!c.scope.owner || modifiers & (Modifier.Typedef | Modifier.Static)))
        c.fail("syntax-error", "expected a name");
      if (!(modifiers & Modifier.Typedef)) {
        declareVariable(c, declarator, type, modifiers);
        noteDependence(c, declarator);
        continue;
      }
      addNeeds(c, type, attributes);
      if (type.form === Form.Struct && type.name === "Anonymous")
        type.name = type.ir.name = name.text;
      c.declare(name.text, name.position, new TypeMeaning(type, modifiers & TYPE_MODIFIERS));
    } catch (caught) {
      c.recover(caught);
      if (!c.scope.own(name.text)) c.declare(name.text, name.position, { kind: Entity.Broken });
    }
  }
}

function importNamespace(c: Context, namespace: Scope): void {
  c.scope.import(namespace, c.scope.isNamespace ? ++c.declarationCount : 0);
  c.importsNamespaces = true;
}

function declareNamespace(c: Context, { name, members, position }: Of<Syntax.Namespace>): void {
  const earlier = c.scope.own(name)?.meaning;
  const scope = earlier?.kind === Entity.Namespace ? earlier.scope : new Scope(c.scope, true);
  if (name === "") importNamespace(c, scope);
  else if (earlier?.kind !== Entity.Namespace)
    c.declare(name, position, new NamespaceMeaning(scope));
  declareAll(c, members, scope);
}

function declareUsing(c: Context, { name, isNamespace }: Of<Syntax.Using>): void {
  if (isNamespace)
    return importNamespace(c, scopeNamed(c, name) ?? undeclared(c, name, "namespace"));
  const meaning = lookUpPlain(c, name) ?? undeclared(c, name, "identifier");
  if (meaning.kind !== Entity.Functions) return c.declare(name.text, name.position, meaning);
  const { overloads, templates } = overloadsIn(c, c.scope, name);
  const known = new Set(overloads);
  for (const fn of meaning.overloads) if (!known.has(fn)) overloads.push(fn);
  templates.push(...meaning.templates.filter((template) => !templates.includes(template)));
}

function assert(c: Context, { args: [test, text], position }: Of<Syntax.Assertion>): void {
  const holds = test && toCondition(c, expression(c, test)).value;
  if (holds === undefined)
    fail("not-constant", "an assertion needs a constant condition", position);
  const detail = text?.kind === Syntax.String ? `: ${text.text}` : "";
  if (!holds) fail("assertion-failed", `static assertion failed${detail}`, position);
}

export function declare(c: Context, syntax: DeclarationSyntax): void {
  c.tree.position = syntax.position;
  switch (syntax.kind) {
    case Syntax.Variables:
      return declareVariables(c, syntax);
    case Syntax.Function:
      return declareFunction(c, syntax);
    case Syntax.Buffer:
      return declareBuffer(c, syntax);
    case Syntax.Template:
      return declareTemplate(c, syntax);
    case Syntax.Namespace:
      return declareNamespace(c, syntax);
    case Syntax.Using:
      return declareUsing(c, syntax);
    case Syntax.Assertion:
      return assert(c, syntax);
  }
}

/** Later uses of a function whose only declaration had an error get none. */
function markBroken({ scope }: Context, { text, position }: NameSyntax): void {
  const earlier = scope.own(text)?.meaning;
  if (earlier?.kind !== Entity.Functions || earlier.overloads.length > 0) return;
  scope.set(text, { kind: Entity.Broken }, position);
}

export function declareAll(
  c: Context,
  declarations: readonly DeclarationSyntax[],
  scope = c.scope,
): void {
  const outer = c.scope;
  c.scope = scope;
  for (const syntax of declarations) {
    try {
      declare(c, syntax);
    } catch (caught) {
      c.recover(caught);
      if (syntax.kind === Syntax.Function) markBroken(c, syntax.head.name);
    }
  }
  c.scope = outer;
}
