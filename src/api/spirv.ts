// The entry point `spirant/spirv`: the tools that work on words, without the compiler.
export { type Diagnostic, formatDiagnostic, ShaderError } from "../base/shader-error.js";
export type { BinaryInput } from "../spirv/binary/module.js";
export type { Target } from "../spirv/version.js";
export { assemble, type AssembleOptions } from "./assemble.js";
export { disassemble, type DisassembleOptions } from "./disassemble.js";
export { linkModules, type LinkModulesOptions } from "./link-modules.js";
export { remap, type RemapOptions } from "./remap.js";
export { validate, type ValidateOptions } from "./validate.js";
