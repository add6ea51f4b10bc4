// The preprocessor that GLSL and HLSL share: text in, tokens out.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Language, Preprocessed, PreprocessOptions } from "./language.js";
import { Preprocessor } from "./preprocessor.js";

export type { Language, Rules } from "./language.js";
export { printTokens } from "./print.js";

/**
 * Reports a bad directive and goes on. After a missing include, an unclosed macro call or an
 * exceeded limit it cannot, and throws the ShaderError.
 */
export function tokenize(
  source: string,
  options: PreprocessOptions,
  language: Language,
  diagnostics: Diagnostics,
): Preprocessed {
  return new Preprocessor(source, options, language, diagnostics).run();
}
