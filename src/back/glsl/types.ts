// How GLSL spells the types that need no declaration.
import type { Position } from "../../base/sources.js";
import { containsType, type ImageShape, type Type, TypeKind, U32 } from "../../ir/types.js";
import { Dim, ImageFormat, OperandKind } from "../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../spirv/grammar/grammar.js";
import type { GlslContext } from "./context.js";
import { DIMENSIONS, featuresOfTexture, prefixOf, scalarName } from "./type-names.js";

/** WebGL's `?:` and comma take no such type. */
export const holdsArray = (type: Type): boolean =>
  containsType(type, ({ kind }) => kind === TypeKind.Array);

/** Notes the extension that a number needs, or refuses it. */
export function noteScalar(context: GlslContext, scalar: Type, position: Position): void {
  const { kind, width } = scalar;
  if (width === 32 || width === 0) return;
  const isFloat = kind === TypeKind.Float;
  const isCore = (isFloat && width === 64) || !context.has("extended types");
  const extension = `EXT_shader_explicit_arithmetic_types_${isFloat ? "float" : "int"}${width}`;
  context.need(
    `${width}-bit ${isFloat ? "floats" : "integers"}`,
    position,
    isCore ? undefined : extension,
  );
}

/** For a scalar, vector or matrix that is spelled. */
export function noteBasicType(context: GlslContext, type: Type, position: Position): void {
  noteScalar(context, type.scalar, position);
  if (type.scalar === U32) context.need("unsigned integers", position);
  if (type.kind === TypeKind.Matrix && type.count !== type.element.count)
    context.need("matrices that are not square", position);
}

/** Of an image, or of a sampled image. */
export function imageTypeName(context: GlslContext, type: Type, position: Position): string {
  const shape = type.image as ImageShape;
  const { dim, arrayed, multisampled, storage, depth } = shape;
  const isCombined = type.kind === TypeKind.SampledImage;
  const texel = (isCombined ? type.element : type).element;
  for (const feature of featuresOfTexture(type)) context.need(feature, position);
  if (texel.width === 64) context.need("64-bit texels", position, "EXT_shader_image_int64");
  else if (texel.width !== 32) context.refuse(`textures of ${texel.width}-bit numbers`, position);

  const isShadow = isCombined && depth === 1;
  const isPlain = !arrayed && !multisampled && !isShadow;
  if (!isPlain && (dim === Dim.Dim3D || dim === Dim.Buffer))
    context.refuse(`${DIMENSIONS[dim]} textures with layers, samples or comparisons`, position);

  const samples = multisampled ? "MS" : "";
  if (dim === Dim.SubpassData) return `${prefixOf(texel)}subpassInput${samples}`;
  const family = storage ? "image" : isCombined ? "sampler" : "texture";
  const form =
    (DIMENSIONS[dim] ?? context.refuse("such texture", position)) +
    samples +
    (arrayed ? "Array" : "");
  return prefixOf(texel) + family + form + (isShadow ? "Shadow" : "");
}

/** GLSL's names for formats are SPIR-V's, with the parts set apart. */
export function formatName(format: ImageFormat): string | undefined {
  const entry =
    format === ImageFormat.Unknown
      ? undefined
      : enumerantTable(OperandKind.ImageFormat).get(format);
  return entry?.name
    .toLowerCase()
    .replace(/snorm|a2|g11|b10f/, "_$&")
    .replace("fb10f", "f_b10f");
}

const ES_FORMATS = /^(?:rgba(?:(?:16|32)(?:f|u?i)|8(?:_snorm|u?i)?)|r32(?:f|u?i))$/;

/** An image's format must be of its texels' kind, sign and width. */
export function checkFormat(
  context: GlslContext,
  format: string,
  texel: Type,
  position: Position,
): void {
  if (context.profile.isEs && !ES_FORMATS.test(format))
    context.refuse(`images of the format ${format}`, position);
  const sign = format.endsWith("ui") ? "u" : format.endsWith("i") ? "i" : "";
  if (prefixOf(texel) !== sign + (format.startsWith("r64") ? "64" : ""))
    context.refuse(`image of ${scalarName(texel)} with the format ${format}`, position);
}

/** The function that keeps the bits of a number, or undefined where a constructor does. */
export function bitcastName(from: Type, to: Type): string | undefined {
  if (from.kind !== TypeKind.Float && to.kind !== TypeKind.Float) return undefined;
  const [source, target] = [from, to].map((type) => scalarName(type).replace("_t", ""));
  return `${source}BitsTo${target[0].toUpperCase()}${target.slice(1)}`;
}
