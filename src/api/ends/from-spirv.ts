import { readSpirv } from "../../front/spirv/index.js";
import { loadModule } from "../../spirv/text/assemble.js";
import type { FrontEnd } from "../pipeline.js";

export const fromSpirv: FrontEnd = (input, { fileName, entryPoint, stage, to }, diagnostics) => {
  const binary = loadModule(input, diagnostics, fileName);
  const isForText = to !== undefined && to !== "spirv";
  const result = readSpirv(binary, { entryPoint, stage, isForText });
  return { ...result, includes: [], spirvVersion: binary.version };
};
