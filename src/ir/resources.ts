// Where a resource is bound.
import { decorate, decorationValue, hasDecoration } from "./annotations.js";
import type { Instruction } from "./instruction.js";
import { Decoration, StorageClass } from "../spirv/grammar/enums.generated.js";

export const isResource = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.UniformConstant ||
  storage === StorageClass.Uniform ||
  storage === StorageClass.StorageBuffer ||
  storage === StorageClass.PushConstant;

/** Whether memory of this class has offsets and strides. */
export const hasLayout = (storage: StorageClass): boolean =>
  storage === StorageClass.Uniform ||
  storage === StorageClass.StorageBuffer ||
  storage === StorageClass.PushConstant ||
  storage === StorageClass.PhysicalStorageBuffer;

export const isBuffer = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;

export const isBound = (resource: Instruction): boolean =>
  hasDecoration(resource, Decoration.Binding);

export const groupOf = (resource: Instruction): number =>
  decorationValue(resource, Decoration.DescriptorSet) ?? 0;

export const bindingOf = (resource: Instruction): number =>
  decorationValue(resource, Decoration.Binding) ?? 0;

export const bindingPointOf = (
  resource: Instruction,
): { group: number; binding: number } | undefined =>
  isBound(resource) ? { group: groupOf(resource), binding: bindingOf(resource) } : undefined;

/** As messages say it. It also tells one place from every other. */
export const slotOf = (resource: Instruction): string =>
  `group ${groupOf(resource)}, binding ${bindingOf(resource)}`;

export function bind(resource: Instruction, group: number, binding: number): void {
  decorate(resource, Decoration.DescriptorSet, group);
  decorate(resource, Decoration.Binding, binding);
}

const PASSED_IN = [
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.HitAttributeKHR,
];

/** Whether another ray tracing shader hands it over. */
export const isPassedIn = ({ type }: Instruction): boolean => PASSED_IN.includes(type.storage);

/** What ray tracing shaders hand to one another. */
export const PAYLOAD_STORAGE: readonly StorageClass[] = [
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
];
