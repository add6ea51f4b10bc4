// Vulkan's built-in variables: the type of each, and the models that read it and write it.
import { Models } from "../models.js";

/** Names, shape (see shapes.ts), models as an input, models as an output. */
export type BuiltInRow = readonly [string, string, Models, Models?];

const LAYERED = Models.Vertex | Models.TessEvaluation | Models.Geometry | Models.Mesh;
const TILED = Models.Fragment | Models.Compute;

export const BUILT_INS: readonly BuiltInRow[] = [
  ["Position", "float32x4", Models.Primitive, Models.PreRaster],
  ["PointSize", "float32", Models.Primitive, Models.PreRaster],
  ["ClipDistance CullDistance", "float32[]", Models.Primitive | Models.Fragment, Models.PreRaster],
  ["VertexIndex VertexId InstanceIndex BaseVertex BaseInstance", "int32", Models.Vertex],
  ["DrawIndex", "int32", Models.Vertex | Models.Task | Models.Mesh],
  ["ViewIndex", "int32", Models.All & ~Models.Compute],
  ["Layer ViewportIndex", "int32", Models.Fragment, LAYERED],
  [
    "PrimitiveId",
    "int32",
    Models.Primitive | Models.Fragment | Models.HitGroup,
    Models.Geometry | Models.Mesh,
  ],
  ["PrimitiveShadingRateKHR", "int32", Models.None, Models.Vertex | Models.Geometry | Models.Mesh],

  ["InvocationId", "int32", Models.TessControl | Models.Geometry],
  ["PatchVertices", "int32", Models.Tessellation],
  ["TessCoord", "float32x3", Models.TessEvaluation],
  ["TessLevelOuter", "float32[4]", Models.TessEvaluation, Models.TessControl],
  ["TessLevelInner", "float32[2]", Models.TessEvaluation, Models.TessControl],

  ["FragCoord", "float32x4", Models.Fragment],
  ["PointCoord SamplePosition", "float32x2", Models.Fragment],
  ["FrontFacing HelperInvocation FullyCoveredEXT", "bool", Models.Fragment],
  ["SampleId ShadingRateKHR FragInvocationCountEXT", "int32", Models.Fragment],
  ["FragSizeEXT", "int32x2", Models.Fragment],
  ["SampleMask", "int32[]", Models.Fragment, Models.Fragment],
  ["FragDepth", "float32", Models.None, Models.Fragment],
  ["FragStencilRefEXT", "int", Models.None, Models.Fragment],
  ["BaryCoordKHR BaryCoordNoPerspKHR BaryCoordPullModelAMD", "float32x3", Models.Fragment],
  ["BaryCoordSmoothAMD BaryCoordSmoothCentroidAMD", "float32x2", Models.Fragment],
  ["BaryCoordSmoothSampleAMD BaryCoordNoPerspAMD", "float32x2", Models.Fragment],
  ["BaryCoordNoPerspSampleAMD", "float32x2", Models.Fragment],
  ["TileOffsetQCOM TileApronSizeQCOM", "int32x2", TILED],

  ["NumWorkgroups WorkgroupId WorkgroupSize", "int32x3", Models.Workgroups],
  ["LocalInvocationId GlobalInvocationId", "int32x3", Models.Workgroups],
  ["LocalInvocationIndex NumSubgroups SubgroupId", "int32", Models.Workgroups],
  ["SubgroupSize SubgroupLocalInvocationId DeviceIndex", "int32", Models.All],
  ["SubgroupEqMask SubgroupGeMask SubgroupGtMask", "int32x4", Models.All],
  ["SubgroupLeMask SubgroupLtMask", "int32x4", Models.All],
  ["WarpsPerSMNV SMCountNV WarpIDNV SMIDNV", "int32", Models.All],
  ["CoreIDARM CoreCountARM CoreMaxIDARM WarpIDARM WarpMaxIDARM", "int32", Models.All],

  ["PrimitivePointIndicesEXT", "int32[]", Models.None, Models.MeshEXT],
  ["PrimitiveLineIndicesEXT", "int32x2[]", Models.None, Models.MeshEXT],
  ["PrimitiveTriangleIndicesEXT", "int32x3[]", Models.None, Models.MeshEXT],
  ["CullPrimitiveEXT", "bool", Models.None, Models.MeshEXT],
  ["TaskCountNV", "int32", Models.None, Models.TaskNV],
  ["PrimitiveCountNV", "int32", Models.None, Models.MeshNV],
  ["PrimitiveIndicesNV", "int32[]", Models.None, Models.MeshNV],
  ["MeshViewCountNV", "int32", Models.TaskNV | Models.MeshNV],
  ["MeshViewIndicesNV", "int32[]", Models.TaskNV | Models.MeshNV],

  ["LaunchIdKHR LaunchSizeKHR", "int32x3", Models.Ray],
  ["WorldRayOriginKHR WorldRayDirectionKHR", "float32x3", Models.Traced],
  ["RayTminKHR RayTmaxKHR CurrentRayTimeNV", "float32", Models.Traced],
  ["IncomingRayFlagsKHR CullMaskKHR", "int32", Models.Traced],
  ["ObjectRayOriginKHR ObjectRayDirectionKHR", "float32x3", Models.HitGroup],
  ["InstanceId InstanceCustomIndexKHR RayGeometryIndexKHR", "int32", Models.HitGroup],
  ["ObjectToWorldKHR WorldToObjectKHR", "float32x4x3", Models.HitGroup],
  ["HitKindKHR ClusterIDNV", "int32", Models.Hit],
  ["HitTNV HitSphereRadiusNV", "float32", Models.Hit],
  ["HitIsSphereNV HitIsLSSNV", "bool", Models.Hit],
  ["HitSpherePositionNV", "float32x3", Models.Hit],
  ["HitLSSPositionsNV", "float32x3[2]", Models.Hit],
  ["HitLSSRadiiNV", "float32[2]", Models.Hit],
  ["HitTriangleVertexPositionsKHR", "float32x3[3]", Models.Hit],
];

/** These have a value for each vertex or primitive, so a variable of one may be an array. */
export const ARRAYABLE_BUILT_INS =
  "Position PointSize ClipDistance CullDistance " +
  "PrimitiveId Layer ViewportIndex PrimitiveShadingRateKHR CullPrimitiveEXT";
