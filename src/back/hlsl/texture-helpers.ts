// The functions that stand in for what HLSL's textures have no method for.

import { Builder } from "../../ir/builder.js";
import { converted } from "../../ir/emit/casts.js";
import { gather, lanesOf, slice } from "../../ir/emit/lanes.js";
import { term, Term, terms } from "../../ir/emit/term.js";
import { handleType, sizeCount } from "../../ir/images.js";
import { Instruction } from "../../ir/instruction.js";
import { F32, I32, type ImageShape, SAMPLER, Type, U32, vectorOf, VOID } from "../../ir/types.js";
import { Dim, ImageOperands, Op } from "../../spirv/grammar/enums.generated.js";
import { fromLanes } from "../text/emulate/bit-casts.js";
import type { Helper } from "../text/passes/helpers.js";
import type { TextureUse } from "../text/passes/integer-sampling.js";
import { callWithOutputs } from "../text/passes/output-arguments.js";

export const hasLevels = ({ storage, multisampled, dim }: ImageShape): boolean =>
  !storage && !multisampled && dim !== Dim.Buffer;

/** Calls `GetDimensions`, and gives the sizes and then the count of levels or samples. */
function dimensions([texture, level]: Term[], builder: Builder): Instruction[] {
  const shape = handleType(texture.value).image as ImageShape;
  const names = ["width", "height", "depth"].slice(0, sizeCount(shape) - Number(shape.arrayed));
  if (shape.arrayed) names.push("layers");
  if (hasLevels(shape) || shape.multisampled) names.push(shape.multisampled ? "samples" : "levels");
  const args = hasLevels(shape)
    ? [texture.value, level?.value ?? builder.module.uint(0)]
    : [texture.value];
  return callWithOutputs(
    builder,
    ".GetDimensions",
    VOID,
    args,
    names.map((name) => [name, U32]),
  ).slice(1);
}

export const TEXTURE_SIZE: Helper = {
  name: "texture_size",
  parameters: ["map", "level"],
  body: (parameters, builder, { count }) =>
    fromLanes(
      vectorOf(U32, count),
      terms(builder, dimensions(parameters, builder).slice(0, count)),
    ),
};

export const counting = (name: string): Helper => ({
  name,
  parameters: ["map"],
  body: (parameters, builder) =>
    term(builder, dimensions(parameters, builder).at(-1) as Instruction),
});

export const textureSize = (
  builder: Builder,
  texture: Instruction,
  level: Instruction,
): Instruction =>
  builder.emit(
    Op.ImageQuerySizeLod,
    vectorOf(U32, sizeCount(handleType(texture).image as ImageShape)),
    [texture, level],
  );

/** A step of `integerSampling`, as the IR says it. */
export function useIntegers(
  builder: Builder,
  use: TextureUse,
  type: Type,
  args: Instruction[],
): Instruction {
  const { module } = builder;
  const joined = (parts: Instruction[], scalar: Type): Instruction =>
    gather(
      builder,
      parts.flatMap((part) => lanesOf(converted(builder, part, scalar))),
    );
  const [first, second, ...rest] = args;
  switch (use) {
    case "Dimensions":
      return slice(builder, textureSize(builder, first, second), 0, 2);
    case "NumLayers":
      return builder.extract(textureSize(builder, first, module.uint(0)), 2);
    case "NumLevels":
      return builder.emit(Op.ImageQueryLevels, type, args);
    case "Load":
      return builder.emit(Op.ImageFetch, type, [
        first,
        joined(args.slice(1, -1), I32),
        module.literal(ImageOperands.Lod),
        ...args.slice(-1),
      ]);
    case "Gather":
      return builder.emit(Op.ImageGather, type, [
        builder.emit(Op.SampledImage, SAMPLER, [second, rest[0]]),
        joined(rest.slice(1), F32),
        first,
      ]);
  }
}
