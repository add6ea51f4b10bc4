// Metal's names for the types that need no declaration.

import { Instruction } from "../../ir/instruction.js";
import { type ImageShape, Type, TypeKind, vectorOf, withoutArrays } from "../../ir/types.js";
import { Dim, StorageClass } from "../../spirv/grammar/enums.generated.js";

const INTEGERS: Record<number, string> = { 8: "char", 16: "short", 32: "int", 64: "long" };

const DIMENSIONS: Partial<Record<Dim, string>> = {
  [Dim.Dim1D]: "1d",
  [Dim.Dim2D]: "2d",
  [Dim.Rect]: "2d",
  [Dim.Dim3D]: "3d",
  [Dim.Cube]: "cube",
  [Dim.Buffer]: "_buffer",
};

const packedTypes = /* @__PURE__ */ new Map<Type, Type>();

/** A vector that is aligned as its components are, and has no padding. Only buffers hold one. */
export function packedOf(vector: Type): Type {
  let packed = packedTypes.get(vector);
  if (packed) return packed;
  packed = new Type(TypeKind.Vector, vector.element);
  packed.scalar = vector.scalar;
  packed.count = vector.count;
  packed.logical = vector;
  packedTypes.set(vector, packed);
  return packed;
}

export const isPacked = (type: Type): boolean =>
  type.kind === TypeKind.Vector && type.logical !== type;

function scalarName({ kind, width, signed }: Type): string {
  if (kind === TypeKind.Bool) return "bool";
  if (kind === TypeKind.Float) return width === 16 ? "half" : "float";
  return (signed ? "" : "u") + INTEGERS[width];
}

/** Of a scalar, vector or matrix. */
export function mslTypeName(type: Type): string {
  const { kind, count, element, scalar } = type;
  if (kind === TypeKind.Matrix) return `${scalarName(scalar)}${count}x${element.count}`;
  if (kind !== TypeKind.Vector) return scalarName(type);
  return `${isPacked(type) ? "packed_" : ""}${scalarName(scalar)}${count}`;
}

export function mslTextureName({ element, image }: Type, isCoherent: boolean): string {
  const { dim, arrayed, multisampled, depth, access } = image as ImageShape;
  // An input attachment is the colour that the fragment is drawn over.
  if (dim === Dim.SubpassData) return mslTypeName(vectorOf(element, 4));
  const form = `${DIMENSIONS[dim]}${multisampled ? "_ms" : ""}${arrayed ? "_array" : ""}`;
  const parameters = [scalarName(element)];
  if (access) parameters.push(`access::${access.replace("-", "_")}`);
  if (isCoherent) parameters.push("memory_coherence_device");
  return `${depth === 1 ? "depth" : "texture"}${form}<${parameters.join(", ")}>`;
}

export const isAttachment = ({ type }: Instruction): boolean =>
  withoutArrays(type.element).image?.dim === Dim.SubpassData;

/** Whether other invocations can reach the memory. */
export const isSharedMemory = ({ storage }: Type): boolean =>
  storage === StorageClass.StorageBuffer || storage === StorageClass.Workgroup;

/** Of memory that can be written. */
export const writableSpaceOf = ({ storage }: Type): string =>
  storage === StorageClass.StorageBuffer
    ? "device"
    : storage === StorageClass.Workgroup
      ? "threadgroup"
      : "thread";
