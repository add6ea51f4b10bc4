import {
  type GlslOptions,
  type GlslShader,
  preprocessGlsl,
  readGlsl,
} from "../../front/glsl/index.js";
import { zeroTexelsOutside } from "../../lower/guarantees/texels.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { OPENGL, VULKAN } from "../../lower/program/conventions.js";
import { clampNans } from "../../lower/program/nan-clamp.js";
import { demoteDiscards } from "../../lower/shared/demotion.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { demotesInSpirv, oneEntryPoint, type Options } from "../compile-options.js";
import { loweringOptions } from "../lowering-options.js";
import { textOf } from "../options.js";
import type { Expander, FrontEnd } from "../pipeline.js";

function glslOptions(options: Options): GlslOptions {
  const { fileName = "shader.glsl", stage, dialect, defines, include, to } = options;
  const entryPoint = oneEntryPoint(options);
  return { fileName, stage, dialect, entryPoint, defines, include, packsVaryings: to === "wgsl" };
}

/** Adds what the source's API defines and the target's does not. */
function keepPromises({ module, language: { dialect } }: GlslShader, options: Options): void {
  const { to, optimize, nanClamp } = options;
  const isForWeb = dialect === "webgl" || dialect === "shadertoy";
  if (isForWeb && (optimize || to === "spirv" || to === "glsl")) zeroVariables(module);
  if (dialect !== "vulkan" && to !== undefined && to !== "essl")
    zeroTexelsOutside(module, isForWeb ? Op.ImageFetch : Op.ImageRead);
  if (nanClamp && to === "spirv") clampNans(module);
  // As glslang does, so that derivatives after a discard stay what they are on most devices.
  const demotes = to === "spirv" && demotesInSpirv(options);
  if (demotes && module.entryPoints[0]?.stage === "fragment") demoteDiscards(module, [Op.Kill]);
}

export const fromGlsl: FrontEnd = (stages, diagnostics) => {
  const sources = stages.map(({ input, options, preludes }) => ({
    source: textOf(input, "GLSL"),
    options: { ...glslOptions(options), preludes },
  }));
  const shaders = readGlsl(sources, loweringOptions(stages[0].options), diagnostics);
  for (const shader of shaders) keepPromises(shader, stages[0].options);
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
