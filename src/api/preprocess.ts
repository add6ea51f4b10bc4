import { collecting, Diagnostics } from "../base/diagnostics.js";
import { preprocessGlsl } from "../front/glsl/index.js";
import { preprocessHlsl } from "../front/hlsl/index.js";
import { optionRules, type Options } from "./compile-options.js";
import { glslOptions } from "./ends/from-glsl.js";
import { hlslSource } from "./ends/from-hlsl.js";
import { checkOptions, textOf } from "./options.js";
import { endFor } from "./pipeline.js";

const PREPROCESSORS: Record<
  string,
  (source: string, options: Options, diagnostics: Diagnostics) => string
> = {
  glsl: (source, options, diagnostics) =>
    preprocessGlsl(textOf(source, "GLSL"), glslOptions(options), diagnostics),
  hlsl: (source, options, diagnostics) => preprocessHlsl(hlslSource(source, options), diagnostics),
};

/** Expands macros and includes. Tokens stay on their lines. The language is GLSL by default. */
export function preprocess(source: string, options: Options = {}): string {
  checkOptions(options, optionRules());
  const expand = endFor(PREPROCESSORS, "from", options.from ?? "glsl");
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => expand(source, options, diagnostics));
}
