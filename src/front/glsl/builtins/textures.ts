// The built-in functions that sample and query textures.
import { fail } from "../../../base/diagnostics.js";
import { axisCount, encodeImageOptions, type ImageOptions, sizeCount } from "../../../ir/images.js";
import type { Scalar } from "../../../ir/instruction.js";
import { F32, I32, type ImageShape, type Type, TypeKind, vectorOf } from "../../../ir/types.js";
import { scalarsOf } from "../../../ir/values.js";
import { Dim, Op } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, isConstantOrSpecialized, Kind } from "../../shared/tree.js";
import { BEFORE_MODERN, DERIVATIVES, GPU_SHADER_5, MODERN } from "../language/features.js";
import { allOf } from "../language/language.js";
import { typeNamed } from "../language/type-names.js";
import { byValue, highp, pairOf, splitPair, withPrecision } from "./call.js";
import type { Build, CallSite, Group, Overload, OverloadsFor, Row } from "./row.js";
import {
  Feature,
  imageTypeOf,
  type ParameterName,
  referenceComponent,
  texelTypeOf,
  textureSignatures,
} from "./texture-signatures.js";

type Arguments = Partial<Record<ParameterName, Expression>>;

/** For the instructions that take no sampler. */
export function imageOfSampler(tree: TreeBuilder, sampler: Expression): Expression {
  const { type, kind, op, operands } = sampler;
  if (type.kind !== TypeKind.SampledImage) return sampler;
  if (kind === Kind.Operation && op === Op.SampledImage) return operands[0];
  return tree.operation(Op.Image, type.element, [sampler]);
}

function lookUpOpcode(features: Feature, hasReference: boolean, isExplicit: boolean): Op {
  const isSparse = (features & Feature.Sparse) !== 0;
  if (features & Feature.Fetch) return isSparse ? Op.ImageSparseFetch : Op.ImageFetch;
  if (features & Feature.Gather) {
    return (isSparse ? Op.ImageSparseGather : Op.ImageGather) + Number(hasReference);
  }
  // SPIR-V numbers its eight ways to sample by these three bits.
  const variant = Number(isExplicit) + (hasReference ? 2 : 0) + (features & Feature.Proj ? 4 : 0);
  return (isSparse ? Op.ImageSparseSampleImplicitLod : Op.ImageSampleImplicitLod) + variant;
}

/** Leaves what SPIR-V wants: the axes, the layer, and the divisor right after them. */
function trimCoordinate(
  tree: TreeBuilder,
  features: Feature,
  shape: ImageShape,
  whole: Expression,
): Expression {
  const size = axisCount(shape) + Number(shape.arrayed);
  if (!(features & Feature.Proj)) return tree.slice(whole, 0, size);
  if (whole.type.count === size + 1) return whole;
  return tree.swizzle(whole, [...[0, 1, 2].slice(0, size), whole.type.count - 1]);
}

function optionsOf(
  { unit, tree }: CallSite,
  features: Feature,
  args: Arguments,
): ImageOptions<Expression> {
  const { bias, gradientX, gradientY, offset, offsets, sample, minLod } = args;
  const needsLevel = !(features & (Feature.Lod | Feature.Grad | Feature.Fetch | Feature.Gather));
  const lod = needsLevel && !unit.language.allows(DERIVATIVES) ? tree.filled(F32, 0) : args.lod;
  const isFixed = offset && isConstantOrSpecialized(offset);
  const constOffset = isFixed ? tree.folded(offset) : undefined;
  const isOutside = (part: Scalar): boolean => Number(part) < -8 || Number(part) > 7;
  if (
    unit.language.isWebGl &&
    offset?.value !== undefined &&
    scalarsOf(offset.value).some(isOutside)
  )
    fail("bad-argument", "a texel offset is from -8 to 7", offset.position);
  const variableOffset = isFixed ? undefined : offset;
  return {
    bias,
    lod,
    gradientX,
    gradientY,
    constOffset,
    sample,
    minLod,
    offset: variableOffset,
    constOffsets: offsets,
  };
}

function lookUp(site: CallSite, features: Feature, args: Arguments): Expression {
  const { tree, result } = site;
  const sampler = args.sampler as Expression;
  const whole = args.coordinate as Expression;
  const shape = sampler.type.image as ImageShape;
  const component = referenceComponent(features, shape);
  const reference = component === undefined ? args.reference : tree.part(whole, component);
  const operands = [
    features & Feature.Fetch ? imageOfSampler(tree, sampler) : sampler,
    trimCoordinate(tree, features, shape, whole),
  ];
  if (reference) operands.push(reference);
  else if (features & Feature.Gather) operands.push(args.component ?? tree.int(0));
  if (Number(args.component?.value) >>> 0 > 3) {
    fail("bad-argument", "the component to gather is from 0 to 3", tree.position);
  }

  const options = optionsOf(site, features, args);
  operands.push(...encodeImageOptions(options, (mask) => tree.literal(mask)));
  const op = lookUpOpcode(features, reference !== undefined, !!(options.lod ?? options.gradientX));
  if (!args.texel) return withPrecision(tree.operation(op, result, operands), sampler.precision);
  const pair = tree.operation(op, pairOf(I32, texelTypeOf(sampler.type, features)), operands);
  return splitPair(site, pair, args.texel);
}

/** `texture(sampler, coordinate)`, which is most lookups, is one instruction as it stands. */
function samplePlainly({ tree, result, args }: CallSite): Expression {
  return withPrecision(tree.operation(Op.ImageSampleImplicitLod, result, args), args[0].precision);
}

/** Evaluates the handles in a sampler now. What combines or marks them is left to `use`. */
function withHandles(
  tree: TreeBuilder,
  sampler: Expression,
  use: (sampler: Expression) => Expression,
): Expression {
  const { kind, op, type, operands, precision } = sampler;
  if (kind !== Kind.Operation) return tree.bind(sampler, use);
  return withHandles(tree, operands[0], (first) =>
    tree.bindAll(operands.slice(1), (rest) =>
      use(withPrecision(tree.operation(op, type, [first, ...rest]), precision)),
    ),
  );
}

/**
 * Evaluates the arguments first if one is used twice, or if the sampler is combined in the call:
 * SPIR-V wants that done right before its use.
 */
export function afterArguments(
  site: CallSite,
  isUsedTwice: boolean,
  output: number,
  use: Build,
): Expression {
  const { tree, args } = site;
  if (args[0].kind !== Kind.Operation && !isUsedTwice) return use(site);
  const inputs = args.filter((_, i) => i > 0 && i !== output);
  return withHandles(tree, args[0], (sampler) =>
    tree.bindAll(inputs, (bound) => {
      const all = [sampler, ...bound];
      if (output > 0) all.splice(output, 0, args[output]);
      return use({ ...site, args: all });
    }),
  );
}

function lookUpOverloads(features: Feature, signaturesOf = textureSignatures): OverloadsFor {
  return (sampler) =>
    signaturesOf(features, sampler).map(({ parameters, availability }) => {
      const names = parameters.map(([name]) => name);
      const isShadow = sampler.image?.depth === 1;
      const isPlain = features === Feature.None && !isShadow && names.length === 2;
      const named: Build = (site) => {
        if (isPlain && site.unit.language.allows(DERIVATIVES)) return samplePlainly(site);
        const args: Arguments = {};
        for (let i = 0; i < names.length; i++) args[names[i]] = site.args[i];
        return lookUp(site, features, args);
      };
      const output = names.indexOf("texel");
      return {
        result: features & Feature.Sparse ? I32 : texelTypeOf(sampler, features),
        parameters: parameters.map(([, type]) => type),
        passing: parameters.map(([, , passing = Passing.In]) => passing),
        implementation: (site) => afterArguments(site, isShadow, output, named),
        availability,
      };
    });
}

const FEATURE_WORDS: readonly (readonly [RegExp, Feature])[] = [
  [/Proj/, Feature.Proj],
  [/Lod/, Feature.Lod],
  [/Grad/, Feature.Grad],
  [/Offset(?!s)/, Feature.Offset],
  [/Offsets/, Feature.Offsets],
  [/Fetch/, Feature.Fetch],
  [/Gather/, Feature.Gather],
  [/Clamp/, Feature.Clamp],
  [/^sparse/, Feature.Sparse],
];

const featuresOf = (name: string): Feature =>
  FEATURE_WORDS.reduce((all, [word, bit]) => (word.test(name) ? all | bit : all), Feature.None);

/** A lookup's name spells out what it does. */
export function lookUps(names: string, signaturesOf = textureSignatures): Row[] {
  return names
    .split(/\s+/)
    .map((name) => [name, (type) => lookUpOverloads(featuresOf(name), signaturesOf)(type)]);
}

/** Before GLSL 1.30 a lookup's name had its sampler's type too, and a shadow lookup gave a vector. */
export function oldLookUps(names: string): Row[] {
  const widened = ({ implementation, ...rest }: Overload): Overload => ({
    ...rest,
    result: vectorOf(F32, 4),
    implementation: (site) =>
      site.tree.splat((implementation as Build)({ ...site, result: F32 }), 4),
  });
  return names.split(/\s+/).map((name) => [
    name,
    (type) => {
      const [, stem, shape] = /^(texture|shadow)(Cube|\dD(?:Rect|Array)?)/.exec(name) as string[];
      if (type !== typeNamed(`sampler${shape}${stem === "shadow" ? "Shadow" : ""}`)) return [];
      const overloads = lookUpOverloads(featuresOf(name))(type);
      return stem === "shadow" && !name.endsWith("EXT") ? overloads.map(widened) : overloads;
    },
  ]);
}

export const hasLevels = ({ dim, multisampled }: ImageShape): boolean =>
  !multisampled && dim !== Dim.Rect && dim !== Dim.Buffer;

/** `describe` gives the result and the further parameters, if the shape has the query. */
function query(
  describe: (shape: ImageShape) => Type[] | false,
  op: (shape: ImageShape) => Op,
): OverloadsFor {
  return (sampler) => {
    const shape = sampler.image as ImageShape;
    const types = !shape.storage && describe(shape);
    if (!types) return [];
    const [result, ...rest] = types;
    const implementation: Build = ({ tree, args: [first, ...others] }) =>
      tree.operation(op(shape), result, [imageOfSampler(tree, first), ...others]);
    const isCombined = sampler !== imageTypeOf(sampler);
    return [
      byValue(result, [sampler, ...rest], highp(implementation), isCombined ? "" : SAMPLERLESS),
    ];
  };
}

const SAMPLERLESS = "EXT_samplerless_texture_functions";

const queryLod: OverloadsFor = (sampler) => {
  const shape = sampler.image as ImageShape;
  if (sampler.kind !== TypeKind.SampledImage || !hasLevels(shape)) return [];
  const ask: Build = ({ tree, result, args }) => tree.operation(Op.ImageQueryLod, result, args);
  const parameters = [sampler, vectorOf(F32, axisCount(shape))];
  return [byValue(vectorOf(F32, 2), parameters, (site) => afterArguments(site, false, -1, ask))];
};

export function textureFunctions(): Group[] {
  const size = query(
    (shape) => [vectorOf(I32, sizeCount(shape)), ...(hasLevels(shape) ? [I32] : [])],
    (shape) => (hasLevels(shape) ? Op.ImageQuerySizeLod : Op.ImageQuerySize),
  );
  const levels = query(
    (shape) => hasLevels(shape) && [I32],
    () => Op.ImageQueryLevels,
  );
  const samples = query(
    (shape) => shape.multisampled && [I32],
    () => Op.ImageQuerySamples,
  );
  const old = allOf("gl", BEFORE_MODERN);
  const oldDesktop = "gl & 110";
  return [
    [
      MODERN,
      lookUps(`texture textureProj textureLod textureOffset textureProjOffset textureLodOffset
        textureProjLod textureProjLodOffset textureGrad textureGradOffset textureProjGrad
        textureProjGradOffset texelFetch texelFetchOffset`),
    ],
    [MODERN, [["textureSize", size]]],
    ["430 ARB_texture_query_levels", [["textureQueryLevels", levels]]],
    ["450 ARB_shader_texture_image_samples", [["textureSamples", samples]]],
    [`400 ARB_texture_query_lod & ${DERIVATIVES}`, [["textureQueryLod", queryLod]]],
    [`ARB_texture_query_lod & ${DERIVATIVES}`, [["textureQueryLOD", queryLod]]],
    ["400 310es ARB_texture_gather ARB_gpu_shader5", lookUps("textureGather textureGatherOffset")],
    [GPU_SHADER_5, lookUps("textureGatherOffsets")],

    [old, oldLookUps("texture2D texture2DProj textureCube")],
    [`${old} & 110 vertex`, oldLookUps("texture2DLod texture2DProjLod textureCubeLod")],
    [
      "EXT_shader_texture_lod & fragment",
      oldLookUps(`texture2DLodEXT texture2DProjLodEXT textureCubeLodEXT texture2DGradEXT
        texture2DProjGradEXT textureCubeGradEXT`),
    ],
    [
      oldDesktop,
      oldLookUps(`texture1D texture1DProj texture1DLod texture1DProjLod texture3D texture3DProj
        texture3DLod texture3DProjLod texture2DRect texture2DRectProj shadow1D shadow1DProj
        shadow1DLod shadow1DProjLod shadow2D shadow2DProj shadow2DLod shadow2DProjLod shadow2DRect
        shadow2DRectProj`),
    ],
    [
      `${oldDesktop} & ARB_shader_texture_lod`,
      oldLookUps("texture2DGradARB texture2DProjGradARB texture3DGradARB textureCubeGradARB"),
    ],
  ];
}
