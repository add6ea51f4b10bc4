// Gives out bindings as DXC does: `vk::binding` first, then registers, then the first that is free.
import { fail } from "../../../base/diagnostics.js";
import { decorate, Note } from "../../../ir/annotations.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import type { HlslShifts } from "../options.js";
import type { Bound, ResourceTable } from "../state/resources.js";
import type { Register } from "../syntax/ast.js";

function shiftOf(shifts: HlslShifts, { letter, space }: Register): number {
  const shift = shifts[letter as keyof HlslShifts];
  return typeof shift === "number" ? shift : (shift?.[space] ?? shift?.others ?? 0);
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
  /** Ranges of bindings, in order once `give` is called. */
  readonly taken: { readonly first: number; end: number }[] = [];
  /** What went to resources that name no binding, and the stage that asked last. */
  private readonly byName = new Map<string, { binding: number; stage: number }>();

  /** Stages share a binding by name. */
  give({ variable, wishes }: Bound, span: number, stage: number): number {
    const earlier = this.byName.get(variable.name);
    const shares = earlier && (earlier.stage !== stage || wishes.isShared);
    const binding = shares ? earlier.binding : this.takeFree(span);
    this.byName.set(variable.name, { binding, stage });
    return binding;
  }

  private takeFree(span: number): number {
    const { taken } = this;
    let first = 0;
    let passed = 0;
    for (; passed < taken.length && taken[passed].first < first + span; passed++) {
      first = Math.max(first, taken[passed].end);
    }
    if (passed > 0 && taken[passed - 1].end === first) taken[passed - 1].end += span;
    else taken.splice(passed, 0, { first, end: first + span });
    return first;
  }
}

const spanOf = ({ hasStructs }: ResourceTable, { count }: Bound): number =>
  (hasStructs && count) || 1;

function setBinding({ variable }: Bound, decoration: Decoration, number: number): void {
  if (number > 0xffffffff)
    fail("limit-exceeded", "the binding does not fit in 32 bits", variable.position);
  decorate(variable, decoration, number);
}

function assignRest(stages: readonly ResourceTable[], shifts: HlslShifts): void {
  const groups = new Map<number, Group>();
  for (const table of stages) {
    for (const bound of table.bound) {
      const group = groups.get(groupOf(bound)) ?? new Group();
      const first = requestOf(bound, shifts);
      groups.set(groupOf(bound), group);
      if (first !== undefined) group.taken.push({ first, end: first + spanOf(table, bound) });
    }
  }
  for (const { taken } of groups.values()) taken.sort((a, b) => a.first - b.first);
  stages.forEach((table, stage) => {
    for (const bound of table.bound) {
      if (requestOf(bound, shifts) !== undefined) continue;
      const group = groups.get(groupOf(bound)) as Group;
      setBinding(bound, Decoration.Binding, group.give(bound, spanOf(table, bound), stage));
    }
  });
}

/** For the stages of one program. */
export function assignBindings(stages: readonly ResourceTable[], shifts: HlslShifts): void {
  for (const table of stages) {
    for (const bound of table.bound) {
      const binding = requestOf(bound, shifts);
      setBinding(bound, Decoration.DescriptorSet, groupOf(bound));
      if (binding === undefined) table.assigned.push(bound.variable);
      else setBinding(bound, Decoration.Binding, binding);
      const letter = !bound.owner && !bound.wishes.explicit && bound.wishes.register?.letter;
      if (letter) decorate(bound.variable, Note.Register, letter.charCodeAt(0));
    }
  }
  if (stages.some(({ assigned }) => assigned.length > 0)) assignRest(stages, shifts);
  for (const { descriptors } of stages) {
    for (const { variable, longs } of descriptors)
      if (longs) longs.annotations = variable.annotations;
  }
}
