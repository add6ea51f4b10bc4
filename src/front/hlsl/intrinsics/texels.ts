// Reading and writing a texture's texels without a sampler, and asking for its size.
import { axisCount, encodeImageOptions, type ImageOptions, sizeCount } from "../../../ir/images.js";
import {
  I32,
  type ImageShape,
  Member,
  pointerTo,
  structOf,
  type Type,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { Dim, ImageFormat, Op, Std, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { ADD, componentWise, LESS } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { texelScalar } from "../state/resource-types.js";
import { placeOf, Typed } from "../state/typed.js";
import type { HlslType } from "../state/types.js";
import { cast, coerce } from "../values/conversions.js";
import { literalOf } from "../values/literals.js";
import { regroup } from "../values/regroup.js";
import { redeem } from "../values/tickets.js";
import { type Call, type MethodRow, noSuchMethod } from "./call.js";
import { Maths } from "./generic.js";

export const shapeOf = ({ resources }: Context, { type }: Typed): ImageShape =>
  resources.pointersOf(type).contents.element.image as ImageShape;

/** What an image instruction gives for this texture. */
export const wideTexel = ({ types }: Context, { type }: Typed): HlslType =>
  types.vector(types.scalarFor(texelScalar(type.element)), 4);

export function narrowed(c: Context, texture: Typed, texel: Expression): Expression {
  return cast(c, new Typed(wideTexel(c, texture), texel), texture.type.element).node;
}

const SPARSE: Partial<Record<Op, Op>> = {
  [Op.ImageSampleImplicitLod]: Op.ImageSparseSampleImplicitLod,
  [Op.ImageSampleExplicitLod]: Op.ImageSparseSampleExplicitLod,
  [Op.ImageSampleDrefImplicitLod]: Op.ImageSparseSampleDrefImplicitLod,
  [Op.ImageSampleDrefExplicitLod]: Op.ImageSparseSampleDrefExplicitLod,
  [Op.ImageGather]: Op.ImageSparseGather,
  [Op.ImageDrefGather]: Op.ImageSparseDrefGather,
  [Op.ImageFetch]: Op.ImageSparseFetch,
  [Op.ImageRead]: Op.ImageSparseRead,
};

/** An image instruction. If there is an argument at `status`, it gets the residency code. */
export function lookUpTexel(
  call: Call,
  op: Op,
  type: Type,
  operands: Expression[],
  options: ImageOptions<Expression>,
  status: number,
): Expression {
  const { c, tree } = call;
  const all = operands.concat(encodeImageOptions(options, (word) => tree.literal(word)));
  if (status >= call.args.length) return tree.operation(op, type, all);
  const members = [
    new Member("status", U32, tree.position),
    new Member("texel", type, tree.position),
  ];
  const both = call.steps.hold(
    tree.operation(SPARSE[op] as Op, structOf("SparseTexel", members), all),
  );
  call.output(status, c.types.uint, tree.member(both, 0));
  return tree.member(both, 1);
}

const placeCount = (shape: ImageShape): number => axisCount(shape) + Number(shape.arrayed);

function levelOptions(
  { multisampled, storage, dim }: ImageShape,
  level: Expression,
): ImageOptions<Expression> {
  if (multisampled) return { sample: level };
  return storage || dim === Dim.Buffer ? {} : { lod: level };
}

const ATOMIC_FORMATS: readonly ImageFormat[] = [
  ImageFormat.R32f,
  ImageFormat.R32i,
  ImageFormat.R32ui,
  ImageFormat.R64i,
  ImageFormat.R64ui,
];

/** `texture[place]`, which a writable texture can assign to. */
export function texelAt(c: Context, texture: Typed, given: Typed, level?: Typed): Typed {
  const { tree, types } = c;
  const shape = shapeOf(c, texture);
  const { element } = texture.type;
  const wide = wideTexel(c, texture);
  const place = coerce(
    c,
    given,
    types.lanes(given.type.scalar === types.int ? types.int : types.uint, placeCount(shape)),
  );
  const at = level ? coerce(c, level, types.int) : tree.int(0);
  const rest = (held: Expression): Expression[] =>
    encodeImageOptions(levelOptions(shape, held), (word) => tree.literal(word));
  const read = (image: Expression, where: Expression, held: Expression): Expression =>
    narrowed(
      c,
      texture,
      tree.operation(shape.storage ? Op.ImageRead : Op.ImageFetch, wide.ir, [
        image,
        where,
        ...rest(held),
      ]),
    );

  const texel = placeOf(
    element,
    read(redeem(c, texture), place, at),
    shape.storage ? undefined : `a ${texture.type.object?.name} is read-only`,
  );
  return texel.with({
    open: (steps) => {
      const [image, where, held] = [redeem(c, texture), place, at].map((node) => steps.hold(node));
      return {
        read: () => read(image, where, held),
        write: (value) => {
          const zeros = Array.from({ length: 4 - element.size }, () => literalOf(c, 0n));
          return tree.operation(Op.ImageWrite, VOID, [
            image,
            where,
            regroup(c, [new Typed(element, value), ...zeros], wide),
            ...rest(held),
          ]);
        },
      };
    },
    address: () => {
      const image = redeem(c, texture);
      if (element.size !== 1 || !ATOMIC_FORMATS.includes((image.type.image as ImageShape).format))
        c.fail(
          "invalid-atomic",
          "an atomic operation needs a texture of one component, of 32 or 64 bits",
        );
      return tree.operation(Op.ImageTexelPointer, pointerTo(wide.scalar.ir, StorageClass.Image), [
        tree.address(image),
        place,
        at,
      ]);
    },
  });
}

function load(call: Call, texture: Typed): Typed {
  const { c, tree, args } = call;
  const shape = shapeOf(c, texture);
  const { dim, multisampled, storage } = shape;
  if (dim === Dim.Cube || dim === Dim.SubpassData) noSuchMethod(call, texture);
  const hasLevels = !multisampled && !storage && dim !== Dim.Buffer;
  const takesOffset = !storage && dim !== Dim.Buffer;
  const required = multisampled ? 2 : 1;
  call.expectCount(required, required + Number(takesOffset) + 1);

  const count = placeCount(shape);
  const image = call.steps.hold(redeem(c, texture));
  const whole = call.value(0, c.types.lanes(c.types.int, count + Number(hasLevels)));
  let place = tree.slice(whole, 0, count);
  const options = levelOptions(
    shape,
    multisampled ? call.value(1, "int") : hasLevels ? tree.part(whole, count) : whole,
  );
  if (takesOffset && args.length > required) {
    const offset = call.value(required, c.types.lanes(c.types.int, axisCount(shape)));
    if (offset.value !== undefined) options.constOffset = tree.folded(offset);
    else
      place = componentWise(
        tree,
        ADD,
        place,
        shape.arrayed ? tree.construct(place.type, [offset, tree.int(0)]) : offset,
      );
  }
  const texel = lookUpTexel(
    call,
    storage ? Op.ImageRead : Op.ImageFetch,
    wideTexel(c, texture).ir,
    [image, place],
    options,
    required + Number(takesOffset),
  );
  return call.finish(texture.type.element, narrowed(c, texture, texel));
}

function subpassLoad(call: Call, input: Typed): Typed {
  const { c, tree } = call;
  const { dim, multisampled } = shapeOf(c, input);
  if (dim !== Dim.SubpassData) noSuchMethod(call, input);
  c.stage.require("'SubpassLoad'", ["fragment"]);
  call.expectCount(Number(multisampled));
  const options = multisampled ? { sample: call.value(0, "int") } : {};
  const texel = lookUpTexel(
    call,
    Op.ImageRead,
    wideTexel(c, input).ir,
    [redeem(c, input), tree.filled(vectorOf(I32, 2), 0)],
    options,
    Infinity,
  );
  return call.finish(input.type.element, narrowed(c, input, texel));
}

function getDimensions(call: Call, texture: Typed): Typed {
  const { c, tree, args } = call;
  const shape = shapeOf(c, texture);
  const count = sizeCount(shape);
  const hasLevels = !shape.multisampled && !shape.storage && shape.dim !== Dim.Buffer;
  const asksLevels = hasLevels && args.length === count + 2;
  if (!asksLevels) call.expectCount(count + Number(shape.multisampled));
  const image = call.steps.hold(redeem(c, texture));
  const level = hasLevels ? [asksLevels ? call.value(0, "uint") : tree.int(0)] : [];
  const size = call.steps.hold(
    tree.operation(hasLevels ? Op.ImageQuerySizeLod : Op.ImageQuerySize, vectorOf(U32, count), [
      image,
      ...level,
    ]),
  );
  const values = Array.from({ length: count }, (_, i) => tree.slice(size, i, 1));
  if (asksLevels || shape.multisampled)
    values.push(
      tree.operation(asksLevels ? Op.ImageQueryLevels : Op.ImageQuerySamples, U32, [image]),
    );
  values.forEach((value, i) => call.output(i + Number(asksLevels), c.types.uint, value));
  return call.done();
}

/** Direct3D's standard patterns for 1, 2, 4, 8 and 16 samples, as x and y in sixteenths of a pixel. */
const SAMPLE_PATTERNS = [
  "0,0",
  "4,4 -4,-4",
  "-2,-6 6,-2 -6,2 2,6",
  "1,-3 -1,3 5,1 -3,-5 -5,5 -7,-1 3,7 7,-7",
  "1,1 -1,-3 -3,2 4,-1 -5,-2 2,5 5,3 3,-5 -2,6 0,-7 -4,-6 -6,4 -8,0 7,-4 6,7 -7,-8",
];

function getSamplePosition(call: Call, texture: Typed): Typed {
  const { c, tree } = call;
  if (!shapeOf(c, texture).multisampled) noSuchMethod(call, texture);
  call.expectCount(1);
  const type = c.types.named("float2");
  const m = new Maths(tree, U32);
  const positions = SAMPLE_PATTERNS.join(" ")
    .split(" ")
    .map((pair) => pair.split(",").map((x) => Number(x) / 16));
  const count = call.steps.hold(tree.operation(Op.ImageQuerySamples, U32, [redeem(c, texture)]));
  const sample = call.value(0, "uint");
  // The pattern of n samples starts at n - 1.
  const index = m.select(
    m.compare(LESS, sample, m.of(Std.UMin, count, 16)),
    m.add(m.subtract(m.of(Std.UMin, count, 16), 1), sample),
    0,
  );
  return call.finish(
    type,
    tree.index(tree.constant(c.module.arrayOf(type.ir, positions.length), positions), index),
  );
}

export const texelMethods = (): MethodRow[] => [
  ["Load", load],
  ["SubpassLoad", subpassLoad],
  ["GetDimensions", getDimensions],
  ["GetSamplePosition", getSamplePosition],
];
