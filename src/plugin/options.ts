import { optionRules, type Options, type OutputLanguage } from "../api/compile-options.js";
import { type ShadertoyTab, tabRules } from "../api/link-shadertoy.js";
import { lazy } from "../base/lazy.js";
import { checkOptions, isRecord, listOf, ofType, type OptionRules } from "../api/options.js";

/** What the plugin may set for every shader, and an import's query for one. */
export interface ShaderOptions extends Omit<Options, "fileName" | "include" | "to"> {
  /** Default: "wgsl". With "source" a shader is not compiled, and only has its includes put in. */
  to?: OutputLanguage | "source";
  /** Compiles every import as `?alone` does, unless it names a partner. */
  alone?: boolean;
  /** Compiles each file as such a tab of Shadertoy. `common` names a file, as an `#include` would. */
  shadertoy?: Omit<ShadertoyTab, "common"> & { common?: string };
}

/** The options of `compile`, where `from` follows the suffix, and the plugin's own. */
export interface PluginOptions extends ShaderOptions {
  /** Which paths are shaders. Default: those with a shader's suffix. */
  filter?: RegExp;
  /** Searched for includes after the including file's folder, and before aliases and packages. */
  includeDirs?: readonly string[];
  /** Writes each shader's types beside it, as `lit.frag.d.ts`. Default: true. */
  declarations?: boolean;
}

const isTab = (value: unknown): boolean => {
  const rules: OptionRules<ShadertoyTab> = { ...tabRules(), common: ofType("string") };
  return (
    isRecord(value) &&
    Object.entries(value).every(
      ([key, each]) => each === undefined || rules[key as keyof ShadertoyTab]?.accepts(each),
    )
  );
};

export const shaderOptionRules = lazy((): OptionRules<ShaderOptions> => {
  const { to, ...others } = optionRules();
  const inherited = Object.entries(others).filter(([name]) => !/^(fileName|include)$/.test(name));
  return {
    ...(Object.fromEntries(inherited) as OptionRules<Options>),
    to: {
      expected: `${to.expected}, "source"`,
      accepts: (value) => value === "source" || to.accepts(value),
    },
    alone: ofType("boolean"),
    shadertoy: { expected: "{ pass?, channels?, common? }, as for linkShadertoy", accepts: isTab },
  };
});

export function checkPluginOptions(options: PluginOptions): void {
  // This says which of a tab's options is wrong.
  if (isRecord(options?.shadertoy))
    checkOptions(options.shadertoy, { ...tabRules(), common: ofType("string") });
  checkOptions(options, {
    ...shaderOptionRules(),
    filter: { expected: "a RegExp", accepts: (value) => value instanceof RegExp },
    includeDirs: listOf(ofType("string")),
    declarations: ofType("boolean"),
  });
}

/** Later options win, and tables such as `defines` are joined. */
export function mergeOptions<T extends object>(...layers: T[]): T {
  const merged: Record<string, unknown> = {};
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const old = merged[name];
    const areTables = name !== "cache" && isRecord(old) && isRecord(value);
    merged[name] = areTables ? { ...old, ...value } : (value ?? old);
  }
  return merged as T;
}
