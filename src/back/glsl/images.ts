// Image instructions as calls of GLSL's texture functions. Their samplers have been given types.
import type { Builder } from "../../ir/builder.js";
import { converted } from "../../ir/emit/casts.js";
import { gather, laneOf, lanesOf, paddedTexel, slice } from "../../ir/emit/lanes.js";
import {
  axisCount,
  decodeImageOptions,
  handleType,
  imageMaskIndex,
  type ImageOptions,
  isComparison,
  sizeCount,
} from "../../ir/images.js";
import { type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect, has, OpTrait, SPARSE_FORMS } from "../../ir/traits.js";
import { F32, I32, type ImageShape, type Type, TypeKind, vectorOf, VOID } from "../../ir/types.js";
import { Dim, Op, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { GlslContext } from "./context.js";
import { DIMENSIONS } from "./type-names.js";

/** The texels of a gather, from the lower left corner on. */
const CORNERS = [
  [0, 1],
  [1, 1],
  [1, 0],
  [0, 0],
];

const isZero = ({ op, value }: Instruction): boolean => op === Op.Constant && value === 0;

/** The components of a coordinate in whole texels. A cube's face is its third. */
const texelCount = (shape: ImageShape): number =>
  shape.dim === Dim.Cube ? 3 : axisCount(shape) + Number(shape.arrayed);

/** The arguments that name one texel of a storage image. */
export function texelArguments(
  builder: Builder,
  image: Instruction,
  coordinate: Instruction,
  sample: Instruction | undefined,
): Instruction[] {
  const shape = handleType(image).image as ImageShape;
  const place = converted(builder, slice(builder, coordinate, 0, texelCount(shape)), I32);
  return [image, place, ...(sample && shape.multisampled ? [converted(builder, sample, I32)] : [])];
}

/** One use of a texture. */
class TextureCall {
  private readonly op: Opcode;
  private readonly isSparse: boolean;
  private readonly handle: Instruction;
  private readonly shape: ImageShape;
  /** What GLSL's functions give. */
  private readonly texel: Type;
  private readonly options: ImageOptions<Instruction>;
  private readonly offset: Instruction | undefined;

  constructor(
    private readonly context: GlslContext,
    private readonly builder: Builder,
    private readonly instruction: Instruction,
  ) {
    const plain = SPARSE_FORMS[instruction.op];
    this.op = plain ?? instruction.op;
    this.isSparse = plain !== undefined;
    [this.handle] = instruction.operands;
    const type = handleType(this.handle);
    this.shape = type.image as ImageShape;
    this.texel = vectorOf((type.kind === TypeKind.SampledImage ? type.element : type).element, 4);
    this.options = imageMaskIndex(this.op) < 0 ? {} : decodeImageOptions(instruction);
    const offset = this.options.constOffset ?? this.options.offset;
    this.offset = offset && this.integers(offset);
  }

  lower(): Instruction {
    const { op, instruction } = this;
    if (isComparison(op) && this.texel.scalar.kind !== TypeKind.Float)
      this.context.refuse("comparison with a texture of integers", instruction.position);
    if (this.offset || !has(op, OpTrait.Samples))
      this.context.need("texel offsets, fetches or sizes", instruction.position);
    switch (op) {
      case Op.ImageGather:
      case Op.ImageDrefGather:
        return this.context.has("gathers") ? this.gather() : this.gatherBySampling();
      case Op.ImageFetch:
        return this.fetch();
      case Op.ImageRead:
        return this.read();
      case Op.ImageWrite:
        return this.write();
      case Op.ImageQuerySize:
      case Op.ImageQuerySizeLod:
        return this.fitted(this.size(instruction.operands[1]), instruction.type);
      case Op.ImageQueryLevels:
        return this.query("textureQueryLevels", "count of a texture's levels", I32);
      case Op.ImageQuerySamples:
        return this.query(
          this.shape.storage ? "imageSamples" : "textureSamples",
          "count of a texture's samples",
          I32,
        );
      case Op.ImageQueryLod:
        return this.query(
          "textureQueryLod",
          "query of the level of detail",
          vectorOf(F32, 2),
          this.coordinate(axisCount(this.shape)),
        );
      default:
        return this.sample();
    }
  }

  private query(name: string, what: string, type: Type, ...args: Instruction[]): Instruction {
    this.context.need(what, this.instruction.position);
    const effect = args.length > 0 ? Effect.Convergent : Effect.Pure;
    return this.fitted(
      intrinsic(this.builder, name, type, [this.handle, ...args], effect),
      this.instruction.type,
    );
  }

  private size(level: Instruction | undefined): Instruction {
    const { builder, shape } = this;
    if (shape.storage) this.context.need("sizes of storage textures", builder.position);
    const args = level ? [this.handle, this.integers(level)] : [this.handle];
    return intrinsic(
      builder,
      shape.storage ? "imageSize" : "textureSize",
      vectorOf(I32, sizeCount(shape)),
      args,
    );
  }

  private floats(value: Instruction): Instruction {
    return converted(this.builder, value, F32);
  }

  /** GLSL wants offsets to be constant expressions, which a local's name is not. */
  private integers(value: Instruction): Instruction {
    const { builder } = this;
    const literal =
      value.op === Op.Constant ? builder.module.constant(value.type, value.value as Value) : value;
    return converted(builder, literal, I32);
  }

  private coordinate(count = axisCount(this.shape) + Number(this.shape.arrayed)): Instruction {
    return this.floats(slice(this.builder, this.instruction.operands[1], 0, count));
  }

  /** The coordinate, with the reference in it if it has room. */
  private samplingPlace(isProjective: boolean): Instruction[] {
    const { builder, shape } = this;
    const place = isProjective ? this.coordinate(axisCount(shape) + 1) : this.coordinate();
    if (!isComparison(this.op)) return [place];
    const reference = this.floats(this.instruction.operands[2]);
    const lanes = lanesOf(place);
    // GLSL's own reference is a component of the coordinate, and goes back there.
    const isComponent =
      reference.op === Op.CompositeExtract &&
      !reference.name &&
      reference.operands[0].type.kind === TypeKind.Vector;
    const last = isComponent
      ? laneOf(reference.operands[0], numberOf(reference.operands[1]))
      : laneOf(reference, 0);
    if (lanes.length === 4) return [place, reference];
    const divisor = isProjective ? lanes.splice(-1) : [];
    if (lanes.length === 1) lanes.push(laneOf(builder.module.constant(F32, 0), 0));
    return [gather(builder, [...lanes, last, ...divisor])];
  }

  /** The core language has few ways to choose the level of a shadow array or cube. */
  private fitShadowLevel(): void {
    const { context, builder, shape, options } = this;
    const isCube = shape.dim === Dim.Cube;
    if (!isCube && !(shape.dim === Dim.Dim2D && shape.arrayed)) return;
    const hasLevels = context.has("shadow levels");
    if (!hasLevels && options.lod && isZero(options.lod) && !(isCube && shape.arrayed)) {
      options.lod = undefined;
      options.gradientX = options.gradientY = builder.module.filled(
        vectorOf(F32, axisCount(shape)),
        0,
      );
    }
    const isPlainOffset = this.offset && !options.gradientX && !hasLevels;
    if (options.lod || (options.bias && shape.arrayed) || isPlainOffset) {
      context.need(
        "such comparison on an array or a cube",
        this.instruction.position,
        "EXT_texture_shadow_lod",
      );
    }
  }

  private sample(): Instruction {
    const { context, op, options, offset } = this;
    const { position } = this.instruction;
    const isProjective = has(op, OpTrait.Projective);
    if (isComparison(op)) this.fitShadowLevel();
    const { bias, lod, gradientX, gradientY, minLod } = options;
    if (offset && offset.value === undefined && !options.constOffset)
      context.refuse("sampling with an offset that is not constant", position);
    if (minLod) context.need("clamp on the level of detail", position, "ARB_sparse_texture_clamp");
    const isOldest = !context.has("texel offsets, fetches or sizes");
    const isExtended = isOldest && (gradientX || (lod && context.entry.stage === "fragment"));
    if (isExtended)
      context.need(
        context.entry.stage === "fragment"
          ? "levels in a fragment shader"
          : "gradients in a vertex shader",
        position,
      );
    const name = [
      "texture",
      isOldest && DIMENSIONS[this.shape.dim],
      isProjective && "Proj",
      lod && "Lod",
      gradientX && "Grad",
      offset && "Offset",
      minLod && "Clamp",
      isExtended && "EXT",
    ]
      .filter(Boolean)
      .join("");
    const level = [lod, gradientX, gradientY].flatMap((each) => (each ? this.floats(each) : []));
    const args = [
      this.handle,
      ...this.samplingPlace(isProjective),
      ...level,
      ...(offset ? [offset] : []),
      ...(minLod ? [this.floats(minLod)] : []),
    ];
    const effect = level.length > 0 ? Effect.Pure : Effect.Convergent;
    return this.call(
      minLod && !this.isSparse ? `${name}ARB` : name,
      isComparison(op) ? F32 : this.texel,
      args,
      effect,
      bias ? [this.floats(bias)] : [],
    );
  }

  private gather(): Instruction {
    const { context, options, instruction } = this;
    if (options.bias || options.lod || options.offsets)
      context.refuse("such gather", instruction.position);
    const selector = instruction.operands[2];
    const compares = isComparison(this.op);
    if (!compares && selector.op !== Op.Constant) {
      const hint = "freeze it with the option specializations";
      context.refuse("gather of a component that is not constant", instruction.position, hint);
    }
    const offsets =
      options.constOffsets &&
      this.builder.module.constant(
        this.builder.module.arrayOf(vectorOf(I32, 2), 4),
        options.constOffsets.value as Value,
      );
    const offset = offsets ?? this.offset;
    if (offsets || (offset && offset.op !== Op.Constant))
      context.need("gathers with several or varying offsets", instruction.position);
    const args = [
      this.handle,
      this.coordinate(),
      ...(compares ? [this.floats(selector)] : []),
      ...(offset ? [offset] : []),
    ];
    const name = `textureGather${offsets ? "Offsets" : offset ? "Offset" : ""}`;
    return this.call(
      name,
      this.texel,
      args,
      Effect.Pure,
      compares || isZero(selector) ? [] : [this.integers(selector)],
    );
  }

  /** A sample at a texel's centre gives that texel, and wraps as the sampler says. */
  private gatherBySampling(): Instruction {
    const { context, builder, shape, instruction } = this;
    const { module } = builder;
    if (shape.dim !== Dim.Dim2D || this.options.constOffsets)
      context.refuse("such gather", instruction.position);
    const pair = vectorOf(F32, 2);
    const apply = (op: Opcode, ...operands: Instruction[]): Instruction =>
      builder.emit(op, pair, operands);
    const size = this.floats(slice(builder, this.size(module.int(0)), 0, 2));
    let first = apply(
      Std.Floor,
      apply(Op.FSub, apply(Op.FMul, this.coordinate(2), size), module.filled(pair, 0.5)),
    );
    if (this.offset) first = apply(Op.FAdd, first, this.floats(this.offset));

    const [, , selector] = instruction.operands;
    const compares = isComparison(this.op);
    const rest = [...lanesOf(this.coordinate()).slice(2), ...(compares ? lanesOf(selector) : [])];
    const flat = module.filled(pair, 0);
    const texels = CORNERS.map((corner) => {
      const centre = apply(
        Op.FDiv,
        apply(
          Op.FAdd,
          first,
          module.constant(
            pair,
            corner.map((x) => x + 0.5),
          ),
        ),
        size,
      );
      const args = [this.handle, gather(builder, [...lanesOf(centre), ...rest]), flat, flat];
      const texel = intrinsic(builder, "textureGrad", compares ? F32 : this.texel, args);
      return compares ? texel : builder.extract(texel, numberOf(selector));
    });
    return this.fitted(builder.construct(this.texel, texels), instruction.type);
  }

  private fetch(): Instruction {
    const { builder, shape, options, offset } = this;
    let place = this.integers(slice(builder, this.instruction.operands[1], 0, texelCount(shape)));
    const hasLevels = !shape.multisampled && shape.dim !== Dim.Buffer && shape.dim !== Dim.Rect;
    const level = hasLevels ? (options.lod ?? builder.module.int(0)) : options.sample;
    const takesOffset = options.constOffset && !shape.multisampled && shape.dim !== Dim.Buffer;
    if (offset && !takesOffset) {
      const step = shape.arrayed
        ? builder.construct(place.type, [offset, builder.module.int(0)])
        : offset;
      place = builder.emit(Op.IAdd, place.type, [place, step]);
    }
    const args = [
      this.handle,
      place,
      ...(level ? [this.integers(level)] : []),
      ...(offset && takesOffset ? [offset] : []),
    ];
    return this.call(
      takesOffset ? "texelFetchOffset" : "texelFetch",
      this.texel,
      args,
      Effect.Pure,
    );
  }

  private storedTexel(): Instruction[] {
    const { options, instruction } = this;
    if (options.lod || this.offset)
      this.context.refuse("level or offset for a storage image", instruction.position);
    return texelArguments(this.builder, this.handle, instruction.operands[1], options.sample);
  }

  private read(): Instruction {
    const { sample } = this.options;
    if (this.shape.dim !== Dim.SubpassData)
      return this.call("imageLoad", this.texel, this.storedTexel(), Effect.Reads);
    return this.call(
      "subpassLoad",
      this.texel,
      sample ? [this.handle, this.integers(sample)] : [this.handle],
      Effect.Reads,
    );
  }

  private write(): Instruction {
    const { builder, texel } = this;
    const value = paddedTexel(
      builder,
      converted(builder, this.instruction.operands[2], texel.scalar),
    );
    return intrinsic(builder, "imageStore", VOID, [...this.storedTexel(), value], Effect.Writes);
  }

  /** A sparse function gives its texel through an argument, which comes before `last`. */
  private call(
    name: string,
    type: Type,
    args: Instruction[],
    effect: Effect,
    last: Instruction[] = [],
  ): Instruction {
    const { builder, instruction } = this;
    if (!this.isSparse)
      return this.fitted(
        intrinsic(builder, name, type, [...args, ...last], effect),
        instruction.type,
      );
    this.context.need("sparse textures", instruction.position, "ARB_sparse_texture2");
    if (!this.hasSparseForm()) this.context.refuse("such sparse lookup", instruction.position);
    const texel = builder.variable("texel", type);
    const sparse = `sparse${name[0].toUpperCase()}${name.slice(1)}ARB`;
    const code = intrinsic(builder, sparse, I32, [...args, texel, ...last], Effect.Anything);
    const parts = [code, builder.load(texel)].map((part, i) =>
      this.fitted(part, instruction.type.members[i].type),
    );
    return builder.construct(instruction.type, parts);
  }

  private hasSparseForm(): boolean {
    const { dim, arrayed } = this.shape;
    const isShadowLevel =
      isComparison(this.op) && this.options.lod && (arrayed || dim === Dim.Cube);
    return dim !== Dim.Dim1D && dim !== Dim.Buffer && !isShadowLevel;
  }

  private fitted(value: Instruction, type: Type): Instruction {
    return converted(this.builder, slice(this.builder, value, 0, type.count), type.scalar);
  }
}

export const lowerTextureCall = (
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction => new TextureCall(context, builder, instruction).lower();
