// What a read outside a texture gives. WGSL promises some texel, so its coordinates, levels and
// samples are kept in range. WebGL and Direct3D promise zeros. A write needs no guard, since every
// target drops one that is outside the image.
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { paddedTexel, slice } from "../../ir/emit/lanes.js";
import { keepingNames } from "../../ir/emit/names.js";
import { type Term, term } from "../../ir/emit/term.js";
import { decodeImageOptions, encodeImageOptions, sizeCount } from "../../ir/images.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { type ImageShape, U32, withoutArrays, withScalar } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Dim, Op } from "../../spirv/grammar/enums.generated.js";
import { below } from "./indices.js";

/** `query` counts the levels or the samples. */
function clampedBy(
  builder: Builder,
  query: Op,
  image: Instruction,
  index: Instruction,
): Instruction {
  if (index.op === Op.Constant && index.value === 0) return index;
  return below(builder, index, builder.emit(query, U32, [image]));
}

function clampRead(builder: Builder, read: Instruction, clampsLevels: boolean): void {
  const [image, coordinate] = read.operands;
  const options = decodeImageOptions(read);
  if (clampsLevels) {
    options.lod &&= clampedBy(builder, Op.ImageQueryLevels, image, options.lod);
    options.sample &&= clampedBy(builder, Op.ImageQuerySamples, image, options.sample);
  }
  const type = withScalar(coordinate.type, U32);
  const size = options.lod
    ? builder.emit(Op.ImageQuerySizeLod, type, [image, options.lod])
    : builder.emit(Op.ImageQuerySize, type, [image]);
  const tail = encodeImageOptions(options, (word) => builder.module.literal(word));
  read.operands = [image, below(builder, coordinate, size), ...tail];
}

export function clampTexels(
  instruction: Instruction,
  builder: Builder,
  clampsLevels: boolean,
): void {
  const { op, operands } = instruction;
  if (op === Op.ImageFetch || op === Op.ImageRead) clampRead(builder, instruction, clampsLevels);
  if (op === Op.ImageQuerySizeLod && clampsLevels)
    operands[1] = clampedBy(builder, Op.ImageQueryLevels, operands[0], operands[1]);
}

function isInside(builder: Builder, read: Instruction): Term {
  const [image, coordinate] = read.operands;
  const shape = image.type.image as ImageShape;
  const { lod, sample, constOffset, offset = constOffset } = decodeImageOptions(read);
  const isBelow = (index: Term, query: Op, ...args: Instruction[]): Term =>
    index
      .as(U32)
      .lt(builder.emit(query, withScalar(index.type, U32), [image, ...args]))
      .all();
  let place = term(builder, coordinate).slice(0, sizeCount(shape));
  if (offset) {
    const step = slice(builder, paddedTexel(builder, offset), 0, place.type.count);
    place = place.plus(castTo(builder, step, place.type));
  }
  const hasLevels =
    !shape.storage && !shape.multisampled && shape.dim !== Dim.Buffer && shape.dim !== Dim.Rect;
  let inside = hasLevels
    ? isBelow(place, Op.ImageQuerySizeLod, lod ?? builder.module.int(0))
    : isBelow(place, Op.ImageQuerySize);
  if (lod && lod.value !== 0) inside = isBelow(term(builder, lod), Op.ImageQueryLevels).and(inside);
  return sample && sample.value !== 0
    ? isBelow(term(builder, sample), Op.ImageQuerySamples).and(inside)
    : inside;
}

/** For the reads with these opcodes. Each still runs: outside the texture only its result is undefined. */
export function zeroTexelsOutside(module: Module, ...opcodes: Op[]): void {
  if (!module.globals.some(({ type }) => withoutArrays(type.element).image)) return;
  const rewriter = keepingNames((read, builder) => {
    const { op, type, operands } = read;
    if (!opcodes.includes(op as Op)) return undefined;
    const { dim } = operands[0].type.image as ImageShape;
    if (dim === Dim.SubpassData || dim === Dim.Cube || operands[1].type.scalar.width !== 32)
      return undefined;
    const texel = builder.emit(op, type, operands);
    texel.flags = read.flags;
    return term(builder, texel).where(isInside(builder, read), 0).value;
  });
  rewriteModule(module, rewriter);
}
