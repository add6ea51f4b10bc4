import { type Allowance, APPROXIMATIONS } from "../base/approximations.js";
import { lazy } from "../base/lazy.js";
import { allStages, type Stage } from "../base/stage.js";
import type { HlslLayout, HlslShifts } from "../front/hlsl/options.js";
import { EXECUTION_MODES, type ExecutionModeName } from "../lower/program/execution-modes.js";
import type { BindingPlace } from "../lower/program/place-bindings.js";
import { BINDING_KINDS, type BindingShift } from "../lower/program/shift-bindings.js";
import { SpirvVersion, type Target, TARGETS } from "../spirv/version.js";
import { isRecord, listOf, ofType, oneOf, type OptionRule, type OptionRules } from "./options.js";

export type InputLanguage = "glsl" | "hlsl" | "wgsl" | "spirv";
export type OutputLanguage = "spirv" | "wgsl" | "glsl" | "essl" | "hlsl" | "msl";
export type Dialect = "vulkan" | "webgl" | "shadertoy" | "opengl";

export const SHADER_MODELS = [
  "5.0",
  "5.1",
  "6.0",
  "6.1",
  "6.2",
  "6.3",
  "6.4",
  "6.5",
  "6.6",
  "6.7",
  "6.8",
  "6.9",
] as const;
export type ShaderModel = (typeof SHADER_MODELS)[number];

export const GLSL_VERSIONS = ["330", "400", "410", "420", "430", "440", "450", "460"] as const;
export type GlslVersion = (typeof GLSL_VERSIONS)[number];

export const ESSL_VERSIONS = ["100", "300", "310", "320"] as const;
export type EsslVersion = (typeof ESSL_VERSIONS)[number];

export const MSL_VERSIONS = ["2.1", "2.2", "2.3", "2.4", "3.0", "3.1", "3.2", "4.0"] as const;
export type MslVersion = (typeof MSL_VERSIONS)[number];

/** Source text, or SPIR-V as words, as bytes in either order, or as assembly text. */
export type Input = string | Uint32Array | Uint8Array | ArrayBuffer;

/** Finds an included file. `system` is true for `<name>`. */
export type IncludeResolver = (
  name: string,
  fromFileName: string,
  options: { system: boolean },
) => { fileName: string; source: string } | undefined;

/** What `createCache` gives. */
export interface ShaderCache {
  readonly [Symbol.toStringTag]: "ShaderCache";
}

/** What every call takes. An option does nothing where it has no meaning. */
export interface Options {
  from?: InputLanguage;
  to?: OutputLanguage;
  /** Default: from `#pragma shader_stage`, or from `fileName`. */
  stage?: Stage;
  /** Default: `main` for GLSL, and every entry point of a module that can have several. */
  entryPoint?: string | readonly string[];
  /** For GLSL. Default: "webgl" with no `#version`, `100` or `300 es`, else "vulkan". */
  dialect?: Dialect;
  /** Default: the lowest Vulkan that the shader allows. SPIR-V input keeps its version. */
  target?: Target;
  /** The optional WGSL language features that may be used. */
  wgslFeatures?: readonly string[];
  /** From WGSL, and from HLSL to WGSL: `false` leaves indices and texel coordinates unchecked. */
  clampAccesses?: boolean;
  /** Used in diagnostics and passed to `include`. */
  fileName?: string;
  include?: IncludeResolver;
  /** Shares the work on headers among the calls that are given it. */
  cache?: ShaderCache;
  defines?: Record<string, string | number | boolean>;
  /** The differences from the source that the output may have: all of them, or these by name. */
  approximate?: Allowance;
  /** Refuses a lone stage that leaves a location or binding open which other stages may share. */
  explicitInterface?: boolean;
  optimize?: boolean | "speed" | "size";
  /** Makes specialization constants plain constants with these values. A key is a name or an id. */
  specializations?: Record<string, number | bigint | boolean>;
  /** Makes every other specialization constant a plain constant, with its default value. */
  freezeSpecializations?: boolean;
  /** When optimizing, drops the resources that the code no longer uses. */
  removeUnusedBindings?: boolean;
  /** Puts the source text and line numbers into SPIR-V. */
  debug?: boolean | "source";
  /** For GLSL and HLSL: exports and imports functions, and needs no entry point. */
  library?: boolean;
  /** Leaves names out of SPIR-V. */
  strip?: boolean;
  /** Negates the Y of the position that a vertex, evaluation, geometry or mesh shader gives. */
  invertY?: boolean;
  /** Adjusts depth and Y so that the shader draws to this surface as it did under its own API. */
  keepConventions?: "canvas" | "texture";
  /** Leaves spaces and long names out of text output. The interface keeps its names. */
  minify?: boolean;
  /** Carries the source's comments over into text output. */
  comments?: boolean;
  /** For WGSL: writes for WebGPU's compatibility mode. */
  compatibility?: boolean;
  /** For WGSL: the shaders draw points of any size, each as an instance of two triangles. */
  points?: boolean;
  /** The sizes of arrays of resources, by name, whatever their source says. */
  arraySizes?: Record<string, number>;
  /** For WGSL: what a split sampler adds to its texture's binding. Default: 256. */
  samplerBindingOffset?: number;
  /** For WGSL and HLSL output: the uniform buffer that push constants become. Default: group 0, binding 255. */
  pushConstants?: { group: number; binding: number };
  /** For WGSL: the formats of storage images and texel buffers, by name, such as `{ result: "rgba8unorm" }`. */
  storageFormats?: Record<string, string>;
  /** Puts the resources of these names at these places, whatever their source says. */
  bindings?: Record<string, BindingPlace>;
  /** Moves bindings, given or assigned, by the kind of their resource. */
  bindingShifts?: readonly BindingShift[];
  /** For HLSL: what to add to the registers of each letter, in every space or by space. */
  registerShifts?: HlslShifts;
  /** For HLSL: how buffers are laid out. Default: "vulkan", which is DXC's default. */
  hlslLayout?: HlslLayout;
  /** For HLSL: matrices are stored row by row unless they say otherwise. */
  hlslRowMajor?: boolean;
  /** For HLSL: `half` and the `min16` types are 16 bits wide. */
  hlsl16BitTypes?: boolean;
  /** For HLSL: the edition of the language. Default: 2021. */
  hlslVersion?: 2018 | 2021;
  /** For HLSL: what input's `__SHADER_TARGET_…` macros say, and what output may use. Default: "6.6". */
  shaderModel?: ShaderModel;
  /** For HLSL output: adds the `[[vk::…]]` attributes with which DXC can compile it for Vulkan too. */
  hlslVulkanAttributes?: boolean;
  /** For HLSL output: every storage buffer is a `ByteAddressBuffer`. */
  hlslByteBuffers?: boolean;
  /** For HLSL output: the semantics of vertex attributes, by name or location. Default: `TEXCOORD` and the location. */
  hlslSemantics?: Record<string, string>;
  /** For HLSL output: no draw has a first vertex, a base vertex or a first instance but 0. */
  drawsFromZero?: boolean;
  /** For HLSL output: the control points in the patch that a tessellation stage takes. */
  patchSize?: number;
  /** For HLSL input: a pixel's `SV_Position.w` is Direct3D's. Default: only with `keepConventions`. */
  directxPositionW?: boolean;
  /** From HLSL to SPIR-V: `SV_VertexID` does not include the draw's base vertex. */
  directxVertexId?: boolean;
  /** From HLSL to SPIR-V: `SV_InstanceID` does not include the draw's first instance. */
  directxInstanceId?: boolean;
  /** From HLSL to SPIR-V: storage images declare no format, unless atomics need one. */
  hlslUnknownFormats?: boolean;
  /** From HLSL to SPIR-V: modes that every entry point gets. */
  executionModes?: readonly ExecutionModeName[];
  /** From GLSL to SPIR-V: `min`, `max` and `clamp` give the other operand where one is a NaN. */
  nanClamp?: boolean;
  /** From GLSL or HLSL to SPIR-V. Default: "demote" from SPIR-V 1.6 on, else "terminate". */
  discard?: "demote" | "terminate";
  /** For GLSL output: writes this version for desktop OpenGL. Default: Vulkan's GLSL. */
  glslVersion?: GlslVersion;
  /** For ESSL output. Default: "300". */
  esslVersion?: EsslVersion;
  /** For OpenGL: uniform blocks and push constants become plain uniforms. */
  looseUniforms?: boolean;
  /** For MSL: the newest version that the output may need. Default: any. */
  mslVersion?: MslVersion;
  /** For MSL: the resources of each group are in an argument buffer. */
  mslArgumentBuffers?: boolean;
  /** For MSL: the indices of resources, by name or by `"binding@group"`. */
  mslBindings?: Record<string, { buffer?: number; texture?: number; sampler?: number }>;
  /** For MSL: the index of the buffer that holds the sizes of the others. Default: 30. */
  mslBufferSizes?: number;
}

export interface CompileOptions<To extends OutputLanguage = OutputLanguage> extends Options {
  from: InputLanguage;
  to: To;
}

const isDefinition = (value: unknown): boolean =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean";

const isScalar = (value: unknown): boolean =>
  typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";

const isWord = (value: unknown): boolean => typeof value === "number" && value >>> 0 === value;

const isPlace = (value: unknown): boolean =>
  isRecord(value) && isWord(value.group) && isWord(value.binding);

const isIndices = (value: unknown): boolean =>
  isRecord(value) &&
  Object.entries(value).every(
    ([table, index]) => /^(buffer|texture|sampler)$/.test(table) && isWord(index),
  );

function isBindingShift(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const { kind, shift, group = 0, ...others } = value;
  const isKind = oneOf(BINDING_KINDS).accepts(kind);
  return isKind && isWord(shift) && isWord(group) && Object.keys(others).length === 0;
}

/** For an option that only other routes read. `optionRules` has its real rule. */
const ELSEWHERE: OptionRule = { expected: "anything", accepts: () => true };

/** Those that every import takes. */
export const commonRules = lazy(
  () =>
    ({
      from: oneOf(["glsl", "hlsl", "wgsl", "spirv"]),
      to: oneOf(["spirv", "wgsl", "glsl", "essl", "hlsl", "msl"]),
      stage: oneOf(allStages()),
      entryPoint: {
        expected: "a string, or an array of one or more",
        accepts: (value) => {
          const names = [value].flat();
          return names.length > 0 && names.every((name) => typeof name === "string");
        },
      },
      dialect: oneOf(["vulkan", "webgl", "shadertoy", "opengl"]),
      target: ELSEWHERE,
      wgslFeatures: {
        expected: "an array of strings",
        accepts: (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
      },
      clampAccesses: ofType("boolean"),
      fileName: ofType("string"),
      include: ofType("function"),
      cache: {
        expected: "what createCache gives",
        accepts: (value) => Object.prototype.toString.call(value) === "[object ShaderCache]",
      },
      defines: {
        expected: "an object of strings, numbers and booleans",
        accepts: (value) => isRecord(value) && Object.values(value).every(isDefinition),
      },
      approximate: {
        expected: `a boolean, or an array of names, each ${oneOf(APPROXIMATIONS).expected}`,
        accepts: (value) =>
          typeof value === "boolean" ||
          (Array.isArray(value) && value.every(oneOf(APPROXIMATIONS).accepts)),
      },
      optimize: oneOf([true, false, "speed", "size"]),
      specializations: ELSEWHERE,
      freezeSpecializations: ofType("boolean"),
      removeUnusedBindings: ofType("boolean"),
      debug: oneOf([true, false, "source"]),
      strip: ofType("boolean"),
      invertY: ofType("boolean"),
      keepConventions: oneOf(["canvas", "texture"]),
      minify: ofType("boolean"),
      samplerBindingOffset: { expected: "a whole number", accepts: isWord },
      pushConstants: { expected: "{ group, binding }", accepts: isPlace },
      storageFormats: {
        expected: "an object of format names",
        accepts: (value) =>
          isRecord(value) && Object.values(value).every((name) => typeof name === "string"),
      },
      registerShifts: ELSEWHERE,
      hlslLayout: ELSEWHERE,
      hlslRowMajor: ofType("boolean"),
      hlsl16BitTypes: ofType("boolean"),
      bindingShifts: {
        expected: `an array of { kind, shift, group? }, with kind ${oneOf(BINDING_KINDS).expected}`,
        accepts: (value) => Array.isArray(value) && value.every(isBindingShift),
      },
    }) satisfies Partial<OptionRules<Options>>,
);

export const optionRules = lazy((): OptionRules<Options> => ({
  ...commonRules(),
  target: oneOf(Object.keys(TARGETS)),
  registerShifts: {
    expected: "{ b, t, s, u }, each a whole number or an object of them by space",
    accepts: (value) =>
      isRecord(value) &&
      Object.entries(value).every(
        ([letter, shift]) =>
          /^[btsu]$/.test(letter) &&
          (isRecord(shift) ? Object.values(shift) : [shift]).every(isWord),
      ),
  },
  hlslLayout: oneOf(["vulkan", "directx", "opengl", "scalar"]),
  specializations: {
    expected: "an object of numbers, bigints and booleans",
    accepts: (value) => isRecord(value) && Object.values(value).every(isScalar),
  },
  explicitInterface: ofType("boolean"),
  library: ofType("boolean"),
  comments: ofType("boolean"),
  compatibility: ofType("boolean"),
  points: ofType("boolean"),
  arraySizes: {
    expected: "an object of whole numbers above 0",
    accepts: (value) =>
      isRecord(value) && Object.values(value).every((size) => size && isWord(size)),
  },
  bindings: {
    expected: "an object of { group, binding }",
    accepts: (value) => isRecord(value) && Object.values(value).every(isPlace),
  },
  hlslVersion: oneOf([2018, 2021]),
  shaderModel: oneOf(SHADER_MODELS),
  hlslVulkanAttributes: ofType("boolean"),
  hlslByteBuffers: ofType("boolean"),
  hlslSemantics: {
    expected: "an object of identifiers",
    accepts: (value) =>
      isRecord(value) && Object.values(value).every((name) => /^[a-z]\w*$/i.test(name as string)),
  },
  drawsFromZero: ofType("boolean"),
  patchSize: {
    expected: "from 1 to 32",
    accepts: (value) => isWord(value) && (Number(value) - 1) >> 5 === 0,
  },
  directxPositionW: ofType("boolean"),
  directxVertexId: ofType("boolean"),
  directxInstanceId: ofType("boolean"),
  hlslUnknownFormats: ofType("boolean"),
  executionModes: listOf(oneOf(Object.keys(EXECUTION_MODES))),
  nanClamp: ofType("boolean"),
  discard: oneOf(["demote", "terminate"]),
  glslVersion: oneOf(GLSL_VERSIONS),
  esslVersion: oneOf(ESSL_VERSIONS),
  looseUniforms: ofType("boolean"),
  mslVersion: oneOf(MSL_VERSIONS),
  mslArgumentBuffers: ofType("boolean"),
  mslBindings: {
    expected: "an object of { buffer, texture, sampler }",
    accepts: (value) => isRecord(value) && Object.values(value).every(isIndices),
  },
  mslBufferSizes: { expected: "a whole number", accepts: isWord },
}));

/** For the languages other than HLSL, which give one entry point or all. */
export function oneEntryPoint({ entryPoint }: Options): string | undefined {
  if (typeof entryPoint !== "object") return entryPoint;
  if (entryPoint.length === 1) return entryPoint[0];
  throw new TypeError('option "entryPoint" can name several functions only for HLSL');
}

/** Whether a `discard` in SPIR-V output leaves a helper invocation, as glslang and DXC decide. */
export const demotesInSpirv = ({ discard, target }: Options): boolean =>
  discard ? discard === "demote" : TARGETS[target ?? "spv1.0"].version >= SpirvVersion.V1_6;

/** For an import that has one route, so that `from` and `to` may be left out. */
export function onRoute<To extends OutputLanguage>(
  from: InputLanguage,
  to: To,
  options: Options,
): CompileOptions<To> {
  return { ...options, from: options.from ?? from, to: (options.to ?? to) as To };
}
