// GLSL's built-in variables.
import { SUBGROUP_MASKS } from "../../ir/varyings.js";
import { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { GlslContext } from "./context.js";
import { extensionFor, type Feature } from "./profile.js";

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

/** What OpenGL must have for each. It has none of those with an extension of Vulkan's. */
const features = (): (readonly [Feature, ...BuiltIn[]])[] => [
  [
    "indices of vertices and instances",
    BuiltIn.VertexIndex,
    BuiltIn.VertexId,
    BuiltIn.InstanceIndex,
  ],
  ["draw parameters", BuiltIn.BaseVertex, BuiltIn.BaseInstance, BuiltIn.DrawIndex],
  ["clip distances", BuiltIn.ClipDistance],
  ["cull distances", BuiltIn.CullDistance],
  ["layers of primitives", BuiltIn.PrimitiveId, BuiltIn.Layer],
  ["viewports", BuiltIn.ViewportIndex],
  ["invocations of a geometry shader", BuiltIn.InvocationId],
  ["depth output", BuiltIn.FragDepth],
  ["stencil output", BuiltIn.FragStencilRefEXT],
  ["sample variables", BuiltIn.SampleId, BuiltIn.SamplePosition, BuiltIn.SampleMask],
  ["helper invocations", BuiltIn.HelperInvocation],
  [
    "subgroups",
    BuiltIn.SubgroupSize,
    BuiltIn.SubgroupLocalInvocationId,
    BuiltIn.NumSubgroups,
    BuiltIn.SubgroupId,
    ...SUBGROUP_MASKS,
  ],
];

const OPENGL_NAMES: Partial<Record<BuiltIn, string>> = {
  [BuiltIn.VertexIndex]: "VertexID",
  [BuiltIn.VertexId]: "VertexID",
  [BuiltIn.InstanceIndex]: "InstanceID",
};

/** A name that one of these extensions brings ends in the extension's prefix. */
const SUFFIXED: readonly (Feature | undefined)[] = ["draw parameters", "depth output"];

/** Undefined if the target has none. */
export function builtInVariable(
  context: GlslContext,
  builtIn: BuiltIn,
  isInput: boolean,
): BuiltInVariable | undefined {
  const {
    profile,
    entry: { stage },
  } = context;
  const [own, names] = groups().find((group) => builtIn in group[1]) ?? [];
  const isVulkan = context.has("descriptor sets");
  const spelled = (!isVulkan && OPENGL_NAMES[builtIn]) || names?.[builtIn];
  if (!spelled) return undefined;

  const isLayer = builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex;
  const isEarlyLayer = isLayer && (stage === "vertex" || stage === "tess-evaluation");
  if (isEarlyLayer && !context.has("layers or viewports before the geometry stage"))
    return undefined;
  if (isLayer && isInput && !context.has("layers or viewports as inputs")) return undefined;
  const isLateSize = builtIn === BuiltIn.PointSize && stage !== "vertex";
  const feature = isLateSize
    ? (`point sizes in ${stage === "geometry" ? "geometry" : "tessellation"}` as const)
    : features().find((row) => row.includes(builtIn))?.[0];
  const needed = feature ? extensionFor(profile, feature) : own && !isVulkan ? undefined : "";
  if (needed === undefined) return undefined;

  const hasTwin =
    builtIn === BuiltIn.SampleMask || (builtIn === BuiltIn.PrimitiveId && stage === "geometry");
  const suffix = hasTwin && isInput ? "In" : SUFFIXED.includes(feature) ? needed.split("_")[0] : "";
  return {
    name: `gl_${spelled.replace("+", "")}${suffix}`,
    signed: !spelled.endsWith("+"),
    extension: isEarlyLayer ? "ARB_shader_viewport_layer_array" : needed || own,
  };
}
