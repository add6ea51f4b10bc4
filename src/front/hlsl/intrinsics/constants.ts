// The values that HLSL declares itself.
import { Scope } from "../../../spirv/grammar/enums.generated.js";
import type { Context } from "../state/context.js";
import { Typed } from "../state/typed.js";
import { descriptorHeap } from "../values/heaps.js";
import { BarrierFlag, MemoryFlag } from "./memory.js";

export const CONSTANTS: Record<string, number | undefined> = {
  RAY_FLAG_NONE: 0,
  RAY_FLAG_FORCE_OPAQUE: 0x1,
  RAY_FLAG_FORCE_NON_OPAQUE: 0x2,
  RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH: 0x4,
  RAY_FLAG_SKIP_CLOSEST_HIT_SHADER: 0x8,
  RAY_FLAG_CULL_BACK_FACING_TRIANGLES: 0x10,
  RAY_FLAG_CULL_FRONT_FACING_TRIANGLES: 0x20,
  RAY_FLAG_CULL_OPAQUE: 0x40,
  RAY_FLAG_CULL_NON_OPAQUE: 0x80,
  RAY_FLAG_SKIP_TRIANGLES: 0x100,
  RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES: 0x200,

  RAYQUERY_FLAG_NONE: 0,
  RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS: 1,
  UAV_MEMORY: MemoryFlag.Views,
  GROUP_SHARED_MEMORY: MemoryFlag.GroupShared,
  ALL_MEMORY: MemoryFlag.AllMemory,
  GROUP_SYNC: BarrierFlag.GroupSync,
  GROUP_SCOPE: BarrierFlag.GroupScope,
  DEVICE_SCOPE: BarrierFlag.DeviceScope,
  HIT_KIND_TRIANGLE_FRONT_FACE: 0xfe,
  HIT_KIND_TRIANGLE_BACK_FACE: 0xff,
  COMMITTED_NOTHING: 0,
  COMMITTED_TRIANGLE_HIT: 1,
  COMMITTED_PROCEDURAL_PRIMITIVE_HIT: 2,
  CANDIDATE_NON_OPAQUE_TRIANGLE: 0,
  CANDIDATE_PROCEDURAL_PRIMITIVE: 1,
  "vk::CrossDeviceScope": Scope.CrossDevice,
  "vk::DeviceScope": Scope.Device,
  "vk::WorkgroupScope": Scope.Workgroup,
  "vk::SubgroupScope": Scope.Subgroup,
  "vk::InvocationScope": Scope.Invocation,
  "vk::QueueFamilyScope": Scope.QueueFamily,
};

export function builtInValue(c: Context, name: string): Typed | undefined {
  if (name === "ResourceDescriptorHeap" || name === "SamplerDescriptorHeap")
    return descriptorHeap(c, name);
  return Object.hasOwn(CONSTANTS, name)
    ? new Typed(c.types.uint, c.tree.uint(CONSTANTS[name] as number))
    : undefined;
}
