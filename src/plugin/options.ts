import { optionRules, type Options } from "../api/compile-options.js";
import { type ShadertoyTab, tabRules } from "../api/link-shadertoy.js";
import { checkOptions, isRecord, ofType, type OptionRules } from "../api/options.js";

/** The options of `compile`, where `to` is "wgsl" by default and `from` follows the suffix. */
export interface PluginOptions extends Omit<Options, "fileName" | "include"> {
  /** Which paths are shaders. Default: those with a shader's suffix. */
  filter?: RegExp;
  /** Searched for includes after the including file's folder, and before npm packages. */
  includeDirs?: readonly string[];
  /** Writes each shader's types beside it, as `lit.frag.d.ts`. Default: true. */
  declarations?: boolean;
  /** Compiles every import as `?alone` does, unless it names a partner. */
  alone?: boolean;
  /** Compiles each file as such a tab of Shadertoy. `common` names a file, as an `#include` would. */
  shadertoy?: Omit<ShadertoyTab, "common"> & { common?: string };
}

export function checkPluginOptions(options: PluginOptions): void {
  const inherited = Object.entries(optionRules()).filter(
    ([name]) => name !== "fileName" && name !== "include",
  );
  checkOptions(options, {
    ...(Object.fromEntries(inherited) as OptionRules<Options>),
    filter: { expected: "a RegExp", accepts: (value) => value instanceof RegExp },
    includeDirs: {
      expected: "an array of strings",
      accepts: (value) => Array.isArray(value) && value.every((path) => typeof path === "string"),
    },
    declarations: ofType("boolean"),
    alone: ofType("boolean"),
    shadertoy: { expected: "{ pass?, channels?, common? }", accepts: isRecord },
  });
  if (options.shadertoy)
    checkOptions(options.shadertoy, { ...tabRules(), common: ofType("string") });
}
