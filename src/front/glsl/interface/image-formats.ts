import { F32, I32, I64, type Type, U32, U64 } from "../../../ir/types.js";
import { ImageFormat } from "../../../spirv/grammar/enums.generated.js";
import type { Availability } from "../language/language.js";

const DESKTOP = "110";
const WIDE = "EXT_shader_image_int64";

export const IMAGE_FORMATS: readonly (readonly [string, ImageFormat, Availability])[] = [
  ["rgba32f", ImageFormat.Rgba32f, ""],
  ["rgba16f", ImageFormat.Rgba16f, ""],
  ["r32f", ImageFormat.R32f, ""],
  ["rgba8", ImageFormat.Rgba8, ""],
  ["rgba8_snorm", ImageFormat.Rgba8Snorm, ""],
  ["rg32f", ImageFormat.Rg32f, DESKTOP],
  ["rg16f", ImageFormat.Rg16f, DESKTOP],
  ["r11f_g11f_b10f", ImageFormat.R11fG11fB10f, DESKTOP],
  ["r16f", ImageFormat.R16f, DESKTOP],
  ["rgba16", ImageFormat.Rgba16, DESKTOP],
  ["rgb10_a2", ImageFormat.Rgb10A2, DESKTOP],
  ["rg16", ImageFormat.Rg16, DESKTOP],
  ["rg8", ImageFormat.Rg8, DESKTOP],
  ["r16", ImageFormat.R16, DESKTOP],
  ["r8", ImageFormat.R8, DESKTOP],
  ["rgba16_snorm", ImageFormat.Rgba16Snorm, DESKTOP],
  ["rg16_snorm", ImageFormat.Rg16Snorm, DESKTOP],
  ["rg8_snorm", ImageFormat.Rg8Snorm, DESKTOP],
  ["r16_snorm", ImageFormat.R16Snorm, DESKTOP],
  ["r8_snorm", ImageFormat.R8Snorm, DESKTOP],
  ["rgba32i", ImageFormat.Rgba32i, ""],
  ["rgba16i", ImageFormat.Rgba16i, ""],
  ["rgba8i", ImageFormat.Rgba8i, ""],
  ["r32i", ImageFormat.R32i, ""],
  ["rg32i", ImageFormat.Rg32i, DESKTOP],
  ["rg16i", ImageFormat.Rg16i, DESKTOP],
  ["rg8i", ImageFormat.Rg8i, DESKTOP],
  ["r16i", ImageFormat.R16i, DESKTOP],
  ["r8i", ImageFormat.R8i, DESKTOP],
  ["rgba32ui", ImageFormat.Rgba32ui, ""],
  ["rgba16ui", ImageFormat.Rgba16ui, ""],
  ["rgba8ui", ImageFormat.Rgba8ui, ""],
  ["r32ui", ImageFormat.R32ui, ""],
  ["rgb10_a2ui", ImageFormat.Rgb10a2ui, DESKTOP],
  ["rg32ui", ImageFormat.Rg32ui, DESKTOP],
  ["rg16ui", ImageFormat.Rg16ui, DESKTOP],
  ["rg8ui", ImageFormat.Rg8ui, DESKTOP],
  ["r16ui", ImageFormat.R16ui, DESKTOP],
  ["r8ui", ImageFormat.R8ui, DESKTOP],
  ["r64ui", ImageFormat.R64ui, WIDE],
  ["r64i", ImageFormat.R64i, WIDE],
];

/** SPIR-V numbers the formats by the type of their texels. */
export function texelOf(format: ImageFormat): Type {
  if (format >= ImageFormat.R64ui) return format === ImageFormat.R64ui ? U64 : I64;
  return format >= ImageFormat.Rgba32ui ? U32 : format >= ImageFormat.Rgba32i ? I32 : F32;
}

export const hasOneWideChannel = (format: ImageFormat): boolean =>
  [ImageFormat.R32f, ImageFormat.R32i, ImageFormat.R32ui].includes(format) ||
  format >= ImageFormat.R64ui;
