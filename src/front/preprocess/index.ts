// The preprocessor that GLSL and HLSL share. It takes text and a language's hooks, and leaves tokens in
// typed arrays, with the directives that the language must see. No token is an object, because a
// production shader has hundreds of thousands, most of them in headers that it barely uses.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Language, Preprocessed, PreprocessOptions } from "./language.js";
import { Preprocessor } from "./preprocessor.js";
import { printTokens } from "./print.js";
import { refuseStrays } from "./strays.js";

export type { Language, Rules } from "./language.js";

/**
 * Reports a bad directive and goes on. After a missing include, an unclosed macro call, an invalid
 * character or an exceeded limit it cannot, and throws the ShaderError.
 */
export function tokenize(
  source: string,
  options: PreprocessOptions,
  language: Language,
  diagnostics: Diagnostics,
): Preprocessed {
  const preprocessed = new Preprocessor(source, options, language, diagnostics).run();
  diagnostics.observer?.expanded(preprocessed.tokens);
  refuseStrays(preprocessed.tokens, diagnostics);
  return preprocessed;
}

/** The same tokens as text. No parser reads them, so any character may be among them. */
export function expandText(
  source: string,
  options: PreprocessOptions,
  language: Language,
  diagnostics: Diagnostics,
): string {
  const preprocessed = new Preprocessor(source, options, language, diagnostics).run();
  return printTokens(preprocessed, diagnostics.sources);
}
