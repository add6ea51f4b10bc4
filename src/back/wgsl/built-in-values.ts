// The built-in inputs and outputs that WGSL has.
import { unsupported } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { Stage } from "../../base/stage.js";
import type { Instruction } from "../../ir/instruction.js";
import { BOOL, F32, type Type, U32, vectorOf } from "../../ir/types.js";
import { builtInIn } from "../../ir/varyings.js";
import { BuiltIn, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { BuiltInSlot } from "../text/passes/slots.js";
import type { Extension, LanguageFeature, WgslContext } from "./context.js";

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
const FIXED_INPUTS: Partial<Record<BuiltIn, number>> = {
  [BuiltIn.PointCoord]: 0.5,
  [BuiltIn.DeviceIndex]: 0,
};

const MAX_CLIP_DISTANCES = 8;

export function builtInSlot(
  context: WgslContext,
  variable: Instruction,
  stage: Stage,
  isNeeded: boolean,
): BuiltInSlot | number {
  const { name, type, position } = variable;
  const builtIn = builtInIn(variable) as BuiltIn;
  const fixed = FIXED_INPUTS[builtIn];
  if (builtIn === BuiltIn.PointCoord && isNeeded)
    context.diagnostics.inexact(
      "point-size",
      "WebGPU's points are one pixel wide, so the place in a point is always (0.5, 0.5)",
      position,
      "use the option points",
    );
  if (fixed !== undefined) return fixed;
  const value = builtInValues().get(builtIn);
  const isInput = type.storage === StorageClass.Input;
  const isMisplaced =
    builtIn === BuiltIn.ClipDistance
      ? isInput
      : value?.extension === "subgroups" && stage === "vertex";
  if (!value || isMisplaced) {
    if (!isNeeded) return 0;
    const known = name || context.options.spirvNames?.builtInName(builtIn);
    context.refuse(
      `built-in ${isInput ? "input" : "output"} like '${known}' in a ${stage} shader`,
      position,
    );
  }
  if (builtIn === BuiltIn.ClipDistance && type.element.count > MAX_CLIP_DISTANCES)
    unsupported(`WebGPU has only ${MAX_CLIP_DISTANCES} clip distances`, position);
  if (value.extension) context.enables.add(value.extension);
  if (value.feature) context.requires.add(value.feature);
  return { name: builtIn === BuiltIn.FragCoord ? "frag_coord" : value.name, type: value.type };
}
