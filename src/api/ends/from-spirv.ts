import { readSpirv } from "../../front/spirv/index.js";
import { opcodeName } from "../../ir/dump.js";
import { VULKAN } from "../../lower/program/conventions.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { loadModule } from "../../spirv/text/assemble.js";
import { validateModule } from "../../spirv/validate/index.js";
import { SpirvVersion } from "../../spirv/version.js";
import { oneEntryPoint } from "../compile-options.js";
import { type FrontEnd, stageByStage } from "../pipeline.js";

/** SPIR-V's own rules and none of Vulkan's. Every pass relies on them. */
const RULES = { version: SpirvVersion.V1_6, vulkan: undefined, scalarBlockLayout: true };

export const fromSpirv: FrontEnd = /* @__PURE__ */ stageByStage((input, options, diagnostics) => {
  const { fileName, stage, to } = options;
  const entryPoint = oneEntryPoint(options);
  const binary = loadModule(input, diagnostics, fileName);
  const isForText = to !== undefined && to !== "spirv";
  validateModule(binary, { ...RULES, isForText }, diagnostics);
  diagnostics.check();
  const debugSources = to === "spirv" && !options.strip ? diagnostics.sources : undefined;
  const result = readSpirv(binary, { entryPoint, stage, isForText, debugSources });
  return {
    ...result,
    includes: [],
    conventions: VULKAN,
    spirvVersion: binary.version,
    spirvNames: { builtInName, opcodeName },
  };
});
