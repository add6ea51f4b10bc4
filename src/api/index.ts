// The entry point `spirant`.
export * from "./common.js";
export { check, type CheckOptions } from "./check.js";
export { createCache } from "./cache.js";
export { type CompilationInfo, mapCompilationInfo } from "./compilation-info.js";
export { compile, link, linkShadertoy } from "./compile.js";
export type { ShadertoyOptions, ShadertoyProgram, ShadertoyTab } from "./link-shadertoy.js";
export { optimize, type OptimizeOptions } from "./optimize.js";
export { preprocess } from "./preprocess.js";
export { reflect, type ReflectOptions } from "./reflect.js";
export * from "./reflection-helpers.js";
export * from "./spirv.js";
