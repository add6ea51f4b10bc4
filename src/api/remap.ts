import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { type BinaryInput, readModule } from "../spirv/binary/module.js";
import { remapModule } from "../spirv/remap/index.js";
import { checkOptions, ofType, type OptionRules } from "./options.js";

export interface RemapOptions {
  /** Also drops names, source text, line numbers and other debug information. */
  strip?: boolean;
  /** Used in diagnostics. */
  fileName?: string;
}

const rules = lazy((): OptionRules<RemapOptions> => ({
  strip: ofType("boolean"),
  fileName: ofType("string"),
}));

/** Gives a module canonical ids, so that similar modules compress well together. */
export function remap(input: BinaryInput, options: RemapOptions = {}): Uint32Array {
  checkOptions(options, rules());
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () =>
    remapModule(readModule(input, diagnostics, options.fileName), options.strip === true),
  );
}
