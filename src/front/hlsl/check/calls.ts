// Finds what a call calls: a function, a method, an intrinsic, a constructor or an operator.
import { fail, Fault } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { didYouMean } from "../../../base/suggest.js";
import { Call, type Handler, unsupported } from "../intrinsics/call.js";
import { findIntrinsic, intrinsicNames } from "../intrinsics/index.js";
import { callMethod } from "../intrinsics/methods.js";
import type { Context } from "../state/context.js";
import { Entity, type Meaning, type Overloads, type Scope } from "../state/scope.js";
import type { TemplateValue } from "../state/template.js";
import type { Typed } from "../state/typed.js";
import { Form, type HlslType, innermost } from "../state/types.js";
import { type CallSyntax, NameSyntax, Syntax } from "../syntax/ast.js";
import { Family } from "../syntax/objects.js";
import { construct } from "../values/regroup.js";
import { constantsOf } from "../values/tickets.js";
import { callFunction } from "./arguments.js";
import { isDependent } from "./dependence.js";
import { expression } from "./expressions.js";
import { findMember, fullName, lookUp, undeclared } from "./names.js";
import { noOverload, resolve, type Visible } from "./overloads.js";
import { member } from "./selections.js";
import { completedArguments, quietly } from "./templates.js";
import { builtInType } from "./type-names.js";

function callOverloads(
  c: Context,
  sets: readonly Visible[],
  name: NameSyntax,
  args: readonly Typed[],
  object?: Typed,
): Typed {
  const fn = resolve(c, sets, name, args);
  return callFunction(c, fn ?? noOverload(c, sets, fullName(name), args), args, object);
}

const NO_VALUES: readonly TemplateValue[] = [];

function builtInCall(c: Context, name: NameSyntax, args: readonly Typed[]): Call {
  const values = name.args ? completedArguments(c, name) : NO_VALUES;
  c.tree.position = name.position;
  const call = new Call(c, fullName(name), args, values);
  c.diagnostics.observer?.used(name.position, call);
  return call;
}

const allOf = (set: Overloads): Visible[] => [{ set, horizon: Infinity }];

/** Undefined if the user has declared no such operator. */
export function overloadedOperator(
  c: Context,
  spelling: string,
  operands: readonly Typed[],
): Typed | undefined {
  const name = new NameSyntax(`operator${spelling}`, c.tree.position);
  const [object, ...rest] = operands;
  const method = object.type.form === Form.Struct ? findMember(c, object.type, name) : undefined;
  if (method?.kind === Entity.Functions) return callOverloads(c, allOf(method), name, rest, object);
  // The operators of the struct that this code is in do not hide the others.
  let { scope } = c;
  while (!scope.isNamespace) scope = scope.parent as Scope;
  const free = overloadsNamed(c, scope.find(name.text, c.horizon)?.meaning, name, operands, true);
  return free.length > 0 ? callOverloads(c, free, name, operands) : undefined;
}

function callObject(c: Context, callee: Typed, args: readonly Typed[]): Typed {
  return (
    overloadedOperator(c, "()", [callee, ...args]) ??
    c.fail("not-callable", `a value of type ${callee.type.name} cannot be called`)
  );
}

/** Where a call also looks for its function. Vectors and objects belong to the global namespace. */
function namespaceOf(c: Context, type: HlslType): Scope | undefined {
  const leaf = innermost(type);
  if (leaf.form === Form.Scalar && !leaf.scope) return undefined;
  let home = leaf.origin?.template.scope ?? leaf.scope ?? c.globalScope;
  while (!home.isNamespace) home = home.parent as Scope;
  return home;
}

function addOverloads(sets: Visible[], meaning: Meaning | undefined, horizon: number): void {
  if (meaning?.kind !== Entity.Functions) return;
  for (const known of sets) {
    if (known.set !== meaning) continue;
    known.horizon = Math.max(known.horizon, horizon);
    return;
  }
  sets.push({ set: meaning, horizon });
}

/**
 * The nearest first. Functions that `using namespace` brings in overload the others, and do not
 * hide them. A dependent call finds in its arguments' namespaces even what is declared after it.
 */
function overloadsNamed(
  c: Context,
  nearest: Meaning | undefined,
  name: NameSyntax,
  args: readonly Typed[],
  isDependent: boolean,
): Visible[] {
  const sets: Visible[] = [];
  addOverloads(sets, nearest, c.horizon);
  if (name.qualifier || (nearest && sets[0]?.set.areMethods !== false)) return sets;
  if (nearest && c.importsNamespaces) {
    for (const meaning of c.scope.findAll(name.text, c.horizon))
      addOverloads(sets, meaning, c.horizon);
  }
  const horizon = isDependent && c.scope.isInTemplate ? Infinity : c.horizon;
  for (let i = 0; i < args.length; i++) {
    const { type } = args[i];
    const home = namespaceOf(c, type);
    // Ordinary lookup has been through the global namespace, unless it found something first.
    if (home === c.globalScope && !nearest && horizon === c.horizon) continue;
    addOverloads(sets, home?.member(name.text, horizon)?.meaning, horizon);
  }
  return sets;
}

/** In DXC, the user's overloads of an intrinsic get only the calls that it cannot take. */
function callEither(
  c: Context,
  sets: readonly Visible[],
  intrinsic: Handler,
  name: NameSyntax,
  args: readonly Typed[],
): Typed {
  const fn = quietly(() => resolve(c, sets, name, args));
  if (fn && (sets[0].set.areMethods || intrinsic === unsupported)) return callFunction(c, fn, args);
  const call = builtInCall(c, name, args);
  call.hasRival = fn !== undefined;
  try {
    const result = intrinsic(call);
    if (c.isReachable && fn?.parameters.every((type, i) => type === args[i]?.type)) {
      const message = `as in DXC, this calls the intrinsic, and not ${fn.describe()}`;
      c.warn("hidden-overload", message, name.position);
    }
    return result;
  } catch (caught) {
    if (!(caught instanceof Fault) || caught.code !== "no-matching-overload") throw caught;
    return callOverloads(c, sets, name, args);
  }
}

function callNamed(c: Context, syntax: CallSyntax, args: readonly Typed[]): Typed {
  const name = syntax.callee as NameSyntax;
  if (name.numeric) return construct(c, c.types.numeric(name.numeric), args);
  const text = fullName(name);
  const meaning = lookUp(c, name);
  c.tree.position = name.position;
  if (meaning?.kind === Entity.Type) return construct(c, meaning.type, args);
  const intrinsic = findIntrinsic(text);
  const sets = overloadsNamed(c, meaning, name, args, isDependent(c, syntax));
  if (sets.length > 0) {
    return intrinsic && !name.qualifier
      ? callEither(c, sets, intrinsic, name, args)
      : callOverloads(c, sets, name, args);
  }
  // A variable such as `distance` does not hide the intrinsic.
  if (intrinsic) return intrinsic(builtInCall(c, name, args));
  if (meaning) return callObject(c, expression(c, name), args);
  const type = builtInType(c, name);
  c.tree.position = name.position;
  if (type) return construct(c, type, args);
  if (/^tex(?:[123]D|CUBE)/.test(text)) {
    fail("unsupported-feature", `Direct3D 9's '${text}' is not supported`, name.position, {
      hint: "use a texture's Sample methods",
    });
  }
  return undeclared(c, name, "function", intrinsicNames());
}

function callMember(c: Context, object: Typed, name: NameSyntax, args: readonly Typed[]): Typed {
  const { type } = object;
  c.diagnostics.observer?.selected(name.position, type);
  if (type.object?.family === Family.Constants)
    return callMember(c, constantsOf(c, object), name, args);
  if (type.pointee || (type.object && type.form !== Form.Array))
    return callMethod(builtInCall(c, name, args), object);
  const meaning = type.form === Form.Struct ? findMember(c, type, name) : undefined;
  if (meaning?.kind === Entity.Functions)
    return callOverloads(c, allOf(meaning), name, args, object);
  if (meaning) return callObject(c, member(c, object, name), args);
  return c.fail("unknown-member", `no method '${name.text}' in ${type.name}`, {
    hint: didYouMean(name.text, type.scope?.memberNames() ?? []),
  });
}

export function call(c: Context, syntax: CallSyntax): Typed {
  const { callee, args: list } = syntax;
  const isMethod = callee.kind === Syntax.Member;
  const object =
    callee.kind === Syntax.Name ? undefined : expression(c, isMethod ? callee.object : callee);
  const args = mapped(list, (arg) => expression(c, arg));
  c.tree.position = callee.position;
  if (!object) return callNamed(c, syntax, args);
  return isMethod ? callMember(c, object, callee.name, args) : callObject(c, object, args);
}
