// Gives a texture the type that its uses need: WGSL has depth textures and access modes where SPIR-V
// has none, and wants a format for all storage.
import { unsupported } from "../../base/diagnostics.js";
import { decorate, hasDecoration, Note, undecorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { type TexelFormat, texelFormats } from "../../ir/texel-formats.js";
import {
  F32,
  type ImageAccess,
  imageOf,
  type ImageShape,
  type Type,
  TypeKind,
} from "../../ir/types.js";
import { Use } from "../../ir/uses.js";
import { Decoration, Dim, ImageFormat } from "../../spirv/grammar/enums.generated.js";
import type { WgslContext } from "./context.js";
import { checkScalar, EMULATION_HINT, isEmulated, shapeProblem } from "./types.js";

/** With the feature texture-formats-tier2. Without it there are only those of one 32-bit channel. */
const READ_WRITE_FORMATS = /^(?:r|rgba)(?:8unorm|(?:8|16|32)[su]int|(?:16|32)float)$/;

function declaredAccess(texture: Instruction): ImageAccess {
  if (hasDecoration(texture, Decoration.NonWritable)) return "read";
  return hasDecoration(texture, Decoration.NonReadable) ? "write" : "read-write";
}

function neededAccess(texture: Instruction, use: Use): ImageAccess {
  if (use & Use.Read) return use & Use.Written ? "read-write" : "read";
  return !(use & Use.Written) && declaredAccess(texture) === "read" ? "read" : "write";
}

/** None for a variable that WebGPU has no type for, and that no code needs. */
export function textureTypeOf(
  context: WgslContext,
  variable: Instruction,
  use: Use,
  isNeeded: boolean,
): Type | undefined {
  const { name, position } = variable;
  const { isFromWgsl } = context;
  const declared = variable.type.element;
  const image = declared.kind === TypeKind.SampledImage ? declared.element : declared;
  if (!image.image) return undefined;
  if (image.image.external) return image;
  const texel =
    image.element.width === 16 && image.element.kind === TypeKind.Float ? F32 : image.element;
  const { dim, format: declaredFormat } = image.image;
  const canBeDepth =
    texel === F32 &&
    (dim === Dim.Dim2D || dim === Dim.Cube) &&
    declaredFormat === ImageFormat.Unknown;
  const isDepth =
    use & Use.Compared ||
    (image.image.depth === 1 && canBeDepth && (isFromWgsl || !(use & Use.SampledFreely)));
  const access = isFromWgsl ? declaredAccess(variable) : neededAccess(variable, use);
  const isReadOnly = access === "read";
  // A texture that is only read needs no storage access, which not every browser has.
  const needsNoStorage =
    isReadOnly && !isFromWgsl && !context.mayUse("readonly_and_readwrite_storage_textures");
  const storage = image.image.storage && !needsNoStorage;
  const shape = { ...image.image, storage, depth: isDepth && !storage ? 1 : 0 };

  const problem =
    shapeProblem(shape) ?? (image.image.storage ? shapeProblem(image.image) : undefined);
  if (!isNeeded && (problem || texel.width !== 32)) return undefined;
  if (problem)
    unsupported(
      `WebGPU has no ${problem}, such as '${name}'`,
      position,
      isEmulated(image) ? EMULATION_HINT : undefined,
    );
  checkScalar(texel, position);
  if (!storage) return imageOf(texel, { ...shape, format: ImageFormat.Unknown });

  const format = formatOf(context, variable, texel, shape, access, use);
  undecorate(variable, Decoration.NonWritable);
  undecorate(variable, Decoration.NonReadable);
  if (access !== "read-write")
    decorate(variable, isReadOnly ? Decoration.NonWritable : Decoration.NonReadable);
  if (use !== Use.None && access !== "write")
    context.requires.add("readonly_and_readwrite_storage_textures");

  return imageOf(texel, { ...shape, format: texelFormats().indexOf(format), access });
}

function formatOf(
  { options, diagnostics, changes, isFromWgsl }: WgslContext,
  variable: Instruction,
  texel: Type,
  shape: ImageShape,
  access: ImageAccess,
  use: Use,
): TexelFormat {
  const { name, position } = changes.originOf(variable).source;
  const chosen =
    options.storageFormats && Object.hasOwn(options.storageFormats, name)
      ? options.storageFormats[name]
      : undefined;
  const declared = texelFormats()[shape.format];
  const allows = (format: string): boolean =>
    access !== "read-write" || isFromWgsl || READ_WRITE_FORMATS.test(format);
  if (declared && !chosen && allows(declared.name)) return declared;
  // HLSL says only how many channels there are.
  const known = hasDecoration(variable, Note.Channels)
    ? declared?.name.replace("rg", "rgba")
    : declared?.name;
  const kind = texel.kind === TypeKind.Float ? "float" : texel.signed ? "sint" : "uint";
  // Every device reads and writes one channel, and only some do four.
  const isNarrow = access === "read-write" && !(use & Use.WrittenWide);
  const wanted = chosen ?? known ?? `${isNarrow ? "r" : "rgba"}32${kind}`;
  const format = texelFormats().find((each) => each?.name === wanted);
  if (!format || wanted.includes("64") || !wanted.replace(/[us]norm$/, "float").endsWith(kind)) {
    unsupported(`'${name}' holds ${kind} texels, so it cannot have the format ${wanted}`, position);
  }
  if (!allows(wanted))
    unsupported(
      `no WebGPU device can both read and write a texture of the format ${wanted}, such as '${name}'`,
      position,
      "use one or four channels, or one texture to read and another to write",
    );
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
