import type { Diagnostics } from "../../base/diagnostics.js";
import { type GlslSource, readGlsl } from "../../front/glsl/index.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Input, Options } from "../compile-options.js";
import type { FrontEnd, Parsed } from "../pipeline.js";

export function glslSource(input: Input, options: Options): GlslSource {
  if (typeof input !== "string") throw new TypeError("GLSL input must be a string");
  const { fileName = "shader.glsl", stage, dialect, entryPoint, defines, include } = options;
  return { source: input, options: { fileName, stage, dialect, entryPoint, defines, include } };
}

/** Reads the stages of one program, in the order of the pipeline. */
export function fromGlslProgram(
  sources: readonly GlslSource[],
  { to, debug }: Options,
  diagnostics: Diagnostics,
): Parsed[] {
  const lowering = {
    keepsConstants: to !== "spirv",
    keepsVariables: to === "spirv" && debug === true,
  };
  return readGlsl(sources, lowering, diagnostics).map(({ module, includes, language }) => ({
    module,
    includes,
    language: language.isEs ? SourceLanguage.ESSL : SourceLanguage.GLSL,
    languageVersion: language.version,
  }));
}

export const fromGlsl: FrontEnd = (input, options, diagnostics) =>
  fromGlslProgram([glslSource(input, options)], options, diagnostics)[0];
