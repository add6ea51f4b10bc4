// Puts resources where the caller asks, by name.
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { bind, bindingOf, groupOf, isBound, slotOf } from "../../ir/resources.js";
import { withoutArrays } from "../../ir/types.js";

export interface BindingPlace {
  group: number;
  binding: number;
}

const nameOf = ({ name, type }: Instruction): string => name || withoutArrays(type.element).name;

const placeOf = (resource: Instruction): BindingPlace => ({
  group: groupOf(resource),
  binding: bindingOf(resource),
});

/**
 * Numbers the resources that were given a binding as if the placed ones had never been among them.
 * Gives the new place of each old slot.
 */
function closeUp(
  assigned: readonly Instruction[],
  placed: ReadonlyMap<Instruction, BindingPlace>,
  resources: readonly Instruction[],
): Map<string, BindingPlace> {
  const moves = new Map<string, BindingPlace>();
  for (const group of new Set(assigned.map(groupOf))) {
    const numbersOf = (places: Iterable<BindingPlace>): number[] =>
      [...places].flatMap((place) => (place.group === group ? place.binding : []));
    const taken = new Set(numbersOf(placed.values()));
    const free = [...new Set(numbersOf(assigned.map(placeOf)))]
      .filter((number) => !taken.has(number))
      .sort((a, b) => b - a);
    let last = Math.max(...taken, ...numbersOf([...resources, ...assigned].map(placeOf)));
    const staying = assigned.filter((each) => groupOf(each) === group && !placed.has(each));
    for (const resource of staying.sort((a, b) => bindingOf(a) - bindingOf(b))) {
      const slot = slotOf(resource);
      if (!moves.has(slot)) moves.set(slot, { group, binding: free.pop() ?? ++last });
    }
  }
  return moves;
}

interface Stage {
  readonly module: Module;
  /** The variables whose source leaves a number open. */
  readonly assigned?: readonly Instruction[];
}

export type BindingPlacer = typeof placeBindings;

export function placeBindings(
  stages: readonly Stage[],
  places: Readonly<Record<string, BindingPlace>>,
): void {
  const resources = stages.flatMap(({ module }) => module.globals).filter(isBound);
  const open = stages.flatMap(({ assigned = [] }) => assigned).filter(isBound);
  // A second view of a buffer has another name, and the very same list of decorations.
  const named = new Map(
    [...resources, ...open]
      .filter((resource) => Object.hasOwn(places, nameOf(resource)))
      .map((resource) => [resource.annotations, places[nameOf(resource)]]),
  );
  const placed = new Map<Instruction, BindingPlace>();
  for (const resource of [...resources, ...open]) {
    const place = named.get(resource.annotations);
    if (place) placed.set(resource, place);
  }
  const moves = closeUp(open, placed, resources);
  for (const resource of resources) {
    const place = placed.get(resource) ?? moves.get(slotOf(resource));
    if (place) bind(resource, place.group, place.binding);
  }
}
