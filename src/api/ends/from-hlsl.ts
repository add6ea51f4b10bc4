import { finishOptimized } from "../../front/hlsl/finish/index.js";
import { type HlslSource, preprocessHlsl, readHlsl } from "../../front/hlsl/index.js";
import type { Module } from "../../ir/module.js";
import { guardElements } from "../../lower/guarantees/elements.js";
import { zeroTexelsOutside } from "../../lower/guarantees/texels.js";
import { WEBGPU } from "../../lower/program/conventions.js";
import { subtractBase } from "../../lower/program/draw-indices.js";
import { addExecutionModes } from "../../lower/program/execution-modes.js";
import { forgetFormats } from "../../lower/program/unknown-formats.js";
import { optimizeModule } from "../../optimize/index.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { TARGETS } from "../../spirv/version.js";
import { demotesInSpirv, type Options } from "../compile-options.js";
import { loweringOptions } from "../lowering-options.js";
import { textOf } from "../options.js";
import type { Expander, FrontEnd, StageSource } from "../pipeline.js";
import { describer } from "./describer.js";

function hlslSource({ input, options, likelyStage, reuse }: StageSource): HlslSource {
  const {
    fileName = "shader.hlsl",
    entryPoint,
    stage,
    target,
    to = "spirv",
    defines,
    include,
  } = options;
  const version = target && TARGETS[target].version;
  const isForVulkan = to === "spirv" || (to === "glsl" && !options.glslVersion);
  return {
    source: textOf(input, "HLSL"),
    options: {
      fileName,
      isOnlyChecked: likelyStage !== undefined,
      reuse,
      entryPoints: entryPoint === undefined ? undefined : [...new Set([entryPoint].flat())],
      stage,
      defines,
      include,
      version,
      demotes: to !== "spirv" || demotesInSpirv(options),
      waveSizeSetter: to === "hlsl" ? "shader" : isForVulkan ? "pipeline" : undefined,
      edition: options.hlslVersion ?? 2021,
      shaderModel: options.shaderModel ?? "6.6",
      invertsPositionW:
        to !== "hlsl" && (options.directxPositionW ?? options.keepConventions !== undefined),
      layout: options.hlslLayout ?? "vulkan",
      shifts: options.registerShifts ?? {},
      has16BitTypes: options.hlsl16BitTypes === true,
      isRowMajor: options.hlslRowMajor === true,
      ...loweringOptions(options),
    },
  };
}

/** What DXC's flags for Vulkan ask. Float controls restrain the optimizer, so this comes first. */
function adaptToVulkan(module: Module, options: Options): void {
  if (options.executionModes) addExecutionModes(module, options.executionModes);
  if (options.directxVertexId) subtractBase(module, "vertex");
  if (options.directxInstanceId) subtractBase(module, "instance");
  if (options.hlslUnknownFormats) forgetFormats(module);
}

export const fromHlsl: FrontEnd = (stages, diagnostics) => {
  const [{ options }] = stages;
  const sources = stages.map(hlslSource);
  return readHlsl(sources, diagnostics).map(({ module, includes, assigned, needsOptimizer }) => {
    // Direct3D and WebGPU agree on depth and on Y.
    const parsed = {
      module,
      includes,
      assigned,
      language: SourceLanguage.HLSL,
      languageVersion: 660,
      conventions: WEBGPU,
    };
    if (options.to === "spirv") adaptToVulkan(module, options);
    if (needsOptimizer) {
      if (options.debug && options.to === "spirv") describer(parsed, options, diagnostics);
      optimizeModule(module, { goal: "speed" });
      finishOptimized(module);
    }
    // In SPIR-V that is left to the device's robustness, as DXC leaves it.
    if (options.to === "wgsl" && options.clampAccesses !== false) {
      zeroTexelsOutside(module, Op.ImageFetch, Op.ImageRead);
      guardElements(module, () => true, "all");
    }
    return parsed;
  });
};

export const expandHlsl: Expander = (source, options, diagnostics) =>
  preprocessHlsl(hlslSource({ input: source, options }), diagnostics);
