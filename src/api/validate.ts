import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { type Diagnostic, ShaderError } from "../base/shader-error.js";
import type { BinaryInput } from "../spirv/binary/module.js";
import { loadModule } from "../spirv/text/assemble.js";
import { validateModule } from "../spirv/validate/index.js";
import { type Target, TARGETS } from "../spirv/version.js";
import { checkOptions, ofType, oneOf, type OptionRules } from "./options.js";

export interface ValidateOptions {
  /** Limits the version and, for a Vulkan target, adds Vulkan's rules. Default: SPIR-V's alone. */
  target?: Target;
  /** Holds buffers and workgroup blocks only to scalar alignment, as Vulkan's feature does. */
  scalarBlockLayout?: boolean;
  /** Used in diagnostics. */
  fileName?: string;
}

const rules = lazy((): OptionRules<ValidateOptions> => ({
  target: oneOf(Object.keys(TARGETS)),
  scalarBlockLayout: ofType("boolean"),
  fileName: ofType("string"),
}));

/** What is wrong with a module or with its assembly text: nothing, if it is valid. */
export function validate(input: BinaryInput | string, options: ValidateOptions = {}): Diagnostic[] {
  checkOptions(options, rules());
  const { target, scalarBlockLayout = false, fileName } = options;
  const { version, vulkan } = TARGETS[target ?? "spv1.6"];
  const diagnostics = new Diagnostics();
  try {
    collecting(diagnostics, () => {
      const module = loadModule(input, diagnostics, fileName, { version: target && version });
      validateModule(module, { version, vulkan, scalarBlockLayout }, diagnostics);
    });
  } catch (caught) {
    if (!(caught instanceof ShaderError)) throw caught;
  }
  return diagnostics.list;
}
