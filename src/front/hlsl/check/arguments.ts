// Passes the arguments of a call of the user's function.
import { mapped } from "../../../base/lists.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import {
  type Expression,
  isSelection,
  Kind,
  Precision,
  Role,
  rootVariable,
} from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { type Binding, placeOf, settled, type Steps, Typed } from "../state/typed.js";
import { Form, type HlslType, isResources } from "../state/types.js";
import type { Instance, UserFunction } from "../state/user-function.js";
import type { ExpressionSyntax } from "../syntax/ast.js";
import { coerce } from "../values/conversions.js";
import { derivesFrom } from "../values/costs.js";
import { upcast } from "../values/parts.js";
import {
  hasEffects,
  isPlainPlace,
  mapIndices,
  openPlace,
  pinned,
  requireWritable,
} from "../values/places.js";
import { resourceBinding } from "../values/tickets.js";
import { instanceFor } from "./functions.js";
import { initialValue } from "./initializers.js";
import { callInline, inlineAttribute, isByReference } from "./inline-spirv.js";
import { selfAs } from "./names.js";
import { defaultOf } from "./overloads.js";

/** A ray's payload is among these because a shader can end in the middle of a call. */
const BOUND_STORAGE = [
  StorageClass.Workgroup,
  StorageClass.TaskPayloadWorkgroupEXT,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.RayPayloadKHR,
  StorageClass.CallableDataKHR,
];

const BOUND_SELF_STORAGE = [...BOUND_STORAGE, StorageClass.StorageBuffer];

/** A place that other invocations share must be changed where it is, and not through a copy. */
function placeBinding(
  c: Context,
  place: Typed,
  storages: readonly StorageClass[] | undefined,
): Binding | undefined {
  const { tree } = c;
  const root = rootVariable(place.node);
  if (place.ways?.open || root?.role !== Role.Global) return undefined;
  if (storages && !storages.includes(root.storage) && !c.redirection(place.node)) return undefined;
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

/** `this` is a reference, and a method can reach a static object by its name too. */
function objectBinding(c: Context, self: Typed): Binding | undefined {
  const shared = placeBinding(c, self, BOUND_SELF_STORAGE);
  return shared ?? (self.readOnly ? undefined : placeBinding(c, self, [StorageClass.Private]));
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
  if (arg.type !== type) return undefined;
  if (isByReference(fn, index)) return placeBinding(c, arg, undefined);
  if (fn.passing[index] === Passing.In) return undefined;
  if (type.form === Form.RayQuery && arg.node.kind !== Kind.Variable)
    c.needsOptimizer ||= c.isReachable; // SPIR-V can pass only a whole variable.
  return placeBinding(c, arg, BOUND_STORAGE);
}

/** DXC passes the invocation's own memory in place, so what a callee leaves unwritten lasts. */
function keepsUnwritten(arg: Typed, parameter: HlslType): boolean {
  const storage = rootVariable(arg.node)?.storage;
  const isOwn = storage === StorageClass.Function || storage === StorageClass.Private;
  return isOwn && arg.type === parameter;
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

/** What another shader has passed, which can be kilobytes. */
const RECEIVED_STORAGE = [StorageClass.HitAttributeKHR, StorageClass.TaskPayloadWorkgroupEXT];

/** A callee that turns out only to read such an argument needs no copy. Gives true if there is one. */
function bindReceived(
  c: Context,
  { variables }: Instance,
  args: readonly Typed[],
  bindings: (Binding | undefined)[],
): boolean {
  let isChanged = false;
  for (let i = 0; i < variables.length; i++) {
    const variable = variables[i];
    if (variable?.type !== args[i].type.ir || variable.isWritten || args[i].readOnly === undefined)
      continue;
    bindings[i] = placeBinding(c, args[i], RECEIVED_STORAGE);
    isChanged ||= bindings[i] !== undefined;
  }
  return isChanged;
}

function referenceArgument(
  c: Context,
  { name, parameters, passing }: UserFunction,
  index: number,
  arg: Typed,
  steps: Steps,
  after: (() => Expression)[],
): Expression {
  const type = parameters[index];
  if (!isResources(type)) requireWritable(c, arg, `pass as output ${index + 1} of '${name}'`);
  if (passing[index] === Passing.Reference) return c.tree.address(arg.node).operands[0];
  const copiesIn =
    passing[index] === Passing.InOut || (keepsUnwritten(arg, type) && !c.redirection(arg.node));
  return outputArgument(c, arg, type, copiesIn, steps, after);
}

/** The argument for a parameter: the one that is given, or else the default. */
function argumentFor(c: Context, fn: UserFunction, index: number, given: Typed | undefined): Typed {
  const type = fn.parameters[index];
  if (!given) return new Typed(type, defaultValue(c, fn, index));
  const arg = (fn.passing[index] !== Passing.In && given.ways?.asOutput) || given;
  return derivesFrom(arg.type, type) ? upcast(c, arg, type) : settled(arg, type);
}

function defaultValue(c: Context, fn: UserFunction, index: number): Expression {
  const syntax = defaultOf(fn, index) as ExpressionSyntax;
  const horizon = fn.prototype.parameters[index].initializer ? fn.prototypeHorizon : fn.horizon;
  return c.within(fn.scope, () => initialValue(c, syntax, fn.parameters[index]), horizon);
}

export function callFunction(
  c: Context,
  fn: UserFunction,
  given: readonly Typed[],
  object?: Typed,
): Typed {
  const { tree } = c;
  if (!c.isEvaluated) return new Typed(fn.result, c.temporary("result", fn.result.ir));
  const { position } = tree;
  const args = mapped(fn.parameters, (_, i) => argumentFor(c, fn, i, given[i]));
  tree.position = position;
  const inline = inlineAttribute(fn);
  if (inline) return callInline(c, fn, inline, args);
  if (c.isDead && !fn.syntax.body && !c.mayPostpone)
    return fn.result === c.types.void
      ? c.effect()
      : new Typed(fn.result, c.temporary("result", fn.result.ir));
  let self = fn.self && (object ? upcast(c, object, fn.self) : selfAs(c, fn.self, fn.name));
  const selfBinding = self && objectBinding(c, self);
  const bindings = mapped(args, (arg, i) => bindingOf(c, fn, i, arg));
  let instance = instanceFor(c, fn, bindings, selfBinding);
  if (bindReceived(c, instance, args, bindings))
    instance = instanceFor(c, fn, bindings, selfBinding);
  const { definition, changesSelf } = instance;

  const steps = c.steps();
  const after: (() => Expression)[] = [];
  const operands: Expression[] = [];
  // An argument may change the object, so that is found before them and read after them.
  const isHeld = self && !selfBinding && self.readOnly === undefined && args.some(hasEffects);
  if (self && isHeld && isPlainPlace(c, self)) self = placeOf(self.type, pinned(steps, self.node));
  if (selfBinding) operands.push(...selfBinding.carried);
  else if (self)
    operands.push(changesSelf ? outputArgument(c, self, self.type, true, steps, after) : self.node);
  for (let i = 0; i < args.length; i++) {
    const binding = bindings[i];
    if (binding) {
      for (const node of binding.carried) operands.push(isHeld ? steps.hold(node) : node);
    } else if (fn.passing[i] === Passing.In) {
      const node = coerce(c, args[i], fn.parameters[i]);
      operands.push(isHeld ? steps.hold(node) : node);
    } else {
      operands.push(referenceArgument(c, fn, i, args[i], steps, after));
    }
  }
  let result = tree.call(definition, operands);
  if (after.length > 0) {
    result = steps.hold(result);
    for (const write of after) steps.run(write());
  }
  return new Typed(fn.result, steps.finish(result));
}
