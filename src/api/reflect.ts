import { collecting, Diagnostics } from "../base/diagnostics.js";
import { reflectModule } from "../reflect/index.js";
import type { Reflection } from "../reflect/reflection.js";
import { type Input, type InputLanguage, optionRules, type Options } from "./compile-options.js";
import { EVERYTHING } from "./compile.js";
import { checkOptions } from "./options.js";
import { endFor, parse } from "./pipeline.js";

export interface ReflectOptions extends Options {
  from: InputLanguage;
}

/** Describes a shader as it is written. A compile's `reflection` describes the output instead. */
export function reflect(input: Input, options: ReflectOptions): Reflection {
  checkOptions<Options>(options, optionRules());
  const frontEnd = endFor(EVERYTHING.frontEnds, "from", options.from);
  const diagnostics = new Diagnostics(options.approximate);
  return collecting(diagnostics, () => {
    const [{ module }] = parse(
      EVERYTHING,
      frontEnd,
      [{ input, options: { ...options, to: undefined } }],
      diagnostics,
    );
    return reflectModule(module);
  });
}
