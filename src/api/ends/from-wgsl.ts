import { readWgsl } from "../../front/wgsl/index.js";
import { addGuarantees } from "../../lower/guarantees/index.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { FrontEnd } from "../pipeline.js";

export const fromWgsl: FrontEnd = (input, options, diagnostics) => {
  if (typeof input !== "string") throw new TypeError("WGSL input must be a string");
  const { to, fileName = "shader.wgsl", clampAccesses = true } = options;
  const file = diagnostics.sources.addText(fileName, input);
  const staysWgsl = to === undefined || to === "wgsl";
  const { module } = readWgsl(
    file,
    {
      entryPoint: options.entryPoint,
      stage: options.stage,
      features: options.wgslFeatures,
      overrides: options.specializations,
      freezesOverrides: options.freezeSpecializations === true,
      staysWgsl,
      needsEntryPoint: to !== undefined,
      keepsConstants: to !== "spirv",
      keepsVariables: to === "spirv" && options.debug === true,
    },
    diagnostics,
  );
  if (!staysWgsl) addGuarantees(module, clampAccesses);
  // To the optimizer, a variable without an initializer holds anything at all.
  else if (options.optimize) zeroVariables(module);
  return {
    module,
    includes: [],
    language: SourceLanguage.WGSL,
    languageVersion: 0,
    isSpecialized: true,
  };
};
