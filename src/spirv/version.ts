/** As in a module's header word. */
export const enum SpirvVersion {
  V1_0 = 0x10000,
  V1_1 = 0x10100,
  V1_2 = 0x10200,
  V1_3 = 0x10300,
  V1_4 = 0x10400,
  V1_5 = 0x10500,
  V1_6 = 0x10600,
  /** Later than every real version. */
  Never = 0xffff00,
}

export const MAGIC_NUMBER = 0x07230203;

/** The largest id bound that every device takes. */
export const MAX_BOUND = 0x3fffff;

/** Khronos has given us no number, and 0 is the one for that. */
export const GENERATOR = 0;

/** The grammar does not say that these need a newer SPIR-V; their specifications do. */
export const EXTENSION_VERSIONS: Readonly<Record<string, SpirvVersion>> = {
  SPV_KHR_ray_tracing: SpirvVersion.V1_4,
  SPV_KHR_vulkan_memory_model: SpirvVersion.V1_3,
  SPV_KHR_workgroup_memory_explicit_layout: SpirvVersion.V1_4,
  SPV_EXT_mesh_shader: SpirvVersion.V1_4,
  SPV_QCOM_cooperative_matrix_conversion: SpirvVersion.V1_3,
  SPV_QCOM_image_processing: SpirvVersion.V1_4,
  SPV_QCOM_image_processing2: SpirvVersion.V1_4,
  SPV_NV_linear_swept_spheres: SpirvVersion.V1_4,
  SPV_NV_cluster_acceleration_structure: SpirvVersion.V1_4,
  SPV_NV_shader_invocation_reorder: SpirvVersion.V1_4,
  SPV_EXT_shader_invocation_reorder: SpirvVersion.V1_4,
};

export const extensionVersion = (name: string): SpirvVersion =>
  Object.hasOwn(EXTENSION_VERSIONS, name) ? EXTENSION_VERSIONS[name] : SpirvVersion.V1_0;

export const isKnownVersion = (word: number): boolean =>
  word >= SpirvVersion.V1_0 && word <= SpirvVersion.V1_6 && (word & 0xff) === 0;

export const versionText = (version: SpirvVersion): string =>
  `${(version >> 16) & 0xff}.${(version >> 8) & 0xff}`;

export interface Environment {
  /** The newest SPIR-V that the environment takes. */
  readonly version: SpirvVersion;
  /** The x of Vulkan 1.x, if Vulkan's rules apply. */
  readonly vulkan: number | undefined;
}

export const TARGETS = {
  "vulkan1.0": { version: SpirvVersion.V1_0, vulkan: 0 },
  "vulkan1.1": { version: SpirvVersion.V1_3, vulkan: 1 },
  "vulkan1.1spv1.4": { version: SpirvVersion.V1_4, vulkan: 1 },
  "vulkan1.2": { version: SpirvVersion.V1_5, vulkan: 2 },
  "vulkan1.3": { version: SpirvVersion.V1_6, vulkan: 3 },
  "vulkan1.4": { version: SpirvVersion.V1_6, vulkan: 4 },
  "spv1.0": { version: SpirvVersion.V1_0, vulkan: undefined },
  "spv1.1": { version: SpirvVersion.V1_1, vulkan: undefined },
  "spv1.2": { version: SpirvVersion.V1_2, vulkan: undefined },
  "spv1.3": { version: SpirvVersion.V1_3, vulkan: undefined },
  "spv1.4": { version: SpirvVersion.V1_4, vulkan: undefined },
  "spv1.5": { version: SpirvVersion.V1_5, vulkan: undefined },
  "spv1.6": { version: SpirvVersion.V1_6, vulkan: undefined },
} satisfies Record<string, Environment>;

export type Target = keyof typeof TARGETS;
