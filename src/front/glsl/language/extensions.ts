// The extensions that every import of Spirant has, without their "GL_". The catalog has the others.
import { type Catalog, catalogTable } from "./catalog.js";
import type { Availability } from "./language.js";

export const NOT_WEBGL = "110 310es";

/** Words that are separated by white space, and where they exist. */
export type WordGroup = readonly [Availability, words: string];

/** Enabling an extension that matches enables the others too. `$1` is what it captured. */
export type Implication = readonly [RegExp, implied: string];

export interface ExtensionNames {
  readonly extensions: readonly WordGroup[];
  readonly implications: readonly Implication[];
}

const GROUPS: readonly WordGroup[] = [
  ["", "GOOGLE_include_directive GOOGLE_cpp_style_line_directive"],
  [
    "100es..100es",
    "OES_standard_derivatives EXT_shader_texture_lod EXT_draw_buffers EXT_frag_depth",
  ],
  [
    "110",
    `AMD_gpu_shader_half_float AMD_gpu_shader_int16 ARB_arrays_of_arrays ARB_compute_shader
    ARB_conservative_depth ARB_cull_distance ARB_derivative_control ARB_draw_instanced
    ARB_enhanced_layouts ARB_explicit_attrib_location ARB_explicit_uniform_location
    ARB_fragment_coord_conventions ARB_fragment_layer_viewport ARB_gpu_shader5 ARB_gpu_shader_fp64
    ARB_gpu_shader_int64 ARB_sample_shading ARB_separate_shader_objects ARB_shader_bit_encoding
    ARB_shader_draw_parameters ARB_shader_group_vote ARB_shader_image_load_store
    ARB_shader_image_size ARB_shader_storage_buffer_object ARB_shader_texture_image_samples
    ARB_shader_texture_lod ARB_shading_language_420pack ARB_shading_language_include
    ARB_shading_language_packing ARB_tessellation_shader ARB_texture_cube_map_array
    ARB_texture_gather ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod
    ARB_texture_rectangle ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array
    NV_desktop_lowp_mediump`,
  ],
  [
    "310es",
    `EXT_geometry_point_size EXT_geometry_shader EXT_gpu_shader5 EXT_shader_implicit_conversions
    EXT_shader_io_blocks EXT_tessellation_point_size EXT_tessellation_shader EXT_texture_buffer
    EXT_texture_cube_map_array OES_geometry_point_size OES_geometry_shader OES_gpu_shader5
    OES_shader_image_atomic OES_shader_io_blocks OES_tessellation_point_size
    OES_tessellation_shader OES_texture_buffer OES_texture_cube_map_array
    OES_texture_storage_multisample_2d_array`,
  ],
  ["100es", "EXT_blend_func_extended"],
  ["webgl", "ANGLE_multi_draw"],
  [
    "300es",
    `ANGLE_clip_cull_distance EXT_clip_cull_distance EXT_conservative_depth
    NV_shader_noperspective_interpolation OES_sample_variables
    OES_shader_multisample_interpolation`,
  ],
  ["130 300es", "EXT_shader_integer_mix EXT_texture_shadow_lod OVR_multiview OVR_multiview2"],
  [
    NOT_WEBGL,
    `EXT_control_flow_attributes EXT_control_flow_attributes2 EXT_debug_printf
    EXT_demote_to_helper_invocation EXT_device_group EXT_expect_assume
    EXT_function_control_attributes EXT_integer_dot_product EXT_maximal_reconvergence
    EXT_nontemporal_keyword EXT_nonuniform_qualifier EXT_null_initializer
    EXT_optional_input_attachment_index EXT_samplerless_texture_functions EXT_scalar_block_layout
    EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_shader_atomic_float
    EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_explicit_arithmetic_types
    EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
    EXT_shader_explicit_arithmetic_types_float64 EXT_shader_explicit_arithmetic_types_int16
    EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
    EXT_shader_explicit_arithmetic_types_int8 EXT_shader_image_load_formatted
    EXT_shader_non_constant_global_initializers EXT_shader_subgroup_extended_types_float16
    EXT_shader_subgroup_extended_types_int16 EXT_shader_subgroup_extended_types_int64
    EXT_shader_subgroup_extended_types_int8 EXT_shared_memory_block EXT_spec_constant_composites
    EXT_subgroup_uniform_control_flow EXT_terminate_invocation EXT_texture_offset_non_const
    KHR_memory_scope_semantics KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad
    KHR_shader_subgroup_rotate KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative
    KHR_shader_subgroup_vote KHR_vulkan_glsl`,
  ],
];

export const extensionTable = /* @__PURE__ */ catalogTable((rows: ExtensionNames | undefined) => {
  const table = new Map<string, Availability>();
  for (const [availability, names] of [...GROUPS, ...(rows?.extensions ?? [])]) {
    for (const name of names.split(/\s+/)) table.set(name, availability);
  }
  return table;
});

const EXPLICIT_TYPES = "EXT_shader_explicit_arithmetic_types";

const IMPLICATIONS: readonly Implication[] = [
  [/^KHR_shader_subgroup_/, "KHR_shader_subgroup_basic"],
  [/^ANGLE_clip_cull_distance/, "EXT_clip_cull_distance"],
  [/^(EXT_control_flow_attributes|EXT_shader_atomic_float|OVR_multiview)2/, "$1"],

  [/^(EXT|OES)_(geometry|tessellation)_shader/, "EXT_shader_io_blocks"],
  [/^EXT_shader_explicit_arithmetic_types/, "EXT_shader_implicit_conversions"],
  [/^EXT_shader_subgroup_extended_types_(.*)/, `${EXPLICIT_TYPES}_$1`],
  [
    /^EXT_shader_explicit_arithmetic_types$/,
    `${EXPLICIT_TYPES}_int8 ${EXPLICIT_TYPES}_int16 ${EXPLICIT_TYPES}_int32 ${EXPLICIT_TYPES}_int64
    ${EXPLICIT_TYPES}_float16 ${EXPLICIT_TYPES}_float32 ${EXPLICIT_TYPES}_float64`,
  ],
];

/** With what those imply in turn. */
export function impliedBy({ rows }: Catalog<ExtensionNames>, extension: string): Set<string> {
  const implications = [...IMPLICATIONS, ...(rows?.implications ?? [])];
  const all = new Set([extension]);
  for (const name of all) {
    for (const [pattern, implied] of implications) {
      const match = pattern.exec(name);
      if (match) for (const other of implied.replace("$1", match[1]).split(/\s+/)) all.add(other);
    }
  }
  return all;
}
