import { writeWgsl } from "../../back/wgsl/index.js";
import { ANY_INPUT, GLSL_INPUT } from "../../back/wgsl/inputs.js";
import { type BackEnd, needsOptimizer } from "../pipeline.js";

/** For GLSL that is not optimized. It spares an import what only other inputs need. */
export const plainGlslToWgsl: BackEnd = ({ module, programBindings }, options, diagnostics) =>
  writeWgsl(module, { ...options, programBindings }, diagnostics, GLSL_INPUT);

export const toWgsl: BackEnd = ({ module, programBindings }, options, diagnostics) => {
  const input = options.from === "glsl" && !needsOptimizer(options) ? GLSL_INPUT : ANY_INPUT;
  return writeWgsl(module, { ...options, programBindings }, diagnostics, input);
};
