import { type GlslOptions, readGlsl } from "../../front/glsl/index.js";
import type { LoweringOptions } from "../../front/shared/lower/index.js";
import { OPENGL, VULKAN } from "../../lower/program/conventions.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Options } from "../compile-options.js";
import { textOf } from "../options.js";
import type { FrontEnd } from "../pipeline.js";

export function glslOptions(options: Options): GlslOptions {
  const { fileName = "shader.glsl", stage, dialect, entryPoint, defines, include, to } = options;
  return { fileName, stage, dialect, entryPoint, defines, include, packsVaryings: to === "wgsl" };
}

export const loweringOptions = ({ to, debug }: Options): LoweringOptions => ({
  keepsConstants: to !== "spirv",
  keepsVariables: to === "spirv" && debug === true,
});

export const fromGlsl: FrontEnd = (stages, diagnostics) => {
  const sources = stages.map(({ input, options }) => ({
    source: textOf(input, "GLSL"),
    options: glslOptions(options),
  }));
  const shaders = readGlsl(sources, loweringOptions(stages[0].options), diagnostics);
  return shaders.map(({ module, includes, assigned, language, isOriginUpperLeft }) => ({
    module,
    includes,
    assigned,
    language: language.isEs ? SourceLanguage.ESSL : SourceLanguage.GLSL,
    languageVersion: language.version,
    conventions:
      language.dialect === "vulkan" ? VULKAN : { ...OPENGL, countsFromLastRow: isOriginUpperLeft },
  }));
};
