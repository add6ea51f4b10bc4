// Gives out bindings as DXC does: `vk::binding` first, then registers, then the first that is free.
import { fail } from "../../../base/diagnostics.js";
import { decorate } from "../../../ir/annotations.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import type { HlslShifts } from "../options.js";
import type { Register } from "../syntax/ast.js";
import type { Bound } from "./table.js";

function shiftOf(shifts: HlslShifts, { letter, space }: Register): number {
  const shift = shifts[letter as keyof HlslShifts];
  return typeof shift === "number" ? shift : (shift?.[space] ?? 0);
}

const groupOf = ({ wishes }: Bound): number =>
  wishes.explicit?.group ?? wishes.register?.space ?? 0;

function requestOf({ wishes, owner }: Bound, shifts: HlslShifts): number | undefined {
  const { explicit, register, counterBinding } = wishes;
  if (owner) return counterBinding;
  if (explicit) return explicit.binding;
  return register?.letter ? register.index + shiftOf(shifts, register) : undefined;
}

class Group {
  readonly taken = new Set<number>();
  /** What went to resources that name no binding, and the stage that asked last. */
  private readonly byName = new Map<string, { binding: number; stage: number }>();
  private next = 0;

  /** Stages share a binding by name. */
  give({ variable, wishes }: Bound, stage: number): number {
    const earlier = this.byName.get(variable.name);
    const shares = earlier && (earlier.stage !== stage || wishes.isShared);
    while (this.taken.has(this.next)) this.next++;
    const binding = shares ? earlier.binding : this.next++;
    this.byName.set(variable.name, { binding, stage });
    return binding;
  }
}

function assignRest(stages: readonly (readonly Bound[])[], shifts: HlslShifts): void {
  const groups = new Map<number, Group>();
  for (const bound of stages.flat()) {
    const group = groups.get(groupOf(bound)) ?? new Group();
    const binding = requestOf(bound, shifts);
    groups.set(groupOf(bound), group);
    if (binding !== undefined) group.taken.add(binding);
  }
  stages.forEach((all, stage) => {
    for (const bound of all) {
      if (requestOf(bound, shifts) !== undefined) continue;
      const group = groups.get(groupOf(bound)) as Group;
      decorate(bound.variable, Decoration.Binding, group.give(bound, stage));
    }
  });
}

/** For the stages of one program. */
export function assignBindings(stages: readonly (readonly Bound[])[], shifts: HlslShifts): void {
  let isComplete = true;
  for (const all of stages) {
    for (const bound of all) {
      const { variable } = bound;
      const group = groupOf(bound);
      const binding = requestOf(bound, shifts);
      if (Math.max(group, binding ?? 0) > 0xffffffff) {
        fail("limit-exceeded", "the binding does not fit in 32 bits", variable.position);
      }
      decorate(variable, Decoration.DescriptorSet, group);
      if (binding === undefined) isComplete = false;
      else decorate(variable, Decoration.Binding, binding);
    }
  }
  if (!isComplete) assignRest(stages, shifts);
}
