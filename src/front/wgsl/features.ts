// What a module can `enable`, and the optional language features that it can `require`.

export const EXTENSIONS = [
  "f16",
  "subgroups",
  "subgroup_size_control",
  "clip_distances",
  "dual_source_blending",
  "primitive_index",
  "atomic_vec2u_min_max",
] as const;

export const LANGUAGE_FEATURES = [
  "readonly_and_readwrite_storage_textures",
  "packed_4x8_integer_dot_product",
  "unrestricted_pointer_parameters",
  "pointer_composite_access",
  "uniform_buffer_standard_layout",
  "subgroup_id",
  "subgroup_uniformity",
  "texture_and_sampler_let",
  "texture_formats_tier1",
  "linear_indexing",
  "immediate_address_space",
  "fragment_depth",
  "swizzle_assignment",
  "buffer_view",
] as const;

export type Extension = (typeof EXTENSIONS)[number];
export type LanguageFeature = (typeof LANGUAGE_FEATURES)[number];
