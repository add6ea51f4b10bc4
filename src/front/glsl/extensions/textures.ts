// Sparse textures, images of 64 bits, and what AMD and NV add to textures and images.
import { NOWHERE } from "../../../base/sources.js";
import { encodeImageOptions, type ImageOptions } from "../../../ir/images.js";
import {
  BOOL,
  F32,
  I32,
  I64,
  imageOf,
  type ImageShape,
  Member,
  structOf,
  type Type,
  U32,
  U64,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { Dim, ImageFormat, Op } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import type { Expression } from "../../shared/tree.js";
import { byValue, pairOf, splitPair, storeOutput } from "../builtins/call.js";
import { imageRow, locator, read, texelVectorOf, write } from "../builtins/images.js";
import type { Build, Overload, OverloadsFor, Row } from "../builtins/row.js";
import {
  type Feature,
  imageTypeOf,
  type TextureSignature,
  textureSignatures,
} from "../builtins/texture-signatures.js";
import { afterArguments, hasLevels, imageOfSampler, lookUps } from "../builtins/textures.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { DERIVATIVES } from "../language/features.js";
import { SHAPES, typeName } from "../language/type-names.js";
import type { Family } from "./family.js";

const SPARSE = "ARB_sparse_texture2";
const CLAMP = "ARB_sparse_texture_clamp";
const WIDE = "EXT_shader_image_int64";
const GATHER = "AMD_texture_gather_bias_lod";
const IMAGE_LEVELS = "AMD_shader_image_load_store_lod";
const FRAGMENT_MASK = "AMD_shader_fragment_mask";
const FOOTPRINT = "NV_shader_texture_footprint";

/** With `hasLevel`, a level follows the coordinate. */
function sparseLoad(hasLevel: boolean): OverloadsFor {
  return (image) => {
    const dim = image.image?.dim;
    if (
      dim === Dim.Dim1D ||
      dim === Dim.Buffer ||
      (hasLevel && !hasLevels(image.image as ImageShape))
    )
      return [];
    const texel = texelVectorOf(image);
    const overload = byValue(
      I32,
      [...locator(image), ...(hasLevel ? [I32] : []), texel],
      (site) => {
        const { args } = site;
        return splitPair(
          site,
          read(site, Op.ImageSparseRead, pairOf(I32, texel), hasLevel ? args[2] : undefined),
          args[args.length - 1],
        );
      },
    );
    return [{ ...overload, passing: [...overload.passing.slice(1), Passing.Out] }];
  };
}

const atLevel =
  (overload: (image: Type) => Overload): OverloadsFor =>
  (image) =>
    hasLevels(image.image as ImageShape) ? [overload(image)] : [];

const loadLevel = (image: Type): Overload =>
  byValue(texelVectorOf(image), [...locator(image), I32], (site) =>
    read(site, Op.ImageRead, site.result, site.args[2]),
  );

const storeLevel = (image: Type): Overload =>
  byValue(VOID, [...locator(image), I32, texelVectorOf(image)], (site) =>
    write(site, site.args[2]),
  );

/** A gather of colours, from a texture that has levels. */
function gathers(features: Feature, sampler: Type): TextureSignature[] {
  const shape = sampler.image as ImageShape;
  return shape.depth || !hasLevels(shape) ? [] : textureSignatures(features, sampler);
}

const biasedGathers = (features: Feature, sampler: Type): TextureSignature[] =>
  gathers(features, sampler)
    .filter(({ parameters }) => parameters.at(-1)?.[0] === "component")
    .map(({ parameters, availability }) => ({
      parameters: [...parameters, ["bias", F32]],
      availability,
    }));

function fragmentFetch(op: Op, hasIndex: boolean): OverloadsFor {
  return (sampler) => {
    const { multisampled, dim, storage, arrayed } = sampler.image as ImageShape;
    const isAttachment = dim === Dim.SubpassData;
    if (!multisampled || (storage && !isAttachment)) return [];
    const parameters = [
      sampler,
      ...(isAttachment ? [] : [vectorOf(I32, arrayed ? 3 : 2)]),
      ...(hasIndex ? [U32] : []),
    ];
    const fetch: Build = ({ tree, result, args: [first, ...rest] }) =>
      tree.operation(op, result, [
        imageOfSampler(tree, first),
        ...(isAttachment ? [tree.filled(vectorOf(I32, 2), 0)] : []),
        ...rest,
      ]);
    return [byValue(hasIndex ? texelVectorOf(imageTypeOf(sampler)) : U32, parameters, fetch)];
  };
}

const wideImages = (): Type[] =>
  SHAPES.filter(([, dim]) => dim !== Dim.SubpassData).flatMap(([, dim, arrayed, multisampled]) =>
    [I64, U64].map((texel) =>
      imageOf(texel, {
        dim,
        depth: 0,
        arrayed,
        multisampled,
        storage: true,
        format: ImageFormat.Unknown,
      }),
    ),
  );

function footprintType(axes: number): Type {
  const position = vectorOf(U32, axes);
  const members = {
    anchor: position,
    offset: position,
    mask: vectorOf(U32, 2),
    lod: U32,
    granularity: U32,
  };
  return structOf(
    `gl_TextureFootprint${axes}DNV`,
    Object.entries(members).map(([name, type]) => new Member(name, type, NOWHERE)),
  );
}

type Option = "lod" | "gradientX" | "gradientY" | "minLod";

/** The options that each function takes after its coordinate. */
const FOOTPRINTS: Record<string, readonly Option[]> = {
  "": [],
  Clamp: ["minLod"],
  Lod: ["lod"],
  Grad: ["gradientX", "gradientY"],
  GradClamp: ["gradientX", "gradientY", "minLod"],
};

function footprintRows(footprint: Type): Row[] {
  const axes = footprint.members[0].type.count;
  const both = structOf("", [new Member("", BOOL, NOWHERE), ...footprint.members]);
  return Object.entries(FOOTPRINTS).map(([name, options]): Row => {
    const output = options.length + 4;
    const implementation: Build = (site) => {
      const { tree, args } = site;
      const given: ImageOptions<Expression> = { bias: args[output + 1] };
      options.forEach((option, i) => (given[option] = args[2 + i]));
      const operands = [
        ...args.slice(0, 2),
        ...args.slice(output - 2, output),
        ...encodeImageOptions(given, (mask) => tree.literal(mask)),
      ];
      return tree.bind(tree.operation(Op.ImageSampleFootprintNV, both, operands), (result) => {
        const parts = footprint.members.map((_, i) => tree.member(result, i + 1));
        return tree.sequence([
          storeOutput(site, args[output], tree.construct(footprint, parts)),
          tree.member(result, 0),
        ]);
      });
    };
    const types = options
      .map((option) => (option.startsWith("gradient") ? `vec${axes}, ` : "float, "))
      .join("");
    const signatures = ["", "i", "u"].flatMap((prefix) =>
      (/Lod|Grad/.test(name) ? [""] : ["", ", float"]).map(
        (bias) =>
          `bool (${prefix}sampler${axes}D, vec${axes}, ${types}int, bool, out ${footprint.name}${bias})`,
      ),
    );
    return [
      `textureFootprint${name}NV`,
      signatures.join("; "),
      (site) => afterArguments(site, true, output, implementation),
    ];
  });
}

export function textures(): Family {
  const footprints = [footprintType(2), footprintType(3)];
  return {
    extensions: [
      ["110", `${SPARSE} ${CLAMP} ${GATHER} ${IMAGE_LEVELS} ${FRAGMENT_MASK}`],
      [NOT_WEBGL, `${FOOTPRINT} ${WIDE}`],
    ],
    types: [
      ...wideImages().map((type) => [typeName(type), WIDE, type] as const),
      ...footprints.map((type) => [type.name, FOOTPRINT, type] as const),
    ],
    functions: [
      [
        SPARSE,
        [
          ...lookUps(`sparseTextureARB sparseTextureLodARB sparseTextureOffsetARB sparseTexelFetchARB
          sparseTexelFetchOffsetARB sparseTextureLodOffsetARB sparseTextureGradARB
          sparseTextureGradOffsetARB sparseTextureGatherARB sparseTextureGatherOffsetARB
          sparseTextureGatherOffsetsARB`),
          imageRow("sparseImageLoadARB", sparseLoad(false)),
        ],
      ],
      [
        `${SPARSE} ${CLAMP}`,
        [["sparseTexelsResidentARB", "bool (int)", Op.ImageSparseTexelsResident]],
      ],
      [
        CLAMP,
        lookUps(`textureGradClampARB textureGradOffsetClampARB sparseTextureGradClampARB
        sparseTextureGradOffsetClampARB`),
      ],
      [
        `${CLAMP} & ${DERIVATIVES}`,
        lookUps(
          "textureClampARB textureOffsetClampARB sparseTextureClampARB sparseTextureOffsetClampARB",
        ),
      ],

      [
        GATHER,
        lookUps(
          "textureGatherLodAMD textureGatherLodOffsetAMD textureGatherLodOffsetsAMD",
          gathers,
        ),
      ],
      [
        `${GATHER} & ${SPARSE}`,
        lookUps(
          "sparseTextureGatherLodAMD sparseTextureGatherLodOffsetAMD sparseTextureGatherLodOffsetsAMD",
          gathers,
        ),
      ],
      [
        `${GATHER} & ${DERIVATIVES}`,
        lookUps("textureGather textureGatherOffset textureGatherOffsets", biasedGathers),
      ],
      [
        `${GATHER} & ${SPARSE} & ${DERIVATIVES}`,
        lookUps(
          "sparseTextureGatherARB sparseTextureGatherOffsetARB sparseTextureGatherOffsetsARB",
          biasedGathers,
        ),
      ],
      [
        IMAGE_LEVELS,
        [
          imageRow("imageLoadLodAMD", atLevel(loadLevel)),
          imageRow("imageStoreLodAMD", atLevel(storeLevel)),
          imageRow("sparseImageLoadLodAMD", sparseLoad(true)),
        ],
      ],
      [
        FRAGMENT_MASK,
        [
          ["fragmentMaskFetchAMD", fragmentFetch(Op.FragmentMaskFetchAMD, false)],
          ["fragmentFetchAMD", fragmentFetch(Op.FragmentFetchAMD, true)],
        ],
      ],
      [FOOTPRINT, footprints.flatMap(footprintRows)],
    ],
  };
}
