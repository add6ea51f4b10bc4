// WebGPU's names for the formats of storage textures, which reflection uses for every target.
import { lazy } from "../base/lazy.js";
import { ImageFormat } from "../spirv/grammar/enums.generated.js";

/**
 * By `ImageFormat`, and then one that SPIR-V lacks. A star marks those of the feature
 * texture_formats_tier1. WebGPU itself has none of 64 bits.
 */
const FORMATS =
  "- rgba32float rgba16float r32float rgba8unorm rgba8snorm rg32float *rg16float *rg11b10ufloat " +
  "*r16float *rgba16unorm *rgb10a2unorm *rg16unorm *rg8unorm *r16unorm *r8unorm *rgba16snorm " +
  "*rg16snorm *rg8snorm *r16snorm *r8snorm rgba32sint rgba16sint rgba8sint r32sint rg32sint " +
  "*rg16sint *rg8sint *r16sint *r8sint rgba32uint rgba16uint rgba8uint r32uint *rgb10a2uint " +
  "rg32uint *rg16uint *rg8uint *r16uint *r8uint r64uint r64sint bgra8unorm";

export interface TexelFormat {
  readonly name: string;
  readonly isTier1: boolean;
}

export const texelFormats = lazy(() =>
  FORMATS.split(" ").map((word): TexelFormat | undefined =>
    word === "-" ? undefined : { name: word.replace("*", ""), isTier1: word.startsWith("*") },
  ),
);

export const BGRA8_UNORM: ImageFormat = ImageFormat.R64i + 1;
