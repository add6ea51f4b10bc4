export { type Diagnostic, formatDiagnostic, ShaderError } from "../base/shader-error.js";
export type { Stage } from "../base/stage.js";
export type { Target } from "../spirv/version.js";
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
