// The entry point `spirant/glsl-to-spirv`: `compile` and `link` for that route alone.
import { invertYWithMeshes } from "../lower/program/mesh-positions.js";
import { placeBindings } from "../lower/program/place-bindings.js";
import { onRoute, optionRules, type Options } from "./compile-options.js";
import {
  adaptInterface,
  checkExplicitInterface,
  fitCompatibilityMode,
  shareTessellationModes,
} from "./ends/adapter.js";
import { describer } from "./ends/describer.js";
import { toSpirv } from "./ends/to-spirv.js";
import { type LinkResult, linkWith, type Program } from "./link.js";
import { type CompileResult, compileWith, type Toolchain } from "./pipeline.js";
import { fromWholeGlsl } from "./whole-glsl.js";

export * from "./common.js";
export { createCache } from "./cache.js";
export type * from "../reflect/reflection.js";

const TOOLCHAIN: Toolchain = {
  rules: optionRules,
  frontEnds: { glsl: fromWholeGlsl },
  backEnds: { spirv: toSpirv },
  describer,
  placeBindings,
  adapter: { adaptInterface, checkExplicitInterface, fitCompatibilityMode, shareTessellationModes },
  invertY: invertYWithMeshes,
};

export function compile(source: string, options: Options = {}): CompileResult<"spirv"> {
  return compileWith(TOOLCHAIN, source, onRoute("glsl", "spirv", options));
}

export function link<Stages extends Program>(
  program: Stages,
  options: Options = {},
): LinkResult<Stages, "spirv"> {
  return linkWith(TOOLCHAIN, program, onRoute("glsl", "spirv", options));
}
