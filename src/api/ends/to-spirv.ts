import { writeSpirv } from "../../back/spirv/index.js";
import { reflectModule } from "../../reflect/index.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { TARGETS } from "../../spirv/version.js";
import type { BackEnd } from "../pipeline.js";

export const toSpirv: BackEnd = (parsed, { target, strip, optimize }) => {
  const { module, language, spirvVersion } = parsed;
  const code = writeSpirv(module, {
    version: target ? TARGETS[target].version : spirvVersion,
    isVulkan: target && TARGETS[target].vulkan !== undefined,
    strip,
    optimize: Boolean(optimize),
    isFromWgsl: language === SourceLanguage.WGSL,
  });
  return { code, reflection: () => reflectModule(module) };
};
