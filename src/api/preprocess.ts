import { collecting, Diagnostics } from "../base/diagnostics.js";
import { optionRules, type Options } from "./compile-options.js";
import { expandHlsl } from "./ends/from-hlsl.js";
import { checkOptions } from "./options.js";
import { endFor } from "./pipeline.js";
import { expandWholeGlsl } from "./whole-glsl.js";

const PREPROCESSORS = { glsl: expandWholeGlsl, hlsl: expandHlsl };

/** Expands macros and includes. Tokens stay on their lines. The language is GLSL by default. */
export function preprocess(source: string, options: Options = {}): string {
  checkOptions(options, optionRules());
  const expand = endFor(PREPROCESSORS, "from", options.from ?? "glsl");
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => expand(source, options, diagnostics));
}
