// Image instructions as calls of WGSL's texture functions. Their handles have been split.
import type { Approximation } from "../../base/approximations.js";
import { unsupported } from "../../base/diagnostics.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, withSign } from "../../ir/emit/casts.js";
import { paddedTexel, slice } from "../../ir/emit/lanes.js";
import { term } from "../../ir/emit/term.js";
import {
  axisCount,
  decodeImageOptions,
  type ImageOptions,
  isComparison,
  isWholeNumber,
  sizeCount,
} from "../../ir/images.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import {
  F32,
  I32,
  type ImageShape,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  VOID,
} from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { Dim, Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { hasDerivativeGroups } from "../text/passes/derivative-groups.js";
import { callHelper } from "../text/passes/helpers.js";
import { integerSampling, levelOfDetail } from "../text/passes/integer-sampling.js";
import type { WgslContext } from "./context.js";

const MIN_OFFSET = -8;
const MAX_OFFSET = 7;

const isZero = ({ op, value }: Instruction): boolean =>
  op === Op.ConstantNull || (op === Op.Constant && scalarsOf(value as Value).every((x) => x === 0));

const isConstant = ({ op }: Instruction): boolean => op === Op.Constant || op === Op.ConstantNull;

const isLegalOffset = ({ op, value }: Instruction): boolean =>
  op === Op.Constant &&
  scalarsOf(value as Value).every((x) => Number(x) >= MIN_OFFSET && Number(x) <= MAX_OFFSET);

/** One use of a texture. */
class TextureAccess {
  private readonly texture: Instruction;
  private readonly sampler: Instruction | undefined;
  private readonly shape: ImageShape;
  private readonly texel: Type;
  private readonly options: ImageOptions<Instruction>;

  constructor(
    private readonly context: WgslContext,
    private readonly builder: Builder,
    private readonly instruction: Instruction,
  ) {
    const [handle] = instruction.operands;
    [this.texture, this.sampler] = handle.op === Op.SampledImage ? handle.operands : [handle];
    this.shape = this.texture.type.element.image as ImageShape;
    this.texel = this.texture.type.element.element;
    this.options = decodeImageOptions(instruction);
  }

  /** `hasDerivatives` is false outside fragment shaders, where the level is always 0. */
  sample(hasDerivatives: boolean): Instruction {
    const { builder, shape, options } = this;
    const { op, operands } = this.instruction;
    let coordinate = this.float(slice(builder, operands[1], 0, axisCount(shape)));
    let reference = isComparison(op) ? this.float(operands[2]) : undefined;
    if (has(op, OpTrait.Projective)) {
      const divisor = this.float(slice(builder, operands[1], axisCount(shape), 1));
      coordinate = this.apply(Op.FDiv, coordinate, builder.splat(divisor, coordinate.type.count));
      reference &&= this.apply(Op.FDiv, reference, divisor);
    }
    if (shape.external) return this.call("textureSampleBaseClampToEdge", [coordinate]);
    if (options.minLod) this.refuse("clamp the level of detail in a shader");

    const { bias, gradientX, gradientY } = options;
    const isImplicit = !options.lod && !gradientX && hasDerivatives;
    if (!options.lod && !gradientX && !hasDerivatives && hasDerivativeGroups(builder.module))
      this.differs(
        "compute-derivatives",
        "a compute shader of WebGPU has no derivatives, so this samples the first level",
      );
    if (this.texel.kind === TypeKind.Int) return this.sampleIntegers(coordinate, isImplicit);
    const lod = options.lod ?? builder.module.constant(F32, 0);
    const isBiased = isImplicit && bias && !isZero(bias);
    // Constant gradients are how ESSL reads a shadow map without derivatives. Zero ones mean the finest level.
    const gradients = gradientX && gradientY ? [gradientX, gradientY] : [];
    const areDropped = shape.depth && gradients.every(reference ? isConstant : isZero);
    if (areDropped && !gradients.every(isZero))
      this.differs(
        "shadow-level",
        "WebGPU compares with gradients only at the first level",
        "use a level of 0",
      );
    const hasGradients = gradientX && gradientY && !areDropped;
    if (shape.depth && (isBiased || hasGradients))
      this.refuse("sample a depth texture with a bias or gradients");
    if (shape.dim === Dim.Dim1D) {
      // It has one level.
      const args = [
        this.shifted(coordinate),
        ...(isImplicit ? [] : [builder.module.constant(F32, 0)]),
      ];
      return this.call(isImplicit ? "textureSample" : "textureSampleLevel", args, isImplicit);
    }

    const args = [coordinate, ...this.layer()];
    const offset = this.offset();
    if (reference) {
      if (!isZero(lod)) this.refuse("compare at any level of detail but 0");
      const name = isImplicit ? "textureSampleCompare" : "textureSampleCompareLevel";
      return this.call(name, [...args, reference, ...offset], isImplicit);
    }
    if (hasGradients)
      return this.call("textureSampleGrad", [
        ...args,
        this.float(gradientX),
        this.float(gradientY),
        ...offset,
      ]);
    if (isBiased)
      return this.call("textureSampleBias", [...args, this.float(bias), ...offset], true);
    if (shape.depth && !isImplicit && !isWholeNumber(lod))
      this.differs("shadow-level", "WebGPU samples a depth texture only at whole levels");
    if (isImplicit) return this.call("textureSample", [...args, ...offset], true);
    return this.call("textureSampleLevel", [
      ...args,
      shape.depth ? this.nearest(lod) : this.float(lod),
      ...offset,
    ]);
  }

  gather(): Instruction {
    const { builder, options } = this;
    const { type, operands } = this.instruction;
    const coordinate = this.float(slice(builder, operands[1], 0, axisCount(this.shape)));
    if (options.bias || options.lod) this.refuse("gather from any level but the first");
    const offsets = options.constOffsets ?? options.offsets;
    if (!offsets)
      return this.fitted(
        this.gatherAt(coordinate, options.constOffset ?? options.offset, operands[2]),
      );
    const texels = [0, 1, 2, 3].map((i) =>
      builder.extract(this.gatherAt(coordinate, builder.extract(offsets, i), operands[2]), 3),
    );
    return this.fitted(builder.construct(vectorOf(this.texel, type.count), texels));
  }

  load(): Instruction {
    const { builder, shape, options } = this;
    const args = [this.texture, ...this.address()];
    if (!shape.storage && !shape.external)
      args.push(options.sample ?? options.lod ?? builder.module.int(0));
    const type = shape.depth ? F32 : vectorOf(this.texel, 4);
    return this.fitted(
      intrinsic(builder, "textureLoad", type, args, shape.storage ? Effect.Reads : Effect.Pure),
    );
  }

  store(): Instruction {
    const { builder, texel } = this;
    const value = paddedTexel(builder, converted(builder, this.instruction.operands[2], texel));
    return intrinsic(
      builder,
      "textureStore",
      VOID,
      [this.texture, ...this.address(), value],
      Effect.Writes,
    );
  }

  size(): Instruction {
    const { builder, shape } = this;
    const { type, operands } = this.instruction;
    let size = this.dimensions(operands[1] && !isZero(operands[1]) ? operands[1] : undefined);
    if (shape.arrayed) {
      const layers = intrinsic(builder, "textureNumLayers", U32, [this.texture]);
      size = builder.construct(vectorOf(U32, sizeCount(shape)), [size, layers]);
    }
    return castTo(builder, size, type);
  }

  count(name: string): Instruction {
    return castTo(
      this.builder,
      intrinsic(this.builder, name, U32, [this.texture]),
      this.instruction.type,
    );
  }

  private refuse(what: string): never {
    return unsupported(`WebGPU cannot ${what}`, this.instruction.position);
  }

  private differs(name: Approximation, difference: string, exactWay?: string): void {
    this.context.diagnostics.inexact(name, difference, this.instruction.position, exactWay);
  }

  private apply(op: Op | Std, ...operands: Instruction[]): Instruction {
    return this.builder.emit(op, operands[0].type, operands);
  }

  private float(value: Instruction): Instruction {
    return converted(this.builder, value, F32);
  }

  private nearest(value: Instruction): Instruction {
    const isWhole =
      (value.op === Op.ConvertSToF || value.op === Op.ConvertUToF) && value.name === "";
    if (isWhole) return value.operands[0];
    return this.builder.emit(Op.ConvertFToS, I32, [this.apply(Std.RoundEven, value)]);
  }

  private layer(): Instruction[] {
    if (!this.shape.arrayed) return [];
    const layer = slice(this.builder, this.instruction.operands[1], axisCount(this.shape), 1);
    return [layer.type.kind === TypeKind.Float ? this.nearest(layer) : layer];
  }

  private dimensions(level?: Instruction): Instruction {
    const type = vectorOf(U32, sizeCount(this.shape) - Number(this.shape.arrayed));
    return intrinsic(
      this.builder,
      "textureDimensions",
      type,
      level ? [this.texture, level] : [this.texture],
    );
  }

  /** A literal, because WGSL takes no name of a `let` here. */
  private literalOffset(offset: Instruction): Instruction {
    return withSign(
      this.builder,
      this.builder.module.constant(offset.type, offset.value as Value),
      true,
    );
  }

  private offset(): Instruction[] {
    const offset = this.options.constOffset ?? this.options.offset;
    if (!offset || isZero(offset)) return [];
    const literal = offset.op === Op.Constant ? this.literalOffset(offset) : offset;
    if (!isLegalOffset(literal))
      this.refuse(
        `sample with an offset that is not a constant from ${MIN_OFFSET} to ${MAX_OFFSET}`,
      );
    return [literal];
  }

  /** Adds an offset in texels of the first level to a coordinate. */
  private shifted(
    coordinate: Instruction,
    offset = this.options.constOffset ?? this.options.offset,
  ): Instruction {
    if (!offset || isZero(offset)) return coordinate;
    const texels = this.float(withSign(this.builder, offset, true));
    return this.apply(
      Op.FAdd,
      coordinate,
      this.apply(Op.FDiv, texels, this.float(this.dimensions())),
    );
  }

  private address(): Instruction[] {
    const { builder, options } = this;
    let coordinate = slice(builder, this.instruction.operands[1], 0, axisCount(this.shape));
    const offset = options.constOffset ?? options.offset;
    if (offset)
      coordinate = this.apply(Op.IAdd, coordinate, castTo(builder, offset, coordinate.type));
    return [coordinate, ...this.layer()];
  }

  /** `selector` is the component, or the reference of a comparison. */
  private gatherAt(
    coordinate: Instruction,
    offset: Instruction | undefined,
    selector: Instruction,
  ): Instruction {
    const { builder, texture, shape } = this;
    const isLiteral = offset && isLegalOffset(offset);
    const args = [
      texture,
      this.sampler as Instruction,
      isLiteral || !offset ? coordinate : this.shifted(coordinate, offset),
      ...this.layer(),
    ];
    const compares = this.instruction.op === Op.ImageDrefGather;
    if (compares) args.push(this.float(selector));
    else if (!shape.depth) args.unshift(builder.module.int(Number(selector.value ?? 0)));
    if (isLiteral) args.push(this.literalOffset(offset));
    return intrinsic(
      builder,
      compares ? "textureGatherCompare" : "textureGather",
      vectorOf(this.texel, 4),
      args,
    );
  }

  private sampleIntegers(coordinate: Instruction, isImplicit: boolean): Instruction {
    const { context, builder, options, texture, sampler } = this;
    const { module } = builder;
    if (this.shape.dim !== Dim.Dim2D) this.refuse("sample an integer texture that is not 2D");
    const lod = levelOfDetail(term(builder, coordinate), options, isImplicit, () =>
      this.dimensions(),
    ).value;
    const offset = withSign(
      builder,
      options.constOffset ?? options.offset ?? module.filled(vectorOf(I32, 2), 0),
      true,
    );
    const args = [
      texture,
      sampler as Instruction,
      coordinate,
      lod,
      offset,
      ...this.layer().map((layer) => withSign(builder, layer, true)),
    ];
    return this.fitted(
      callHelper(
        context,
        builder,
        integerSampling((inner, use, ...call) => intrinsic(inner, `texture${use}`, ...call)),
        vectorOf(this.texel, 4),
        args,
      ),
    );
  }

  private call(name: string, args: Instruction[], usesDerivatives = false): Instruction {
    const type = this.shape.depth ? F32 : vectorOf(F32, 4);
    const effect = usesDerivatives ? Effect.Convergent : Effect.Pure;
    return this.fitted(
      intrinsic(
        this.builder,
        name,
        type,
        [this.texture, this.sampler as Instruction, ...args],
        effect,
      ),
    );
  }

  /** Gives a result the instruction's type. A depth reads as (depth, 0, 0, 1). */
  private fitted(value: Instruction): Instruction {
    const { builder } = this;
    const { type } = this.instruction;
    if (value.type.count < type.count) {
      const rest = [0, 0, 1].slice(0, type.count - 1).map((x) => builder.module.constant(F32, x));
      value = builder.construct(vectorOf(F32, type.count), [value, ...rest]);
    }
    return converted(this.builder, slice(builder, value, 0, type.count), type.scalar);
  }
}

export function lowerImageAccess(
  context: WgslContext,
  builder: Builder,
  instruction: Instruction,
  hasDerivatives: boolean,
): Instruction {
  const access = new TextureAccess(context, builder, instruction);
  switch (instruction.op) {
    case Op.ImageGather:
    case Op.ImageDrefGather:
      return access.gather();
    case Op.ImageFetch:
    case Op.ImageRead:
      return access.load();
    case Op.ImageWrite:
      return access.store();
    case Op.ImageQuerySize:
    case Op.ImageQuerySizeLod:
      return access.size();
    case Op.ImageQueryLevels:
      return access.count("textureNumLevels");
    case Op.ImageQuerySamples:
      return access.count("textureNumSamples");
    case Op.ImageQueryLod:
      return unsupported("WebGPU cannot tell a shader the level of detail", instruction.position);
    default:
      return access.sample(hasDerivatives);
  }
}
