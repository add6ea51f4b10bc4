// Texture types. The IR's image types say less than WGSL's do, so each of these is a type of its
// own that names the image type behind it.
import { lazy } from "../../../base/lazy.js";
import { BGRA8_UNORM } from "../../../ir/texel-formats.js";
import { F32, I32, imageOf, type ImageShape, Type, TypeKind, U32 } from "../../../ir/types.js";
import { Dim, ImageFormat } from "../../../spirv/grammar/enums.generated.js";

export const enum TextureClass {
  Sampled = 1 << 0,
  Depth = 1 << 1,
  Multisampled = 1 << 2,
  DepthMultisampled = 1 << 3,
  Storage = 1 << 4,
  External = 1 << 5,
}

export interface Texture {
  readonly class: TextureClass;
  readonly image: Type;
  readonly shape: ImageShape;
  readonly isReadable: boolean;
  readonly isWritable: boolean;
  /** SPIR-V has no such format, so the texels of an `rgba8unorm` image are swizzled. */
  readonly isSwizzled: boolean;
}

export interface TextureGenerator {
  readonly class: TextureClass;
  readonly dim: Dim;
  readonly arrayed: boolean;
}

const DIMENSIONS: Record<string, Dim> = {
  "1d": Dim.Dim1D,
  "2d": Dim.Dim2D,
  "3d": Dim.Dim3D,
  cube: Dim.Cube,
};

const FAMILIES: readonly (readonly [TextureClass, prefix: string, shapes: string])[] = [
  [TextureClass.Sampled, "texture_", "1d 2d 2d_array 3d cube cube_array"],
  [TextureClass.Depth, "texture_depth_", "2d 2d_array cube cube_array"],
  [TextureClass.Multisampled, "texture_multisampled_", "2d"],
  [TextureClass.DepthMultisampled, "texture_depth_multisampled_", "2d"],
  [TextureClass.Storage, "texture_storage_", "1d 2d 2d_array 3d"],
];

export const textureGenerators = lazy(() => {
  const generators = new Map<string, TextureGenerator>([
    ["texture_external", { class: TextureClass.External, dim: Dim.Dim2D, arrayed: false }],
  ]);
  for (const [family, prefix, shapes] of FAMILIES) {
    for (const shape of shapes.split(" ")) {
      const [axes, array] = shape.split("_");
      generators.set(prefix + shape, { class: family, dim: DIMENSIONS[axes], arrayed: !!array });
    }
  }
  return generators;
});

const BASE_FORMATS: Record<string, ImageFormat> = {
  rgba8unorm: ImageFormat.Rgba8,
  rgba8snorm: ImageFormat.Rgba8Snorm,
  rgba8uint: ImageFormat.Rgba8ui,
  rgba8sint: ImageFormat.Rgba8i,
  rgba16uint: ImageFormat.Rgba16ui,
  rgba16sint: ImageFormat.Rgba16i,
  rgba16float: ImageFormat.Rgba16f,
  r32uint: ImageFormat.R32ui,
  r32sint: ImageFormat.R32i,
  r32float: ImageFormat.R32f,
  rg32uint: ImageFormat.Rg32ui,
  rg32sint: ImageFormat.Rg32i,
  rg32float: ImageFormat.Rg32f,
  rgba32uint: ImageFormat.Rgba32ui,
  rgba32sint: ImageFormat.Rgba32i,
  rgba32float: ImageFormat.Rgba32f,
  bgra8unorm: ImageFormat.Rgba8,
};

export const TIER_1_FORMATS: Record<string, ImageFormat> = {
  rgba16unorm: ImageFormat.Rgba16,
  rgba16snorm: ImageFormat.Rgba16Snorm,
  rg8unorm: ImageFormat.Rg8,
  rg8snorm: ImageFormat.Rg8Snorm,
  rg8uint: ImageFormat.Rg8ui,
  rg8sint: ImageFormat.Rg8i,
  rg16unorm: ImageFormat.Rg16,
  rg16snorm: ImageFormat.Rg16Snorm,
  rg16uint: ImageFormat.Rg16ui,
  rg16sint: ImageFormat.Rg16i,
  rg16float: ImageFormat.Rg16f,
  r8unorm: ImageFormat.R8,
  r8snorm: ImageFormat.R8Snorm,
  r8uint: ImageFormat.R8ui,
  r8sint: ImageFormat.R8i,
  r16unorm: ImageFormat.R16,
  r16snorm: ImageFormat.R16Snorm,
  r16uint: ImageFormat.R16ui,
  r16sint: ImageFormat.R16i,
  r16float: ImageFormat.R16f,
  rgb10a2unorm: ImageFormat.Rgb10A2,
  rgb10a2uint: ImageFormat.Rgb10a2ui,
  rg11b10ufloat: ImageFormat.R11fG11fB10f,
};

export const formatNames = lazy(() => Object.keys({ ...BASE_FORMATS, ...TIER_1_FORMATS }));

const typesByName = new Map<string, Type>();
const textures = new Map<Type, Texture>();

export const textureOf = (type: Type): Texture | undefined => textures.get(type);

interface TextureArguments {
  readonly sampled?: Type;
  /** A storage texture has these two, and no other has. */
  readonly format?: string;
  readonly access?: string;
}

/** `name` is the type's whole spelling. */
export function textureType(
  name: string,
  { class: family, dim, arrayed }: TextureGenerator,
  { sampled = F32, format = "", access = "read" }: TextureArguments,
  staysWgsl: boolean,
): Type {
  const isBgra = format === "bgra8unorm";
  // SPIR-V has neither, so only WGSL output keeps them.
  const isKept = staysWgsl && (isBgra || family === TextureClass.External);
  const key = isKept ? `${name} in WGSL` : name;
  const known = typesByName.get(key);
  if (known) return known;
  const shape = {
    dim,
    arrayed,
    depth: family & (TextureClass.Depth | TextureClass.DepthMultisampled) ? 1 : 0,
    multisampled: (family & (TextureClass.Multisampled | TextureClass.DepthMultisampled)) !== 0,
    storage: family === TextureClass.Storage,
    format: BASE_FORMATS[format] ?? TIER_1_FORMATS[format] ?? ImageFormat.Unknown,
  };
  const texel = format.endsWith("uint") ? U32 : format.endsWith("sint") ? I32 : sampled;
  const type = new Type(TypeKind.Image, texel);
  type.name = name;
  typesByName.set(key, type);
  textures.set(type, {
    class: family,
    image: imageOf(
      texel,
      isKept ? { ...shape, ...(isBgra ? { format: BGRA8_UNORM } : { external: true }) } : shape,
    ),
    shape,
    isReadable: access !== "write",
    isWritable: access !== "read",
    isSwizzled: isBgra && !isKept,
  });
  return type;
}
