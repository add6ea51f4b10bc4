export type { Stage } from "../base/stage.js";
export type { BindingShift } from "../lower/shift-bindings.js";
export { compile } from "./compile.js";
export type {
  CompileOptions,
  Dialect,
  IncludeResolver,
  Input,
  InputLanguage,
  Options,
  OutputLanguage,
} from "./compile-options.js";
export { optimize, type OptimizeOptions } from "./optimize.js";
export type { CompileResult } from "./pipeline.js";
export { reflect, type ReflectOptions } from "./reflect.js";
export * from "./reflection-helpers.js";
export * from "./spirv.js";
