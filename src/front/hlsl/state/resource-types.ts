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
import { Form, hasRows, type HlslType, identifierFor, innermost, isFloat } from "./types.js";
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

/** The contents of a buffer that is seen as an array of `element`. */
export function arrayBlock(unit: Unit, type: HlslType, element: HlslType): Type {
  const { name } = type.object as ObjectKind;
  const { ir } = storedForm(unit, element, type.isRowMajor) ?? element;
  const member = new Member("data", unit.module.arrayOf(ir, 0), unit.tree.position);
  unit.layouts.wish(member, type.isRowMajor);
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
      return arrayBlock(unit, type, family === Family.Bytes ? unit.types.uint : type.element);
  }
}

// SPIR-V can only lay out matrices of floats. The others are arrays of rows in the IR, and a matrix
// of one row or column is a vector. Where a buffer wants one of these in another shape, its member
// is an array of the lines that the buffer has, and the shader sees that through a view.

/** The type in memory, where that is not `type`: see values/stored-matrices.ts. */
export function storedForm(unit: Unit, type: HlslType, byRows: boolean): HlslType | undefined {
  const { types } = unit;
  if (type.form === Form.Array) {
    const element = storedForm(unit, type.element, byRows);
    return element && types.array(element, type.count);
  }
  if (type.form !== Form.Matrix) return undefined;
  if (hasRows(type)) {
    const column = types.vector(type.scalar, type.rows);
    return isFloat(type) || byRows ? undefined : types.array(column, type.columns);
  }
  // Direct3D gives each line of a constant a register, even if it has only one scalar.
  const isSpread = unit.options.layout === "directx" && (byRows ? type.rows : type.columns) > 1;
  return isSpread ? types.array(type.scalar, type.size) : undefined;
}
