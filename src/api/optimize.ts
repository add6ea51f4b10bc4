import { lazy } from "../base/lazy.js";
import { type Input, optionRules, type Options } from "./compile-options.js";
import { fromSpirv } from "./ends/from-spirv.js";
import { optimizer } from "./ends/optimizer.js";
import { toSpirv } from "./ends/to-spirv.js";
import { checkOptions, oneOf, type OptionRules } from "./options.js";
import { compileWith, type Toolchain } from "./pipeline.js";

/** The options of `compile` that mean something here. */
export const OPTIMIZE_OPTIONS = [
  "target",
  "entryPoint",
  "fileName",
  "strip",
  "specializations",
  "freezeSpecializations",
  "removeUnusedBindings",
] as const;

export interface OptimizeOptions extends Pick<Options, (typeof OPTIMIZE_OPTIONS)[number]> {
  /** Default: "speed". */
  goal?: "speed" | "size";
}

const SPIRV_TO_SPIRV: Toolchain = {
  rules: optionRules,
  frontEnds: { spirv: fromSpirv },
  backEnds: { spirv: toSpirv },
  optimizer,
};

const rules = lazy(
  () =>
    ({
      goal: oneOf(["speed", "size"]),
      ...Object.fromEntries(OPTIMIZE_OPTIONS.map((name) => [name, optionRules()[name]])),
    }) as OptionRules<OptimizeOptions>,
);

/** Optimizes a SPIR-V module. A bad module throws a ShaderError, and a bad option a TypeError. */
export function optimize(input: Input, options: OptimizeOptions = {}): Uint32Array {
  checkOptions(options, rules());
  const { goal = "speed", ...rest } = options;
  return compileWith(SPIRV_TO_SPIRV, input, { ...rest, from: "spirv", to: "spirv", optimize: goal })
    .code;
}
