import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { type Diagnostic, ShaderError } from "../base/shader-error.js";
import type { BinaryInput } from "../spirv/binary/module.js";
import { loadModule } from "../spirv/text/assemble.js";
import { validateModule } from "../spirv/validate/index.js";
import { type Limit, LIMITS, type Relaxation, RELAXATIONS } from "../spirv/validate/settings.js";
import { type Target, TARGETS } from "../spirv/version.js";
import { checkOptions, isRecord, listOf, ofType, oneOf, type OptionRules } from "./options.js";

export interface ValidateOptions {
  /** Limits the version and, for a Vulkan target, adds Vulkan's rules. Default: SPIR-V's alone. */
  target?: Target;
  /** Holds buffers and workgroup blocks only to scalar alignment, as Vulkan's feature does. */
  scalarBlockLayout?: boolean;
  /** The rules to ease, by the names of spirv-val's flags. */
  relax?: readonly Relaxation[];
  /** Other values for the specification's universal limits. */
  limits?: Partial<Record<Limit, number>>;
  /** Used in diagnostics. */
  fileName?: string;
}

const rules = lazy((): OptionRules<ValidateOptions> => ({
  target: oneOf(Object.keys(TARGETS)),
  scalarBlockLayout: ofType("boolean"),
  relax: listOf(oneOf(RELAXATIONS)),
  limits: {
    expected: `an object of whole numbers, each key ${oneOf(Object.keys(LIMITS)).expected}`,
    accepts: (value) =>
      isRecord(value) &&
      Object.entries(value).every(
        ([key, most]) => Object.hasOwn(LIMITS, key) && Number.isInteger(most),
      ),
  },
  fileName: ofType("string"),
}));

/** What is wrong with a module or with its assembly text: nothing, if it is valid. */
export function validate(input: BinaryInput | string, options: ValidateOptions = {}): Diagnostic[] {
  checkOptions(options, rules());
  const { target, scalarBlockLayout = false, relax, limits, fileName } = options;
  const { version, vulkan } = TARGETS[target ?? "spv1.6"];
  const diagnostics = new Diagnostics();
  try {
    collecting(diagnostics, () => {
      const module = loadModule(input, diagnostics, fileName, { version: target && version });
      validateModule(module, { version, vulkan, scalarBlockLayout, relax, limits }, diagnostics);
    });
  } catch (caught) {
    if (!(caught instanceof ShaderError)) throw caught;
  }
  return diagnostics.list;
}
