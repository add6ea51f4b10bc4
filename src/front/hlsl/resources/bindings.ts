// Gives out bindings as DXC does: `vk::binding` first, then registers, then the first that is free.
import { fail } from "../../../base/diagnostics.js";
import { decorate, decorationValue, hasDecoration } from "../../../ir/annotations.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import type { HlslShifts } from "../options.js";
import type { Register } from "../syntax/ast.js";
import type { Bound } from "./table.js";

function shiftOf(shifts: HlslShifts, { letter, space }: Register): number {
  const shift = shifts[letter as keyof HlslShifts];
  return typeof shift === "number" ? shift : (shift?.[space] ?? 0);
}

export class BindingAllocator {
  private readonly taken = new Set<string>();
  /** What earlier stages of the program gave to resources that name no binding. */
  private readonly byName = new Map<string, number>();

  constructor(private readonly shifts: HlslShifts) {}

  /** Every stage's requests come before any stage's `assignRest`. */
  assignRequested(all: readonly Bound[]): void {
    for (const { variable, wishes, owner } of all) {
      const { explicit, register, counterBinding } = wishes;
      const group = explicit?.group ?? register?.space ?? 0;
      const fromRegister = register?.letter
        ? register.index + shiftOf(this.shifts, register)
        : undefined;
      const binding = owner ? counterBinding : (explicit?.binding ?? fromRegister);
      decorate(variable, Decoration.DescriptorSet, group);
      if (binding === undefined) continue;
      if (binding > 0xffffffff)
        fail("limit-exceeded", "the binding does not fit in 32 bits", variable.position);
      decorate(variable, Decoration.Binding, binding);
      this.taken.add(`${group} ${binding}`);
    }
  }

  assignRest(all: readonly Bound[]): void {
    const own = new Map<string, number>();
    for (const { variable, wishes } of all) {
      if (hasDecoration(variable, Decoration.Binding)) continue;
      const group = decorationValue(variable, Decoration.DescriptorSet);
      const key = `${group} ${variable.name}`;
      let binding = wishes.isShared ? own.get(key) : undefined;
      if (!own.has(key)) binding = this.byName.get(key);
      if (binding === undefined)
        for (binding = 0; this.taken.has(`${group} ${binding}`);) binding++;
      decorate(variable, Decoration.Binding, binding);
      this.taken.add(`${group} ${binding}`);
      own.set(key, binding);
    }
    for (const [key, binding] of own) this.byName.set(key, binding);
  }
}
