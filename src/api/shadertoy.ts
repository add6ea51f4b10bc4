// The entry point `spirant/shadertoy`: `linkShadertoy`, with WGSL as its only output.
import { commonRules } from "./compile-options.js";
import { fromGlsl } from "./ends/from-glsl.js";
import { toWgsl } from "./ends/to-wgsl.js";
import {
  linkShadertoyWith,
  type ShadertoyOptions,
  type ShadertoyProgram,
} from "./link-shadertoy.js";
import type { Toolchain } from "./pipeline.js";

export * from "./common.js";
export type { ShadertoyOptions, ShadertoyProgram };

const TOOLCHAIN: Toolchain = {
  rules: commonRules,
  frontEnds: { glsl: fromGlsl },
  backEnds: { wgsl: toWgsl },
};

/** Makes a whole program from one of Shadertoy's tabs. */
export function linkShadertoy(source: string, options: ShadertoyOptions = {}): ShadertoyProgram {
  return linkShadertoyWith(TOOLCHAIN, source, options);
}
