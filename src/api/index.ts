export type { Stage } from "../base/stage.js";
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
export type { CompileResult } from "./pipeline.js";
export * from "./spirv.js";
