// The IR types that stand for HLSL's resources.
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
import { Dim, ImageFormat, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Family, type ObjectKind } from "../syntax/objects.js";
import { Form, type HlslType, identifierFor, innermost } from "./types.js";
import type { Unit } from "./unit.js";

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

function arrayBlock(unit: Unit, type: HlslType): Type {
  const { family, name } = type.object as ObjectKind;
  const element = family === Family.Bytes ? unit.types.uint : type.element;
  const member = new Member("data", unit.module.arrayOf(element.ir, 0), unit.tree.position);
  unit.layouts.wish(member, element, type.isRowMajor);
  if (element.size === 0)
    unit.fail("unsupported-feature", `the elements of this ${name} are empty`);
  return unit.layouts.block(
    structOf(identifierFor(type.name), [member]),
    StorageClass.StorageBuffer,
  );
}

/** What a variable of this resource holds. A buffer's type has its layout. */
export function storedType(unit: Unit, type: HlslType, storage: StorageClass): Type {
  const { family, name } = type.object as ObjectKind;
  switch (family) {
    case Family.Texture:
      return imageType(type);
    case Family.Sampler:
      return name === "SamplerState" ? SAMPLER : COMPARISON_SAMPLER;
    case Family.AccelerationStructure:
      return ACCELERATION_STRUCTURE;
    case Family.Constants:
      return unit.layouts.blockLike(type.element.ir, storage);
    default:
      return arrayBlock(unit, type);
  }
}
