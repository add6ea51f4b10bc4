import { invertYWithMeshes } from "../lower/program/mesh-positions.js";
import { placeBindings } from "../lower/program/place-bindings.js";
import {
  type CompileOptions,
  type Input,
  optionRules,
  type OutputLanguage,
} from "./compile-options.js";
import {
  adaptInterface,
  checkExplicitInterface,
  fitCompatibilityMode,
  shareTessellationModes,
} from "./ends/adapter.js";
import { withComments } from "./ends/commenter.js";
import { describer } from "./ends/describer.js";
import { emulate } from "./ends/emulator.js";
import { fromHlsl } from "./ends/from-hlsl.js";
import { fromSpirv } from "./ends/from-spirv.js";
import { fromWgsl } from "./ends/from-wgsl.js";
import { optimizer } from "./ends/optimizer.js";
import {
  fitAtomicSigns,
  lowerForeignForms,
  extraExpansionOf,
  unpackHalves,
  removeContinues,
} from "./ends/text-extras.js";
import { toGlsl } from "./ends/to-glsl.js";
import { toHlsl } from "./ends/to-hlsl.js";
import { toMsl } from "./ends/to-msl.js";
import { toSpirv } from "./ends/to-spirv.js";
import { toWgsl } from "./ends/to-wgsl.js";
import {
  linkShadertoyWith,
  type ShadertoyOptions,
  type ShadertoyProgram,
} from "./link-shadertoy.js";
import { type LinkResult, linkWith, type Program } from "./link.js";
import { type CompileResult, compileWith, type Toolchain } from "./pipeline.js";
import { fromWholeGlsl } from "./whole-glsl.js";

export const EVERYTHING: Toolchain = {
  rules: optionRules,
  frontEnds: { glsl: fromWholeGlsl, hlsl: fromHlsl, spirv: fromSpirv, wgsl: fromWgsl },
  backEnds: {
    spirv: toSpirv,
    wgsl: toWgsl,
    glsl: toGlsl,
    essl: toGlsl,
    hlsl: toHlsl,
    msl: toMsl,
  },
  optimizer,
  placeBindings,
  invertY: invertYWithMeshes,
  describer,
  adapter: { adaptInterface, checkExplicitInterface, fitCompatibilityMode, shareTessellationModes },
  extras: {
    emulate,
    withComments,
    fitAtomicSigns,
    lowerForeignForms,
    extraExpansionOf,
    unpackHalves,
    removeContinues,
  },
};

/** Translates a shader. A bad shader throws a ShaderError, and a bad option a TypeError. */
export function compile<To extends OutputLanguage>(
  input: Input,
  options: CompileOptions<To>,
): CompileResult<To> {
  return compileWith(EVERYTHING, input, options);
}

/** Translates the stages of one program, with matching varyings and shared bindings. */
export function link<Stages extends Program, To extends OutputLanguage>(
  program: Stages,
  options: CompileOptions<To>,
): LinkResult<Stages, To> {
  return linkWith(EVERYTHING, program, options);
}

/** Makes a whole program from one of Shadertoy's tabs. */
export function linkShadertoy<To extends OutputLanguage = "wgsl">(
  source: string,
  options: ShadertoyOptions<To> = {},
): ShadertoyProgram<To> {
  return linkShadertoyWith(EVERYTHING, source, options);
}
