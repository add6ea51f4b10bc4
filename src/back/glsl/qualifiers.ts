// Decorations, as qualifiers.
import type { Stage } from "../../base/stage.js";
import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { type Member, withoutArrays } from "../../ir/types.js";
import { Decoration, ExecutionMode, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { isInterpolated } from "../text/passes/varying-parts.js";
import type { GlslContext } from "./context.js";

/** Every profile has those that name no feature. */
type Word = readonly [Decoration, word: string, lacking?: string, extension?: string];

const VARYING_WORDS: readonly Word[] = [
  [Decoration.Invariant, "invariant"],
  [Decoration.Flat, "flat", "flat or centroid varyings"],
  [Decoration.NoPerspective, "noperspective", "linear interpolation"],
  [Decoration.Centroid, "centroid", "flat or centroid varyings"],
  [Decoration.Sample, "sample", "interpolation by sample"],
  [Decoration.Patch, "patch", "patches"],
  [Decoration.PerPrimitiveEXT, "perprimitiveEXT", "mesh shaders", "EXT_mesh_shader"],
  [Decoration.PerVertexKHR, "pervertexEXT", "barycentrics", "EXT_fragment_shader_barycentric"],
];

const MEMORY_WORDS: readonly Word[] = [
  [Decoration.NonWritable, "readonly"],
  [Decoration.NonReadable, "writeonly"],
  [Decoration.Coherent, "coherent"],
  [Decoration.Volatile, "volatile"],
  [Decoration.Restrict, "restrict"],
];

/** A block says these once, and the other words on each member. */
const BLOCK_WORDS: readonly Decoration[] = [
  Decoration.Patch,
  Decoration.PerPrimitiveEXT,
  Decoration.PerVertexKHR,
];

const NOT_INTERPOLATED = [Decoration.Patch, Decoration.PerVertexKHR];

/** A key has no effect beside one of its values, and GLSL takes only one of the two. */
const OVERRULED_BY: Partial<Record<Decoration, readonly Decoration[]>> = {
  [Decoration.Flat]: NOT_INTERPOLATED,
  [Decoration.NoPerspective]: [Decoration.Flat, ...NOT_INTERPOLATED],
  [Decoration.Centroid]: [Decoration.Sample, ...NOT_INTERPOLATED],
  [Decoration.Sample]: NOT_INTERPOLATED,
};

const LOCATION: Word = [Decoration.Location, "location"];

const VARYING_NUMBERS: readonly Word[] = [
  LOCATION,
  [Decoration.Component, "component", "components of locations"],
];

const TARGET_NUMBERS: readonly Word[] = [
  ...VARYING_NUMBERS,
  [Decoration.Index, "index", "dual-source blending"],
];

const CAPTURED_NUMBERS: readonly Word[] = [
  [Decoration.XfbBuffer, "xfb_buffer", "transform feedback in the shader"],
  [Decoration.XfbStride, "xfb_stride", "transform feedback in the shader"],
  [Decoration.Offset, "xfb_offset", "transform feedback in the shader"],
];

const BINDING_NUMBERS: readonly Word[] = [
  [Decoration.DescriptorSet, "set"],
  [Decoration.Binding, "binding"],
];

/** SPIR-V lets a variable have other numbers too, which mean nothing there. */
const NUMBERS: Partial<Record<StorageClass, readonly Word[]>> = {
  [StorageClass.Input]: VARYING_NUMBERS,
  [StorageClass.UniformConstant]: [
    [Decoration.InputAttachmentIndex, "input_attachment_index", "input attachments"],
    ...BINDING_NUMBERS,
  ],
  [StorageClass.Uniform]: BINDING_NUMBERS,
  [StorageClass.StorageBuffer]: BINDING_NUMBERS,
  [StorageClass.RayPayloadKHR]: [LOCATION],
  [StorageClass.IncomingRayPayloadKHR]: [LOCATION],
  [StorageClass.CallableDataKHR]: [LOCATION],
  [StorageClass.IncomingCallableDataKHR]: [LOCATION],
};

const OUTPUT_NUMBERS: Partial<Record<Stage, readonly Word[]>> = {
  fragment: TARGET_NUMBERS,
  geometry: [...VARYING_NUMBERS, [Decoration.Stream, "stream", "streams"]],
};

/** Whether transform feedback takes what is in this storage. In GLSL, any qualifier turns it on. */
export const canCapture = (
  { entry: { stage, modes } }: GlslContext,
  storage: StorageClass,
): boolean =>
  storage === StorageClass.Output &&
  stage !== "fragment" &&
  stage !== "mesh" &&
  modes.some(({ mode }) => mode === ExecutionMode.Xfb);

function numbersFor(context: GlslContext, storage: StorageClass): readonly Word[] {
  if (storage !== StorageClass.Output) return NUMBERS[storage] ?? [];
  const numbers = OUTPUT_NUMBERS[context.entry.stage] ?? VARYING_NUMBERS;
  return canCapture(context, storage) ? [...numbers, ...CAPTURED_NUMBERS] : numbers;
}

export const MAX_LOCATION = 4094;
const MAX_NUMBER = 2 ** 31 - 1;

export type Holder = Instruction | Member;

/** The words that any of the holders has. */
function wordsOf(context: GlslContext, holders: readonly Holder[], table: readonly Word[]): Word[] {
  return table.filter(([decoration, , lacking, extension]) => {
    const holder = holders.find((each) => hasDecoration(each, decoration));
    if (holder && lacking) context.need(lacking, holder.position, extension);
    return holder !== undefined;
  });
}

const spaced = (words: readonly Word[]): string => words.map(([, word]) => `${word} `).join("");

export const layoutOf = (parts: readonly string[]): string =>
  parts.length > 0 ? `layout(${parts.join(", ")}) ` : "";

/** What goes into `layout(...)`. */
export function numberedQualifiers(
  context: GlslContext,
  holder: Holder,
  storage: StorageClass,
): string[] {
  return wordsOf(context, [holder], numbersFor(context, storage)).map(([decoration, word]) => {
    const number = decorationValue(holder, decoration) ?? 0;
    if (number > (decoration === Decoration.Location ? MAX_LOCATION : MAX_NUMBER))
      context.refuse(`${word} ${number}`, holder.position);
    return `${word} = ${number}`;
  });
}

/** Each word ends in a space. */
export const memoryQualifiers = (context: GlslContext, holder: Holder): string =>
  spaced(wordsOf(context, [holder], MEMORY_WORDS));

/** For an input or output, or for one member of its block. */
export function varyingQualifiers(
  context: GlslContext,
  variable: Instruction,
  member?: Member,
): string {
  const { storage, element } = variable.type;
  if (!isInterpolated(context.entry.stage, storage)) return "";
  const { isBlock, members } = withoutArrays(element);
  const words = wordsOf(context, [variable, ...(member ? [member] : members)], VARYING_WORDS);
  const isSaid = ([decoration]: Word): boolean =>
    (!isBlock || BLOCK_WORDS.includes(decoration) === (member === undefined)) &&
    (decoration !== Decoration.Invariant ||
      storage === StorageClass.Output ||
      !context.has("locations")) &&
    !words.some(([other]) => OVERRULED_BY[decoration]?.includes(other));
  return spaced(words.filter(isSaid));
}
