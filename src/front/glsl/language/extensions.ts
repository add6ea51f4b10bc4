// The extensions that Spirant implements, without their "GL_".
import { lazy } from "../../../base/lazy.js";
import type { Availability } from "./language.js";

const NOT_WEBGL = "110 310es";

const GROUPS: readonly (readonly [Availability, names: string])[] = [
  ["", "GOOGLE_include_directive GOOGLE_cpp_style_line_directive"],
  [
    "100es..100es",
    "OES_standard_derivatives EXT_shader_texture_lod EXT_draw_buffers EXT_frag_depth",
  ],
  [
    "110",
    `ARB_arrays_of_arrays ARB_compute_shader ARB_conservative_depth ARB_cull_distance
    ARB_derivative_control ARB_draw_instanced ARB_enhanced_layouts ARB_explicit_attrib_location
    ARB_explicit_uniform_location ARB_fragment_coord_conventions ARB_fragment_layer_viewport
    ARB_fragment_shader_interlock ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_gpu_shader_int64
    ARB_post_depth_coverage ARB_sample_shading ARB_separate_shader_objects ARB_shader_ballot
    ARB_shader_bit_encoding ARB_shader_clock ARB_shader_draw_parameters ARB_shader_group_vote
    ARB_shader_image_load_store ARB_shader_image_size ARB_shader_stencil_export
    ARB_shader_storage_buffer_object ARB_shader_texture_image_samples ARB_shader_texture_lod
    ARB_shader_viewport_layer_array ARB_shading_language_420pack ARB_shading_language_include
    ARB_shading_language_packing ARB_sparse_texture2 ARB_sparse_texture_clamp
    ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather ARB_texture_multisample
    ARB_texture_query_levels ARB_texture_query_lod ARB_texture_rectangle
    ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array`,
  ],
  [
    "310es",
    `ANDROID_extension_pack_es31a EXT_blend_func_extended EXT_geometry_point_size EXT_geometry_shader
    EXT_gpu_shader5 EXT_shader_implicit_conversions EXT_shader_io_blocks EXT_tessellation_point_size
    EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array OES_geometry_point_size
    OES_geometry_shader OES_gpu_shader5 OES_sample_variables OES_shader_image_atomic
    OES_shader_io_blocks OES_shader_multisample_interpolation OES_tessellation_point_size
    OES_tessellation_shader OES_texture_buffer OES_texture_cube_map_array
    OES_texture_storage_multisample_2d_array`,
  ],
  ["300es", "EXT_clip_cull_distance EXT_conservative_depth"],
  ["130 300es", "EXT_shader_integer_mix EXT_texture_shadow_lod OVR_multiview OVR_multiview2"],
  [
    NOT_WEBGL,
    `EXT_buffer_reference EXT_buffer_reference2 EXT_buffer_reference_uvec2
    EXT_control_flow_attributes EXT_control_flow_attributes2 EXT_debug_printf
    EXT_demote_to_helper_invocation EXT_device_group EXT_expect_assume
    EXT_fragment_invocation_density EXT_fragment_shader_barycentric EXT_fragment_shading_rate
    EXT_function_control_attributes EXT_integer_dot_product EXT_maximal_reconvergence
    EXT_mesh_shader EXT_multiview EXT_nontemporal_keyword EXT_nonuniform_qualifier
    EXT_null_initializer EXT_optional_input_attachment_index EXT_post_depth_coverage
    EXT_ray_cull_mask EXT_ray_flags_primitive_culling EXT_ray_query EXT_ray_tracing
    EXT_ray_tracing_position_fetch EXT_samplerless_texture_functions EXT_scalar_block_layout
    EXT_shader_16bit_storage EXT_shader_8bit_storage EXT_shader_atomic_float
    EXT_shader_atomic_float2 EXT_shader_atomic_int64 EXT_shader_explicit_arithmetic_types
    EXT_shader_explicit_arithmetic_types_float16 EXT_shader_explicit_arithmetic_types_float32
    EXT_shader_explicit_arithmetic_types_float64 EXT_shader_explicit_arithmetic_types_int16
    EXT_shader_explicit_arithmetic_types_int32 EXT_shader_explicit_arithmetic_types_int64
    EXT_shader_explicit_arithmetic_types_int8 EXT_shader_image_int64
    EXT_shader_image_load_formatted EXT_shader_non_constant_global_initializers
    EXT_shader_quad_control EXT_shader_realtime_clock EXT_shader_subgroup_extended_types_float16
    EXT_shader_subgroup_extended_types_int16 EXT_shader_subgroup_extended_types_int64
    EXT_shader_subgroup_extended_types_int8 EXT_shared_memory_block
    EXT_subgroup_uniform_control_flow EXT_terminate_invocation KHR_compute_shader_derivatives
    KHR_memory_scope_semantics KHR_shader_subgroup_arithmetic KHR_shader_subgroup_ballot
    KHR_shader_subgroup_basic KHR_shader_subgroup_clustered KHR_shader_subgroup_quad
    KHR_shader_subgroup_rotate KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative
    KHR_shader_subgroup_vote KHR_vulkan_glsl`,
  ],
];

export const extensionTable = lazy(() => {
  const table = new Map<string, Availability>();
  for (const [availability, names] of GROUPS) {
    for (const name of names.split(/\s+/)) table.set(name, availability);
  }
  return table;
});

const EXPLICIT_TYPES = "EXT_shader_explicit_arithmetic_types";

/** Enabling an extension that matches enables the others too. `$1` is what it captured. */
const IMPLICATIONS: readonly (readonly [RegExp, implied: string])[] = [
  [/^KHR_shader_subgroup_/, "KHR_shader_subgroup_basic"],
  [/^EXT_buffer_reference./, "EXT_buffer_reference"],
  [/^(EXT_control_flow_attributes|EXT_shader_atomic_float|OVR_multiview)2/, "$1"],
  [/^ARB_shader_ballot/, "ARB_gpu_shader_int64"],
  [/^(EXT|OES)_(geometry|tessellation)_shader/, "EXT_shader_io_blocks"],
  [/^EXT_shader_explicit_arithmetic_types/, "EXT_shader_implicit_conversions"],
  [/^EXT_shader_subgroup_extended_types_(.*)/, `${EXPLICIT_TYPES}_$1`],
  [
    /^EXT_shader_explicit_arithmetic_types$/,
    `${EXPLICIT_TYPES}_int8 ${EXPLICIT_TYPES}_int16 ${EXPLICIT_TYPES}_int32 ${EXPLICIT_TYPES}_int64
    ${EXPLICIT_TYPES}_float16 ${EXPLICIT_TYPES}_float32 ${EXPLICIT_TYPES}_float64`,
  ],
  [
    /^ANDROID_extension_pack_es31a/,
    `OES_sample_variables OES_shader_image_atomic OES_shader_multisample_interpolation
    OES_texture_storage_multisample_2d_array EXT_geometry_shader EXT_gpu_shader5 EXT_shader_io_blocks
    EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array`,
  ],
];

export function impliedBy(extension: string): string[] {
  return IMPLICATIONS.flatMap(([pattern, implied]) => {
    const match = pattern.exec(extension);
    return match ? implied.replace("$1", match[1]).split(/\s+/) : [];
  });
}
