// The built-in inputs and outputs that WGSL has.
import { lazy } from "../../base/lazy.js";
import { BOOL, F32, type Type, U32, vectorOf } from "../../ir/types.js";
import { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { Extension, LanguageFeature } from "./context.js";

interface BuiltInValue {
  /** What reflection calls it. */
  readonly spirvName: string;
  readonly name: string;
  /** None if it is the declared one. */
  readonly type: Type | undefined;
  readonly extension: Extension | undefined;
  readonly feature: LanguageFeature | undefined;
}

type Row = readonly [
  BuiltIn,
  spirvName: string,
  name: string,
  Type | undefined,
  Extension?,
  LanguageFeature?,
];

const rows = (vec3u: Type, vec4f: Type): Row[] => [
  [BuiltIn.VertexIndex, "VertexIndex", "vertex_index", U32],
  [BuiltIn.VertexId, "VertexId", "vertex_index", U32],
  [BuiltIn.InstanceIndex, "InstanceIndex", "instance_index", U32],
  [BuiltIn.Position, "Position", "position", vec4f],
  [BuiltIn.ClipDistance, "ClipDistance", "clip_distances", undefined, "clip_distances"],

  [BuiltIn.FragCoord, "FragCoord", "position", vec4f],
  [BuiltIn.FrontFacing, "FrontFacing", "front_facing", BOOL],
  [BuiltIn.FragDepth, "FragDepth", "frag_depth", F32],
  [BuiltIn.SampleId, "SampleId", "sample_index", U32],
  [BuiltIn.SampleMask, "SampleMask", "sample_mask", U32],
  [BuiltIn.PrimitiveId, "PrimitiveId", "primitive_index", U32, "primitive_index"],

  [BuiltIn.LocalInvocationId, "LocalInvocationId", "local_invocation_id", vec3u],
  [BuiltIn.LocalInvocationIndex, "LocalInvocationIndex", "local_invocation_index", U32],
  [BuiltIn.GlobalInvocationId, "GlobalInvocationId", "global_invocation_id", vec3u],
  [BuiltIn.WorkgroupId, "WorkgroupId", "workgroup_id", vec3u],
  [BuiltIn.NumWorkgroups, "NumWorkgroups", "num_workgroups", vec3u],

  [BuiltIn.SubgroupSize, "SubgroupSize", "subgroup_size", U32, "subgroups"],
  [
    BuiltIn.SubgroupLocalInvocationId,
    "SubgroupLocalInvocationId",
    "subgroup_invocation_id",
    U32,
    "subgroups",
  ],
  [BuiltIn.SubgroupId, "SubgroupId", "subgroup_id", U32, "subgroups", "subgroup_id"],
  [BuiltIn.NumSubgroups, "NumSubgroups", "num_subgroups", U32, "subgroups", "subgroup_id"],
];

export const builtInValues = lazy(() => {
  const values = new Map<BuiltIn, BuiltInValue>();
  for (const [builtIn, spirvName, name, type, extension, feature] of rows(
    vectorOf(U32, 3),
    vectorOf(F32, 4),
  )) {
    values.set(builtIn, { spirvName, name, type, extension, feature });
  }
  return values;
});

/** The inputs that have one value in WebGPU: points cover one pixel, and there is one device. */
export const FIXED_INPUTS: Partial<Record<BuiltIn, number>> = {
  [BuiltIn.PointCoord]: 0.5,
  [BuiltIn.DeviceIndex]: 0,
};
