// The kinds of GLSL that can be written, and what each of them has.

export interface Profile {
  /** As messages say it. */
  readonly name: string;
  readonly isEs: boolean;
  /** As in `#version`, or `VULKAN`. */
  readonly version: number;
}

/** Vulkan's GLSL is 4.60 and more, so it counts as a later desktop version. */
const VULKAN = 1000;

export const VULKAN_GLSL: Profile = { name: "GLSL", isEs: false, version: VULKAN };

const WEBGL: Partial<Record<number, string>> = { 100: "WebGL 1", 300: "WebGL 2" };

export const openGlProfile = (isEs: boolean, version: number): Profile => ({
  name: WEBGL[version] ?? `${isEs ? "ESSL" : "GLSL"} ${(version / 100).toFixed(2)}`,
  isEs,
  version,
});

/**
 * The first desktop version and the first ES version that have each, and then the versions that have
 * it through an extension. Vulkan has them all. A key completes "has no ...".
 */
const FEATURES = {
  // Stages.
  "compute stage": "430 310es",
  "geometry stage": "330 320es 310es+EXT_geometry_shader",
  "geometry shaders": "330 310es",
  "tess-control stage": "400 320es 310es+EXT_tessellation_shader",
  "tess-evaluation stage": "400 320es 310es+EXT_tessellation_shader",
  "early tests": "420 310es",
  "invocations of a geometry shader": "400 310es",
  "modes of stages": "330 310es",

  // The language.
  "64-bit floats": "400",
  "64-bit integers": "400+ARB_gpu_shader_int64",
  "arrays as operands": "330 310es",
  "arrays as values": "330 300es",
  "arrays of arrays": "430 310es",
  "general control flow": "330 300es",
  "matrices that are not square": "330 300es",
  "operations on bits": "330 300es",
  precise: "400 320es",
  "unsigned integers": "330 300es",

  // Functions.
  atomics: "430 310es",
  "atomics on textures": "420 320es 310es+OES_shader_image_atomic",
  barriers: "400 310es",
  "bit functions": "400 310es",
  derivatives: "330 300es 100es+OES_standard_derivatives",
  "derivative control": "450",
  "fragment interlock": "420",
  "fused multiplication": "400 320es",
  "interpolation at a chosen place": "400 320es 310es+OES_shader_multisample_interpolation",
  "memory barriers": "420 310es",
  "mix of integers": "450 310es",
  "packing of two numbers": "420 300es 330+ARB_shading_language_packing",
  "rounding, matrix and integer functions": "330 300es",
  subgroups: "430 310es",
  "votes without a subgroup": "460",

  // Inputs and outputs.
  "clip distances": "330 310es+EXT_clip_cull_distance",
  "components of locations": "440",
  "cull distances": "450 330+ARB_cull_distance 310es+EXT_clip_cull_distance",
  "depth layouts": "420",
  "depth output": "330 300es 100es+EXT_frag_depth",
  "depth output after early tests": "420",
  "draw parameters": "460 330+ARB_shader_draw_parameters",
  "dual-source blending": "330 310es+EXT_blend_func_extended",
  "first instance of a draw": "420",
  "flat or centroid varyings": "330 300es",
  "helper invocations": "450 310es",
  "indices of vertices and instances": "330 300es",
  "interpolation by sample": "400 320es 310es+OES_shader_multisample_interpolation",
  "layers of primitives": "330 320es 310es+EXT_geometry_shader",
  "layers or viewports as inputs": "430 310es",
  "layers or viewports before the geometry stage": "410",
  "linear interpolation": "330",
  locations: "330 300es",
  "locations of varyings": "410 310es",
  patches: "400 310es",
  "point sizes in geometry": "330 310es+EXT_geometry_point_size",
  "point sizes in tessellation": "400 310es+EXT_tessellation_point_size",
  "sample variables": "400 320es 310es+OES_sample_variables",
  "several render targets": "330 300es 100es+EXT_draw_buffers",
  "stencil output": "330",
  streams: "400",
  "transform feedback in the shader": "440",
  viewports: "410",

  // Resources.
  "1D textures": "330",
  "2DRect textures": "330",
  "3D, array, shadow or integer textures": "330 300es",
  "Buffer textures": "330 320es 310es+EXT_texture_buffer",
  "arrays of cube textures": "400 320es 310es+EXT_texture_cube_map_array",
  "arrays of multisampled textures": "330 320es 310es+OES_texture_storage_multisample_2d_array",
  bindings: "420 310es",
  "count of a texture's levels": "430 330+ARB_texture_query_levels",
  "count of a texture's samples": "450",
  gathers: "400 310es",
  "gathers with several or varying offsets": "400 320es",
  "images without a format": "420",
  "indexed arrays of resources": "400 320es",
  "levels in a fragment shader": "330 300es 100es+EXT_shader_texture_lod",
  "multisampled storage textures": "420",
  "multisampled textures in shaders": "330 310es",
  "offsets of members": "440",
  "query of the level of detail": "400",
  "sizes of storage textures": "430 310es",
  "storage buffers": "430 310es",
  "storage textures": "420 310es",
  "such comparison on an array or a cube": "330 310es",
  "texel offsets, fetches or sizes": "330 300es",
  "uniform blocks": "330 300es",

  // Only Vulkan.
  "blocks of varyings": "",
  demotion: "",
  "descriptor sets": "",
  "extended types": "",
  "input attachments": "",
  "memory scopes": "",
  printing: "",
  "scalar layout": "",
  "separate samplers": "",
  "shadow levels": "",
  "specialization constants": "",
  "zeroed shared memory": "",
};

export type Feature = keyof typeof FEATURES;

/** Each feature that a profile has, with its extension or "". */
const known = /* @__PURE__ */ new Map<string, Map<string, string>>();

function featuresOf({ name, isEs, version }: Profile): Map<string, string> {
  let features = known.get(name);
  if (features) return features;
  known.set(name, (features = new Map()));
  for (const [feature, ways] of Object.entries(FEATURES)) {
    const way = [...ways.matchAll(/(\d+)(es)?\+?(\w*)/g)].find(
      ([, first, es]) => version >= Number(first) && isEs === Boolean(es),
    );
    if (way) features.set(feature, way[3]);
  }
  return features;
}

/** "" if it needs none, and undefined if there is none. What is not in the table only Vulkan has. */
export const extensionFor = (profile: Profile, feature: string): string | undefined =>
  profile.version === VULKAN ? "" : featuresOf(profile).get(feature);

export const profileHas = (profile: Profile, feature: Feature): boolean =>
  extensionFor(profile, feature) === "";

export const versionDirective = ({ isEs, version }: Profile): string =>
  `#version ${version === VULKAN ? 460 : version}${isEs && version > 100 ? " es" : ""}`;
