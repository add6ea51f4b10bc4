// GLSL's built-in variables.
import { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { GlslContext } from "./context.js";

export interface BuiltInVariable {
  readonly name: string;
  /** The sign of its integers, which SPIR-V leaves open. */
  readonly signed: boolean;
  readonly extension: string | undefined;
}

/** A name has no "gl_". One that ends in `+` holds unsigned integers. */
type Group = readonly [extension: string | undefined, names: Partial<Record<BuiltIn, string>>];

const groups = (): Group[] => [
  [
    undefined,
    {
      [BuiltIn.Position]: "Position",
      [BuiltIn.PointSize]: "PointSize",
      [BuiltIn.ClipDistance]: "ClipDistance",
      [BuiltIn.CullDistance]: "CullDistance",
      [BuiltIn.VertexIndex]: "VertexIndex",
      [BuiltIn.VertexId]: "VertexIndex",
      [BuiltIn.InstanceIndex]: "InstanceIndex",
      [BuiltIn.InstanceId]: "InstanceID",
      [BuiltIn.BaseVertex]: "BaseVertex",
      [BuiltIn.BaseInstance]: "BaseInstance",
      [BuiltIn.DrawIndex]: "DrawID",
      [BuiltIn.PrimitiveId]: "PrimitiveID",
      [BuiltIn.InvocationId]: "InvocationID",
      [BuiltIn.Layer]: "Layer",
      [BuiltIn.ViewportIndex]: "ViewportIndex",
      [BuiltIn.PatchVertices]: "PatchVerticesIn",
      [BuiltIn.TessCoord]: "TessCoord",
      [BuiltIn.TessLevelOuter]: "TessLevelOuter",
      [BuiltIn.TessLevelInner]: "TessLevelInner",
      [BuiltIn.FragCoord]: "FragCoord",
      [BuiltIn.FrontFacing]: "FrontFacing",
      [BuiltIn.PointCoord]: "PointCoord",
      [BuiltIn.FragDepth]: "FragDepth",
      [BuiltIn.SampleId]: "SampleID",
      [BuiltIn.SamplePosition]: "SamplePosition",
      [BuiltIn.SampleMask]: "SampleMask",
      [BuiltIn.HelperInvocation]: "HelperInvocation",
      [BuiltIn.NumWorkgroups]: "NumWorkGroups+",
      [BuiltIn.WorkgroupId]: "WorkGroupID+",
      [BuiltIn.LocalInvocationId]: "LocalInvocationID+",
      [BuiltIn.GlobalInvocationId]: "GlobalInvocationID+",
      [BuiltIn.LocalInvocationIndex]: "LocalInvocationIndex+",
    },
  ],
  [
    "KHR_shader_subgroup_basic",
    {
      [BuiltIn.SubgroupSize]: "SubgroupSize+",
      [BuiltIn.SubgroupLocalInvocationId]: "SubgroupInvocationID+",
      [BuiltIn.NumSubgroups]: "NumSubgroups+",
      [BuiltIn.SubgroupId]: "SubgroupID+",
    },
  ],
  [
    "KHR_shader_subgroup_ballot",
    {
      [BuiltIn.SubgroupEqMask]: "SubgroupEqMask+",
      [BuiltIn.SubgroupGeMask]: "SubgroupGeMask+",
      [BuiltIn.SubgroupGtMask]: "SubgroupGtMask+",
      [BuiltIn.SubgroupLeMask]: "SubgroupLeMask+",
      [BuiltIn.SubgroupLtMask]: "SubgroupLtMask+",
    },
  ],
  ["EXT_multiview", { [BuiltIn.ViewIndex]: "ViewIndex" }],
  ["EXT_device_group", { [BuiltIn.DeviceIndex]: "DeviceIndex" }],
  ["ARB_shader_stencil_export", { [BuiltIn.FragStencilRefEXT]: "FragStencilRefARB" }],
  [
    "EXT_fragment_shader_barycentric",
    {
      [BuiltIn.BaryCoordKHR]: "BaryCoordEXT",
      [BuiltIn.BaryCoordNoPerspKHR]: "BaryCoordNoPerspEXT",
    },
  ],
  [
    "EXT_fragment_invocation_density",
    {
      [BuiltIn.FragSizeEXT]: "FragSizeEXT",
      [BuiltIn.FragInvocationCountEXT]: "FragInvocationCountEXT",
    },
  ],
  [
    "EXT_fragment_shading_rate",
    {
      [BuiltIn.ShadingRateKHR]: "ShadingRateEXT",
      [BuiltIn.PrimitiveShadingRateKHR]: "PrimitiveShadingRateEXT",
    },
  ],
  [
    "EXT_mesh_shader",
    {
      [BuiltIn.CullPrimitiveEXT]: "CullPrimitiveEXT",
      [BuiltIn.PrimitivePointIndicesEXT]: "PrimitivePointIndicesEXT+",
      [BuiltIn.PrimitiveLineIndicesEXT]: "PrimitiveLineIndicesEXT+",
      [BuiltIn.PrimitiveTriangleIndicesEXT]: "PrimitiveTriangleIndicesEXT+",
    },
  ],
  ["EXT_ray_cull_mask", { [BuiltIn.CullMaskKHR]: "CullMaskEXT+" }],
  [
    "EXT_ray_tracing_position_fetch",
    { [BuiltIn.HitTriangleVertexPositionsKHR]: "HitTriangleVertexPositionsEXT" },
  ],
  [
    "EXT_ray_tracing",
    {
      [BuiltIn.LaunchIdKHR]: "LaunchIDEXT+",
      [BuiltIn.LaunchSizeKHR]: "LaunchSizeEXT+",
      [BuiltIn.WorldRayOriginKHR]: "WorldRayOriginEXT",
      [BuiltIn.WorldRayDirectionKHR]: "WorldRayDirectionEXT",
      [BuiltIn.ObjectRayOriginKHR]: "ObjectRayOriginEXT",
      [BuiltIn.ObjectRayDirectionKHR]: "ObjectRayDirectionEXT",
      [BuiltIn.RayTminKHR]: "RayTminEXT",
      [BuiltIn.RayTmaxKHR]: "RayTmaxEXT",
      [BuiltIn.IncomingRayFlagsKHR]: "IncomingRayFlagsEXT+",
      [BuiltIn.InstanceCustomIndexKHR]: "InstanceCustomIndexEXT",
      [BuiltIn.RayGeometryIndexKHR]: "GeometryIndexEXT",
      [BuiltIn.ObjectToWorldKHR]: "ObjectToWorldEXT",
      [BuiltIn.WorldToObjectKHR]: "WorldToObjectEXT",
      [BuiltIn.HitKindKHR]: "HitKindEXT+",
    },
  ],
];

const ES_NAMES: Partial<Record<BuiltIn, string>> = {
  [BuiltIn.Position]: "Position",
  [BuiltIn.PointSize]: "PointSize",
  [BuiltIn.VertexIndex]: "VertexID",
  [BuiltIn.InstanceIndex]: "InstanceID",
  [BuiltIn.FragCoord]: "FragCoord",
  [BuiltIn.FrontFacing]: "FrontFacing",
  [BuiltIn.PointCoord]: "PointCoord",
  [BuiltIn.FragDepth]: "FragDepth",
};

/** Undefined if the target has none. */
export function builtInVariable(
  { profile, entry: { stage } }: GlslContext,
  builtIn: BuiltIn,
  isInput: boolean,
): BuiltInVariable | undefined {
  const [own, names] = profile.isEs
    ? [undefined, ES_NAMES]
    : (groups().find((group) => builtIn in group[1]) ?? []);
  const spelled = names?.[builtIn];
  if (!spelled) return undefined;
  const hasTwin =
    builtIn === BuiltIn.SampleMask || (builtIn === BuiltIn.PrimitiveId && stage === "geometry");
  const isEarlyLayer =
    (builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex) &&
    (stage === "vertex" || stage === "tess-evaluation");
  return {
    name: `gl_${spelled.replace("+", "")}${hasTwin && isInput ? "In" : ""}`,
    signed: !spelled.endsWith("+"),
    extension: isEarlyLayer ? "ARB_shader_viewport_layer_array" : own,
  };
}
