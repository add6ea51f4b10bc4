// GLSL's names for scalars, vectors, matrices and the shapes of textures.
import { type ImageShape, type Type, TypeKind } from "../../ir/types.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";

export function scalarName({ kind, width, signed }: Type): string {
  if (kind === TypeKind.Bool) return "bool";
  if (kind === TypeKind.Float && width === 64) return "double";
  const family = kind === TypeKind.Float ? "float" : signed ? "int" : "uint";
  return width === 32 ? family : `${family}${width}_t`;
}

export function prefixOf({ kind, width, signed }: Type): string {
  if (kind === TypeKind.Bool) return "b";
  if (kind === TypeKind.Float) return width === 32 ? "" : width === 64 ? "d" : "f16";
  return (signed ? "i" : "u") + (width === 32 ? "" : width);
}

/** Of a scalar, vector or matrix. */
export function plainTypeName(type: Type): string {
  const { kind, count, scalar, element } = type;
  if (kind === TypeKind.Vector) return `${prefixOf(scalar)}vec${count}`;
  if (kind !== TypeKind.Matrix) return scalarName(type);
  return `${prefixOf(scalar)}mat${count}${element.count === count ? "" : `x${element.count}`}`;
}

export const DIMENSIONS: Partial<Record<Dim, string>> = {
  [Dim.Dim1D]: "1D",
  [Dim.Dim2D]: "2D",
  [Dim.Dim3D]: "3D",
  [Dim.Cube]: "Cube",
  [Dim.Rect]: "2DRect",
  [Dim.Buffer]: "Buffer",
};

/** What ESSL 3.00 lacks of a texture's shape. */
export function shapeProblemInEs({
  dim,
  arrayed,
  multisampled,
  storage,
}: ImageShape): string | undefined {
  if (storage) return dim === Dim.SubpassData ? "input attachments" : "storage textures";
  if (multisampled) return "multisampled textures in shaders";
  if (dim === Dim.Cube) return arrayed ? "arrays of cube textures" : undefined;
  return dim === Dim.Dim2D || dim === Dim.Dim3D ? undefined : `${DIMENSIONS[dim]} textures`;
}
