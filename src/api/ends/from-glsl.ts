import type { Diagnostics } from "../../base/diagnostics.js";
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
import type { Parsed, StageSource } from "../pipeline.js";

type Extensions = GlslOptions["extensions"];

function glslOptions(options: Options, extensions: Extensions): GlslOptions {
  const { fileName = "shader.glsl", stage, dialect, defines, include } = options;
  const entryPoint = oneEntryPoint(options);
  return {
    fileName,
    stage,
    dialect,
    entryPoint,
    defines,
    include,

    extensions,
  };
}

/** Adds what the source's API defines and the target's does not. */
function keepPromises({ module, language: { dialect } }: GlslShader, options: Options): void {
  const { to, optimize, nanClamp } = options;
  const isForWeb = dialect === "webgl" || dialect === "shadertoy";
  if (isForWeb && (optimize || to === "spirv" || to === "glsl" || to === "hlsl"))
    zeroVariables(module);
  if (dialect !== "vulkan" && to !== undefined && to !== "essl" && to !== "hlsl")
    zeroTexelsOutside(module, isForWeb ? Op.ImageFetch : Op.ImageRead);
  if (nanClamp && to === "spirv") clampNans(module);
  // As glslang does, so that derivatives after a discard stay what they are on most devices.
  const demotes = to === "spirv" && demotesInSpirv(options);
  if (demotes && module.entryPoints[0]?.stage === "fragment") demoteDiscards(module, [Op.Kill]);
}

export function fromGlsl(
  stages: readonly StageSource[],
  diagnostics: Diagnostics,
  extensions?: Extensions,
): Parsed[] {
  const sources = stages.map(({ input, options, preludes, likelyStage, reuse }) => ({
    source: textOf(input, "GLSL"),
    options: { ...glslOptions(options, extensions), preludes, likelyStage, reuse },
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
}

export const expandGlsl = (
  source: string,
  options: Options,
  diagnostics: Diagnostics,
  extensions?: Extensions,
): string => preprocessGlsl(textOf(source, "GLSL"), glslOptions(options, extensions), diagnostics);
