// The methods of a texture that take a sampler.
import { axisCount, type ImageOptions } from "../../../ir/images.js";
import { F32, type ImageShape, sampledImageOf, vectorOf } from "../../../ir/types.js";
import { Dim, Op } from "../../../spirv/grammar/enums.generated.js";
import { convert } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import { Typed } from "../state/typed.js";
import { isNumeric } from "../state/types.js";
import { Family } from "../syntax/objects.js";
import { toNumeric } from "../values/conversions.js";
import { redeem } from "../values/tickets.js";
import { type Call, type MethodRow, noSuchMethod } from "./call.js";
import { lookUpTexel, narrowed, shapeOf, wideTexel } from "./texels.js";

type Extra = "reference" | "bias" | "lod" | "gradientX" | "gradientY";

/** The arguments between the place and the optional offset. */
const SAMPLES: Record<string, readonly Extra[]> = {
  Sample: [],
  SampleBias: ["bias"],
  SampleLevel: ["lod"],
  SampleGrad: ["gradientX", "gradientY"],
  SampleCmp: ["reference"],
  SampleCmpBias: ["reference", "bias"],
  SampleCmpLevel: ["reference", "lod"],
  SampleCmpLevelZero: ["reference"],
  SampleCmpGrad: ["reference", "gradientX", "gradientY"],
};

const CHANNELS = ["Red", "Green", "Blue", "Alpha"];

/** Evaluates the first two arguments. The texture meets its sampler only where they are used. */
function begin(
  call: Call,
  texture: Typed,
  hasLayer = true,
): { shape: ImageShape; operands: () => Expression[] } {
  const { c, tree } = call;
  const shape = shapeOf(c, texture);
  if (shape.storage || shape.multisampled || shape.dim === Dim.Buffer) noSuchMethod(call, texture);
  const image = call.steps.hold(redeem(c, texture));
  const sampler = call.handle(
    0,
    Family.Sampler,
    call.name.includes("Cmp") ? "SamplerComparisonState" : "SamplerState",
  );
  const place = call.value(
    1,
    c.types.lanes(c.types.float, axisCount(shape) + Number(hasLayer && shape.arrayed)),
  );
  return {
    shape,
    operands: () => [
      tree.operation(Op.SampledImage, sampledImageOf(image.type), [image, sampler]),
      place,
    ],
  };
}

const offsetAt = (call: Call, index: number, shape: ImageShape): Expression =>
  call.tree.folded(call.value(index, call.c.types.lanes(call.c.types.int, axisCount(shape))));

function sample(call: Call, texture: Typed, extras: readonly Extra[]): Typed {
  const { c, tree, name, args } = call;
  const { shape, operands } = begin(call, texture);
  if (shape.dim === Dim.Dim3D && extras.includes("reference")) noSuchMethod(call, texture);
  const options: ImageOptions<Expression> & { reference?: Expression } = {};
  let next = 2;
  for (const extra of extras) {
    options[extra] = call.value(
      next++,
      c.types.lanes(c.types.float, extra.startsWith("gradient") ? axisCount(shape) : 1),
    );
  }
  if (name === "SampleCmpLevelZero") options.lod = tree.filled(F32, 0);
  if (shape.dim !== Dim.Cube && next++ < args.length) {
    options.constOffset = offsetAt(call, next - 1, shape);
    c.needsOptimizer ||= c.isReachable && options.constOffset.value === undefined;
  }
  if (!options.lod && next++ < args.length) options.minLod = call.value(next - 1, "float");
  call.expectCount(2, next + 1);

  const isImplicit = !options.lod && !options.gradientX;
  if (isImplicit) c.stage.useDerivatives();
  if (options.reference) {
    const op = isImplicit ? Op.ImageSampleDrefImplicitLod : Op.ImageSampleDrefExplicitLod;
    const scalar = wideTexel(c, texture).scalar;
    const result = lookUpTexel(
      call,
      op,
      scalar.ir,
      [...operands(), options.reference],
      options,
      next,
    );
    return call.finish(c.types.float, convert(tree, result, F32));
  }
  const op = isImplicit ? Op.ImageSampleImplicitLod : Op.ImageSampleExplicitLod;
  return call.finish(
    texture.type.element,
    narrowed(
      c,
      texture,
      lookUpTexel(call, op, wideTexel(c, texture).ir, operands(), options, next),
    ),
  );
}

function gather(call: Call, texture: Typed): Typed {
  const { c, tree, name, args } = call;
  const { shape, operands } = begin(call, texture);
  if (shape.dim !== Dim.Dim2D && shape.dim !== Dim.Cube) noSuchMethod(call, texture);
  const compares = name.includes("Cmp");
  const channel = Math.max(
    0,
    CHANNELS.findIndex((each) => name.endsWith(each)),
  );
  if (compares && channel > 0)
    c.fail(
      "unsupported-feature",
      `Vulkan compares only the red channel, so '${name}' is not supported`,
    );
  const third = compares ? call.value(2, "float") : tree.int(channel);
  const first = compares ? 3 : 2;
  const count =
    shape.dim === Dim.Cube || args.length === first ? 0 : args.length >= first + 4 ? 4 : 1;
  call.expectCount(first + count, first + count + 1);

  const wide = wideTexel(c, texture);
  const offsets = Array.from({ length: count }, (_, i) => offsetAt(call, first + i, shape));
  const run = (options: ImageOptions<Expression>): Expression =>
    lookUpTexel(
      call,
      compares ? Op.ImageDrefGather : Op.ImageGather,
      wide.ir,
      [...operands(), third],
      options,
      first + count,
    );
  const runAt = (offset: Expression | undefined): Expression =>
    run(offset?.value === undefined ? { offset } : { constOffset: offset });
  let texels: Expression;
  if (count < 4) texels = runAt(offsets[0]);
  else if (offsets.every(({ value }) => value !== undefined))
    texels = run({
      constOffsets: tree.folded(tree.construct(c.module.arrayOf(offsets[0].type, 4), offsets)),
    });
  else
    texels = tree.construct(
      wide.ir,
      offsets.map((offset, i) => tree.part(runAt(offset), i)),
    );
  const { element } = texture.type;
  const type = isNumeric(element) ? c.types.vector(element.scalar, 4) : wide;
  return call.finish(type, toNumeric(c, new Typed(wide, texels), type));
}

function levelOfDetail(call: Call, texture: Typed): Typed {
  const { c, tree, name } = call;
  call.expectCount(2);
  c.stage.useDerivatives();
  const both = tree.operation(
    Op.ImageQueryLod,
    vectorOf(F32, 2),
    begin(call, texture, false).operands(),
  );
  return call.finish(c.types.float, tree.part(both, name.endsWith("Unclamped") ? 1 : 0));
}

export const samplingMethods = (): MethodRow[] => [
  ...Object.entries(SAMPLES).map(([name, extras]): MethodRow => [
    name,
    (call, texture) => sample(call, texture, extras),
  ]),
  [["", ...CHANNELS].map((channel) => `Gather${channel} GatherCmp${channel}`).join(" "), gather],
  // Its texture is a view of unsigned integers with one channel, which holds a texel's bits.
  ["GatherRaw", gather],
  ["CalculateLevelOfDetail  CalculateLevelOfDetailUnclamped", levelOfDetail],
];
