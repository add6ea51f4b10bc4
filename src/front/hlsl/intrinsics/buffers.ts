// The methods of structured buffers, and what byte-address buffers share with them.

import { I32, U32 } from "../../../ir/types.js";
import { Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import { componentWise, convert, SUBTRACT } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { storedForm } from "../state/resource-types.js";
import { Typed } from "../state/typed.js";
import { toIndex } from "../values/conversions.js";
import { store } from "../values/places.js";
import { memberPlace } from "../values/stored-matrices.js";
import { redeem, resourceBinding } from "../values/tickets.js";
import { type Call, type MethodRow, noSuchMethod } from "./call.js";
import { atomic } from "./memory.js";

export const whyReadOnly = ({ type }: Typed): string | undefined =>
  type.object?.isWritable ? undefined : `a ${type.object?.name} is read-only`;

export function structuredElement(c: Context, buffer: Typed, index: Expression): Typed {
  const { element, isRowMajor } = buffer.type;
  const node = c.tree.index(c.tree.member(redeem(c, buffer), 0), index);
  return memberPlace(c, node, element, storedForm(c, element, isRowMajor), whyReadOnly(buffer));
}

export function lengthOf(c: Context, buffer: Typed): Expression {
  return c.tree.operation(Op.ArrayLength, U32, [
    c.tree.address(redeem(c, buffer)),
    c.tree.literal(0),
  ]);
}

/** Gives the counter from before a step up, or from after a step down. */
function count(call: Call, buffer: Typed, step: 1 | -1): Expression {
  const { c, tree } = call;
  if (whyReadOnly(buffer)) noSuchMethod(call, buffer);
  const counter = tree.address(tree.member(redeem(c, buffer, "counter"), 0));
  const old = atomic(tree, Op.AtomicIAdd, I32, counter, Scope.Device, [tree.int(step)]);
  return convert(tree, step > 0 ? old : componentWise(tree, SUBTRACT, old, tree.int(1)), U32);
}

/** The buffer, as something that can be mentioned twice. */
export function held({ c, steps }: Call, buffer: Typed): Typed {
  const binding = resourceBinding(c, buffer);
  return binding
    ? binding.rebuild(binding.carried.map((index) => steps.hold(index)))
    : new Typed(buffer.type, steps.hold(buffer.node));
}

function counting(call: Call, buffer: Typed): Typed {
  call.expectCount(0);
  return new Typed(
    call.c.types.uint,
    count(call, buffer, call.name === "IncrementCounter" ? 1 : -1),
  );
}

function append(call: Call, given: Typed): Typed {
  const { c } = call;
  call.expectCount(1);
  const buffer = held(call, given);
  const value = call.value(0, buffer.type.element);
  return call.done(store(c, structuredElement(c, buffer, count(call, buffer, 1)), value));
}

function consume(call: Call, given: Typed): Typed {
  call.expectCount(0);
  const buffer = held(call, given);
  return call.finish(
    buffer.type.element,
    structuredElement(call.c, buffer, count(call, buffer, -1)).node,
  );
}

export function refuseStatus({ c, args }: Call): void {
  if (args.length === 2)
    c.fail("unsupported-feature", "Vulkan gives no status for a load from a buffer");
}

function loadElement(call: Call, buffer: Typed): Typed {
  refuseStatus(call);
  call.expectCount(1);
  const { type, node } = structuredElement(call.c, buffer, toIndex(call.c, call.args[0]));
  return new Typed(type, node);
}

function structuredDimensions(call: Call, buffer: Typed): Typed {
  const { c, tree } = call;
  call.expectCount(2);
  call.output(0, c.types.uint, lengthOf(c, buffer));
  call.output(
    1,
    c.types.uint,
    tree.uint(c.resources.pointersOf(buffer.type).contents.element.members[0].type.stride),
  );
  return call.done();
}

export const structuredMethods = (): MethodRow[] => [
  ["Load", loadElement],
  ["GetDimensions", structuredDimensions],
  ["IncrementCounter DecrementCounter", counting],
  ["Append", append],
  ["Consume", consume],
];
