// What extensions add to fragment shaders: barycentrics, rates, interlocks, tests and tile images.
import { fail } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { F32, I32, imageOf, type Type, U32, withoutArrays } from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  Dim,
  ExecutionMode,
  ImageFormat,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Role, Variable } from "../../shared/tree.js";
import type { Group, Row, VariableGroup } from "../builtins/row.js";
import { interpolate } from "../builtins/stage-functions.js";
import { NOT_WEBGL, type WordGroup } from "../language/extensions.js";
import type { Availability } from "../language/language.js";
import { Mark, qualifierWord, Storage } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { extended, type Family } from "./family.js";
import { VERTEX_COUNTS } from "./primitives.js";

const INTERLOCK = "ARB_fragment_shader_interlock";
const BARYCENTRICS = "EXT_fragment_shader_barycentric";
const NV_BARYCENTRICS = "NV_fragment_shader_barycentric";
const EXPLICIT = "AMD_shader_explicit_vertex_parameter";
const DENSITY = "EXT_fragment_invocation_density";
const RATE = "EXT_fragment_shading_rate";
const NV_RATE = "NV_shading_rate_image";
const POST_DEPTH = "ARB_post_depth_coverage EXT_post_depth_coverage";
const EARLY_AND_LATE = "AMD_shader_early_and_late_fragment_tests";
const TILES = "EXT_shader_tile_image";
const BLENDING = "KHR_blend_equation_advanced";

/** The qualifiers of one setting exclude one another. */
const MODES: readonly (readonly [Availability, name: string, ExecutionMode, setting?: string])[] = [
  [POST_DEPTH, "post_depth_coverage", ExecutionMode.PostDepthCoverage],
  [INTERLOCK, "pixel_interlock_ordered", ExecutionMode.PixelInterlockOrderedEXT, "interlock"],
  [INTERLOCK, "pixel_interlock_unordered", ExecutionMode.PixelInterlockUnorderedEXT, "interlock"],
  [INTERLOCK, "sample_interlock_ordered", ExecutionMode.SampleInterlockOrderedEXT, "interlock"],
  [INTERLOCK, "sample_interlock_unordered", ExecutionMode.SampleInterlockUnorderedEXT, "interlock"],
  [
    NV_RATE,
    "shading_rate_interlock_ordered",
    ExecutionMode.ShadingRateInterlockOrderedEXT,
    "interlock",
  ],
  [
    NV_RATE,
    "shading_rate_interlock_unordered",
    ExecutionMode.ShadingRateInterlockUnorderedEXT,
    "interlock",
  ],
  [EARLY_AND_LATE, "early_and_late_fragment_tests_amd", ExecutionMode.EarlyAndLateFragmentTestsAMD],
  [
    EARLY_AND_LATE,
    "stencil_ref_unchanged_front_amd",
    ExecutionMode.StencilRefUnchangedFrontAMD,
    "front",
  ],
  [
    EARLY_AND_LATE,
    "stencil_ref_greater_front_amd",
    ExecutionMode.StencilRefGreaterFrontAMD,
    "front",
  ],
  [EARLY_AND_LATE, "stencil_ref_less_front_amd", ExecutionMode.StencilRefLessFrontAMD, "front"],
  [
    EARLY_AND_LATE,
    "stencil_ref_unchanged_back_amd",
    ExecutionMode.StencilRefUnchangedBackAMD,
    "back",
  ],
  [EARLY_AND_LATE, "stencil_ref_greater_back_amd", ExecutionMode.StencilRefGreaterBackAMD, "back"],
  [EARLY_AND_LATE, "stencil_ref_less_back_amd", ExecutionMode.StencilRefLessBackAMD, "back"],
  [TILES, "non_coherent_color_attachment_readext", ExecutionMode.NonCoherentColorAttachmentReadEXT],
  [TILES, "non_coherent_depth_attachment_readext", ExecutionMode.NonCoherentDepthAttachmentReadEXT],
  [
    TILES,
    "non_coherent_stencil_attachment_readext",
    ExecutionMode.NonCoherentStencilAttachmentReadEXT,
  ],
];

const BLEND_EQUATIONS = `multiply screen overlay darken lighten colordodge colorburn hardlight softlight difference
  exclusion hsl_hue hsl_saturation hsl_color hsl_luminosity all_equations`;

const inputs = (): VariableGroup[] => [
  [
    "fragment",
    [
      ["BaryCoordEXT", "vec3", BuiltIn.BaryCoordKHR, BARYCENTRICS],
      ["BaryCoordNoPerspEXT", "vec3", BuiltIn.BaryCoordNoPerspKHR, BARYCENTRICS],
      ["BaryCoordNV", "vec3", BuiltIn.BaryCoordKHR, NV_BARYCENTRICS],
      ["BaryCoordNoPerspNV", "vec3", BuiltIn.BaryCoordNoPerspKHR, NV_BARYCENTRICS],
      ["FragSizeEXT", "ivec2", BuiltIn.FragSizeEXT, DENSITY],
      ["FragInvocationCountEXT", "int", BuiltIn.FragInvocationCountEXT, DENSITY],
      ["FragmentSizeNV", "ivec2", BuiltIn.FragSizeEXT, NV_RATE],
      ["InvocationsPerPixelNV", "int", BuiltIn.FragInvocationCountEXT, NV_RATE],
      ["ShadingRateEXT", "int", BuiltIn.ShadingRateKHR, RATE],
      [
        "FragFullyCoveredNV",
        "bool",
        BuiltIn.FullyCoveredEXT,
        "NV_conservative_raster_underestimation",
      ],
    ],
  ],
  [
    `fragment & ${EXPLICIT}`,
    [
      ["BaryCoordNoPerspAMD", "vec2", BuiltIn.BaryCoordNoPerspAMD],
      ["BaryCoordNoPerspCentroidAMD", "vec2", BuiltIn.BaryCoordNoPerspCentroidAMD],
      ["BaryCoordNoPerspSampleAMD", "vec2", BuiltIn.BaryCoordNoPerspSampleAMD],
      ["BaryCoordSmoothAMD", "vec2", BuiltIn.BaryCoordSmoothAMD],
      ["BaryCoordSmoothCentroidAMD", "vec2", BuiltIn.BaryCoordSmoothCentroidAMD],
      ["BaryCoordSmoothSampleAMD", "vec2", BuiltIn.BaryCoordSmoothSampleAMD],
      ["BaryCoordPullModelAMD", "vec3", BuiltIn.BaryCoordPullModelAMD],
    ],
  ],
];

function attachmentOf(texel: Type): Type {
  const flags = { arrayed: false, multisampled: false, storage: true };
  return imageOf(texel, {
    dim: Dim.TileImageDataEXT,
    depth: 0,
    format: ImageFormat.Unknown,
    ...flags,
  });
}

const functions = (): Group[] => [
  [
    `fragment & ${INTERLOCK}`,
    [
      ["beginInvocationInterlockARB", "void ()", Op.BeginInvocationInterlockEXT],
      ["endInvocationInterlockARB", "void ()", Op.EndInvocationInterlockEXT],
    ],
  ],
  [
    `fragment & ${EXPLICIT}`,
    [
      [
        "interpolateAtVertexAMD",
        "H (ref H, const uint); W (ref W, const uint)",
        interpolate(extended("SPV_AMD_shader_explicit_vertex_parameter", 1)),
      ],
    ],
  ],
  [
    `fragment & ${TILES}`,
    [
      ...["", "i", "u"].map((prefix): Row => [
        "colorAttachmentReadEXT",
        `${prefix}vec4 (${prefix}attachmentEXT); ${prefix}vec4 (${prefix}attachmentEXT, int)`,
        Op.ColorAttachmentReadEXT,
      ]),
      ["depthAttachmentReadEXT", "float (); float (int)", Op.DepthAttachmentReadEXT],
      ["stencilAttachmentReadEXT", "uint (); uint (int)", Op.StencilAttachmentReadEXT],
    ],
  ],
];

function checkTileImage({ type, storage, role, position }: Variable, { layout }: Qualifiers): void {
  const isAttachment = withoutArrays(type).image?.dim === Dim.TileImageDataEXT;
  if (role === Role.Global && isAttachment !== (storage === StorageClass.TileImageEXT))
    fail("bad-type", "an attachment, and nothing else, is declared with tileImageEXT", position);
  if (storage === StorageClass.TileImageEXT && !layout.take("location"))
    fail("bad-layout", "a tile image needs a location", position);
}

export function fragments(): Family {
  const blendLayouts = BLEND_EQUATIONS.split(/\s+/).map((name) => `blend_support_${name}`);
  return {
    extensions: [
      [
        NOT_WEBGL,
        `${BARYCENTRICS} ${NV_BARYCENTRICS} ${DENSITY} ${RATE} ${NV_RATE} ${TILES} ${BLENDING}
        EXT_post_depth_coverage`,
      ],
      [
        "110",
        `${INTERLOCK} ${EXPLICIT} ${EARLY_AND_LATE} ARB_post_depth_coverage ARB_shader_stencil_export
        NV_conservative_raster_underestimation NV_sample_mask_override_coverage`,
      ],
    ],
    types: [
      ["attachmentEXT", TILES, attachmentOf(F32)],
      ["iattachmentEXT", TILES, attachmentOf(I32)],
      ["uattachmentEXT", TILES, attachmentOf(U32)],
    ],
    qualifiers: [
      qualifierWord("pervertexEXT", BARYCENTRICS, { mark: Mark.PerVertex }),
      qualifierWord("pervertexNV", NV_BARYCENTRICS, { mark: Mark.PerVertex }),
      qualifierWord("__explicitInterpAMD", EXPLICIT, { mark: Mark.Explicit }),
      qualifierWord("tileImageEXT", TILES, {
        exchange: { storage: StorageClass.TileImageEXT, stages: "fragment", holdsHandles: true },
      }),
    ],
    layouts: [
      ...MODES.map(([availability, name]): WordGroup => [availability, name]),
      [`${BLENDING} & fragment`, blendLayouts.join(" ")],
      ["NV_sample_mask_override_coverage", "override_coverage"],
    ],
    inputModes: MODES.map(([, name, mode, setting]) => [name, "fragment", mode, setting]),
    decorations: [["override_coverage", Decoration.OverrideCoverageNV, StorageClass.Output]],
    arraySizes: [["fragment", () => VERTEX_COUNTS.triangles]],
    inputs: inputs(),
    outputs: [
      [
        `vertex geometry & ${RATE}`,
        [["PrimitiveShadingRateEXT", "int", BuiltIn.PrimitiveShadingRateKHR]],
      ],
      [
        "fragment & ARB_shader_stencil_export",
        [["FragStencilRefARB", "int", BuiltIn.FragStencilRefEXT]],
      ],
    ],
    constants: [
      [
        RATE,
        "int",
        `ShadingRateFlag2VerticalPixelsEXT=1 ShadingRateFlag4VerticalPixelsEXT=2
        ShadingRateFlag2HorizontalPixelsEXT=4 ShadingRateFlag4HorizontalPixelsEXT=8`,
      ],
    ],
    functions: functions(),
    needs: [
      [NV_BARYCENTRICS, /^(gl_BaryCoord\w*|pervertex)NV$/, "SPV_NV_fragment_shader_barycentric"],
      [NV_RATE, /^gl_(FragmentSize|InvocationsPerPixel)NV$/, "SPV_NV_shading_rate"],
      [
        EXPLICIT,
        /^interpolateAtVertexAMD$/,
        "SPV_AMD_shader_explicit_vertex_parameter",
        Capability.InterpolationFunction,
      ],
    ],

    declaration({ cursor }, { storage, layout }) {
      // Vulkan needs no promise of which equations will be used.
      if (storage === Storage.Out && cursor.at(Token.Semicolon)) layout.take(blendLayouts);
      return undefined;
    },

    qualify({ stageLayout }, target, qualifiers) {
      if (target instanceof Variable) checkTileImage(target, qualifiers);
      if (decorationValue(target, Decoration.BuiltIn) !== BuiltIn.FragStencilRefEXT) return;
      for (const [, name, mode] of MODES)
        if (name.startsWith("stencil") && qualifiers.layout.take(name)) stageLayout.addMode(mode);
    },

    finish({ stageLayout, builtIns }) {
      if (builtIns.has("gl_FragStencilRefARB"))
        stageLayout.addMode(ExecutionMode.StencilRefReplacingEXT);
      if (stageLayout.has("post_depth_coverage"))
        stageLayout.addMode(ExecutionMode.EarlyFragmentTests);
    },
  };
}
