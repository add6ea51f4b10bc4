// Resolves a call to one of the user's functions or to a built-in one.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import { type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import { bestOverloads, matchesExactly } from "../../shared/overloads.js";
import { Passing, type Signature } from "../../shared/signatures.js";
import {
  Access,
  baseOf,
  type Expression,
  isConstantOrSpecialized,
  Kind,
} from "../../shared/tree.js";
import { callBuiltIn } from "../builtins/call.js";
import type { Overload } from "../builtins/row.js";
import { allOverloads, exactOverload, usableOverloads } from "../builtins/table.js";
import { noteCall } from "../declarations/call-graph.js";
import { isBundle, isMixed } from "../declarations/handles.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import type { Call, UserFunction } from "../syntax/binding.js";
import { conversionCost, convertImplicitly, readable } from "./conversions.js";
import { checkWritable, tolerateRead } from "./places.js";

type Callee = UserFunction | Overload;

const isUsers = (callee: Callee): callee is UserFunction => "definition" in callee;

const PASSING_WORDS: Partial<Record<Passing, string>> = {
  [Passing.Out]: "out ",
  [Passing.InOut]: "inout ",
};

function signatureText(name: string, { result, parameters, passing }: Signature): string {
  const list = parameters.map((type, i) => (PASSING_WORDS[passing[i]] ?? "") + typeName(type));
  return `${typeName(result)} ${name}(${list.join(", ")})`;
}

const MAX_CANDIDATES_SHOWN = 6;

function failCall(
  code: string,
  problem: string,
  { name, args, position }: Call,
  candidates: readonly Callee[],
): never {
  const likeness = ({ parameters }: Callee): number =>
    parameters.filter((type, i) => type === args[i]?.type).length +
    (parameters.length === args.length ? args.length : 0);
  const notes = [...candidates]
    .sort((a, b) => likeness(b) - likeness(a))
    .slice(0, MAX_CANDIDATES_SHOWN)
    .map((candidate) => ({
      message: `candidate: ${signatureText(name, candidate)}`,
      position: isUsers(candidate) ? candidate.definition.position : undefined,
    }));
  const given = args.map(({ type }) => typeName(type)).join(", ");
  return fail(code, `${problem} ${name}(${given})`, position, { notes });
}

/** For a call that no overload matches exactly. */
export function resolve(
  unit: Unit,
  call: Call,
  declared: readonly UserFunction[],
): Callee | undefined {
  const { language } = unit;
  const { name, args } = call;
  const cost = (from: Type, to: Type): number => conversionCost(language, from, to);
  const candidates = [...declared, ...usableOverloads(unit, name, args)];
  const best = bestOverloads(candidates, args, cost);
  // The user's functions hide built-in ones, whose ties differ only in the width of their types.
  const own = best.filter(isUsers);
  if (own.length > 1) failCall("ambiguous-call", "ambiguous call to", call, own);
  return own[0] ?? best[0];
}

function failUnresolved(unit: Unit, call: Call, declared: readonly UserFunction[]): never {
  const { language, catalog } = unit;
  const { name, args, position } = call;
  catalog.open();
  const [locked] = bestOverloads(allOverloads(unit, name, args), args, (from, to) =>
    conversionCost(language, from, to),
  );
  if (locked) language.require(locked.availability, signatureText(name, locked), position);
  const candidates = [...declared, ...usableOverloads(unit, name, args)];
  return failCall("no-matching-overload", "no overload matches", call, candidates);
}

/** What an image's parameter must say if its argument does. */
const KEPT_ACCESS = Access.ReadOnly | Access.WriteOnly | Access.Volatile | Access.AnyCoherent;

function checkHandleArgument(argument: Expression, access: Access): void {
  if (baseOf(argument).kind !== Kind.Variable || isMixed(argument.type)) {
    const message = `this ${typeName(argument.type)} can be passed only to a built-in function`;
    fail("bad-argument", message, argument.position);
  }
  const isImage = withoutArrays(argument.type).kind === TypeKind.Image;
  if (isImage && argument.access & ~access & KEPT_ACCESS) {
    fail("bad-argument", "the parameter drops a memory qualifier of this image", argument.position);
  }
}

function outputArgument(unit: Unit, place: Expression, type: Type, passing: Passing): Expression {
  const { tree } = unit;
  checkWritable(unit, place, place.position);
  tree.position = place.position;
  const converted = (from: Type, to: Type): Expression =>
    convertImplicitly(unit, tree.current(from, place.precision), to);
  const inbound = passing === Passing.InOut ? converted(readable(place).type, type) : undefined;
  return tree.output(place, converted(type, place.type), inbound);
}

export function callUserFunction(
  unit: Unit,
  fn: UserFunction,
  { args, position }: Call,
): Expression {
  let passed: Expression[] = [];
  for (let i = 0; i < args.length; i++) {
    const argument = args[i];
    const type = fn.parameters[i];
    if (fn.passing[i] !== Passing.In) {
      passed = extended(passed, outputArgument(unit, argument, type, fn.passing[i]));
    } else if (isBundle(argument)) {
      for (const part of argument.operands) passed = extended(passed, part);
    } else {
      if (type.holdsHandle) checkHandleArgument(argument, fn.parameterTraits[i].access);
      passed = extended(passed, convertImplicitly(unit, tolerateRead(unit, argument), type));
    }
  }
  noteCall(unit, fn, position);
  unit.tree.position = position;
  return unit.tree.call(fn.definition, passed);
}

function builtInArgument(
  unit: Unit,
  overload: Overload,
  { name, args }: Call,
  i: number,
): Expression {
  const argument = args[i];
  const passing = overload.passing[i];
  if (passing === Passing.Reference) return argument;
  if (passing === Passing.Out) {
    checkWritable(unit, argument, argument.position);
    return argument;
  }
  const value = convertImplicitly(unit, tolerateRead(unit, argument), overload.parameters[i]);
  if (passing !== Passing.Constant) return value;
  if (!isConstantOrSpecialized(value)) {
    fail("not-constant", `argument ${i + 1} of ${name} must be a constant`, argument.position);
  }
  return unit.tree.folded(value);
}

function callDeclared(unit: Unit, fn: UserFunction, call: Call): Expression {
  unit.diagnostics.observer?.used(call.position, fn);
  return fn.inline ? fn.inline(call) : callUserFunction(unit, fn, call);
}

function callOverload(unit: Unit, overload: Overload, call: Call): Expression {
  const { name, args, position } = call;
  unit.diagnostics.observer?.used(position, overload);
  for (let i = 0; i < args.length; i++) args[i] = builtInArgument(unit, overload, call, i);
  unit.tree.position = position;
  return callBuiltIn(unit, overload, name, args);
}

/** `declared` are the user's functions of that name. The call gives up its list of arguments. */
export function callFunction(
  unit: Unit,
  call: Call,
  declared: readonly UserFunction[],
): Expression {
  for (const fn of declared) if (matchesExactly(fn, call.args)) return callDeclared(unit, fn, call);
  const exact = exactOverload(unit, call.name, call.args);
  if (exact) return callOverload(unit, exact, call);
  const callee = resolve(unit, call, declared);
  if (!callee)
    return unit.hooks?.call(unit, call, declared) ?? failUnresolved(unit, call, declared);
  return isUsers(callee) ? callDeclared(unit, callee, call) : callOverload(unit, callee, call);
}
