// The WGSL back end. It takes any valid module whose stages WebGPU has, and gives text that Tint
// accepts, with the same bindings, locations and bytes in buffers. The order of the passes is the
// design: resources get their final variables, then entry points their parameters, then
// instructions their functions, and last comes what only WGSL's own checks demand.
import type { Diagnostics } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { Module } from "../../ir/module.js";
import { hasFeature, hasOpcode, type Pass } from "../../ir/passes.js";
import { Has } from "../../ir/scan.js";
import { has, OpTrait } from "../../ir/traits.js";
import { dropUnreachable } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { type TextOutput, textOutput } from "../text/index.js";
import { fitAtomicSigns, ordersAtomics } from "../text/passes/atomic-signs.js";
import { discardPasses } from "../text/passes/discard.js";
import { hasHandles, resourcePasses } from "../text/passes/handle-names.js";
import { refuseAll } from "../text/passes/instructions.js";
import { separateSamplers } from "../text/passes/separate-samplers.js";
import { sourceFormPasses } from "../text/passes/source-forms.js";
import { analyse } from "../text/print/analysis.js";
import { lowerBarriers } from "./barriers.js";
import { assignBindings } from "./bindings.js";
import { builtInValues } from "./built-in-values.js";
import { simplifyAndGuard } from "./constants.js";
import { WgslContext, type WgslOptions } from "./context.js";
import { legalizeControlFlow } from "./control-flow.js";
import { settleInitializers } from "./initializers.js";
import { lowerInstructions } from "./instructions.js";
import { layOutMemory } from "./memory.js";
import { keepOverrides, lowerSpecializations } from "./overrides.js";
import { ModulePrinter } from "./print-module.js";
import { deriveOverrides, mentionResources, noteStaticUses } from "./same-interface.js";
import { checkStages, lowerStageInterface, warnOfSquareQuads } from "./stages.js";
import { WGSL } from "./target.js";
import { textureTypeOf } from "./texture-types.js";
import { satisfyUniformity } from "./uniformity.js";
import { findWrappers } from "./wrappers.js";

const LACKING = OpTrait.Interpolation | OpTrait.RayQuery | OpTrait.Sparse;

const isFromWgsl = ({ isFromWgsl }: WgslContext): boolean => isFromWgsl;

/** With one sign throughout, the memory is simply declared with that. */
const ordersBothWays = ({ scan }: WgslContext): boolean =>
  ordersAtomics(scan, true) && ordersAtomics(scan, false);

const mayDiverge = ({ scan, enables }: WgslContext): boolean =>
  enables.has("subgroups") || (scan.traits & OpTrait.Structure) !== 0;

const passes = lazy((): Pass<WgslContext>[] => [
  { run: checkStages },
  { run: settleInitializers },
  { run: ({ module }) => dropUnreachable(module) },
  {
    run: (context) => refuseAll(context, (op) => has(op, LACKING) || op === Op.ImageTexelPointer),
    when: ({ scan }) => scan.traits & LACKING || scan.finds(Op.ImageTexelPointer),
  },
  { run: noteStaticUses, when: isFromWgsl },
  { run: deriveOverrides, when: isFromWgsl },
  { run: lowerSpecializations, when: hasFeature(Has.Specialization) },
  {
    run: warnOfSquareQuads,
    when: hasOpcode(Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap),
  },
  ...sourceFormPasses(),
  { run: fitAtomicSigns, when: ordersBothWays },
  ...discardPasses(),
  ...resourcePasses(),
  {
    run: (context) =>
      separateSamplers(context, (texture, use) => textureTypeOf(context, texture, use)),
    when: hasHandles,
  },
  { run: assignBindings },
  { run: lowerBarriers, when: hasOpcode(Op.ControlBarrier, Op.MemoryBarrier) },
  { run: lowerStageInterface },
  { run: lowerInstructions },
  // After the instructions, some of which become loads and stores.
  { run: layOutMemory },
  { run: simplifyAndGuard },
  { run: legalizeControlFlow },

  { run: satisfyUniformity, when: mayDiverge },
  { run: findWrappers },
  { run: mentionResources, when: isFromWgsl },
  { run: keepOverrides },
]);

export function writeWgsl(
  module: Module,
  options: WgslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const context = new WgslContext(module, WGSL, options, diagnostics);
  context.run(passes());
  const analysis = analyse(context);
  const output = textOutput(context, analysis, {
    print: (mark) => new ModulePrinter(context, analysis, mark).text(),
    builtInName: (builtIn) => builtInValues().get(builtIn)?.spirvName,
  });
  if (context.tooDeep)
    diagnostics.warning(
      "deep-nesting",
      "Chrome refuses this many levels of if and else",
      context.tooDeep,
    );
  return output;
}
