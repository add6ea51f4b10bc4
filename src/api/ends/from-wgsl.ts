import type { Diagnostics } from "../../base/diagnostics.js";
import { readWgsl } from "../../front/wgsl/index.js";
import { Includes } from "../../front/wgsl/syntax/includes.js";
import type { Module } from "../../ir/module.js";
import { addGuarantees } from "../../lower/guarantees/index.js";
import { tracePointers } from "../../lower/guarantees/pointers.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { WEBGPU } from "../../lower/program/conventions.js";
import { keepStaticUses } from "../../lower/shared/static-uses.js";
import { ExecutionMode, Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { oneEntryPoint } from "../compile-options.js";
import { textOf } from "../options.js";
import { type FrontEnd, stageByStage } from "../pipeline.js";

/** Of the other languages only HLSL can say it, and only as a plain number. */
function dropSubgroupSizes(
  { entryPoints }: Module,
  isHlsl: boolean,
  diagnostics: Diagnostics,
): void {
  for (const entry of entryPoints) {
    const others = entry.modes.filter(
      ({ mode, operands }) =>
        mode !== ExecutionMode.SubgroupSize || (isHlsl && operands[0].op === Op.Constant),
    );
    if (others.length === entry.modes.length) continue;
    entry.modes = others;
    const difference =
      "the output cannot keep '@subgroup_size', so the pipeline must ask for that size";
    diagnostics.inexact("subgroup-size", difference, entry.fn.position);
  }
}

export const fromWgsl: FrontEnd = /* @__PURE__ */ stageByStage((input, options, diagnostics) => {
  // WebGL keeps indices and texel coordinates in range by itself.
  const { to, fileName = "shader.wgsl" } = options;
  const version = Number(
    to === "essl" ? options.esslVersion : to === "glsl" ? options.glslVersion : NaN,
  );
  const clampAccesses = (to !== "essl" || version > 300) && options.clampAccesses !== false;
  const file = diagnostics.sources.addText(fileName, textOf(input, "WGSL"));
  const staysWgsl = to === undefined || to === "wgsl";
  const includes = new Includes(options.include, diagnostics.sources);
  const read = readWgsl(
    file,
    {
      includes,
      entryPoint: oneEntryPoint(options),
      stage: options.stage,
      features: options.wgslFeatures,
      overrides: options.specializations,
      freezesOverrides: options.freezeSpecializations === true,
      staysWgsl,
      hasOutput: to !== undefined,
      keepsConstants: to !== "spirv",
      keepsVariables: to === "spirv" && Boolean(options.debug),
    },
    diagnostics,
  );
  const { module } = read;
  if (read.needsTracing) tracePointers(read, clampAccesses && !staysWgsl);
  keepStaticUses(module, read.staticUses);
  if (!staysWgsl) {
    addGuarantees(module, {
      clampsAccesses: clampAccesses,
      clampsLevels: !(version < 450),
      guardsDivision: to !== "msl" || Boolean(options.optimize),
    });
    dropSubgroupSizes(module, to === "hlsl", diagnostics);
  }
  // To the optimizer, a variable without an initializer holds anything at all.
  if (staysWgsl && options.optimize) zeroVariables(module);
  return {
    module,
    includes: [...includes.names],
    language: SourceLanguage.WGSL,
    languageVersion: 0,
    conventions: WEBGPU,
    isSpecialized: true,
  };
});
