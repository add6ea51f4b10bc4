import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { assembleModule } from "../spirv/text/assemble.js";
import { type Target, TARGETS } from "../spirv/version.js";
import { checkOptions, ofType, oneOf, type OptionRules } from "./options.js";

export interface AssembleOptions {
  /** Sets the version. Default: the header comment's, else the lowest that fits. */
  target?: Target;
  /** Makes `%12` id 12. A glslang listing always keeps its ids. */
  preserveNumericIds?: boolean;
  /** Used in diagnostics. */
  fileName?: string;
}

const rules = lazy((): OptionRules<AssembleOptions> => ({
  target: oneOf(Object.keys(TARGETS)),
  preserveNumericIds: ofType("boolean"),
  fileName: ofType("string"),
}));

/** Turns spirv-as syntax or a `glslang -H` listing into words. A mistake throws a ShaderError. */
export function assemble(text: string, options: AssembleOptions = {}): Uint32Array {
  if (typeof text !== "string") throw new TypeError("the text to assemble must be a string");
  checkOptions(options, rules());
  const { target, preserveNumericIds, fileName } = options;
  const settings = { version: target && TARGETS[target].version, preserveNumericIds };
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => assembleModule(text, diagnostics, fileName, settings).words);
}
