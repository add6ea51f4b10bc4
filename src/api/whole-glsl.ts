// GLSL with the extensions that only SPIR-V can express, which `spirant/glsl-to-wgsl` leaves out.
import { adaptGlsl, expandGlsl, fromGlsl } from "./ends/from-glsl.js";
import { glslExtensions } from "./ends/glsl-extensions.js";
import type { Expander, FrontEnd } from "./pipeline.js";

export const fromWholeGlsl: FrontEnd = (stages, diagnostics) =>
  fromGlsl(stages, diagnostics, { extensions: glslExtensions, adapt: adaptGlsl });

export const expandWholeGlsl: Expander = (source, options, diagnostics) =>
  expandGlsl(source, options, diagnostics, glslExtensions);
