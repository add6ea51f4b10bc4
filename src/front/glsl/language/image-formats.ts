import { lazy } from "../../../base/lazy.js";
import { F32, I32, I64, type Type, U32, U64 } from "../../../ir/types.js";
import { ImageFormat } from "../../../spirv/grammar/enums.generated.js";
import type { Availability } from "./language.js";

/** In the order of SPIR-V's `ImageFormat`, after `Unknown`. */
export const FORMAT_GROUPS: readonly (readonly [Availability, names: string])[] = [
  ["", "rgba32f rgba16f r32f rgba8 rgba8_snorm"],
  [
    "110",
    `rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm
    rg8_snorm r16_snorm r8_snorm`,
  ],
  ["", "rgba32i rgba16i rgba8i r32i"],
  ["110", "rg32i rg16i rg8i r16i r8i"],
  ["", "rgba32ui rgba16ui rgba8ui r32ui"],
  ["110", "rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui"],
  ["EXT_shader_image_int64", "r64ui r64i"],
];

/** By `ImageFormat`. */
export const formatNames = lazy(() => [
  "",
  ...FORMAT_GROUPS.flatMap(([, names]) => names.split(/\s+/)),
]);

/** SPIR-V numbers the formats by the type of their texels. */
export function texelOf(format: ImageFormat): Type {
  if (format >= ImageFormat.R64ui) return format === ImageFormat.R64ui ? U64 : I64;
  return format >= ImageFormat.Rgba32ui ? U32 : format >= ImageFormat.Rgba32i ? I32 : F32;
}

export const hasOneWideChannel = (format: ImageFormat): boolean =>
  [ImageFormat.R32f, ImageFormat.R32i, ImageFormat.R32ui].includes(format) ||
  format >= ImageFormat.R64ui;
