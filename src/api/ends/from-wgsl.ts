import { readWgsl } from "../../front/wgsl/index.js";
import { addGuarantees } from "../../lower/guarantees/index.js";
import { tracePointers } from "../../lower/guarantees/pointers.js";
import { keepStaticUses } from "../../lower/guarantees/static-uses.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { WEBGPU } from "../../lower/program/conventions.js";
import { SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { oneEntryPoint } from "../compile-options.js";
import { textOf } from "../options.js";
import { type FrontEnd, stageByStage } from "../pipeline.js";

export const fromWgsl: FrontEnd = /* @__PURE__ */ stageByStage((input, options, diagnostics) => {
  // WebGL keeps indices and texel coordinates in range by itself.
  const { to, fileName = "shader.wgsl" } = options;
  const clampAccesses = to !== "essl" && options.clampAccesses !== false;
  const file = diagnostics.sources.addText(fileName, textOf(input, "WGSL"));
  const staysWgsl = to === undefined || to === "wgsl";
  const read = readWgsl(
    file,
    {
      entryPoint: oneEntryPoint(options),
      stage: options.stage,
      features: options.wgslFeatures,
      overrides: options.specializations,
      freezesOverrides: options.freezeSpecializations === true,
      staysWgsl,
      hasOutput: to !== undefined,
      keepsConstants: to !== "spirv",
      keepsVariables: to === "spirv" && options.debug === true,
    },
    diagnostics,
  );
  const { module } = read;
  if (read.needsTracing) tracePointers(read, clampAccesses && !staysWgsl);
  if (staysWgsl) keepStaticUses(module, read.staticUses);
  else addGuarantees(module, clampAccesses);
  // To the optimizer, a variable without an initializer holds anything at all.
  if (staysWgsl && options.optimize) zeroVariables(module);
  return {
    module,
    includes: [],
    language: SourceLanguage.WGSL,
    languageVersion: 0,
    conventions: WEBGPU,
    isSpecialized: true,
  };
});
