// HLSL's names for types, and the types that a shader model lacks.

import { texelFormats } from "../../ir/texel-formats.js";
import { type ImageShape, Type, TypeKind, vectorOf } from "../../ir/types.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";

function scalarName({ kind, width, signed }: Type): string {
  if (kind === TypeKind.Bool) return "bool";
  const family = kind === TypeKind.Float ? "float" : signed ? "int" : "uint";
  if (width === 32) return family;
  return kind === TypeKind.Float && width === 64 ? "double" : `${family}${width}_t`;
}

/**
 * Of a scalar, vector or matrix. A column of the IR is a row of HLSL, so that indices and
 * constructors stay as they are. Products swap their operands to match.
 */
export function hlslTypeName({ kind, count, element, scalar }: Type): string {
  if (kind === TypeKind.Matrix) return `${scalarName(scalar)}${count}x${element.count}`;
  return scalarName(scalar) + (count > 1 ? count : "");
}

/** The first shader model that has a number. */
export function modelOfScalar({ kind, width }: Type): number {
  if (width === 8) return Infinity;
  if (width === 16) return 62;
  return width === 64 && kind === TypeKind.Int ? 60 : 50;
}

const formatName = ({ format }: ImageShape): string => texelFormats()[format]?.name ?? "";

/**
 * What one access to a texture gives or takes. Every device can read an image of one 32-bit
 * channel, and change it atomically, but only if it is declared as that.
 */
export function texelOf({ element, image }: Type): Type {
  const shape = image as ImageShape;
  const isScalar = shape.storage && shape.access !== "write" && /^r(32|64)/.test(formatName(shape));
  return vectorOf(element, isScalar ? 1 : 4);
}

const SHAPES: Partial<Record<Dim, string>> = {
  [Dim.Dim1D]: "Texture1D",
  [Dim.Dim2D]: "Texture2D",
  [Dim.Dim3D]: "Texture3D",
  [Dim.Cube]: "TextureCube",
  [Dim.Buffer]: "Buffer",
};

/** Undefined for a texture that Direct3D lacks. */
export function textureTypeName(type: Type): string | undefined {
  const shape = type.image as ImageShape;
  const { dim, arrayed, multisampled, storage } = shape;
  if (!SHAPES[dim] || (storage && dim === Dim.Cube)) return undefined;
  const range = storage && /[us]norm/.exec(formatName(shape));
  const form = `${storage ? "RW" : ""}${SHAPES[dim]}${multisampled ? "MS" : ""}${arrayed ? "Array" : ""}`;
  return `${form}<${range ? `${range[0]} ` : ""}${hlslTypeName(texelOf(type))}>`;
}
