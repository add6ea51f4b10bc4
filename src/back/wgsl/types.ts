// WGSL's names for types, and the types that it lacks.
import { unsupported } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { texelFormats } from "../../ir/texel-formats.js";
import { COMPARISON_SAMPLER, type ImageShape, isOdd, Type, TypeKind } from "../../ir/types.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";

const DIMENSIONS: Partial<Record<Dim, string>> = {
  [Dim.Dim1D]: "1d",
  [Dim.Dim2D]: "2d",
  [Dim.Dim3D]: "3d",
  [Dim.Cube]: "cube",
};

/** Whether the target has no such image, but has another resource that can stand for it. */
export const isEmulated = ({ image }: Type): boolean =>
  image?.dim === Dim.Buffer ||
  image?.dim === Dim.SubpassData ||
  (image?.dim === Dim.Cube && image.storage);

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

export const samplerName = (type: Type): string =>
  type === COMPARISON_SAMPLER ? "sampler_comparison" : "sampler";

/** For what only reaches a refusal in an import that leaves the emulation out. */
export const EMULATION_HINT = 'the import "spirant" emulates most uses of them';

/** Refuses the numbers that WebGPU lacks. */
export function checkScalar(scalar: Type, position: Position): void {
  if (!isOdd(scalar)) return;
  const numbers = scalar.kind === TypeKind.Float ? "floats" : "integers";
  unsupported(`WebGPU has no ${scalar.width}-bit ${numbers}`, position, EMULATION_HINT);
}

const suffixOf = ({ kind, width, signed }: Type): string =>
  kind === TypeKind.Float ? (width === 16 ? "h" : "f") : signed ? "i" : "u";

/** Of a scalar, vector or matrix. */
export function basicTypeName(type: Type): string {
  const { kind, count, scalar } = type;
  if (kind === TypeKind.Matrix) return `mat${count}x${type.element.count}${suffixOf(scalar)}`;
  if (scalar.kind === TypeKind.Bool) return count === 1 ? "bool" : `vec${count}<bool>`;
  if (kind === TypeKind.Vector) return `vec${count}${suffixOf(scalar)}`;
  return kind === TypeKind.Float ? `f${type.width}` : `${suffixOf(type)}${type.width}`;
}

export function textureName({ element, image }: Type): string {
  const { dim, arrayed, multisampled, storage, depth, format, access, external } =
    image as ImageShape;
  if (external) return "texture_external";
  const form = `${multisampled ? "multisampled_" : ""}${DIMENSIONS[dim]}${arrayed ? "_array" : ""}`;
  if (storage)
    return `texture_storage_${form}<${texelFormats()[format]?.name}, ${access?.replace("-", "_")}>`;
  return depth === 1 ? `texture_depth_${form}` : `texture_${form}<${basicTypeName(element)}>`;
}

/** For the numbers in attributes. No device comes near it. */
export const MAX_INDEX = 2 ** 31 - 1;
