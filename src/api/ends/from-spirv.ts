import { readSpirv } from "../../front/spirv/index.js";
import { loadModule } from "../../spirv/text/assemble.js";
import { validateModule } from "../../spirv/validate/index.js";
import { SpirvVersion } from "../../spirv/version.js";
import type { FrontEnd } from "../pipeline.js";

/** SPIR-V's own rules and none of Vulkan's. Every pass relies on them. */
const RULES = { version: SpirvVersion.V1_6, vulkan: undefined, scalarBlockLayout: true };

export const fromSpirv: FrontEnd = (input, { fileName, entryPoint, stage, to }, diagnostics) => {
  const binary = loadModule(input, diagnostics, fileName);
  validateModule(binary, RULES, diagnostics);
  diagnostics.check();
  const isForText = to !== undefined && to !== "spirv";
  const result = readSpirv(binary, { entryPoint, stage, isForText });
  return { ...result, includes: [], spirvVersion: binary.version };
};
