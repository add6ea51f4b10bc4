// A texel buffer becomes a storage buffer with the same bytes. Its format, which the host chose when
// it made a view, is then a part of the shader.
import { unsupported } from "../../../base/diagnostics.js";
import { decorate, decorationValue, Note } from "../../../ir/annotations.js";
import type { Builder } from "../../../ir/builder.js";
import { castTo, converted } from "../../../ir/emit/casts.js";
import { paddedTexel } from "../../../ir/emit/lanes.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { term } from "../../../ir/emit/term.js";
import { decodeImageOptions } from "../../../ir/images.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { texelFormats } from "../../../ir/texel-formats.js";
import { has, OpTrait } from "../../../ir/traits.js";
import {
  F32,
  type ImageShape,
  Member,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  U32,
} from "../../../ir/types.js";
import { rewriteModule, walkModule } from "../../../ir/walk.js";
import { guardElements } from "../../../lower/guarantees/elements.js";
import {
  Decoration,
  Dim,
  MemorySemantics,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { type Codec, codecOf, decode, encode } from "./texel-codec.js";

/** WebGPU has these only for vertices, and Vulkan and Direct3D for texel buffers too. */
const THREE_CHANNELS = ["rgb32float", "rgb32sint", "rgb32uint"];

function formatOf(
  { module, options, changes, diagnostics }: TextContext,
  variable: Instruction,
  texel: Type,
): string {
  const { source } = changes.originOf(variable);
  const { name, position } = source;
  const kind = texel.kind === TypeKind.Float ? "float" : texel.signed ? "sint" : "uint";
  const chosen = new Map(Object.entries(options.storageFormats ?? {})).get(name);
  const format = chosen ?? texelFormats()[(variable.type.element.image as ImageShape).format]?.name;
  if (format) {
    const isKnown =
      THREE_CHANNELS.includes(format) || texelFormats().some((each) => each?.name === format);
    if (
      isKnown &&
      !format.includes("64") &&
      codecOf(format).scalar === (kind === "float" ? F32 : texel)
    )
      return format;
    unsupported(`'${name}' holds ${kind} texels, so it cannot have the format ${format}`, position);
  }
  const users = module.entryPoints.filter((entry) => changes.isDeclaredUse(entry, variable));
  const used = Math.max(1, ...users.map(({ uses }) => uses?.channelsOf(source) ?? 0));
  const channels = decorationValue(source, Note.Channels) ?? (used === 3 ? 4 : used);
  const assumed = `${"rgba".slice(0, channels)}32${kind}`;
  if (users.length > 0)
    diagnostics.warning(
      "assumed-format",
      `'${name}' has no format, so it gets ${assumed}`,
      position,
      {
        hint: "use the option storageFormats",
      },
    );
  return assumed;
}

function declare(context: TextContext, variable: Instruction, texel: Type): Codec {
  const { module, changes } = context;
  const isWritable = variable.type.element.image?.storage;
  const format = formatOf(context, variable, texel);
  const codec = codecOf(format);
  const member = new Member("", module.arrayOf(codec.stored, 0, codec.bytes), variable.position);
  member.offset = 0;
  const block = Object.assign(structOf("", [member]), { isBlock: true });
  variable.type = pointerTo(block, StorageClass.StorageBuffer);
  if (!isWritable) decorate(variable, Decoration.NonWritable);
  const kind = isWritable ? "storage-texel-buffer" : "texel-buffer";
  changes.origins.set(variable, { ...changes.originOf(variable), kind, format });
  return codec;
}

/** The variable that a handle names. */
const bufferOf = (handle: Instruction): Instruction =>
  handle.op === Op.Image || handle.op === Op.SampledImage ? bufferOf(handle.operands[0]) : handle;

function access(
  builder: Builder,
  instruction: Instruction,
  buffer: Instruction,
  codec: Codec,
): Instruction {
  const { module } = builder;
  const { op, type, operands } = instruction;
  if (has(op, OpTrait.ImageQuery))
    return castTo(builder, builder.emit(Op.ArrayLength, U32, [buffer, module.literal(0)]), type);
  const { constOffset, offset = constOffset } =
    op === Op.ImageTexelPointer ? {} : decodeImageOptions(instruction);
  const index = term(builder, operands[1])
    .slice(0, 1)
    .plus(offset ?? 0);
  const pointer = builder.access(buffer, [module.int(0), index.value]);
  if (op === Op.ImageTexelPointer) return pointer;
  if (op !== Op.ImageWrite)
    return decode(codec, term(builder, builder.load(pointer)), type.count).to(type.scalar).value;
  const channels = paddedTexel(builder, converted(builder, operands[2], codec.scalar));
  return builder.store(pointer, encode(codec, term(builder, channels)).value);
}

/** A barrier that ordered images must now order buffers too. */
function widenBarriers({ module }: TextContext): void {
  walkModule(module, ({ op, operands }) => {
    if (op !== Op.ControlBarrier && op !== Op.MemoryBarrier) return;
    const semantics = numberOf(operands[operands.length - 1]);
    if (semantics & MemorySemantics.ImageMemory)
      operands[operands.length - 1] = module.uint(semantics | MemorySemantics.UniformMemory);
  });
}

export function replaceTexelBuffers(context: TextContext): void {
  const { module } = context;
  const codecs = new Map<Instruction, Codec>();
  for (const variable of module.globals) {
    const { image, kind, element } = variable.type.element;
    const texel = kind === TypeKind.SampledImage ? element.element : element;
    if (image?.dim === Dim.Buffer && texel.width !== 64)
      codecs.set(variable, declare(context, variable, texel));
  }
  if (codecs.size === 0) return;
  const rewriter = keepingNames((instruction, builder) => {
    const { op, type, operands, position } = instruction;
    const buffer = operands.length > 0 ? bufferOf(operands[0]) : instruction;
    const codec = codecs.get(buffer);
    if (!codec) return undefined;
    if (op === Op.Image || op === Op.SampledImage) return null;
    if (op === Op.ImageTexelPointer && codec.stored !== type.element)
      context.refuse(
        "atomics on a texel buffer whose format is not one integer of 32 bits",
        position,
      );
    return access(builder, instruction, buffer, codec);
  });
  rewriteModule(module, rewriter);
  widenBarriers(context);
  // A write outside an image does nothing.
  guardElements(module, (buffer) => codecs.has(buffer), "writes");
}
