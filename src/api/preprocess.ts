import { collecting, Diagnostics } from "../base/diagnostics.js";
import { preprocessGlsl } from "../front/glsl/index.js";
import { optionRules, type Options } from "./compile-options.js";
import { glslOptions } from "./ends/from-glsl.js";
import { checkOptions, textOf } from "./options.js";
import { endFor } from "./pipeline.js";

/** Expands macros and includes. Tokens stay on their lines. The language is GLSL by default. */
export function preprocess(source: string, options: Options = {}): string {
  checkOptions(options, optionRules());
  const expand = endFor({ glsl: preprocessGlsl }, "from", options.from ?? "glsl");
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () =>
    expand(textOf(source, "GLSL"), glslOptions(options), diagnostics),
  );
}
