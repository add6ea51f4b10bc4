import { type GlslOptions, preprocessGlsl, readGlsl } from "../../front/glsl/index.js";
import { OPENGL, VULKAN } from "../../lower/program/conventions.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { oneEntryPoint, type Options } from "../compile-options.js";
import { loweringOptions } from "../lowering-options.js";
import { textOf } from "../options.js";
import type { Expander, FrontEnd } from "../pipeline.js";

function glslOptions(options: Options): GlslOptions {
  const { fileName = "shader.glsl", stage, dialect, defines, include, to } = options;
  const entryPoint = oneEntryPoint(options);
  return { fileName, stage, dialect, entryPoint, defines, include, packsVaryings: to === "wgsl" };
}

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

export const expandGlsl: Expander = (source, options, diagnostics) =>
  preprocessGlsl(textOf(source, "GLSL"), glslOptions(options), diagnostics);
