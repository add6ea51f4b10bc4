// Calls: finds what is called, picks an overload, and passes the arguments.
import { fail, Fault } from "../../../base/diagnostics.js";
import { didYouMean } from "../../../base/suggest.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { bestOverloads, IMPOSSIBLE } from "../../shared/overloads.js";
import { Passing, type Signature } from "../../shared/signatures.js";
import {
  type Expression,
  isSelection,
  Kind,
  Precision,
  Role,
  rootVariable,
} from "../../shared/tree.js";
import { Call, type Handler } from "../intrinsics/call.js";
import { findIntrinsic, intrinsicNames } from "../intrinsics/index.js";
import { callMethod } from "../intrinsics/methods.js";
import { Family } from "../objects.js";
import { constantsOf, resourceBinding } from "../resources/tickets.js";
import {
  type CallSyntax,
  type ExpressionSyntax,
  nameOf,
  type NameSyntax,
  Syntax,
} from "../syntax/ast.js";
import { Form, type HlslType } from "../types.js";
import type { Context } from "./context.js";
import { type Argument, coerce, conversionCost } from "./conversions.js";
import { expression } from "./expressions.js";
import {
  type Binding,
  instanceFor,
  isResources,
  type Overloads,
  type UserFunction,
} from "./functions.js";
import { construct, initialValue } from "./initializers.js";
import { findMember, fullName, lookUp, selfAs, undeclared } from "./names.js";
import { isPlainPlace, mapIndices, openPlace, requireWritable } from "./places.js";
import { Entity } from "./scope.js";
import { member, upcast } from "./selections.js";
import { functionInstance } from "./templates.js";
import { builtInType } from "./type-names.js";
import { placeOf, settled, type Steps, Typed } from "./typed.js";

interface Candidate extends Signature<Argument> {
  readonly fn: UserFunction;
}

const defaultOf = (fn: UserFunction, index: number): ExpressionSyntax | undefined =>
  fn.prototype.parameters[index].initializer ?? fn.syntax.parameters[index].initializer;

const costOf = (from: Argument, to: Argument): number => conversionCost(from, to.type);

export const listTypes = (args: readonly Typed[]): string =>
  `(${args.map(({ type }) => type.name).join(", ")})`;

function functionsFor(
  c: Context,
  set: Overloads,
  name: NameSyntax,
  args: readonly Typed[],
): UserFunction[] {
  const plain = name.args ? [] : set.overloads.filter(({ order }) => order <= c.horizon);
  for (const template of set.templates) {
    const fn = functionInstance(c, template, name, args);
    if (fn) plain.push(fn);
  }
  c.tree.position = name.position;
  return plain;
}

function totalCost({ parameters }: UserFunction, args: readonly Typed[]): number {
  return args.reduce(
    (sum, arg, i) => sum + Math.min(conversionCost(arg, parameters[i]), IMPOSSIBLE),
    0,
  );
}

/** Whether each parameter is an input, and has an argument that converts to it. */
function takesAsValues({ parameters, passing }: UserFunction, args: readonly Typed[]): boolean {
  return (
    parameters.length === args.length &&
    args.every(
      (arg, i) => passing[i] === Passing.In && conversionCost(arg, parameters[i]) < IMPOSSIBLE,
    )
  );
}

/** Undefined if none fits. */
function resolve(
  c: Context,
  functions: readonly UserFunction[],
  args: readonly Typed[],
): UserFunction | undefined {
  if (functions.length === 1 && takesAsValues(functions[0], args)) return functions[0];
  const candidates: Candidate[] = [];
  for (const fn of functions) {
    if (fn.parameters.some((_, i) => i >= args.length && !defaultOf(fn, i))) continue;
    const parameters = fn.parameters.slice(0, args.length).map((type) => ({ type }));
    const passing = fn.passing.map((each) => (each === Passing.Reference ? Passing.In : each));
    candidates.push({ fn, result: { type: fn.result }, parameters, passing });
  }
  const typed = args.map((type) => ({ type }));
  const best = bestOverloads<Candidate, Argument>(candidates, typed, costOf).map(({ fn }) => fn);
  if (best.length <= 1) return best[0];

  // Unlike C++, HLSL lets a sum of costs decide.
  const compare = (a: UserFunction, b: UserFunction): number =>
    totalCost(a, args) - totalCost(b, args) ||
    Number(a.specificity < b.specificity) - Number(a.specificity > b.specificity);
  best.sort(compare);
  if (compare(best[0], best[1]) !== 0) return best[0];
  return c.fail(
    "ambiguous-call",
    `the call of '${best[0].name}' with ${listTypes(args)} is ambiguous`,
    {
      notes: best.map(candidateNote),
    },
  );
}

const candidateNote = (fn: UserFunction): { message: string; position: number } => ({
  message: `candidate: ${fn.describe()}`,
  position: fn.syntax.position,
});

function noOverload(c: Context, set: Overloads, name: string, args: readonly Typed[]): never {
  const templates = set.templates.map(({ syntax }) => ({
    message: "candidate: this template",
    position: syntax.declaration.position,
  }));
  return c.fail("no-matching-overload", `no overload of '${name}' takes ${listTypes(args)}`, {
    notes: [...set.overloads.map(candidateNote), ...templates],
  });
}

/** A ray's payload is among these because a shader can end in the middle of a call. */
const BOUND_STORAGE = [
  StorageClass.Workgroup,
  StorageClass.TaskPayloadWorkgroupEXT,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.IncomingCallableDataKHR,
];

/** A place that other invocations share must be changed where it is, and not through a copy. */
function placeBinding(
  c: Context,
  place: Typed,
  storages: readonly StorageClass[],
): Binding | undefined {
  const { tree } = c;
  const root = rootVariable(place.node);
  if (place.ways?.open || root?.role !== Role.Global) return undefined;
  if (!storages.includes(root.storage) && !c.stage.redirection(place.node)) return undefined;
  let key = `${c.globals.indexOf(root)} ${root.name}`;
  for (let node = place.node; isSelection(node); node = node.operands[0]) {
    key += node.kind === Kind.Index ? "[]" : `.${node.member}${node.components.join("")}`;
  }
  const carried: Expression[] = [];
  mapIndices(tree, place.node, (index) => {
    carried.push(index);
    key += index.type.signed ? "i" : "u";
    return index;
  });
  const rebuild = (indices: readonly Expression[]): Typed => {
    let next = 0;
    return placeOf(
      place.type,
      mapIndices(tree, place.node, () => indices[next++]),
      place.readOnly,
    );
  };
  return { key, carried, rebuild };
}

function bindingOf(c: Context, fn: UserFunction, index: number, arg: Typed): Binding | undefined {
  const type = fn.parameters[index];
  if (isResources(type) || type.form === Form.Stream) {
    const isChanged =
      c.hasResourceOutputs || fn.syntax.assigned.has(fn.syntax.parameters[index].name.text);
    return isChanged && type.form !== Form.Stream && type.form !== Form.Table
      ? undefined
      : resourceBinding(c, arg);
  }
  if (fn.passing[index] === Passing.In || arg.type !== type) return undefined;
  return placeBinding(c, arg, BOUND_STORAGE);
}

/** An argument that is copied out. What must follow the call goes to `after`. */
function outputArgument(
  c: Context,
  arg: Typed,
  type: HlslType,
  copiesIn: boolean,
  steps: Steps,
  after: (() => Expression)[],
): Expression {
  const { tree } = c;
  const inbound = (node: Expression): Expression => coerce(c, new Typed(arg.type, node), type);
  const outbound = (node: Expression): Expression => coerce(c, new Typed(type, node), arg.type);
  const current = (of: HlslType): Expression => tree.current(of.ir, Precision.None);
  if (arg.readOnly === undefined && isPlainPlace(c, arg)) {
    return tree.output(
      arg.node,
      outbound(current(type)),
      copiesIn ? inbound(current(arg.type)) : undefined,
    );
  }
  const copy = c.temporary("argument", type.ir);
  if (arg.readOnly === undefined) {
    const accessor = openPlace(c, arg, steps);
    if (copiesIn) steps.run(tree.assign(copy, inbound(accessor.read())));
    after.push(() => accessor.write(outbound(copy)));
  } else {
    steps.run(tree.assign(copy, coerce(c, arg, type)));
  }
  return tree.output(copy, current(type), current(type));
}

export function callFunction(
  c: Context,
  fn: UserFunction,
  given: readonly Typed[],
  object?: Typed,
): Typed {
  const { tree } = c;
  const { position } = tree;
  const args = fn.parameters.map((type, i) => {
    if (i < given.length) return settled(given[i], type);
    const syntax = defaultOf(fn, i) as ExpressionSyntax;
    return new Typed(
      type,
      c.within(fn.scope, () => initialValue(c, syntax, type)),
    );
  });
  tree.position = position;
  const self = fn.self && (object ? upcast(c, object, fn.self) : selfAs(c, fn.self, fn.name));
  const selfBinding =
    self && placeBinding(c, self, [StorageClass.Workgroup, StorageClass.StorageBuffer]);
  const bindings = args.map((arg, i) => bindingOf(c, fn, i, arg));
  const { definition, changesSelf } = instanceFor(c, fn, bindings, selfBinding);

  const steps = c.steps();
  const after: (() => Expression)[] = [];
  const operands: Expression[] = [];
  if (selfBinding) operands.push(...selfBinding.carried);
  else if (self)
    operands.push(changesSelf ? outputArgument(c, self, self.type, true, steps, after) : self.node);
  args.forEach((arg, i) => {
    const type = fn.parameters[i];
    const passing = fn.passing[i];
    const binding = bindings[i];
    if (binding) return operands.push(...binding.carried);
    if (passing === Passing.In) return operands.push(coerce(c, arg, type));
    if (!isResources(type)) requireWritable(c, arg, `pass as output ${i + 1} of '${fn.name}'`);
    if (passing === Passing.Reference) return operands.push(tree.address(arg.node).operands[0]);
    return operands.push(outputArgument(c, arg, type, passing === Passing.InOut, steps, after));
  });
  let result = tree.call(definition, operands);
  if (after.length > 0) {
    result = steps.hold(result);
    for (const write of after) steps.run(write());
  }
  return new Typed(fn.result, steps.finish(result));
}

function callOverloads(
  c: Context,
  set: Overloads,
  name: NameSyntax,
  args: readonly Typed[],
  object?: Typed,
): Typed {
  const fn = resolve(c, functionsFor(c, set, name, args), args);
  return callFunction(c, fn ?? noOverload(c, set, fullName(name), args), args, object);
}

/** Undefined if the user has declared no such operator. */
export function overloadedOperator(
  c: Context,
  spelling: string,
  operands: readonly Typed[],
): Typed | undefined {
  const name = nameOf(`operator${spelling}`, c.tree.position);
  const [object, ...rest] = operands;
  const method = object.type.form === Form.Struct ? findMember(c, object.type, name) : undefined;
  if (method?.kind === Entity.Functions) return callOverloads(c, method, name, rest, object);
  const free = c.globalScope.member(name.text)?.meaning;
  return free?.kind === Entity.Functions ? callOverloads(c, free, name, operands) : undefined;
}

function callObject(c: Context, callee: Typed, args: readonly Typed[]): Typed {
  return (
    overloadedOperator(c, "()", [callee, ...args]) ??
    c.fail("not-callable", `a value of type ${callee.type.name} cannot be called`)
  );
}

/** A function may also be found in the namespace of one of its arguments' types. */
function associatedFunctions(name: NameSyntax, args: readonly Typed[]): Overloads | undefined {
  for (const { type } of args) {
    const meaning = type.scope?.parent?.find(name.text, Infinity)?.meaning;
    if (meaning?.kind === Entity.Functions && type.scope?.parent?.parent) return meaning;
  }
  return undefined;
}

/** The user's overloads stand beside the intrinsic's, which has one for every numeric type. */
function callEither(
  c: Context,
  set: Overloads,
  intrinsic: Handler,
  name: NameSyntax,
  args: readonly Typed[],
): Typed {
  const fn = resolve(c, functionsFor(c, set, name, args), args);
  const isBetter =
    fn && args.every((arg, i) => arg.type === fn.parameters[i] || arg.literal !== undefined);
  if (isBetter) return callFunction(c, fn, args);
  try {
    return intrinsic(new Call(c, fullName(name), args, name));
  } catch (caught) {
    if (!fn || !(caught instanceof Fault) || caught.code !== "no-matching-overload") throw caught;
    return callFunction(c, fn, args);
  }
}

function callNamed(c: Context, name: NameSyntax, args: readonly Typed[]): Typed {
  if (name.numeric) return construct(c, c.types.numeric(name.numeric), args);
  const text = fullName(name);
  const meaning = lookUp(c, name);
  c.tree.position = name.position;
  if (meaning?.kind === Entity.Type) return construct(c, meaning.type, args);
  const intrinsic = findIntrinsic(text);
  if (meaning?.kind === Entity.Functions) {
    return intrinsic
      ? callEither(c, meaning, intrinsic, name, args)
      : callOverloads(c, meaning, name, args);
  }
  // A variable such as `distance` does not hide the intrinsic.
  if (intrinsic) return intrinsic(new Call(c, text, args, name));
  if (meaning) return callObject(c, expression(c, name), args);
  const type = builtInType(c, name);
  c.tree.position = name.position;
  if (type) return construct(c, type, args);
  const associated = associatedFunctions(name, args);
  if (associated) return callOverloads(c, associated, name, args);
  if (/^tex(?:[123]D|CUBE)/.test(text)) {
    fail("unsupported-feature", `Direct3D 9's '${text}' is not supported`, name.position, {
      hint: "use a texture's Sample methods",
    });
  }
  return undeclared(c, name, "function", intrinsicNames());
}

function callMember(c: Context, object: Typed, name: NameSyntax, args: readonly Typed[]): Typed {
  const { type } = object;
  if (type.object?.family === Family.Constants)
    return callMember(c, constantsOf(c, object), name, args);
  if (type.object && type.form !== Form.Array) return callMethod(c, object, name, args);
  const meaning = type.form === Form.Struct ? findMember(c, type, name) : undefined;
  if (meaning?.kind === Entity.Functions) return callOverloads(c, meaning, name, args, object);
  if (meaning) return callObject(c, member(c, object, name), args);
  return c.fail("unknown-member", `no method '${name.text}' in ${type.name}`, {
    hint: didYouMean(name.text, type.scope?.memberNames() ?? []),
  });
}

export function call(c: Context, { callee, args: list }: CallSyntax): Typed {
  const isMethod = callee.kind === Syntax.Member;
  const object =
    callee.kind === Syntax.Name ? undefined : expression(c, isMethod ? callee.object : callee);
  const args = list.map((arg) => expression(c, arg));
  c.tree.position = callee.position;
  if (!object) return callNamed(c, callee as NameSyntax, args);
  return isMethod ? callMember(c, object, callee.name, args) : callObject(c, object, args);
}
