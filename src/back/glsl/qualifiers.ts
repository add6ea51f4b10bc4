// Decorations, as qualifiers.
import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Member } from "../../ir/types.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";

/** ESSL 3.00 has those that say nothing of what it lacks. */
type Word = readonly [Decoration, word: string, lacking?: string, extension?: string];

const VARYING_WORDS: readonly Word[] = [
  [Decoration.Invariant, "invariant"],
  [Decoration.Flat, "flat"],
  [Decoration.NoPerspective, "noperspective", "linear interpolation"],
  [Decoration.Centroid, "centroid"],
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

const NUMBERS: readonly Word[] = [
  [Decoration.Location, "location"],
  [Decoration.Component, "component", "components of locations"],
  [Decoration.Index, "index", "dual-source blending"],
  [Decoration.InputAttachmentIndex, "input_attachment_index", "input attachments"],
  [Decoration.DescriptorSet, "set"],
  [Decoration.Binding, "binding"],
  [Decoration.Stream, "stream", "streams"],
  [Decoration.XfbBuffer, "xfb_buffer", "transform feedback in the shader"],
  [Decoration.XfbStride, "xfb_stride", "transform feedback in the shader"],
  [Decoration.Offset, "xfb_offset", "transform feedback in the shader"],
];

export const MAX_LOCATION = 4095;
const MAX_NUMBER = 2 ** 31 - 1;

type Holder = Instruction | Member;

function wordsOf(context: Context, holder: Holder, table: readonly Word[]): Word[] {
  const words = table.filter(([decoration]) => hasDecoration(holder, decoration));
  for (const [, , lacking, extension] of words)
    if (lacking) context.needsVulkan(lacking, holder.position, extension);
  return words;
}

const spaced = (words: readonly Word[]): string => words.map(([, word]) => `${word} `).join("");

export const layoutOf = (parts: readonly string[]): string =>
  parts.length > 0 ? `layout(${parts.join(", ")}) ` : "";

/** What goes into `layout(...)`. */
export function numberedQualifiers(context: Context, holder: Holder): string[] {
  return wordsOf(context, holder, NUMBERS).map(([decoration, word]) => {
    const number = decorationValue(holder, decoration) ?? 0;
    if (number > (decoration === Decoration.Location ? MAX_LOCATION : MAX_NUMBER))
      context.refuse(`${word} ${number}`, holder.position);
    return `${word} = ${number}`;
  });
}

/** Each word ends in a space. */
export const memoryQualifiers = (context: Context, holder: Holder): string =>
  spaced(wordsOf(context, holder, MEMORY_WORDS));

/** Vertex attributes and render targets are not interpolated. */
export const isInterpolated = ({ entry }: Context, storage: StorageClass): boolean =>
  entry.stage !== (storage === StorageClass.Input ? "vertex" : "fragment");

export function varyingQualifiers(context: Context, holder: Holder, storage: StorageClass): string {
  if (!isInterpolated(context, storage)) return "";
  const words = wordsOf(context, holder, VARYING_WORDS);
  return spaced(
    words.filter(
      ([decoration]) => decoration !== Decoration.Invariant || storage === StorageClass.Output,
    ),
  );
}
