// The built-in variables that are not in a block.
import { type Type, TypeKind } from "../../../ir/types.js";
import { BuiltIn } from "../../../spirv/grammar/enums.generated.js";
import { GEOMETRY, HIT_STAGES, RAY_STAGES, WORKGROUP_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { typeInSignature } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";

/** The name has no "gl_". A type can end in `[]` or `[size]`. */
export type VariableRow = readonly [name: string, type: string, BuiltIn, Availability?];
export type VariableGroup = readonly [Availability, rows: readonly VariableRow[]];

export const CLIP_DISTANCES = "130 EXT_clip_cull_distance EXT_mesh_shader";
export const CULL_DISTANCES = "450 ARB_cull_distance EXT_clip_cull_distance EXT_mesh_shader";
const SAMPLES = "400 320es ARB_sample_shading OES_sample_variables";
const BALLOT = "KHR_shader_subgroup_ballot";
const BARYCENTRICS = "EXT_fragment_shader_barycentric";
const LAYER_ANYWHERE = "ARB_shader_viewport_layer_array";
const TRAVERSAL_STAGES = `${HIT_STAGES} miss`;

/** The comparisons are in SPIR-V's order. */
const masks = (name: string, availability?: Availability): VariableRow[] =>
  ["Eq", "Ge", "Gt", "Le", "Lt"].map((comparison, i) => [
    name.replace("*", comparison),
    "uvec4",
    BuiltIn.SubgroupEqMask + i,
    availability,
  ]);

export const inputGroups = (): VariableGroup[] => [
  [
    "vertex",
    [
      ["VertexIndex", "int", BuiltIn.VertexIndex, "vulkan"],
      ["InstanceIndex", "int", BuiltIn.InstanceIndex, "vulkan"],
      ["VertexID", "int", BuiltIn.VertexIndex, "gl & 130 300es"],
      ["InstanceID", "int", BuiltIn.InstanceIndex, "gl & 140 300es"],
      ["InstanceIDARB", "int", BuiltIn.InstanceIndex, "gl & ARB_draw_instanced"],
      ["BaseVertex", "int", BuiltIn.BaseVertex, "460"],
      ["BaseInstance", "int", BuiltIn.BaseInstance, "460"],
      ["BaseVertexARB", "int", BuiltIn.BaseVertex, "ARB_shader_draw_parameters"],
      ["BaseInstanceARB", "int", BuiltIn.BaseInstance, "ARB_shader_draw_parameters"],
    ],
  ],
  [
    "vertex task mesh",
    [
      ["DrawID", "int", BuiltIn.DrawIndex, "460"],
      ["DrawIDARB", "int", BuiltIn.DrawIndex, "ARB_shader_draw_parameters"],
    ],
  ],
  [
    "tess-control tess-evaluation",
    [
      ["PatchVerticesIn", "int", BuiltIn.PatchVertices],
      ["PrimitiveID", "int", BuiltIn.PrimitiveId],
    ],
  ],
  ["tess-control geometry", [["InvocationID", "int", BuiltIn.InvocationId]]],
  [
    "tess-evaluation",
    [
      ["TessCoord", "vec3", BuiltIn.TessCoord],
      ["TessLevelOuter", "float[4]", BuiltIn.TessLevelOuter],
      ["TessLevelInner", "float[2]", BuiltIn.TessLevelInner],
    ],
  ],
  ["geometry", [["PrimitiveIDIn", "int", BuiltIn.PrimitiveId]]],
  [
    "fragment",
    [
      ["FragCoord", "vec4", BuiltIn.FragCoord],
      ["FrontFacing", "bool", BuiltIn.FrontFacing],
      ["PointCoord", "vec2", BuiltIn.PointCoord],
      ["ClipDistance", "float[]", BuiltIn.ClipDistance, CLIP_DISTANCES],
      ["CullDistance", "float[]", BuiltIn.CullDistance, CULL_DISTANCES],
      ["PrimitiveID", "int", BuiltIn.PrimitiveId, GEOMETRY],
      ["Layer", "int", BuiltIn.Layer, `${GEOMETRY} & 430 310es ARB_fragment_layer_viewport`],
      ["ViewportIndex", "int", BuiltIn.ViewportIndex, "430 ARB_fragment_layer_viewport"],
      ["SampleID", "int", BuiltIn.SampleId, SAMPLES],
      ["SamplePosition", "vec2", BuiltIn.SamplePosition, SAMPLES],
      ["SampleMaskIn", "int[1]", BuiltIn.SampleMask, SAMPLES],
      ["HelperInvocation", "bool", BuiltIn.HelperInvocation, "450 310es"],
      ["BaryCoordEXT", "vec3", BuiltIn.BaryCoordKHR, BARYCENTRICS],
      ["BaryCoordNoPerspEXT", "vec3", BuiltIn.BaryCoordNoPerspKHR, BARYCENTRICS],
      ["FragSizeEXT", "ivec2", BuiltIn.FragSizeEXT, "EXT_fragment_invocation_density"],
      [
        "FragInvocationCountEXT",
        "int",
        BuiltIn.FragInvocationCountEXT,
        "EXT_fragment_invocation_density",
      ],
      ["ShadingRateEXT", "int", BuiltIn.ShadingRateKHR, "EXT_fragment_shading_rate"],
    ],
  ],
  [
    WORKGROUP_STAGES,
    [
      ["NumWorkGroups", "uvec3", BuiltIn.NumWorkgroups],
      ["WorkGroupID", "uvec3", BuiltIn.WorkgroupId],
      ["LocalInvocationID", "uvec3", BuiltIn.LocalInvocationId],
      ["GlobalInvocationID", "uvec3", BuiltIn.GlobalInvocationId],
      ["LocalInvocationIndex", "uint", BuiltIn.LocalInvocationIndex],
      ["NumSubgroups", "uint", BuiltIn.NumSubgroups, "KHR_shader_subgroup_basic"],
      ["SubgroupID", "uint", BuiltIn.SubgroupId, "KHR_shader_subgroup_basic"],
    ],
  ],
  [
    "",
    [
      ["DeviceIndex", "int", BuiltIn.DeviceIndex, "EXT_device_group"],
      ["ViewIndex", "int", BuiltIn.ViewIndex, "EXT_multiview"],
      ["ViewID_OVR", "uint", BuiltIn.ViewIndex, "OVR_multiview"],
      ["SubgroupSize", "uint", BuiltIn.SubgroupSize, "KHR_shader_subgroup_basic"],
      [
        "SubgroupInvocationID",
        "uint",
        BuiltIn.SubgroupLocalInvocationId,
        "KHR_shader_subgroup_basic",
      ],
      ...masks("Subgroup*Mask", BALLOT),
    ],
  ],
  [
    "ARB_shader_ballot",
    [
      ["SubGroupSizeARB", "uint", BuiltIn.SubgroupSize],
      ["SubGroupInvocationARB", "uint", BuiltIn.SubgroupLocalInvocationId],
      ...masks("SubGroup*MaskARB"),
    ],
  ],
  [
    `${RAY_STAGES} & EXT_ray_tracing`,
    [
      ["LaunchIDEXT", "uvec3", BuiltIn.LaunchIdKHR],
      ["LaunchSizeEXT", "uvec3", BuiltIn.LaunchSizeKHR],
    ],
  ],
  [
    `${TRAVERSAL_STAGES} & EXT_ray_tracing`,
    [
      ["WorldRayOriginEXT", "vec3", BuiltIn.WorldRayOriginKHR],
      ["WorldRayDirectionEXT", "vec3", BuiltIn.WorldRayDirectionKHR],
      ["RayTminEXT", "float", BuiltIn.RayTminKHR],
      ["RayTmaxEXT", "float", BuiltIn.RayTmaxKHR],
      ["IncomingRayFlagsEXT", "uint", BuiltIn.IncomingRayFlagsKHR],
      ["CullMaskEXT", "uint", BuiltIn.CullMaskKHR, "EXT_ray_cull_mask"],
    ],
  ],
  [
    `${HIT_STAGES} & EXT_ray_tracing`,
    [
      ["PrimitiveID", "int", BuiltIn.PrimitiveId],
      ["InstanceID", "int", BuiltIn.InstanceId],
      ["InstanceCustomIndexEXT", "int", BuiltIn.InstanceCustomIndexKHR],
      ["GeometryIndexEXT", "int", BuiltIn.RayGeometryIndexKHR],
      ["ObjectRayOriginEXT", "vec3", BuiltIn.ObjectRayOriginKHR],
      ["ObjectRayDirectionEXT", "vec3", BuiltIn.ObjectRayDirectionKHR],
      ["ObjectToWorldEXT", "mat4x3", BuiltIn.ObjectToWorldKHR],
      ["WorldToObjectEXT", "mat4x3", BuiltIn.WorldToObjectKHR],
      ["ObjectToWorld3x4EXT", "mat4x3", BuiltIn.ObjectToWorldKHR],
      ["WorldToObject3x4EXT", "mat4x3", BuiltIn.WorldToObjectKHR],
    ],
  ],
  [
    "any-hit closest-hit & EXT_ray_tracing",
    [
      ["HitTEXT", "float", BuiltIn.RayTmaxKHR],
      ["HitKindEXT", "uint", BuiltIn.HitKindKHR],
      [
        "HitTriangleVertexPositionsEXT",
        "vec3[3]",
        BuiltIn.HitTriangleVertexPositionsKHR,
        "EXT_ray_tracing_position_fetch",
      ],
    ],
  ],
];

export const outputGroups = (): VariableGroup[] => [
  [
    "tess-control",
    [
      ["TessLevelOuter", "float[4]", BuiltIn.TessLevelOuter],
      ["TessLevelInner", "float[2]", BuiltIn.TessLevelInner],
    ],
  ],
  [
    "geometry",
    [
      ["PrimitiveID", "int", BuiltIn.PrimitiveId],
      ["Layer", "int", BuiltIn.Layer],
      ["ViewportIndex", "int", BuiltIn.ViewportIndex, "410 ARB_viewport_array"],
    ],
  ],
  [
    `vertex tess-evaluation & ${LAYER_ANYWHERE}`,
    [
      ["Layer", "int", BuiltIn.Layer],
      ["ViewportIndex", "int", BuiltIn.ViewportIndex],
    ],
  ],
  [
    "vertex geometry & EXT_fragment_shading_rate",
    [["PrimitiveShadingRateEXT", "int", BuiltIn.PrimitiveShadingRateKHR]],
  ],
  [
    "fragment",
    [
      ["FragDepth", "float", BuiltIn.FragDepth, "110 300es"],
      ["FragDepthEXT", "float", BuiltIn.FragDepth, "EXT_frag_depth"],
      ["SampleMask", "int[1]", BuiltIn.SampleMask, SAMPLES],
      ["FragStencilRefARB", "int", BuiltIn.FragStencilRefEXT, "ARB_shader_stencil_export"],
    ],
  ],
  [
    "mesh & EXT_mesh_shader",
    [
      ["PrimitivePointIndicesEXT", "uint[]", BuiltIn.PrimitivePointIndicesEXT],
      ["PrimitiveLineIndicesEXT", "uvec2[]", BuiltIn.PrimitiveLineIndicesEXT],
      ["PrimitiveTriangleIndicesEXT", "uvec3[]", BuiltIn.PrimitiveTriangleIndicesEXT],
    ],
  ],
];

export function typeOfRow({ module }: Unit, text: string): Type {
  const type = typeInSignature(text);
  return type.kind === TypeKind.Array ? module.arrayOf(type.element, type.count) : type;
}
