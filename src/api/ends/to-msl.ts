import { writeMsl } from "../../back/msl/index.js";
import { rewriteModule } from "../../ir/walk.js";
import { guardElements } from "../../lower/guarantees/elements.js";
import { clampIndices } from "../../lower/guarantees/indices.js";
import { zeroTexelsOutside } from "../../lower/guarantees/texels.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { VULKAN } from "../../lower/program/conventions.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { BackEnd, Parsed } from "../pipeline.js";

/** Metal checks no access by itself, where the APIs that these sources were written for do. */
function keepAccessesInside({ module, language }: Parsed, isForWebGl: boolean): void {
  if (isForWebGl)
    rewriteModule(module, (instruction, builder) => void clampIndices(instruction, builder));
  if (language !== SourceLanguage.HLSL) return;
  zeroTexelsOutside(module, Op.ImageFetch, Op.ImageRead);
  guardElements(module, () => true, "all", true);
}

export const toMsl: BackEnd = (parsed, options, diagnostics, extras) => {
  const { module, language, conventions, programBindings, spirvNames } = parsed;
  const { from, optimize, clampAccesses = true } = options;
  const isForWebGl = language === SourceLanguage.ESSL && conventions !== VULKAN;
  if (isForWebGl) zeroVariables(module);
  if (clampAccesses && from !== "spirv") keepAccessesInside(parsed, isForWebGl);
  return writeMsl(
    module,
    Object.assign(
      {
        language,
        programBindings,
        spirvNames,
        extras,
        boundsLoops: clampAccesses && (isForWebGl || from === "wgsl"),
        hasSafeDivisors: from === "wgsl" && Boolean(optimize),
      },
      options,
    ),
    diagnostics,
  );
};
