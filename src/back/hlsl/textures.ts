// Image instructions as methods of HLSL's textures. Their samplers have been separated.

import { Builder } from "../../ir/builder.js";
import { converted } from "../../ir/emit/casts.js";
import { gather, lanesOf, paddedTexel, slice } from "../../ir/emit/lanes.js";
import { term } from "../../ir/emit/term.js";
import {
  axisCount,
  decodeImageOptions,
  handleType,
  imageMaskIndex,
  type ImageOptions,
  isComparison,
  sizeCount,
} from "../../ir/images.js";
import { Flag, Instruction, numberOf, type Scalar, type Value } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect, effectOf, has, OpTrait, SPARSE_FORMS } from "../../ir/traits.js";
import {
  F32,
  I32,
  type ImageShape,
  intType,
  pointerTo,
  Type,
  TypeKind,
  U32,
  vectorOf,
  withScalar,
} from "../../ir/types.js";
import { fitScalar, scalarsOf } from "../../ir/values.js";
import { Dim, Op, Std, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { integerSampling, levelOfDetail } from "../text/passes/integer-sampling.js";
import { callWithOutputs } from "../text/passes/output-arguments.js";
import type { Relowering } from "./arithmetic.js";
import { HlslContext } from "./context.js";
import { modelName } from "./target.js";
import { counting, hasLevels, TEXTURE_SIZE, textureSize, useIntegers } from "./texture-helpers.js";
import { texelOf } from "./types.js";

const CHANNELS = ["Red", "Green", "Blue", "Alpha"];
/** What an offset that is part of an instruction can be. */
const OFFSET_RANGE = [-8, 7];

/** A pointer to one texel of a storage image. */
export function texelPointer(
  builder: Builder,
  image: Instruction,
  coordinate: Instruction,
  sample: Instruction | undefined,
): Instruction {
  const type = handleType(image);
  const shape = type.image as ImageShape;
  const place = converted(
    builder,
    slice(builder, coordinate, 0, sizeCount(shape)),
    coordinate.type.scalar.signed ? I32 : U32,
  );
  const operands = sample && shape.multisampled ? [image, place, sample] : [image, place];
  return builder.emit(Op.ImageTexelPointer, pointerTo(texelOf(type), StorageClass.Image), operands);
}

/** One use of a texture. */
class TextureCall {
  private readonly op: Opcode;
  private readonly isSparse: boolean;
  private readonly texture: Instruction;
  private readonly sampler: Instruction | undefined;
  private readonly shape: ImageShape;
  private readonly texel: Type;
  private readonly options: ImageOptions<Instruction>;
  private readonly offset: Instruction | undefined;

  constructor(
    private readonly context: HlslContext,
    private readonly builder: Builder,
    private readonly instruction: Instruction,
    private readonly again: Relowering,
  ) {
    const plain = SPARSE_FORMS[instruction.op];
    this.op = plain ?? instruction.op;
    this.isSparse = plain !== undefined;
    const [handle] = instruction.operands;
    [this.texture, this.sampler] =
      handle.op === Op.SampledImage ? handle.operands : [handle, undefined];
    this.shape = handleType(this.texture).image as ImageShape;
    this.texel = texelOf(handleType(this.texture));
    this.options = imageMaskIndex(this.op) < 0 ? {} : decodeImageOptions(instruction);
    const offset = this.options.constOffset ?? this.options.offset;
    this.offset = offset && this.integers(offset);
  }

  lower(): Instruction {
    const { op, builder, texture, again, instruction } = this;
    const { type, operands } = instruction;
    switch (op) {
      case Op.ImageGather:
      case Op.ImageDrefGather:
        return this.gather();
      case Op.ImageFetch:
      case Op.ImageRead:
        return this.shape.storage ? this.read() : this.fetch();
      case Op.ImageWrite:
        return this.write();
      case Op.ImageQuerySize:
      case Op.ImageQuerySizeLod: {
        const level = operands.slice(1).map((each) => converted(builder, each, U32));
        return this.fitted(
          again.call(builder, TEXTURE_SIZE, withScalar(type, intType(32, type.scalar.signed)), [
            texture,
            ...level,
          ]),
          type,
        );
      }
      case Op.ImageQueryLevels:
      case Op.ImageQuerySamples: {
        const helper = counting(op === Op.ImageQueryLevels ? "level_count" : "sample_count");
        return this.fitted(again.call(builder, helper, U32, [texture]), type);
      }
      case Op.ImageQueryLod:
        return this.fitted(
          builder.construct(vectorOf(F32, 2), [this.level(""), this.level("Unclamped")]),
          type,
        );
      default:
        return this.sample();
    }
  }

  private level(suffix: string): Instruction {
    const args = [
      this.texture,
      this.sampler as Instruction,
      this.coordinate(axisCount(this.shape)),
    ];
    return intrinsic(
      this.builder,
      `.CalculateLevelOfDetail${suffix}`,
      F32,
      args,
      Effect.Convergent,
    );
  }

  private floats(value: Instruction): Instruction {
    return converted(this.builder, value, F32);
  }

  /** An offset must be a literal, which a constant's name is not. */
  private integers(value: Instruction): Instruction {
    const { builder } = this;
    const isKnown =
      value.op === Op.Constant || (value.flags & Flag.Constant && value.value !== undefined);
    return converted(
      builder,
      isKnown ? builder.module.constant(value.type, value.value as Value) : value,
      I32,
    );
  }

  private coordinate(count = axisCount(this.shape) + Number(this.shape.arrayed)): Instruction {
    return this.floats(slice(this.builder, this.instruction.operands[1], 0, count));
  }

  private hasImmediateOffset(): boolean {
    const isInRange = (each: Scalar): boolean =>
      Number(each) >= OFFSET_RANGE[0] && Number(each) <= OFFSET_RANGE[1];
    return (
      this.offset?.op === Op.Constant && scalarsOf(this.offset.value as Value).every(isInRange)
    );
  }

  /** The offset, or a zero in its place if `isFollowed` by other arguments. */
  private offsetArgument(isFollowed: boolean, offset = this.offset): Instruction[] {
    const { builder, shape } = this;
    if (shape.dim === Dim.Cube || shape.dim === Dim.Buffer) return [];
    return offset
      ? [offset]
      : isFollowed
        ? [builder.module.filled(vectorOf(I32, axisCount(shape)), 0)]
        : [];
  }

  /** The end of a comparing method's name. Older models compare only at the implicit level or the first. */
  private comparingSuffix(suffix: string, level: readonly Instruction[]): string {
    const isZero = ({ op, value }: Instruction): boolean =>
      op === Op.ConstantNull ||
      (op === Op.Constant && scalarsOf(value as Value).every((each) => each === 0));
    const first = suffix === "Bias" ? "" : "LevelZero";
    if (suffix === "" || level.every(isZero)) return suffix && first;
    const model = suffix === "Level" ? 67 : 68;
    if (this.context.model >= model) return suffix;
    const difference = `${this.context.target.name} compares depth ${first ? "only at the first level here" : "without the bias"}`;
    const hint = `set the option shaderModel to "${modelName(model)}" or later`;
    this.context.diagnostics.inexact("shadow-level", difference, this.instruction.position, hint);
    return first;
  }

  private sample(): Instruction {
    const { context, builder, op, shape, instruction } = this;
    const { position, operands } = instruction;
    const { bias, lod, gradientX, gradientY, minLod } = this.options;
    const compares = isComparison(op);
    let place = [this.coordinate(), ...(compares ? [this.floats(operands[2])] : [])];
    if (has(op, OpTrait.Projective)) {
      const divisor = this.floats(slice(builder, operands[1], axisCount(shape), 1));
      place = place.map((each) => term(builder, each).over(divisor).value);
    }
    let level = [bias, lod, gradientX, gradientY].flatMap((each) =>
      each ? this.floats(each) : [],
    );
    let suffix = lod ? "Level" : gradientX ? "Grad" : bias ? "Bias" : "";
    if (this.texel.scalar.kind === TypeKind.Int && context.model < 67)
      return this.sampleIntegers(place[0]);
    if (compares) {
      const wanted = suffix;
      suffix = this.comparingSuffix(wanted, level);
      if (suffix !== wanted) level = [];
    }
    if (this.offset && !this.hasImmediateOffset())
      context.need(67, "such offset in sampling", position);
    const takesClamp = !suffix.startsWith("Level") && (minLod || this.isSparse);
    const clamp = takesClamp ? [minLod ? this.floats(minLod) : builder.module.filled(F32, 0)] : [];
    const args = [
      ...place,
      ...level,
      ...this.offsetArgument(clamp.length > 0 || this.isSparse),
      ...clamp,
    ];
    const effect = lod || gradientX ? Effect.Pure : Effect.Convergent;
    return this.call(
      `Sample${compares ? "Cmp" : ""}${suffix}`,
      compares ? F32 : this.texel,
      args,
      effect,
    );
  }

  private sampleIntegers(place: Instruction): Instruction {
    const { context, builder, shape, texture, op, again, instruction } = this;
    const { module } = builder;
    if (shape.dim !== Dim.Dim2D || this.isSparse || isComparison(op))
      context.need(67, "such sampling of integer textures", instruction.position);
    const coordinate = slice(builder, place, 0, 2);
    const size = (): Instruction =>
      slice(builder, textureSize(builder, texture, module.uint(0)), 0, 2);
    const isImplicit = (effectOf(op) & Effect.Convergent) !== 0;
    const lod = again.lower(
      builder,
      () => levelOfDetail(term(builder, coordinate), this.options, isImplicit, size).value,
    );
    const args = [
      texture,
      this.sampler as Instruction,
      coordinate,
      lod,
      this.offset ?? module.filled(vectorOf(I32, 2), 0),
    ];
    if (shape.arrayed)
      args.push(term(builder, place).at(2).call(Std.RoundEven).emit(Op.ConvertFToS, I32).value);
    return this.fitted(
      again.call(builder, integerSampling(useIntegers), this.texel, args),
      instruction.type,
    );
  }

  private gather(): Instruction {
    const { context, builder, options, instruction } = this;
    if (options.bias || options.lod)
      context.refuse("gather at a chosen level", instruction.position);
    const selector = instruction.operands[2];
    const compares = isComparison(this.op);
    const four = options.constOffsets ?? options.offsets;
    const offsets = four
      ? CHANNELS.map((_, i) => this.integers(builder.extract(four, i)))
      : this.offsetArgument(this.isSparse);
    const name = compares
      ? four || this.offset
        ? "CmpRed"
        : "Cmp"
      : CHANNELS[numberOf(selector) || 0];
    const args = [this.coordinate(), ...(compares ? [this.floats(selector)] : []), ...offsets];
    return this.call(`Gather${name}`, this.texel, args, Effect.Pure);
  }

  private fetch(): Instruction {
    const { builder, shape, options, offset } = this;
    const { module } = builder;
    let place = this.integers(slice(builder, this.instruction.operands[1], 0, sizeCount(shape)));
    const isImmediate = this.hasImmediateOffset() && shape.dim !== Dim.Buffer;
    if (offset && !isImmediate) {
      const step = shape.arrayed ? builder.construct(place.type, [offset, module.int(0)]) : offset;
      place = builder.emit(Op.IAdd, place.type, [place, step]);
    }
    const level = this.integers(options.lod ?? options.sample ?? module.int(0));
    const args = hasLevels(shape)
      ? [gather(builder, [...lanesOf(place), ...lanesOf(level)])]
      : [place, ...(shape.multisampled ? [level] : [])];
    const zero = module.filled(vectorOf(I32, axisCount(shape)), 0);
    if (isImmediate || this.isSparse)
      args.push(...this.offsetArgument(true, isImmediate ? offset : zero));
    return this.call("Load", this.texel, args, Effect.Pure);
  }

  private storedTexel(): Instruction {
    const { context, builder, options, instruction } = this;
    if (options.lod || this.offset)
      context.refuse("level or offset for a storage image", instruction.position);
    return texelPointer(builder, this.texture, instruction.operands[1], options.sample);
  }

  private read(): Instruction {
    const pointer = this.storedTexel();
    if (this.isSparse)
      return this.call("Load", this.texel, pointer.operands.slice(1), Effect.Reads);
    return this.fitted(this.builder.load(pointer), this.instruction.type);
  }

  private write(): Instruction {
    const { builder, texel } = this;
    const given = converted(builder, this.instruction.operands[2], texel.scalar);
    const value = given.type.count < texel.count ? paddedTexel(builder, given) : given;
    return builder.store(this.storedTexel(), slice(builder, value, 0, texel.count));
  }

  private call(name: string, type: Type, rest: Instruction[], effect: Effect): Instruction {
    const { builder, instruction, sampler } = this;
    const args = [this.texture, ...(sampler ? [sampler] : []), ...rest];
    if (!this.isSparse)
      return this.fitted(intrinsic(builder, `.${name}`, type, args, effect), instruction.type);
    const parts = callWithOutputs(builder, `.${name}`, type, args, [["status", U32]]).reverse();
    return builder.construct(
      instruction.type,
      parts.map((part, i) => this.fitted(part, instruction.type.members[i].type)),
    );
  }

  /** The channels that a format lacks are 0, and its alpha is 1. */
  private fitted(value: Instruction, type: Type): Instruction {
    const { builder } = this;
    const { count, scalar } = value.type;
    if (count < type.count) {
      const blank = lanesOf(
        builder.module.constant(
          vectorOf(scalar, 4),
          [0, 0, 0, 1].map((each) => fitScalar(each, scalar)),
        ),
      );
      value = gather(builder, [...lanesOf(value), ...blank.slice(count)]);
    }
    return converted(builder, slice(builder, value, 0, type.count), type.scalar);
  }
}

export const lowerTextureMethod = (
  context: HlslContext,
  builder: Builder,
  instruction: Instruction,
  again: Relowering,
): Instruction => new TextureCall(context, builder, instruction, again).lower();
