// Keeps the coordinates, levels and samples of texel reads in range. A write needs no guard, since
// Vulkan drops one that is outside the image.
import type { Builder } from "../../ir/builder.js";
import { decodeImageOptions, encodeImageOptions } from "../../ir/images.js";
import type { Instruction } from "../../ir/instruction.js";
import { U32, withScalar } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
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

function clampRead(builder: Builder, read: Instruction): void {
  const [image, coordinate] = read.operands;
  const options = decodeImageOptions(read);
  options.lod &&= clampedBy(builder, Op.ImageQueryLevels, image, options.lod);
  options.sample &&= clampedBy(builder, Op.ImageQuerySamples, image, options.sample);
  const type = withScalar(coordinate.type, U32);
  const size = options.lod
    ? builder.emit(Op.ImageQuerySizeLod, type, [image, options.lod])
    : builder.emit(Op.ImageQuerySize, type, [image]);
  const tail = encodeImageOptions(options, (word) => builder.module.literal(word));
  read.operands = [image, below(builder, coordinate, size), ...tail];
}

export function clampTexels(instruction: Instruction, builder: Builder): void {
  const { op, operands } = instruction;
  if (op === Op.ImageFetch || op === Op.ImageRead) clampRead(builder, instruction);
  if (op === Op.ImageQuerySizeLod)
    operands[1] = clampedBy(builder, Op.ImageQueryLevels, operands[0], operands[1]);
}
