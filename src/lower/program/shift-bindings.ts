import { fail } from "../../base/diagnostics.js";
import { decorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { bindingOf, groupOf, isBound } from "../../ir/resources.js";
import { TypeKind, withoutArrays } from "../../ir/types.js";
import { Decoration, Dim, StorageClass } from "../../spirv/grammar/enums.generated.js";

export const BINDING_KINDS = [
  "uniform-buffer",
  "storage-buffer",
  "texture",
  "storage-texture",
  "sampler",
  "combined-sampler",
  "acceleration-structure",
] as const;

export type BindingKind = (typeof BINDING_KINDS)[number];

/** Adds `shift` to the bindings of one kind of resource: in one group, or else in every other. */
export interface BindingShift {
  kind: BindingKind;
  shift: number;
  group?: number;
}

function kindOf({ type: pointer }: Instruction): BindingKind | undefined {
  if (pointer.storage === StorageClass.Uniform) return "uniform-buffer";
  if (pointer.storage === StorageClass.StorageBuffer) return "storage-buffer";
  const { kind, image } = withoutArrays(pointer.element);
  switch (kind) {
    case TypeKind.Image:
      return image?.storage && image.dim !== Dim.SubpassData ? "storage-texture" : "texture";
    case TypeKind.Sampler:
      return "sampler";
    case TypeKind.SampledImage:
      return "combined-sampler";
    case TypeKind.AccelerationStructure:
      return "acceleration-structure";
    default:
      return undefined;
  }
}

export function shiftBindings(module: Module, shifts: readonly BindingShift[]): void {
  for (const variable of module.globals.filter(isBound)) {
    const binding = bindingOf(variable);
    const group = groupOf(variable);
    const kind = kindOf(variable);
    const lastFirst = shifts.filter((rule) => rule.kind === kind).reverse();
    const rule =
      lastFirst.find((rule) => rule.group === group) ??
      lastFirst.find((rule) => rule.group === undefined);
    if (!rule) continue;
    if (binding + rule.shift > 0xffffffff) {
      fail("limit-exceeded", "the shifted binding does not fit in 32 bits", variable.position);
    }
    decorate(variable, Decoration.Binding, binding + rule.shift);
  }
}
