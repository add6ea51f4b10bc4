import type { ExtendedSet } from "../grammar/extended.js";

/** Whether an instruction set only describes the source, for debuggers. */
export const isDebugInfo = (set: ExtendedSet | undefined): boolean =>
  set !== undefined && /^(NonSemantic\.Shader\.|OpenCL\.)?DebugInfo\b/.test(set.name);
