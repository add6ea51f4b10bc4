// For a target in which the elements of an array of resources are bound one after another.

import { Type, TypeKind } from "../../ir/types.js";
import type { Origin } from "../../reflect/changes.js";

/** An array without a size counts as one. */
export const slotCount = (type: Type): number =>
  type.kind === TypeKind.Array ? Math.max(type.count, 1) * slotCount(type.element) : 1;

/** The place of an element among all those of its array. */
export function flatIndexOf({ source, element }: Origin): number {
  let type = source.type.element;
  let flat = 0;
  for (const index of element) {
    flat = flat * type.count + index;
    type = type.element;
  }
  return flat;
}
