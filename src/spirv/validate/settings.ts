import { MAX_BOUND, type SpirvVersion } from "../version.js";

/** The rules that can be eased, by the names of spirv-val's flags. */
export const RELAXATIONS = [
  "relax-block-layout",
  "uniform-buffer-standard-layout",
  "scalar-block-layout",
  "workgroup-scalar-block-layout",
  "skip-block-layout",
  "relax-struct-store",
  "relax-logical-pointer",
  "allow-localsizeid",
  "allow-offset-texture-operand",
  "allow-vulkan-32-bit-bitwise",
  "before-hlsl-legalization",
] as const;

export type Relaxation = (typeof RELAXATIONS)[number];

/** What one relaxation brings with it. */
export const IMPLIED: Partial<Record<Relaxation, readonly Relaxation[]>> = {
  "before-hlsl-legalization": ["relax-logical-pointer", "allow-offset-texture-operand"],
};

/** The specification's universal limits that a device may raise, by the names of spirv-val's flags. */
export const LIMITS = {
  "struct-members": 16383,
  "struct-depth": 255,
  "local-variables": 524287,
  "global-variables": 65535,
  "switch-branches": 16383,
  "function-args": 255,
  "control-flow-nesting-depth": 1023,
  "access-chain-indexes": 255,
  "id-bound": MAX_BOUND,
};

export type Limit = keyof typeof LIMITS;

export interface Settings {
  /** The newest SPIR-V allowed. */
  readonly version: SpirvVersion;
  /** The x of Vulkan 1.x, if Vulkan's rules apply. */
  readonly vulkan: number | undefined;
  /** Stands for both of the scalar relaxations. */
  readonly scalarBlockLayout: boolean;
  readonly relax?: readonly Relaxation[];
  readonly limits?: Partial<Record<Limit, number>>;
  /** Whether the module is to be written in a shading language. See `Module.hasShaderRules`. */
  readonly isForText?: boolean;
}
