import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import type { BinaryInput } from "../spirv/binary/module.js";
import { linkBinaries } from "../spirv/link/index.js";
import { loadModule } from "../spirv/text/assemble.js";
import { type Target, TARGETS } from "../spirv/version.js";
import { checkOptions, listOf, ofType, oneOf, type OptionRules } from "./options.js";

export interface LinkModulesOptions {
  /** Keeps the exports, so that the result can be linked again. It needs no entry point. */
  library?: boolean;
  /** Keeps an import that no module exports. */
  allowUnresolved?: boolean;
  /** Takes modules of different SPIR-V versions, and gives the result the newest. */
  useHighestVersion?: boolean;
  /** Limits the version of the inputs, and sets that of text. */
  target?: Target;
  /** Used in diagnostics, in the order of the inputs. */
  fileNames?: readonly string[];
}

const rules = lazy((): OptionRules<LinkModulesOptions> => ({
  library: ofType("boolean"),
  allowUnresolved: ofType("boolean"),
  useHighestVersion: ofType("boolean"),
  target: oneOf(Object.keys(TARGETS)),
  fileNames: listOf(ofType("string")),
}));

/** Makes one SPIR-V module of several, in which each import has become its export. */
export function linkModules(
  inputs: readonly (BinaryInput | string)[],
  options: LinkModulesOptions = {},
): Uint32Array {
  checkOptions(options, rules());
  if (!Array.isArray(inputs) || inputs.length === 0)
    throw new TypeError("the inputs must be an array of one or more modules");
  const {
    library = false,
    allowUnresolved = false,
    useHighestVersion = false,
    target,
    fileNames,
  } = options;
  const { version } = TARGETS[target ?? "spv1.6"];
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => {
    const modules = inputs.map((input, i) =>
      loadModule(input, diagnostics, fileNames?.[i] ?? `<input ${i + 1}>`, {
        version: target && version,
      }),
    );
    return linkBinaries(
      modules,
      { library, allowUnresolved, useHighestVersion, version },
      diagnostics,
    );
  });
}
