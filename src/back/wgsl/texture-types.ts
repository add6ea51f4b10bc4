// Gives a texture the type that its uses need: WGSL has depth textures and access modes where SPIR-V
// has none, and wants a format for all storage.
import { decorate, hasDecoration, undecorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { F32, type ImageShape, type Type, TypeKind } from "../../ir/types.js";
import { isExternal } from "../../lower/handle-names.js";
import { unsupported } from "../../lower/rewriting.js";
import { type TexelFormat, texelFormats } from "../../lower/texel-formats.js";
import { Decoration, Dim, ImageFormat } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";
import { checkScalar, shapeProblem, textureOf } from "./types.js";

export const enum Use {
  None = 0,
  Queried = 1 << 0,
  Sampled = 1 << 1,
  Compared = 1 << 2,
  Read = 1 << 3,
  Written = 1 << 4,
}

type Access = "read" | "write" | "read_write";

function declaredAccess(texture: Instruction): Access {
  if (hasDecoration(texture, Decoration.NonWritable)) return "read";
  return hasDecoration(texture, Decoration.NonReadable) ? "write" : "read_write";
}

function neededAccess(texture: Instruction, use: Use): Access {
  if (use & Use.Read) return use & Use.Written ? "read_write" : "read";
  return use === Use.None && declaredAccess(texture) === "read" ? "read" : "write";
}

/** None for an unused variable that WebGPU has no type for. */
export function textureTypeOf(context: Context, variable: Instruction, use: Use): Type | undefined {
  const { name, position } = variable;
  const { isFromWgsl } = context;
  const declared = variable.type.element;
  const image = declared.kind === TypeKind.SampledImage ? declared.element : declared;
  if (!image.image) return undefined;
  if (isExternal(image)) return image;
  const texel =
    image.element.width === 16 && image.element.kind === TypeKind.Float ? F32 : image.element;
  const { dim, format: declaredFormat } = image.image;
  const canBeDepth =
    texel === F32 &&
    (dim === Dim.Dim2D || dim === Dim.Cube) &&
    declaredFormat === ImageFormat.Unknown;
  const isDepth =
    use & Use.Compared ||
    (image.image.depth === 1 && canBeDepth && (isFromWgsl || !(use & Use.Sampled)));
  const access = isFromWgsl ? declaredAccess(variable) : neededAccess(variable, use);
  const isReadOnly = access === "read";
  // A texture that is only read needs no storage access, which not every browser has.
  const needsNoStorage =
    isReadOnly && !isFromWgsl && !context.mayUse("readonly_and_readwrite_storage_textures");
  const storage = image.image.storage && !needsNoStorage;
  const shape = { ...image.image, storage, depth: isDepth && !storage ? 1 : 0 };

  const problem =
    shapeProblem(shape) ?? (image.image.storage ? shapeProblem(image.image) : undefined);
  if (use === Use.None && (problem || texel.width !== 32)) return undefined;
  if (problem) unsupported(`WebGPU has no ${problem}, such as '${name}'`, position);
  checkScalar(texel, position);
  if (!storage) return textureOf(texel, { ...shape, format: ImageFormat.Unknown });

  const format = formatOf(context, variable, texel, shape, access, use);
  undecorate(variable, Decoration.NonWritable);
  undecorate(variable, Decoration.NonReadable);
  if (access !== "read_write")
    decorate(variable, isReadOnly ? Decoration.NonWritable : Decoration.NonReadable);
  if (use !== Use.None && access !== "write")
    context.requires.add("readonly_and_readwrite_storage_textures");
  if (use !== Use.None && format.isTier1) context.requires.add("texture_formats_tier1");
  return textureOf(
    texel,
    { ...shape, format: texelFormats().indexOf(format) },
    `${format.name}, ${access}`,
  );
}

function formatOf(
  { options, diagnostics, changes }: Context,
  variable: Instruction,
  texel: Type,
  shape: ImageShape,
  access: Access,
  use: Use,
): TexelFormat {
  const { name, position } = changes.originOf(variable).source;
  const chosen =
    options.storageFormats && Object.hasOwn(options.storageFormats, name)
      ? options.storageFormats[name]
      : undefined;
  const declared = texelFormats()[shape.format];
  if (declared && !chosen) return declared;
  const kind = texel.kind === TypeKind.Float ? "float" : texel.signed ? "sint" : "uint";
  const wanted = chosen ?? `${access === "read_write" ? "r" : "rgba"}32${kind}`;
  const format = texelFormats().find((each) => each?.name === wanted);
  if (!format || wanted.includes("64") || !wanted.replace(/[us]norm$/, "float").endsWith(kind)) {
    unsupported(`'${name}' holds ${kind} texels, so it cannot have the format ${wanted}`, position);
  }
  if (!chosen && use !== Use.None) {
    const hint = "declare one, or use the option storageFormats";
    diagnostics.warning(
      "assumed-format",
      `'${name}' has no format, so it gets ${wanted}`,
      position,
      { hint },
    );
  }
  return format;
}
