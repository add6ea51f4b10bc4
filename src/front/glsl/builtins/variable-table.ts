// The built-in variables that are not in a block.
import { type Type, TypeKind } from "../../../ir/types.js";
import { BuiltIn } from "../../../spirv/grammar/enums.generated.js";
import { GEOMETRY, MESH, WORKGROUP_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { typeInSignature } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import type { VariableGroup, VariableRow, View } from "./row.js";

export const CLIP_DISTANCES = `130 EXT_clip_cull_distance ${MESH}`;
export const CULL_DISTANCES = `450 ARB_cull_distance EXT_clip_cull_distance ${MESH}`;
export const SAMPLES = "400 320es ARB_sample_shading OES_sample_variables";
const BALLOT = "KHR_shader_subgroup_ballot";
/** The comparisons are in SPIR-V's order. */
export const masks = (name: string, availability?: Availability, view?: View): VariableRow[] =>
  ["Eq", "Ge", "Gt", "Le", "Lt"].map((comparison, i) => [
    name.replace("*", comparison),
    "uvec4",
    BuiltIn.SubgroupEqMask + i,
    availability,
    view,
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
      ["DrawID", "int", BuiltIn.DrawIndex, "460 ANGLE_multi_draw"],
      ["DrawIDARB", "int", BuiltIn.DrawIndex, "ARB_shader_draw_parameters"],
    ],
  ],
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
];

export const outputGroups = (): VariableGroup[] => [
  [
    "fragment",
    [
      ["FragDepth", "float", BuiltIn.FragDepth, "110 300es"],
      ["FragDepthEXT", "float", BuiltIn.FragDepth, "EXT_frag_depth"],
      ["SampleMask", "int[1]", BuiltIn.SampleMask, SAMPLES],
    ],
  ],
];

export function typeOfRow({ module }: Unit, text: string): Type {
  const type = typeInSignature(text);
  return type.kind === TypeKind.Array ? module.arrayOf(type.element, type.count) : type;
}
