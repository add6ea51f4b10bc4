// The entry point `spirant/glsl-to-wgsl`: `compile` and `link` for that route alone.
import { commonRules, onRoute, type Options } from "./compile-options.js";
import { fromGlsl } from "./ends/from-glsl.js";
import { toWgsl } from "./ends/to-wgsl.js";
import { type LinkResult, linkWith, type Program } from "./link.js";
import { type CompileResult, compileWith, type Toolchain } from "./pipeline.js";

export * from "./common.js";
export { type CompilationInfo, mapCompilationInfo } from "./compilation-info.js";
export type * from "../reflect/reflection.js";

const TOOLCHAIN: Toolchain = {
  rules: commonRules,
  frontEnds: { glsl: fromGlsl },
  backEnds: { wgsl: toWgsl },
};

export function compile(source: string, options: Options = {}): CompileResult<"wgsl"> {
  return compileWith(TOOLCHAIN, source, onRoute("glsl", "wgsl", options));
}

export function link<Stages extends Program>(
  program: Stages,
  options: Options = {},
): LinkResult<Stages, "wgsl"> {
  return linkWith(TOOLCHAIN, program, onRoute("glsl", "wgsl", options));
}
