// The built-in constants, without their "gl_".
import { catalogTable } from "../language/catalog.js";
import { COMPUTE, IMAGES, MAX_DRAW_BUFFERS, SAMPLE_INTERPOLATION } from "../language/features.js";
import type { Availability } from "../language/language.js";
import type { ExtensionRows } from "../state/extensions.js";
import type { ConstantGroup } from "./row.js";

/** A limit is what most devices offer, since the compiler cannot know the one that will run it. */
const GROUPS: readonly ConstantGroup[] = [
  [
    "",
    "int",
    `MaxVertexAttribs=16 MaxVertexTextureImageUnits=16 MaxCombinedTextureImageUnits=80
    MaxTextureImageUnits=16 MaxVertexUniformVectors=256 MaxFragmentUniformVectors=256
    MaxVaryingVectors=15`,
  ],
  ["110 300es EXT_draw_buffers", "int", `MaxDrawBuffers=${MAX_DRAW_BUFFERS}`],
  ["100es..100es", "int", "MaxDrawBuffers=1"],
  ["130 300es", "int", "MinProgramTexelOffset=-8 MaxProgramTexelOffset=7"],
  ["300es", "int", "MaxVertexOutputVectors=16 MaxFragmentInputVectors=15"],
  ["130 EXT_clip_cull_distance", "int", "MaxClipDistances=8"],
  [
    "450 ARB_cull_distance EXT_clip_cull_distance",
    "int",
    "MaxCullDistances=8 MaxCombinedClipAndCullDistances=8",
  ],
  [
    "110",
    "int",
    `MaxVertexUniformComponents=1024 MaxFragmentUniformComponents=1024 MaxVaryingFloats=60
    MaxVaryingComponents=60 MaxVertexOutputComponents=64 MaxFragmentInputComponents=128
    MaxImageSamples=0
    MaxCombinedImageUnitsAndFragmentOutputs=8`,
  ],
  ["150 310es OES_sample_variables", "int", "MaxSamples=4"],
  [
    IMAGES,
    "int",
    `MaxImageUnits=8 MaxCombinedShaderOutputResources=8 MaxVertexImageUniforms=0
    MaxFragmentImageUniforms=8 MaxCombinedImageUniforms=8`,
  ],
  [
    COMPUTE,
    "int",
    "MaxComputeUniformComponents=1024 MaxComputeTextureImageUnits=16 MaxComputeImageUniforms=8",
  ],
  [
    COMPUTE,
    "ivec3",
    "MaxComputeWorkGroupCount=65535,65535,65535 MaxComputeWorkGroupSize=1024,1024,64",
  ],

  [
    SAMPLE_INTERPOLATION,
    "float",
    "MinFragmentInterpolationOffset=-0.5 MaxFragmentInterpolationOffset=0.4375",
  ],
  [SAMPLE_INTERPOLATION, "int", "FragmentInterpolationOffsetBits=4"],
  ["EXT_blend_func_extended", "int", "MaxDualSourceDrawBuffersEXT=1"],

  [
    "KHR_memory_scope_semantics",
    "int",
    `ScopeDevice=1 ScopeWorkgroup=2 ScopeSubgroup=3 ScopeInvocation=4 ScopeQueueFamily=5
    ScopeShaderCallEXT=6 SemanticsRelaxed=0 SemanticsAcquire=2 SemanticsRelease=4
    SemanticsAcquireRelease=8 SemanticsMakeAvailable=8192 SemanticsMakeVisible=16384
    SemanticsVolatile=32768 StorageSemanticsNone=0 StorageSemanticsBuffer=64
    StorageSemanticsShared=256 StorageSemanticsImage=2048 StorageSemanticsOutput=4096`,
  ],
];

export interface BuiltInConstant {
  readonly name: string;
  readonly type: string;
  readonly value: number | number[];
  readonly availability: Availability;
}

export const builtInConstants = /* @__PURE__ */ catalogTable(
  (rows: ExtensionRows | undefined): BuiltInConstant[] =>
    [...GROUPS, ...(rows?.constants ?? [])].flatMap(([availability, type, constants]) =>
      constants.split(/\s+/).map((constant) => {
        const [name, text] = constant.split("=");
        const value = text.includes(",") ? text.split(",").map(Number) : Number(text);
        return { name: `gl_${name}`, type, value, availability };
      }),
    ),
);
