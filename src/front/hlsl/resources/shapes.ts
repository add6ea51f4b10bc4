// The IR types that stand for HLSL's resources.
import { fail } from "../../../base/diagnostics.js";
import {
  ACCELERATION_STRUCTURE,
  COMPARISON_SAMPLER,
  F32,
  imageOf,
  intType,
  Member,
  SAMPLER,
  structOf,
  type Type,
  TypeKind,
} from "../../../ir/types.js";
import {
  Dim,
  ImageFormat,
  OperandKind,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../../spirv/grammar/grammar.js";
import { attributeText } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { Family, type ObjectKind } from "../objects.js";
import type { Attribute } from "../syntax/ast.js";
import { Form, type HlslType, identifierFor, innermost } from "../types.js";

/** The formats that DXC infers, for one, two and four components. */
const FORMATS: Record<string, readonly ImageFormat[] | undefined> = {
  float32: [ImageFormat.R32f, ImageFormat.Rg32f, ImageFormat.Rgba32f],
  float16: [ImageFormat.R16f, ImageFormat.Rg16f, ImageFormat.Rgba16f],
  int64: [ImageFormat.R64i],
  int32: [ImageFormat.R32i, ImageFormat.Rg32i, ImageFormat.Rgba32i],
  int16: [ImageFormat.R16i, ImageFormat.Rg16i, ImageFormat.Rgba16i],
  uint64: [ImageFormat.R64ui],
  uint32: [ImageFormat.R32ui, ImageFormat.Rg32ui, ImageFormat.Rgba32ui],
  uint16: [ImageFormat.R16ui, ImageFormat.Rg16ui, ImageFormat.Rgba16ui],
};

/** The first scalar of a texel, which may be a struct. */
function firstScalar(texel: HlslType): HlslType {
  const leaf = innermost(texel);
  return leaf.form === Form.Struct ? firstScalar(leaf.fields[0].type) : leaf.scalar;
}

/** Vulkan's images give 32-bit numbers, or 64-bit integers. */
export function texelScalar(texel: HlslType): Type {
  const { kind, width, signed } = firstScalar(texel).ir;
  return kind === TypeKind.Float ? F32 : intType(Math.max(width, 32), signed);
}

function inferredFormat(texel: HlslType): ImageFormat {
  const { ir, isRelaxed, name } = firstScalar(texel);
  const family = ir.kind === TypeKind.Float ? "float" : ir.signed ? "int" : "uint";
  const formats = FORMATS[`${family}${isRelaxed || name === "half" ? 16 : ir.width || 32}`];
  return formats?.[[1, 2, 4].indexOf(texel.size)] ?? ImageFormat.Unknown;
}

/** DXC's names for formats are GLSL's, but for these. */
const FORMAT_SYNONYMS: Record<string, string | undefined> = { r11g11b10f: "r11fg11fb10f" };

export function explicitFormat(
  attribute: Attribute,
  texel: HlslType,
): { format: ImageFormat; fits: boolean } {
  const text = attributeText(attribute).toLowerCase();
  const formats = enumerantTable(OperandKind.ImageFormat);
  for (const name of formats.names()) {
    const format = name.toLowerCase() === (FORMAT_SYNONYMS[text] ?? text) && formats.named(name);
    if (!format) continue;
    const held = name.endsWith("i")
      ? intType(name.includes("64") ? 64 : 32, !name.endsWith("ui"))
      : F32;
    return {
      format: format.value,
      fits: format.value === ImageFormat.Unknown || held === texelScalar(texel),
    };
  }
  return fail("invalid-attribute", `"${text}" is not an image format`, attribute.position);
}

export function imageType({ object, element }: HlslType, format?: ImageFormat): Type {
  const { dim, arrayed, multisampled, isWritable } = object as ObjectKind;
  return imageOf(texelScalar(element), {
    dim,
    depth: 0,
    arrayed,
    multisampled,
    storage: isWritable || dim === Dim.SubpassData,
    format: format ?? (isWritable ? inferredFormat(element) : ImageFormat.Unknown),
  });
}

export function storageOf({ family, letter }: ObjectKind): StorageClass {
  if (letter === "b") return StorageClass.Uniform;
  const isBuffer =
    family === Family.Structured || family === Family.Bytes || family === Family.Constants;
  return isBuffer ? StorageClass.StorageBuffer : StorageClass.UniformConstant;
}

function arrayBlock(c: Context, type: HlslType): Type {
  const { family, name } = type.object as ObjectKind;
  const element = family === Family.Bytes ? c.types.uint : type.element;
  const member = new Member("data", c.module.arrayOf(element.ir, 0), c.tree.position);
  c.layouts.wish(member, element, type.isRowMajor);
  if (element.size === 0) c.fail("unsupported-feature", `the elements of this ${name} are empty`);
  return c.layouts.block(structOf(identifierFor(type.name), [member]), StorageClass.StorageBuffer);
}

/** What a variable of this resource holds. A buffer's type has its layout. */
export function storedType(c: Context, type: HlslType, storage: StorageClass): Type {
  const { family, name } = type.object as ObjectKind;
  switch (family) {
    case Family.Texture:
      return imageType(type);
    case Family.Sampler:
      return name === "SamplerState" ? SAMPLER : COMPARISON_SAMPLER;
    case Family.AccelerationStructure:
      return ACCELERATION_STRUCTURE;
    case Family.Constants:
      return c.layouts.blockLike(type.element.ir, storage);
    default:
      return arrayBlock(c, type);
  }
}
