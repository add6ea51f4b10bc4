// Image instructions as calls of a texture's methods. Their handles have been split.

import { Builder } from "../../ir/builder.js";
import { converted, withSign } from "../../ir/emit/casts.js";
import { paddedTexel, slice } from "../../ir/emit/lanes.js";
import { term, Term } from "../../ir/emit/term.js";
import {
  axisCount,
  decodeImageOptions,
  imageMaskIndex,
  type ImageOptions,
  isComparison,
  sizeCount,
} from "../../ir/images.js";
import { Instruction, numberOf, type Value } from "../../ir/instruction.js";
import { isAccessChain } from "../../ir/pointers.js";
import { Effect, effectOf, has, OpTrait } from "../../ir/traits.js";
import { F32, I32, type ImageShape, Type, U32, vectorOf, VOID } from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { Dim, Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { hasDerivativeGroups } from "../text/passes/derivative-groups.js";
import { COMPONENTS } from "../text/print/expressions.js";
import { method, type MethodArgument } from "./calls.js";
import { MslContext } from "./context.js";

const MIN_OFFSET = -8;
const MAX_OFFSET = 7;
const FACES = 6;
const SIDES = ["get_width", "get_height", "get_depth"];

const isZero = ({ op, value }: Instruction): boolean =>
  op === Op.ConstantNull || (op === Op.Constant && scalarsOf(value as Value).every((x) => x === 0));

const isLegalOffset = ({ op, value }: Instruction): boolean =>
  op === Op.Constant &&
  scalarsOf(value as Value).every((x) => Number(x) >= MIN_OFFSET && Number(x) <= MAX_OFFSET);

const shapeOf = (texture: Instruction): ImageShape => texture.type.element.image as ImageShape;

/** The arguments that name one texel: its place, and then its face and its layer. */
export function texelAddress(
  builder: Builder,
  texture: Instruction,
  coordinate: Instruction,
  offset?: Instruction,
): Instruction[] {
  const shape = shapeOf(texture);
  const whole = term(builder, coordinate);
  const isCube = shape.dim === Dim.Cube;
  const axes = isCube ? 2 : axisCount(shape);
  let place = whole.slice(0, axes).to(U32);
  if (offset) place = place.plus(term(builder, offset).to(U32));
  if (!isCube && !shape.arrayed) return [place.value];
  const layer = whole.slice(axes, 1).to(U32);
  const rest = isCube && shape.arrayed ? [layer.rem(FACES), layer.over(FACES)] : [layer];
  return [place, ...rest].map(({ value }) => value);
}

/** One use of a texture. */
class TextureMethod {
  private readonly texture: Instruction;
  private readonly sampler: Instruction;
  private readonly shape: ImageShape;
  /** What its methods give. */
  private readonly texel: Type;
  private readonly options: ImageOptions<Instruction>;
  private readonly offset: Instruction | undefined;

  constructor(
    private readonly context: MslContext,
    private readonly builder: Builder,
    private readonly instruction: Instruction,
  ) {
    const [handle] = instruction.operands;
    [this.texture, this.sampler] = handle.op === Op.SampledImage ? handle.operands : [handle];
    this.shape = shapeOf(this.texture);
    this.texel = vectorOf(this.texture.type.element.element, this.shape.depth ? 1 : 4);
    this.options = imageMaskIndex(instruction.op) < 0 ? {} : decodeImageOptions(instruction);
    const offset = this.options.constOffset ?? this.options.offset;
    this.offset = offset && !isZero(offset) ? offset : undefined;
  }

  lower(): Instruction {
    const { op, operands } = this.instruction;
    switch (op) {
      case Op.ImageGather:
      case Op.ImageDrefGather:
        return this.fitted(this.gather());
      case Op.ImageFetch:
      case Op.ImageRead:
        return this.fitted(this.read());
      case Op.ImageWrite:
        return this.write();
      case Op.ImageQuerySize:
      case Op.ImageQuerySizeLod:
        return this.fitted(this.size(operands[1], this.shape.arrayed).value);
      case Op.ImageQueryLevels:
        return this.fitted(this.call("get_num_mip_levels", U32, []));
      case Op.ImageQuerySamples:
        return this.fitted(this.call("get_num_samples", U32, []));
      case Op.ImageQueryLod:
        return this.fitted(this.levelOfDetail());
      default:
        return this.fitted(this.sample());
    }
  }

  private call(
    name: string,
    type: Type,
    args: readonly MethodArgument[],
    effect?: Effect,
  ): Instruction {
    return method(this.builder, this.texture, name, type, args, effect);
  }

  private float(value: Instruction): Instruction {
    return converted(this.builder, value, F32);
  }

  /** Metal's 1D textures have only one level. */
  private level(level: Instruction | undefined): Instruction[] {
    const isFirst = !level || isZero(level) || this.shape.dim === Dim.Dim1D;
    return isFirst ? [] : [converted(this.builder, level, U32)];
  }

  private size(level?: Instruction, withLayers = false): Term {
    const { builder, shape } = this;
    const args = this.level(level);
    const sides = SIDES.slice(0, sizeCount(shape) - Number(shape.arrayed));
    const parts = sides.map((name) => this.call(name, U32, args));
    if (withLayers) parts.push(this.call("get_array_size", U32, []));
    return term(
      builder,
      parts.length === 1 ? parts[0] : builder.construct(vectorOf(U32, parts.length), parts),
    );
  }

  private lane(index: number, count = 1): Term {
    return term(this.builder, this.instruction.operands[1]).slice(index, count).to(F32);
  }

  /** The nearest one. Metal clamps it only from above. */
  private layer(): Instruction[] {
    if (!this.shape.arrayed) return [];
    const layer = this.lane(axisCount(this.shape));
    const { op, name, operands, value } = layer.value;
    if (op === Op.Constant && Number.isInteger(value))
      return [this.builder.module.uint(Math.max(numberOf(layer.value), 0))];
    if (name === "" && (op === Op.ConvertUToF || op === Op.ConvertSToF)) {
      const whole = term(this.builder, withSign(this.builder, operands[0], op === Op.ConvertSToF));
      return [(op === Op.ConvertSToF ? whole.max(0) : whole).to(U32).value];
    }
    return [layer.max(0).call(Std.RoundEven).emit(Op.ConvertFToU, U32).value];
  }

  /** A rectangle texture is a 2D one whose coordinates count texels. */
  private normalized(value: Term): Term {
    return this.shape.dim === Dim.Rect ? value.over(this.size().to(F32)) : value;
  }

  /** The sampler, the coordinate and the layer, and then the offset if a method can take it. */
  private place(
    offset: Instruction | undefined,
    canShift: boolean,
    divisor?: Term,
  ): [place: Instruction[], offset: Instruction[]] {
    const { builder, shape } = this;
    let coordinate = this.lane(0, axisCount(shape));
    coordinate = this.normalized(divisor ? coordinate.over(divisor) : coordinate);
    const signed =
      offset &&
      withSign(
        builder,
        offset.op === Op.Constant
          ? builder.module.constant(offset.type, offset.value as Value)
          : offset,
        true,
      );
    const isTaken = signed && isLegalOffset(signed) && shape.dim !== Dim.Dim1D;
    if (signed && !isTaken) {
      if (!canShift)
        this.context.refuse(
          `offsets for sampling but constants from ${MIN_OFFSET} to ${MAX_OFFSET}`,
          builder.position,
        );
      coordinate = coordinate.plus(term(builder, signed).to(F32).over(this.size().to(F32)));
    }
    return [
      [this.sampler, coordinate.value, ...this.layer()],
      isTaken ? [converted(builder, signed, I32)] : [],
    ];
  }

  private levelOptions(): MethodArgument[] {
    const { context, builder, shape } = this;
    const { bias, lod, gradientX, gradientY, minLod } = this.options;
    if (shape.dim === Dim.Dim1D) return [];
    const first = builder.module.constant(F32, 0);
    const floor = minLod && this.float(minLod);
    if (gradientX && gradientY && !(isZero(gradientX) && isZero(gradientY))) {
      const steps = [gradientX, gradientY].map(
        (each) => this.normalized(term(builder, each).to(F32)).value,
      );
      const form = shape.dim === Dim.Cube ? "cube" : `${axisCount(shape)}d`;
      return [[`gradient${form}`, ...steps], ...this.clamp(floor)];
    }
    if (lod) return [["level", this.float(lod)]];
    if (gradientX || context.entry.stage !== "fragment") {
      if (!gradientX && hasDerivativeGroups(context.module)) {
        const difference = "a kernel of Metal has no derivatives, so this samples the first level";
        context.diagnostics.inexact("compute-derivatives", difference, builder.position);
      }
      return [["level", floor ?? first]];
    }
    return [...(bias ? [["bias", this.float(bias)] as const] : []), ...this.clamp(floor)];
  }

  private clamp(least: Instruction | undefined): MethodArgument[] {
    if (least) this.context.need(2.2, "clamp on the level of detail", this.builder.position);
    return least ? [["min_lod_clamp", least]] : [];
  }

  private sample(): Instruction {
    const { context, builder, shape } = this;
    const { op, operands, position } = this.instruction;
    const { bias, lod, gradientX } = this.options;
    const divisor = has(op, OpTrait.Projective) ? this.lane(axisCount(shape)) : undefined;
    const [place, offset] = this.place(
      this.offset,
      shape.dim === Dim.Dim1D || (lod !== undefined && isZero(lod)),
      divisor,
    );
    const effect = effectOf(op);
    if (!isComparison(op))
      return this.call("sample", this.texel, [...place, ...this.levelOptions(), ...offset], effect);
    if ([bias, lod, gradientX].some((each) => each && !isZero(each)))
      context.need(2.3, "comparison at a chosen level of detail", position);
    const reference = term(builder, operands[2]).to(F32);
    const args = [...place, (divisor ? reference.over(divisor) : reference).value];
    return this.call("sample_compare", F32, [...args, ...this.levelOptions(), ...offset], effect);
  }

  private gatherAt(shift: Instruction | undefined): Instruction {
    const { builder, shape } = this;
    const { op, operands } = this.instruction;
    const [place, offset] = this.place(shift, true);
    const texels = vectorOf(this.texel.scalar, 4);
    if (op === Op.ImageDrefGather)
      return this.call("gather_compare", texels, [...place, this.float(operands[2]), ...offset]);
    const component = numberOf(operands[2]) || 0;
    if (component === 0) return this.call("gather", texels, [...place, ...offset]);
    // A depth reads as (depth, 0, 0, 1).
    if (shape.depth) return builder.module.filled(texels, Number(component === 3));
    if (offset.length === 0 && shape.dim !== Dim.Cube)
      offset.push(builder.module.filled(vectorOf(I32, 2), 0));
    return this.call("gather", texels, [
      ...place,
      ...offset,
      `component::${COMPONENTS[component]}`,
    ]);
  }

  private gather(): Instruction {
    const { builder, options } = this;
    if (options.bias || options.lod)
      this.context.refuse("gathers from any level but the first", builder.position);
    const offsets = options.constOffsets ?? options.offsets;
    if (!offsets) return this.gatherAt(this.offset);
    const texels = [0, 1, 2, 3].map((i) =>
      builder.extract(this.gatherAt(builder.extract(offsets, i)), 3),
    );
    return builder.construct(vectorOf(this.texel.scalar, 4), texels);
  }

  private levelOfDetail(): Instruction {
    const { context, builder, shape } = this;
    const pair = vectorOf(F32, 2);
    if (shape.dim === Dim.Dim1D || context.entry.stage !== "fragment")
      context.refuse("such query of the level of detail", builder.position);
    context.need(2.3, "query of the level of detail", builder.position);
    const args = [this.sampler, this.lane(0, axisCount(shape)).value];
    const levels = ["clamped", "unclamped"].map((kind) =>
      this.call(`calculate_${kind}_lod`, F32, args, Effect.Convergent),
    );
    return builder.construct(pair, levels);
  }

  private address(): Instruction[] {
    const { builder, options } = this;
    const place = texelAddress(builder, this.texture, this.instruction.operands[1], this.offset);
    return [
      ...place,
      ...(options.sample ? [converted(builder, options.sample, U32)] : this.level(options.lod)),
    ];
  }

  private read(): Instruction {
    const { builder, shape, texture, texel } = this;
    if (shape.dim === Dim.SubpassData) return intrinsic(builder, "$0", texel, [texture]);
    return this.call("read", texel, this.address(), shape.storage ? Effect.Reads : Effect.Pure);
  }

  private write(): Instruction {
    const { builder, texel } = this;
    const value = paddedTexel(
      builder,
      converted(builder, this.instruction.operands[2], texel.scalar),
    );
    const written = this.call("write", VOID, [value, ...this.address()], Effect.Writes);
    // Without a fence, a thread need not read what it has written itself.
    if (this.shape.access === "read-write") this.fence();
    return written;
  }

  private fence(): void {
    const { context, builder, texture } = this;
    if (!isAccessChain(texture)) return void this.call("fence", VOID, [], Effect.Writes);
    // The method is not `const`, as an element of an array is.
    context.prelude.add(
      "template <typename Image>\nvoid fence_element(Image image) {\n  image.fence();\n}",
    );
    intrinsic(builder, "fence_element", VOID, [texture], Effect.Writes);
  }

  /** Gives a result the instruction's type. A depth reads as (depth, 0, 0, 1). */
  private fitted(value: Instruction): Instruction {
    const { builder } = this;
    const { type } = this.instruction;
    if (value.type.count < type.count) {
      const rest = [0, 0, 1].slice(0, type.count - 1).map((x) => builder.module.constant(F32, x));
      value = builder.construct(vectorOf(F32, type.count), [value, ...rest]);
    }
    return converted(builder, slice(builder, value, 0, type.count), type.scalar);
  }
}

export const lowerTextureMethod = (
  context: MslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction => new TextureMethod(context, builder, instruction).lower();
