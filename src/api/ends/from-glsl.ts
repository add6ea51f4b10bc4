import type { Diagnostics } from "../../base/diagnostics.js";
import { mapped } from "../../base/lists.js";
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

/** WebGL and OpenGL give zero outside a texture, where other APIs may give any texel. */
function zeroTexels({ module, language }: GlslShader, { to }: Options): void {
  if (language.dialect !== "vulkan" && to !== undefined && to !== "essl" && to !== "hlsl")
    zeroTexelsOutside(module, language.isWebGl ? Op.ImageFetch : Op.ImageRead);
}

/** What the imports that write only WGSL leave out. */
export interface WholeGlsl {
  readonly extensions: Extensions;
  readonly adapt: (shader: GlslShader, options: Options) => void;
}

export function fromGlsl(
  stages: readonly StageSource[],
  diagnostics: Diagnostics,
  whole?: WholeGlsl,
): Parsed[] {
  const sources = mapped(stages, ({ input, options, preludes, likelyStage, reuse }) => ({
    source: textOf(input, "GLSL"),
    options: Object.assign(glslOptions(options, whole?.extensions), {
      preludes,
      likelyStage,
      reuse,
    }),
  }));
  const shaders = readGlsl(sources, loweringOptions(stages[0].options), diagnostics);
  const { options } = stages[0];
  for (const shader of shaders) {
    zeroTexels(shader, options);
    whole?.adapt(shader, options);
  }
  return mapped(shaders, ({ module, includes, assigned, language, isOriginUpperLeft }) => ({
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

/** Adds what the source's API defines and the target's does not, and what the options for SPIR-V ask. */
export function adaptGlsl({ module, language }: GlslShader, options: Options): void {
  const { to, optimize, nanClamp } = options;
  if (language.isWebGl && (optimize || to === "spirv" || to === "glsl" || to === "hlsl"))
    zeroVariables(module);
  if (nanClamp && to === "spirv") clampNans(module);
  // As glslang does, so that derivatives after a discard stay what they are on most devices.
  const demotes = to === "spirv" && demotesInSpirv(options);
  if (demotes && module.entryPoints[0]?.stage === "fragment") demoteDiscards(module, [Op.Kill]);
}
