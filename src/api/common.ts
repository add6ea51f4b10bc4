// What every entry point that compiles exports.
export type { Approximation } from "../base/approximations.js";
export type { SourceMap } from "../back/text/print/source-map.js";
export { type Diagnostic, formatDiagnostic, ShaderError } from "../base/shader-error.js";
export type { Stage } from "../base/stage.js";
export type { HlslLayout, HlslShifts } from "../front/hlsl/options.js";
export type { BindingShift } from "../lower/program/shift-bindings.js";
export type { Target } from "../spirv/version.js";
export type {
  CompileOptions,
  ShaderCache,
  Dialect,
  ShaderModel,
  IncludeResolver,
  Input,
  InputLanguage,
  Options,
  OutputLanguage,
} from "./compile-options.js";
export type { LinkResult, Program, StageInput } from "./link.js";
export type { CompileResult } from "./pipeline.js";
