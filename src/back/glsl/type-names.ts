// GLSL's names for scalars, vectors, matrices and the shapes of textures.
import { type ImageShape, type Type, TypeKind } from "../../ir/types.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";
import type { Feature } from "./profile.js";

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

/** What a profile must have in order to declare an image or a sampled image. */
export function featuresOfTexture(type: Type): Feature[] {
  const { dim, arrayed, multisampled, storage, depth } = type.image as ImageShape;
  if (dim === Dim.SubpassData) return ["input attachments"];
  const texel = (type.kind === TypeKind.SampledImage ? type.element : type).element;
  const isPlain = dim !== Dim.Dim3D && !arrayed && depth !== 1 && texel.kind === TypeKind.Float;
  const features: (Feature | false)[] = [
    storage && "storage textures",
    multisampled &&
      (storage ? "multisampled storage textures" : "multisampled textures in shaders"),
    multisampled && arrayed && "arrays of multisampled textures",
    dim === Dim.Cube && arrayed && "arrays of cube textures",
    dim === Dim.Dim1D && "1D textures",
    dim === Dim.Rect && "2DRect textures",
    dim === Dim.Buffer && "Buffer textures",
    !isPlain && "3D, array, shadow or integer textures",
  ];
  return features.filter((each) => each !== false);
}
