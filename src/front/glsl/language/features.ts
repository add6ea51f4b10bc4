// Where the features exist that more than one table or rule asks about.

/** What GLSL 1.30 and ESSL 3.00 brought: unsigned integers, switches, `texture` and much more. */
export const MODERN = "130 300es";
export const BEFORE_MODERN = "110..460 100es..100es";
export const ARRAY_VALUES = "120 300es";
export const ARRAYS_OF_ARRAYS = "430 310es ARB_arrays_of_arrays";
/** Initializer lists, scalar swizzles and other comforts of GLSL 4.20. */
export const PACK_420 = "420 ARB_shading_language_420pack";
export const ENHANCED_LAYOUTS = "440 ARB_enhanced_layouts";
export const GPU_SHADER_5 = "400 320es ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5";
export const BIT_FUNCTIONS = "400 310es ARB_gpu_shader5";
export const IMAGES = "420 310es ARB_shader_image_load_store";
export const STORAGE_BUFFERS = "430 310es ARB_shader_storage_buffer_object";
export const COMPUTE = "430 310es ARB_compute_shader";
export const GEOMETRY = "150 320es EXT_geometry_shader OES_geometry_shader";
export const TESSELLATION =
  "400 320es ARB_tessellation_shader EXT_tessellation_shader OES_tessellation_shader";
export const SAMPLE_INTERPOLATION =
  "400 320es ARB_gpu_shader5 OES_shader_multisample_interpolation";
export const MESH = "EXT_mesh_shader NV_mesh_shader";
/** It lifts the rules that reserve `gl_` and `GL_`. */
export const INTRINSICS = "EXT_spirv_intrinsics";

export const DOUBLES = "400 ARB_gpu_shader_fp64 EXT_shader_explicit_arithmetic_types_float64";
export const INT64 = "EXT_shader_explicit_arithmetic_types_int64 ARB_gpu_shader_int64";
export const INT16 = "EXT_shader_explicit_arithmetic_types_int16 AMD_gpu_shader_int16";
export const INT8 = "EXT_shader_explicit_arithmetic_types_int8";
export const FLOAT16 = "EXT_shader_explicit_arithmetic_types_float16 AMD_gpu_shader_half_float";

export const WORKGROUP_STAGES = "compute task mesh";
export const RAY_STAGES = "ray-generation intersection any-hit closest-hit miss callable";
/** Stands among the extensions for a `derivative_group_...` layout anywhere in the shader. */
export const DERIVATIVE_GROUPS = "derivative_group";
/** Where neighbouring invocations give derivatives. */
export const DERIVATIVES = `fragment ${DERIVATIVE_GROUPS}`;

export const SEVERAL_DRAW_BUFFERS = "110 EXT_draw_buffers";

export const MAX_DRAW_BUFFERS = 8;
