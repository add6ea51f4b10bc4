// For a target that cannot sample an integer texture. It can gather from the first level, which wraps as the
// sampler says, and load from any level, which needs a place inside it. So the other levels are
// read under the way of wrapping that gives the first level's texel.
import { Builder } from "../../../ir/builder.js";
import { repeat } from "../../../ir/emit/control.js";
import { composite, term, type Term } from "../../../ir/emit/term.js";
import type { ImageOptions } from "../../../ir/images.js";
import { Instruction } from "../../../ir/instruction.js";
import { F32, I32, type Type, U32, vectorOf, VOID } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { Helper } from "./helpers.js";

/** Brings a coordinate into the texture: by clamping for 0, by repeating for 1, and else by mirroring. */
function wrapped(uv: Term, modes: Term): Term {
  const mirrored = uv
    .filled(1)
    .minus(uv.times(0.5).call(Std.Fract).times(2).minus(1).call(Std.FAbs));
  return uv.where(modes.eq(0), uv.call(Std.Fract).where(modes.eq(1), mirrored));
}

/** The uses of a texture that it is made of, with the names and the arguments that WGSL gives them. */
export type TextureUse = "Dimensions" | "NumLevels" | "NumLayers" | "Load" | "Gather";

export const integerSampling = (
  emit: (builder: Builder, use: TextureUse, type: Type, args: Instruction[]) => Instruction,
): Helper => ({
  name: "sample_nearest",
  parameters: ["map", "wrapping", "at", "lod", "offset", "layer"],
  body([texture, sampler, at, lod, offset, ...layer], builder, type) {
    const { module } = builder;
    const call = (name: TextureUse, result: Type, ...args: Term[]): Term =>
      term(
        builder,
        emit(
          builder,
          name,
          result,
          args.map(({ value }) => value),
        ),
      );
    const int = (number: number): Term => term(builder, module.int(number));
    const sizeAt = (level: Term): Term =>
      call("Dimensions", vectorOf(U32, 2), texture, level).to(F32);
    const load = (place: Term, size: Term, level: Term): Term => {
      const texel = place
        .times(size)
        .clamp(0, size.minus(1))
        .emit(Op.ConvertFToS, vectorOf(I32, 2));
      return call("Load", type, texture, texel, ...layer, level);
    };
    const returnIf = (condition: Term, result: () => Term): void =>
      builder.within(builder.if(condition.value).blocks[0], () =>
        builder.emit(Op.ReturnValue, VOID, [result().value]),
      );

    const last = call("NumLevels", U32, texture).minus(1).to(F32);
    const level = lod
      .minus(0.5)
      .call(Std.Ceil)
      .clamp(0, last)
      .emit(Op.ConvertFToS, I32)
      .named("level");
    const firstSize = sizeAt(int(0)).named("firstSize");
    const size = sizeAt(level).named("size");
    const uv = at.plus(offset.to(F32).over(size)).named("uv");
    // At a texel's far corner, that texel is the last of the four that are gathered.
    const corner = uv.times(firstSize).call(Std.Floor).plus(1).over(firstSize).named("corner");
    const channels = [0, 1, 2, 3].map((i) =>
      call("Gather", type, int(i), texture, sampler, corner, ...layer).at(3),
    );
    const first = composite(builder, type, channels).named("first");
    returnIf(level.eq(0), () => first);

    layer = layer.map((index) =>
      index.clamp(0, call("NumLayers", U32, texture).as(I32).minus(1)).named("inLayers"),
    );
    repeat(builder, module.arrayOf(U32, 9), (index) => {
      const pair = term(builder, index);
      const modes = composite(builder, vectorOf(U32, 2), [pair.rem(3), pair.over(3)]).named(
        "modes",
      );
      const place = wrapped(uv, modes).named("place");
      returnIf(load(place, firstSize, int(0)).eq(first).all(), () => load(place, size, level));
    });
    return load(uv, size, level);
  },
});

/** The level that the sampler would choose, before it is rounded. `isImplicit` tells whether it goes by its coordinate's derivatives. */
export function levelOfDetail(
  coordinate: Term,
  options: ImageOptions<Instruction>,
  isImplicit: boolean,
  sizeOf: () => Instruction,
): Term {
  const { builder } = coordinate;
  const given = (value: Instruction | undefined): Term | undefined =>
    value && term(builder, value).to(F32);
  if (!isImplicit && !options.gradientX)
    return given(options.lod) ?? term(builder, builder.module.constant(F32, 0));
  const size = term(builder, sizeOf()).to(F32);
  const [x, y] = [
    given(options.gradientX) ?? coordinate.call(Op.DPdx),
    given(options.gradientY) ?? coordinate.call(Op.DPdy),
  ].map((step) => step.times(size).emit(Std.Length, F32));
  return x
    .max(y)
    .call(Std.Log2)
    .plus(given(options.bias) ?? 0);
}
