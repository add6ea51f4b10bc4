// GLSL's names for scalars, vectors and matrices.
import { type Type, TypeKind } from "../../ir/types.js";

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
