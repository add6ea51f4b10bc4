// The types that only WGSL has, and how types are spelled.
import type { Position } from "../../base/sources.js";
import { COMPARISON_SAMPLER, type ImageShape, Type, TypeKind } from "../../ir/types.js";
import { unsupported } from "../../lower/rewriting.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";

const spelled = new Map<string, Type>();

/** The one type with this spelling, which is its `name`. */
function spelledAs(name: string, kind: TypeKind, element: Type, image?: ImageShape): Type {
  let type = spelled.get(name);
  if (type) return type;
  spelled.set(name, (type = new Type(kind, element)));
  type.name = name;
  type.image = image;
  return type;
}

export const atomicOf = (integer: Type): Type =>
  spelledAs(`atomic<${basicTypeName(integer)}>`, TypeKind.Foreign, integer);

export const isAtomic = ({ kind, name }: Type): boolean =>
  kind === TypeKind.Foreign && spelled.has(name);

const DIMENSIONS: Partial<Record<Dim, string>> = {
  [Dim.Dim1D]: "1d",
  [Dim.Dim2D]: "2d",
  [Dim.Dim3D]: "3d",
  [Dim.Cube]: "cube",
};

/** What is wrong with a texture's shape, if WebGPU has no such texture. */
export function shapeProblem({
  dim,
  arrayed,
  multisampled,
  storage,
  depth,
}: ImageShape): string | undefined {
  if (dim === Dim.Buffer) return "texel buffers";
  if (dim === Dim.Rect) return "rectangle textures";
  if (!DIMENSIONS[dim]) return "input attachments";
  if (arrayed && dim === Dim.Dim1D) return "arrays of 1D textures";
  if (arrayed && multisampled) return "arrays of multisampled textures";
  if (storage && multisampled) return "multisampled storage textures";
  if (storage && dim === Dim.Cube) return "cube storage textures";
  return depth === 1 && dim !== Dim.Dim2D && dim !== Dim.Cube
    ? "1D or 3D depth textures"
    : undefined;
}

/** `storage` is the format and access of a storage texture. */
export function textureOf(texel: Type, shape: ImageShape, storage?: string): Type {
  const form = `${shape.multisampled ? "multisampled_" : ""}${DIMENSIONS[shape.dim]}${shape.arrayed ? "_array" : ""}`;
  const name = storage
    ? `texture_storage_${form}<${storage}>`
    : shape.depth === 1
      ? `texture_depth_${form}`
      : `texture_${form}<${basicTypeName(texel)}>`;
  return spelledAs(name, TypeKind.Image, texel, shape);
}

export const samplerName = (type: Type): string =>
  type === COMPARISON_SAMPLER ? "sampler_comparison" : "sampler";

/** Refuses the numbers that WebGPU lacks. */
export function checkScalar({ kind, width }: Type, position: Position): void {
  if (width === 32 || width === 0 || (width === 16 && kind === TypeKind.Float)) return;
  unsupported(
    `WebGPU has no ${width}-bit ${kind === TypeKind.Float ? "floats" : "integers"}`,
    position,
  );
}

const suffixOf = ({ kind, width, signed }: Type): string =>
  kind === TypeKind.Float ? (width === 16 ? "h" : "f") : signed ? "i" : "u";

/** Of a scalar, vector or matrix. */
export function basicTypeName(type: Type): string {
  const { kind, count, scalar } = type;
  if (kind === TypeKind.Matrix) return `mat${count}x${type.element.count}${suffixOf(scalar)}`;
  if (scalar.kind === TypeKind.Bool) return count === 1 ? "bool" : `vec${count}<bool>`;
  if (kind === TypeKind.Vector) return `vec${count}${suffixOf(scalar)}`;
  return kind === TypeKind.Float ? `f${type.width}` : `${suffixOf(type)}32`;
}
