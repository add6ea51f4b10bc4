// SPIR-V says output by output what transform feedback captures. GLSL wants it to add up to buffers.
import { decorate, decorationValue, undecorate } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { roundUp } from "../../ir/layout.js";
import { NO_OFFSET, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { isArrayed } from "../../ir/varyings.js";
import { Decoration } from "../../spirv/grammar/enums.generated.js";
import type { GlslContext } from "./context.js";
import { canCapture } from "./qualifiers.js";

/** gl_MaxTransformFeedbackBuffers */
const BUFFER_COUNT = 4;

/** A block has one of each, which SPIR-V may give to its members instead. */
const OF_BLOCK: readonly (readonly [Decoration, string])[] = [
  [Decoration.XfbBuffer, "transform feedback buffer"],
  [Decoration.XfbStride, "transform feedback stride"],
  [Decoration.Stream, "stream"],
];

interface Capture {
  readonly variable: Instruction;
  readonly buffer: number;
  readonly offset: number;
  readonly type: Type;
}

/** The bytes of its widest number. */
function alignmentOf(type: Type): number {
  const { kind, members, scalar } = withoutArrays(type);
  if (kind !== TypeKind.Struct) return scalar.width / 8 || 8;
  return members.reduce((most, member) => Math.max(most, alignmentOf(member.type)), 1);
}

function sizeOf(type: Type): number {
  const { kind, count, element, members } = type;
  if (kind === TypeKind.Array || kind === TypeKind.Matrix || kind === TypeKind.Vector)
    return count * sizeOf(element);
  let end = 0;
  for (const member of members) end = roundUp(end, alignmentOf(member.type)) + sizeOf(member.type);
  return roundUp(Math.max(end, 1), alignmentOf(type));
}

function hoistToBlock(context: GlslContext, variable: Instruction): void {
  const holders = [variable, ...withoutArrays(variable.type.element).members];
  for (const [decoration, noun] of OF_BLOCK) {
    const values = new Set(holders.flatMap((holder) => decorationValue(holder, decoration) ?? []));
    if (values.size > 1) context.refuse(`block with more than one ${noun}`, variable.position);
    for (const value of values) decorate(variable, decoration, value);
  }
}

function capturesOf({ entry }: GlslContext, variable: Instruction): Capture[] {
  const { element } = variable.type;
  const type = isArrayed(variable, entry.stage) ? element.element : element;
  const { isBlock, members } = withoutArrays(type);
  const buffer = decorationValue(variable, Decoration.XfbBuffer) ?? 0;
  const captured = isBlock ? members.filter(({ offset }) => offset !== NO_OFFSET) : [];
  if (captured.length > 0) {
    undecorate(variable, Decoration.Offset); // In GLSL it would capture the other members too.
    return captured.map(({ offset, type }) => ({ variable, buffer, offset, type }));
  }
  const offset = decorationValue(variable, Decoration.Offset);
  if (offset === undefined) return [];
  return [{ variable, buffer, offset, type: isBlock ? withoutArrays(type) : type }];
}

function checkBuffer(context: GlslContext, captures: Capture[], stride: number | undefined): void {
  let end = 0;
  for (const { variable, offset, type } of captures.sort((a, b) => a.offset - b.offset)) {
    const refuse = (what: string): never =>
      context.refuse(`transform feedback ${what}`, variable.position);
    const alignment = alignmentOf(type);
    if (offset % alignment !== 0) refuse(`at offset ${offset} of ${alignment}-byte numbers`);
    if (offset < end) refuse(`of outputs that overlap at offset ${offset}`);
    end = offset + sizeOf(type);
    if (stride === undefined) continue;
    if (stride % alignment !== 0)
      refuse(`with a stride of ${stride} for ${alignment}-byte numbers`);
    if (end > stride) refuse(`of ${end} bytes with a stride of ${stride}`);
  }
}

export function settleTransformFeedback(
  context: GlslContext,
  outputs: readonly Instruction[],
): void {
  const strides = new Map<number, number>();
  for (const variable of outputs) {
    hoistToBlock(context, variable);
    const buffer = decorationValue(variable, Decoration.XfbBuffer) ?? 0;
    if (buffer >= BUFFER_COUNT)
      context.refuse(`transform feedback buffer ${buffer}`, variable.position);
    const stride = decorationValue(variable, Decoration.XfbStride);
    if (stride === undefined) continue;
    if ((strides.get(buffer) ?? stride) !== stride)
      context.refuse("transform feedback buffer with more than one stride", variable.position);
    strides.set(buffer, stride);
  }
  const captures = outputs.flatMap((variable) => capturesOf(context, variable));
  for (let buffer = 0; buffer < BUFFER_COUNT; buffer++) {
    const own = captures.filter((capture) => capture.buffer === buffer);
    checkBuffer(context, own, strides.get(buffer));
  }
}

/** For members that are about to become variables, which have their offsets as decorations. */
export function keepCaptureOffsets(context: GlslContext): void {
  for (const { type } of context.entry.varyings) {
    if (!canCapture(context, type.storage)) continue;
    for (const member of withoutArrays(type.element).members)
      if (member.offset !== NO_OFFSET) decorate(member, Decoration.Offset, member.offset);
  }
}
