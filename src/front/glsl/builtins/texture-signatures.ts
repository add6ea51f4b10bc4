// A texture function's parameters follow from what its name asks for and from its sampler's shape.
import { axisCount } from "../../../ir/images.js";
import { F32, I32, type ImageShape, type Type, TypeKind, vectorOf } from "../../../ir/types.js";
import { Dim } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import { DERIVATIVES, GPU_SHADER_5 } from "../language/features.js";
import { allOf, type Availability } from "../language/language.js";
import { typeInSignature } from "../language/type-names.js";

export const enum Feature {
  None = 0,
  Proj = 1 << 0,
  Lod = 1 << 1,
  Grad = 1 << 2,
  Offset = 1 << 3,
  /** Four offsets. */
  Offsets = 1 << 4,
  Fetch = 1 << 5,
  Gather = 1 << 6,
  Clamp = 1 << 7,
  Sparse = 1 << 8,
}

export type ParameterName =
  | "sampler"
  | "coordinate"
  | "reference"
  | "lod"
  | "sample"
  | "gradientX"
  | "gradientY"
  | "offset"
  | "offsets"
  | "minLod"
  | "texel"
  | "bias"
  | "component";

export type Parameter = readonly [ParameterName, Type, Passing?];

export interface TextureSignature {
  readonly parameters: readonly Parameter[];
  readonly availability: Availability;
}

export const imageTypeOf = (sampler: Type): Type =>
  sampler.kind === TypeKind.SampledImage ? sampler.element : sampler;

export function texelTypeOf(sampler: Type, features: Feature): Type {
  const image = imageTypeOf(sampler);
  return image.image?.depth && !(features & Feature.Gather) ? F32 : vectorOf(image.element, 4);
}

function exists(
  features: Feature,
  { dim, depth, arrayed, multisampled, storage }: ImageShape,
): boolean {
  const has = (feature: Feature): boolean => (features & feature) !== 0;
  const isCube = dim === Dim.Cube;
  if (storage || (has(Feature.Sparse) && (dim === Dim.Dim1D || dim === Dim.Buffer))) return false;
  if (multisampled || dim === Dim.Buffer) return has(Feature.Fetch) && !has(Feature.Offset);
  if (has(Feature.Fetch) && (depth || isCube)) return false;
  if (has(Feature.Proj) && (isCube || arrayed)) return false;
  if (has(Feature.Offset | Feature.Offsets) && isCube) return false;
  if (has(Feature.Lod | Feature.Clamp) && dim === Dim.Rect) return false;
  if (has(Feature.Gather) && (dim === Dim.Dim1D || dim === Dim.Dim3D)) return false;
  return !(has(Feature.Grad) && depth && isCube && arrayed);
}

/** The component of a shadow lookup's coordinate that is the reference, if it has room for one. */
export function referenceComponent(features: Feature, shape: ImageShape): number | undefined {
  const index = Math.max(axisCount(shape) + Number(shape.arrayed), 2);
  return shape.depth && !(features & Feature.Gather) && index < 4 ? index : undefined;
}

function coordinateSizes(features: Feature, shape: ImageShape): number[] {
  const size = axisCount(shape) + Number(shape.arrayed);
  if (features & Feature.Proj) return shape.depth || size === 3 ? [4] : [size + 1, 4];
  return [(referenceComponent(features, shape) ?? size - 1) + 1];
}

/** What follows the coordinate, but for the last parameter, which is optional. */
function requiredParameters(features: Feature, sampler: Type, offsetPassing: Passing): Parameter[] {
  const shape = sampler.image as ImageShape;
  const axes = axisCount(shape);
  const list: Parameter[] = [];
  if (shape.depth && referenceComponent(features, shape) === undefined)
    list.push(["reference", F32]);
  if (features & Feature.Lod) list.push(["lod", F32]);
  if (features & Feature.Fetch && shape.dim !== Dim.Rect && shape.dim !== Dim.Buffer) {
    list.push([shape.multisampled ? "sample" : "lod", I32]);
  }
  if (features & Feature.Grad) {
    list.push(["gradientX", vectorOf(F32, axes)], ["gradientY", vectorOf(F32, axes)]);
  }
  if (features & Feature.Offset) list.push(["offset", vectorOf(I32, axes), offsetPassing]);
  if (features & Feature.Offsets)
    list.push(["offsets", typeInSignature("ivec2[4]"), Passing.Constant]);
  if (features & Feature.Clamp) list.push(["minLod", F32]);
  if (features & Feature.Sparse) list.push(["texel", texelTypeOf(sampler, features), Passing.Out]);
  return list;
}

const SHADOW_LOD = "EXT_texture_shadow_lod";

function optionalParameter(
  features: Feature,
  shape: ImageShape,
): [Parameter, Availability] | undefined {
  if (features & Feature.Gather) {
    return shape.depth
      ? undefined
      : [["component", I32, Passing.Constant], "400 310es ARB_gpu_shader5"];
  }
  if (features & (Feature.Lod | Feature.Grad | Feature.Fetch) || shape.dim === Dim.Rect)
    return undefined;
  const isLayeredShadow = shape.depth && shape.arrayed && shape.dim !== Dim.Dim1D;
  return [["bias", F32], isLayeredShadow ? `${DERIVATIVES} & ${SHADOW_LOD}` : DERIVATIVES];
}

function availabilityOf(features: Feature, { dim, depth, arrayed }: ImageShape): Availability {
  const isLayered = dim === Dim.Cube || (dim === Dim.Dim2D && arrayed);
  if (!depth || !isLayered) return "";
  if (features & Feature.Lod) return SHADOW_LOD;
  return features === Feature.Offset ? `130 ${SHADOW_LOD}` : "";
}

export function textureSignatures(features: Feature, sampler: Type): TextureSignature[] {
  const shape = sampler.image as ImageShape;
  const isCombined = sampler.kind === TypeKind.SampledImage;
  if (!exists(features, shape) || !(isCombined || features & Feature.Fetch)) return [];
  const availability =
    isCombined || shape.dim === Dim.Buffer
      ? availabilityOf(features, shape)
      : "EXT_samplerless_texture_functions";
  const optional = optionalParameter(features, shape);
  // Where an offset may vary, that overload comes first.
  const offsetForms: (readonly [Passing, Availability])[] = [[Passing.Constant, ""]];
  if (features & Feature.Offset) {
    offsetForms.unshift([
      Passing.In,
      features & Feature.Gather ? GPU_SHADER_5 : "EXT_texture_offset_non_const",
    ]);
  }

  return coordinateSizes(features, shape).flatMap((size) =>
    offsetForms.flatMap(([offsetPassing, ofOffset]) => {
      const parameters: Parameter[] = [
        ["sampler", sampler],
        ["coordinate", vectorOf(features & Feature.Fetch ? I32 : F32, size)],
        ...requiredParameters(features, sampler, offsetPassing),
      ];
      const plain = { parameters, availability: allOf(availability, ofOffset) };
      if (!optional) return [plain];
      const [last, ofLast] = optional;
      return [
        plain,
        { parameters: [...parameters, last], availability: allOf(plain.availability, ofLast) },
      ];
    }),
  );
}
