// The WGSL back end. It takes any valid module whose stages WebGPU has, and gives text that Tint
// accepts, with the same bindings, locations and bytes in buffers. The order of the passes is the
// design: resources get their final variables, then entry points their parameters, then
// instructions their functions, and last comes what only WGSL's own checks demand.
import type { Diagnostics } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { mapFlat, mapped } from "../../base/lists.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { hasFeature, hasOpcode, hasTrait, type Pass } from "../../ir/passes.js";
import { isBuffer, slotOf } from "../../ir/resources.js";
import { Has } from "../../ir/scan.js";
import { has, OpTrait } from "../../ir/traits.js";
import { holdsOdd, type Type, TypeKind } from "../../ir/types.js";
import { requirementsOf } from "../../reflect/requirements.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { type TextOutput, textOutput } from "../text/index.js";
import { ordersAtomics } from "../text/passes/atomic-signs.js";
import { demotingPass } from "../text/passes/discard.js";
import { refuseAll } from "../text/passes/instructions.js";
import { hasHandles, interfacePasses, resourcePasses } from "../text/passes/resources.js";
import { separateSamplers } from "../text/passes/separate-samplers.js";
import { declareSharedConstants } from "../text/passes/shared-constants.js";
import { sourceFormPasses } from "../text/passes/source-forms.js";
import { countVotes, mayHaveBallots } from "../text/passes/votes.js";
import { findWrappers } from "../text/passes/wrappers.js";
import { analyse } from "../text/print/analysis.js";
import { lowerBarriers } from "./barriers.js";
import { assignBindings } from "./bindings.js";
import { builtInValues } from "./built-in-values.js";
import { simplifyAndGuard } from "./constants.js";
import { WgslContext, type WgslOptions } from "./context.js";
import { legalizeControlFlow } from "./control-flow.js";
import { demandsOf } from "./demands.js";
import { drawValueOf, readDrawValues } from "./draw-values.js";
import { fixUnneededWords, warnOfNewNames } from "./host-names.js";
import { settleInitializers } from "./initializers.js";
import { lowerInstructions } from "./instructions.js";
import { checkMemoryOrder } from "./memory-order.js";
import { layOutMemory } from "./memory.js";
import { keepOverrides, lowerSpecializations } from "./overrides.js";
import { ModulePrinter } from "./print-module.js";
import { checkQuads, checkStages, lowerStageInterface } from "./stages.js";
import { WGSL } from "./target.js";
import { textureTypeOf } from "./texture-types.js";
import { isEmulated } from "./types.js";
import { satisfyUniformity } from "./uniformity.js";

const LACKING = OpTrait.Interpolation | OpTrait.RayQuery | OpTrait.Sparse;

/** With one sign throughout, the memory is simply declared with that. */
const ordersBothWays = ({ scan }: WgslContext): boolean =>
  ordersAtomics(scan, true) && ordersAtomics(scan, false);

const mayDiverge = ({ scan, enables }: WgslContext): boolean =>
  enables.has("subgroups") || (scan.traits & OpTrait.Structure) !== 0;

/** naga writes only to a texture that it can name. */
const cannotPass = (handle: Type): boolean => isEmulated(handle) || handle.image?.storage === true;

function needsEmulation(context: WgslContext): boolean {
  const { module, scan } = context;
  const slots = mapped(module.globals.filter(isBuffer), slotOf);
  const holdsEmulated = ({ type }: Instruction): boolean => {
    const held = type.kind === TypeKind.Pointer ? type.element : type;
    return isEmulated(held) || holdsOdd(held);
  };
  const parameters = mapFlat(module.functions, ({ operands }) => operands);
  return (
    (scan.features & Has.OddNumber) !== 0 ||
    mayHaveBallots(context) ||
    new Set(slots).size < slots.length ||
    module.globals.concat(module.specializations, scan.largeLocals, parameters).some(holdsEmulated)
  );
}

const passes = lazy((): Pass<WgslContext>[] => [
  { run: checkStages },
  { run: settleInitializers },
  ...interfacePasses(),
  { run: (context) => refuseAll(context, (op) => has(op, LACKING)), when: hasTrait(LACKING) },

  { run: lowerSpecializations, when: hasFeature(Has.Specialization) },
  {
    run: checkQuads,
    when: hasOpcode(Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap),
  },
  ...sourceFormPasses(),
  { run: (context) => context.options.extras?.fitAtomicSigns(context), when: ordersBothWays },
  demotingPass(),
  ...resourcePasses(() => cannotPass),
  {
    run: checkMemoryOrder,
    when: ({ scan }) => scan.traits & OpTrait.Atomic || scan.finds(Op.MemoryBarrier),
  },
  { run: countVotes, when: hasOpcode(Op.GroupNonUniformBallotBitCount) },
  { run: readDrawValues, when: ({ module }) => module.globals.some(drawValueOf) },
  { run: (context) => context.options.extras?.emulate(context), when: needsEmulation },
  {
    run: (context) => refuseAll(context, (op) => op === Op.ImageTexelPointer),
    when: hasOpcode(Op.ImageTexelPointer),
  },
  {
    run: (context) => separateSamplers(context, (...texture) => textureTypeOf(context, ...texture)),
    when: hasHandles,
  },
  { run: assignBindings },

  { run: lowerBarriers, when: hasOpcode(Op.ControlBarrier, Op.MemoryBarrier) },
  { run: lowerStageInterface },
  { run: lowerInstructions },
  // After the instructions, some of which become loads and stores.
  { run: layOutMemory },
  {
    run: (context) => context.options.extras?.unpackHalves(context),
    when: hasOpcode(Op.FConvert),
  },
  { run: simplifyAndGuard },
  { run: legalizeControlFlow },

  { run: satisfyUniformity, when: mayDiverge },
  { run: findWrappers },

  { run: declareSharedConstants, when: hasFeature(Has.AggregateConstant) },
  { run: keepOverrides },
]);

export function writeWgsl(
  module: Module,
  options: WgslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const context = new WgslContext(module, WGSL, options, diagnostics);
  context.run(passes());
  const first = analyse(context);
  const analysis = fixUnneededWords(context, first) ? analyse(context) : first;
  warnOfNewNames(context, analysis);
  return textOutput(context, analysis, {
    print: (mark) => new ModulePrinter(context, analysis, mark).text(),
    builtInName: (builtIn) => builtInValues().get(builtIn)?.spirvName,
    requirements: (reflection) => requirementsOf(reflection, demandsOf(context)),
  });
}
