import { writeSpirv } from "../../back/spirv/index.js";
import { finishLibrary } from "../../lower/program/library.js";
import { reflectModule } from "../../reflect/index.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { TARGETS } from "../../spirv/version.js";
import type { BackEnd } from "../pipeline.js";

export const toSpirv: BackEnd = (parsed, { target, strip, optimize, library }) => {
  const { module, language, spirvVersion } = parsed;
  if (library && !spirvVersion) finishLibrary(module, language !== SourceLanguage.HLSL);
  const code = writeSpirv(module, {
    version: target ? TARGETS[target].version : spirvVersion,
    // Vulkan sees a library only once it is linked.
    isVulkan: library ? false : target && TARGETS[target].vulkan !== undefined,
    strip,
    optimize: Boolean(optimize),
    isFromWgsl: language === SourceLanguage.WGSL,
  });
  return { code, reflection: () => reflectModule(module) };
};
