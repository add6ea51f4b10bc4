// Shader Model 6.6's descriptor heaps.
import { U32, VOID } from "../../../ir/types.js";
import { convert } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { Descriptor, ResourceTable } from "../state/resources.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType } from "../state/types.js";
import { Family } from "../syntax/objects.js";
import { toIndex } from "./conversions.js";
import { ticketFor } from "./tickets.js";

/** `ResourceDescriptorHeap`: an array without a size for each type that is taken from it. */
export function descriptorHeap(c: Context, name: string): Typed {
  const { tree, resources } = c;
  const heap = new Typed(new HlslType(Form.Other, name, VOID), tree.sequence([]));
  const becomes = (type: HlslType, element: Expression): Expression => {
    if (
      type.form !== Form.Resource ||
      (type.object?.family === Family.Sampler) !== name.startsWith("Sampler")
    ) {
      c.fail("type-mismatch", `${name} holds no ${type.name}`);
    }
    const views = (resources.heapViews ??= new Map<HlslType, Descriptor>());
    let view = views.get(type);
    if (!view) views.set(type, (view = resources.add(name, type, 0, { isShared: true })));
    return ticketFor(c, view.id, element);
  };
  return heap.with({
    subscript: (index) => {
      const element = convert(tree, toIndex(c, index), U32);
      return new Typed(new HlslType(Form.Other, name, U32), element).with({ becomes });
    },
  });
}

/** Two elements of one heap have no type yet, so `?:` chooses between their indices. */
export function chosenElement(c: Context, test: Expression, a: Typed, b: Typed): Typed {
  const index = c.tree.conditional(test, a.node, b.node);
  return new Typed(a.type, index).with({ becomes: a.ways?.becomes });
}

/** A heap has no declaration, so its view of a type is coherent if any declaration of that type is. */
export function markCoherentViews(resources: ResourceTable): void {
  const { heapViews, coherentTypes } = resources;
  for (const [type, view] of heapViews ?? []) {
    if (coherentTypes?.has(type) || type.object?.isOrdered) resources.makeCoherent(view, true);
  }
}
