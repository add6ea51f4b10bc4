export { type Diagnostic, formatDiagnostic, ShaderError } from "../base/shader-error.js";
export type { Stage } from "../base/stage.js";
export type { Target } from "../spirv/version.js";
