// HLSL lets a resource be stored, returned and chosen at run time, and SPIR-V does not. So the
// value of a resource is a ticket: plain data that names a descriptor and an element of it. Nearly
// every ticket is known where it is used, and leaves no trace. finish/redeem.ts settles the others.
import { U32 } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { ADD, componentWise, convert, MULTIPLY } from "../../shared/operators.js";
import { type Expression, Trait } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { Placeholder, soleInstruction } from "../state/placeholders.js";
import { type Binding, placeOf, type Typed } from "../state/typed.js";
import type { Companion } from "../state/types.js";

export function ticketFor(c: Context, id: number, element?: Expression): Expression {
  if (!element) return c.tree.constant(c.types.ticket, [id, 0]);
  return c.tree.construct(c.types.ticket, [c.tree.uint(id), element]);
}

function knownTicket(
  c: Context,
  { value, op, operands }: Expression,
): { id: number; element: Expression } | undefined {
  if (value) {
    const [id, element] = value as number[];
    return { id, element: c.tree.uint(element) };
  }
  if (op !== Op.CompositeConstruct || operands[0].value === undefined) return undefined;
  return { id: operands[0].value as number, element: operands[1] };
}

/** The variable, or element of one, that a resource stands for: an image, a sampler or a block. */
export function redeem(c: Context, { type, node }: Typed, companion?: Companion): Expression {
  const { tree, resources } = c;
  const known = knownTicket(c, node);
  const descriptor = known && resources.descriptors[known.id - 1];
  if (!descriptor) {
    resources.hasOpenTickets = true;
    if (companion) (resources.openCompanions ??= new Map()).set(type, companion);
    const pointer = companion
      ? resources.companionPointer(type, companion)
      : resources.pointersOf(type).contents;
    const descriptor = soleInstruction(tree, Placeholder.Descriptor, pointer, [node]);
    // An extended instruction is taken to have effects, and this one has none.
    descriptor.traits = node.traits & Trait.HasEffects;
    return tree.dereference(descriptor);
  }
  const variable = tree.variable(
    companion ? resources.companionOf(descriptor, companion) : descriptor.variable,
  );
  return descriptor.count === undefined ? variable : tree.index(variable, known.element);
}

/** The struct in a `ConstantBuffer`. */
export const constantsOf = (c: Context, buffer: Typed): Typed =>
  placeOf(buffer.type.element, redeem(c, buffer), "it is in a constant buffer");

/** Undefined if the descriptor is not known. */
export function resourceBinding(c: Context, { type, node }: Typed): Binding | undefined {
  const known = type.ir === c.types.ticket ? knownTicket(c, node) : undefined;
  if (!known) return undefined;
  const { id, element } = known;
  const isFixed = element.value !== undefined;
  return {
    key: `${id} ${element.value} ${c.types.idOf(type)}`,
    carried: isFixed ? [] : [element],
    rebuild: ([index]) =>
      placeOf(type, ticketFor(c, id, isFixed ? element : index), "it names a resource"),
  };
}

/** Vulkan's arrays of descriptors have one dimension, so an inner array is a run of elements. */
export function tableElement(c: Context, table: Typed, index: Expression): Typed {
  const { tree } = c;
  const { element: type } = table.type;
  const add = (first: Expression): Expression => {
    const unsigned = convert(tree, index, U32);
    const offset =
      type.size === 1 ? unsigned : componentWise(tree, MULTIPLY, unsigned, tree.uint(type.size));
    return first.value === 0 ? offset : componentWise(tree, ADD, first, offset);
  };
  const known = knownTicket(c, table.node);
  const ticket = known
    ? ticketFor(c, known.id, add(known.element))
    : tree.bind(table.node, (whole) =>
        tree.construct(whole.type, [tree.member(whole, 0), add(tree.member(whole, 1))]),
      );
  return placeOf(type, ticket, "it is a descriptor");
}
