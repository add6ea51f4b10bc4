import { type SpirvOptions, writeSpirv } from "../../back/spirv/index.js";
import { Origins } from "../../back/spirv/origins.js";
import { finishLibrary } from "../../lower/program/library.js";
import { reflectModule } from "../../reflect/index.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { TARGETS } from "../../spirv/version.js";
import type { BackEnd } from "../pipeline.js";

export const toSpirv: BackEnd = (parsed, { target, strip, optimize, library }, { sources }) => {
  const { module, language, spirvVersion } = parsed;
  if (library && !spirvVersion) finishLibrary(module, language !== SourceLanguage.HLSL);
  const settings: SpirvOptions = {
    version: target ? TARGETS[target].version : spirvVersion,
    // Vulkan sees a library only once it is linked.
    isVulkan: library ? false : target && TARGETS[target].vulkan !== undefined,
    strip,
    optimize: Boolean(optimize),
    isFromWgsl: language === SourceLanguage.WGSL,
  };
  return {
    code: writeSpirv(module, settings),
    reflection: () => reflectModule(module),
    sourceMap() {
      const origins = new Origins();
      writeSpirv(module, { ...settings, origins });
      return origins.sourceMap(sources);
    },
  };
};
