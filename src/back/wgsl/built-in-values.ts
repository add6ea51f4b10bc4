// The built-in inputs and outputs that WGSL has.
import { lazy } from "../../base/lazy.js";
import { BOOL, F32, type Type, U32, vectorOf } from "../../ir/types.js";
import { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { Extension, LanguageFeature } from "./context.js";

export interface BuiltInValue {
  readonly name: string;
  /** None if it is the declared one. */
  readonly type: Type | undefined;
  readonly extension?: Extension;
  readonly feature?: LanguageFeature;
}

export const builtInValues = lazy((): Partial<Record<BuiltIn, BuiltInValue>> => {
  const vec3u = vectorOf(U32, 3);
  const vec4f = vectorOf(F32, 4);
  return {
    [BuiltIn.VertexIndex]: { name: "vertex_index", type: U32 },
    [BuiltIn.VertexId]: { name: "vertex_index", type: U32 },
    [BuiltIn.InstanceIndex]: { name: "instance_index", type: U32 },
    [BuiltIn.Position]: { name: "position", type: vec4f },
    [BuiltIn.ClipDistance]: {
      name: "clip_distances",
      type: undefined,
      extension: "clip_distances",
    },

    [BuiltIn.FragCoord]: { name: "position", type: vec4f },
    [BuiltIn.FrontFacing]: { name: "front_facing", type: BOOL },
    [BuiltIn.FragDepth]: { name: "frag_depth", type: F32 },
    [BuiltIn.SampleId]: { name: "sample_index", type: U32 },
    [BuiltIn.SampleMask]: { name: "sample_mask", type: U32 },
    [BuiltIn.PrimitiveId]: { name: "primitive_index", type: U32, extension: "primitive_index" },

    [BuiltIn.LocalInvocationId]: { name: "local_invocation_id", type: vec3u },
    [BuiltIn.LocalInvocationIndex]: { name: "local_invocation_index", type: U32 },
    [BuiltIn.GlobalInvocationId]: { name: "global_invocation_id", type: vec3u },
    [BuiltIn.WorkgroupId]: { name: "workgroup_id", type: vec3u },
    [BuiltIn.NumWorkgroups]: { name: "num_workgroups", type: vec3u },

    [BuiltIn.SubgroupSize]: { name: "subgroup_size", type: U32, extension: "subgroups" },
    [BuiltIn.SubgroupLocalInvocationId]: {
      name: "subgroup_invocation_id",
      type: U32,
      extension: "subgroups",
    },
    [BuiltIn.SubgroupId]: {
      name: "subgroup_id",
      type: U32,
      extension: "subgroups",
      feature: "subgroup_id",
    },
    [BuiltIn.NumSubgroups]: {
      name: "num_subgroups",
      type: U32,
      extension: "subgroups",
      feature: "subgroup_id",
    },
  };
});

/** The inputs that have one value in WebGPU: points cover one pixel, and there is one device. */
export const FIXED_INPUTS: Partial<Record<BuiltIn, number>> = {
  [BuiltIn.PointCoord]: 0.5,
  [BuiltIn.DeviceIndex]: 0,
};
