// The built-in inputs and outputs that Direct3D has: system values, and functions.

import { lazy } from "../../../base/lazy.js";
import { BOOL, F32, I32, Type, U32, vectorOf } from "../../../ir/types.js";
import { BuiltIn } from "../../../spirv/grammar/enums.generated.js";

export interface SystemValue {
  readonly semantic: string;
  /** For its parameter or member, if the source has no name for it. */
  readonly name: string;
  readonly type: Type;
  /** The first shader model that has it. */
  readonly model: number;
  /** Its place in a signature, among the varyings that have a location. None if it is in no signature. */
  readonly rank: number | undefined;
}

type Row = readonly [BuiltIn, semantic: string, name: string, Type, model?: number];

/** Above every location. */
export const AFTER_LOCATIONS = 2 ** 32;

/** What a stage can hand to the next, in the order in which every signature has them. */
const handedOn = (): Row[] => [
  [BuiltIn.ClipDistance, "SV_ClipDistance", "clipDistance", F32],
  [BuiltIn.CullDistance, "SV_CullDistance", "cullDistance", F32],
  [BuiltIn.Layer, "SV_RenderTargetArrayIndex", "layer", U32],
  [BuiltIn.ViewportIndex, "SV_ViewportArrayIndex", "viewportIndex", U32],
  [BuiltIn.PrimitiveId, "SV_PrimitiveID", "primitiveId", U32],
  [BuiltIn.PrimitiveShadingRateKHR, "SV_ShadingRate", "shadingRate", U32, 64],
  [BuiltIn.ShadingRateKHR, "SV_ShadingRate", "shadingRate", U32, 64],
  [BuiltIn.CullPrimitiveEXT, "SV_CullPrimitive", "isCulled", BOOL],
  [BuiltIn.PointSize, "PSIZE", "pointSize", F32],
  [BuiltIn.FragDepth, "SV_Depth", "depth", F32],
  [BuiltIn.FragStencilRefEXT, "SV_StencilRef", "stencil", U32, 51],
  [BuiltIn.SampleMask, "SV_Coverage", "coverage", U32],
];

/** They start every signature, so that a stage may leave out the varyings at the end. */
const leading = (): Row[] => [
  [BuiltIn.Position, "SV_Position", "position", vectorOf(F32, 4)],
  [BuiltIn.FragCoord, "SV_Position", "position", vectorOf(F32, 4)],
  [BuiltIn.TessLevelOuter, "SV_TessFactor", "edges", F32],
  [BuiltIn.TessLevelInner, "SV_InsideTessFactor", "inside", F32],
];

const parameters = (uint3 = vectorOf(U32, 3), float3 = vectorOf(F32, 3)): Row[] => [
  [BuiltIn.VertexIndex, "SV_VertexID", "vertexId", U32],
  [BuiltIn.VertexId, "SV_VertexID", "vertexId", U32],
  [BuiltIn.InstanceIndex, "SV_InstanceID", "instanceId", U32],
  [BuiltIn.InstanceId, "SV_InstanceID", "instanceId", U32],
  [BuiltIn.BaseVertex, "SV_StartVertexLocation", "baseVertex", I32, 68],
  [BuiltIn.BaseInstance, "SV_StartInstanceLocation", "baseInstance", U32, 68],
  [BuiltIn.ViewIndex, "SV_ViewID", "viewIndex", U32, 61],
  [BuiltIn.InvocationId, "SV_GSInstanceID", "invocationId", U32],
  [BuiltIn.TessCoord, "SV_DomainLocation", "tessCoord", float3],
  [BuiltIn.FrontFacing, "SV_IsFrontFace", "isFrontFace", BOOL],
  [BuiltIn.SampleId, "SV_SampleIndex", "sampleIndex", U32],
  [BuiltIn.FullyCoveredEXT, "SV_InnerCoverage", "isCovered", U32, 51],
  [BuiltIn.BaryCoordKHR, "SV_Barycentrics0", "barycentrics", float3, 61],
  [BuiltIn.BaryCoordNoPerspKHR, "SV_Barycentrics1", "flatBarycentrics", float3, 61],
  [BuiltIn.GlobalInvocationId, "SV_DispatchThreadID", "globalId", uint3],
  [BuiltIn.LocalInvocationId, "SV_GroupThreadID", "localId", uint3],
  [BuiltIn.LocalInvocationIndex, "SV_GroupIndex", "localIndex", U32],
  [BuiltIn.WorkgroupId, "SV_GroupID", "groupId", uint3],
];

export const systemValues = lazy(() => {
  const table = new Map<BuiltIn, SystemValue>();
  const add = (rows: Row[], first?: number): void =>
    rows.forEach(([builtIn, semantic, name, type, model = 50], i) =>
      table.set(builtIn, { semantic, name, type, model, rank: first && first + i }),
    );
  add(leading(), -leading().length);
  add(handedOn(), AFTER_LOCATIONS);
  add(parameters());
  return table;
});

/** The inputs that a function without arguments gives. Their integers are unsigned. */
export const INPUT_FUNCTIONS: Partial<Record<BuiltIn, string>> = {
  [BuiltIn.SubgroupSize]: "WaveGetLaneCount",
  [BuiltIn.SubgroupLocalInvocationId]: "WaveGetLaneIndex",
  [BuiltIn.HelperInvocation]: "IsHelperLane",
};

export const RAY_FUNCTIONS: Partial<Record<BuiltIn, string>> = {
  [BuiltIn.LaunchIdKHR]: "DispatchRaysIndex",
  [BuiltIn.LaunchSizeKHR]: "DispatchRaysDimensions",
  [BuiltIn.WorldRayOriginKHR]: "WorldRayOrigin",
  [BuiltIn.WorldRayDirectionKHR]: "WorldRayDirection",
  [BuiltIn.ObjectRayOriginKHR]: "ObjectRayOrigin",
  [BuiltIn.ObjectRayDirectionKHR]: "ObjectRayDirection",
  [BuiltIn.RayTminKHR]: "RayTMin",
  [BuiltIn.RayTmaxKHR]: "RayTCurrent",
  [BuiltIn.HitTNV]: "RayTCurrent",
  [BuiltIn.IncomingRayFlagsKHR]: "RayFlags",
  [BuiltIn.InstanceCustomIndexKHR]: "InstanceID",
  [BuiltIn.InstanceId]: "InstanceIndex",
  [BuiltIn.PrimitiveId]: "PrimitiveIndex",
  [BuiltIn.RayGeometryIndexKHR]: "GeometryIndex",
  [BuiltIn.ObjectToWorldKHR]: "ObjectToWorld4x3",
  [BuiltIn.WorldToObjectKHR]: "WorldToObject4x3",
  [BuiltIn.HitKindKHR]: "HitKind",
};
