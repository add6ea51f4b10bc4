// The HLSL back end. It takes a valid module with one entry point, and gives text for a shader model:
// for FXC up to 5.1, and for DXC from 6.0 on. Buffers keep their bytes, and bindings become registers.
// The order of the passes is the design: the stage gets its signatures, resources their declarations
// and instructions their functions, and last comes what the two compilers demand of the result.

import { Diagnostics } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import { hasFeature, hasOpcode, hasTrait, type Pass } from "../../ir/passes.js";
import { Has } from "../../ir/scan.js";
import { OpTrait } from "../../ir/traits.js";
import { declareUses } from "../../ir/uses.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { onlyEntryPoint, rewriting } from "../text/context.js";
import { emulateBallots } from "../text/emulate/ballots.js";
import { textOutput, type TextOutput } from "../text/index.js";
import { withdrawBrokenPromises } from "../text/passes/access.js";
import { fitAtomicSigns } from "../text/passes/atomic-signs.js";
import { bindTheUnbound } from "../text/passes/bindings.js";
import { discardPasses } from "../text/passes/discard.js";
import { endWithReturns } from "../text/passes/function-ends.js";
import { globalsByFunction } from "../text/passes/handed-on.js";
import { isResourceArray } from "../text/passes/resource-arrays.js";
import { hasHandles, interfacePasses, resourcePasses } from "../text/passes/resources.js";
import { declareSharedConstants } from "../text/passes/shared-constants.js";
import { sourceFormPasses } from "../text/passes/source-forms.js";
import { countVotes, mayHaveBallots } from "../text/passes/votes.js";
import { analyse } from "../text/print/analysis.js";
import { layOutBuffers } from "./buffers.js";
import { HlslContext, type HlslOptions } from "./context.js";
import { finishingValues } from "./expressions.js";
import { fitControlFlow, storeAtKnownPlaces } from "./fxc.js";
import { declareHandles, findNonUniformArrays, isUnpassable } from "./handles.js";
import { emulateIntegers, hasLackingIntegers, lowerHlslInstructions } from "./instructions.js";
import { HlslModulePrinter } from "./print-module.js";
import { withRegisters } from "./reflection.js";
import { assignRegisters } from "./registers.js";
import { deriveInputs } from "./stages/derived-inputs.js";
import { checkStage, lowerStage } from "./stages/index.js";
import { qualifyPayloads } from "./stages/payloads.js";
import { builtInNames } from "./target.js";
import { declareSpecializations, settleGlobals, zeroLocals } from "./variables.js";

const hasResourceArrays = ({ module }: HlslContext): boolean =>
  module.globals.some(isResourceArray);
const isForFxc = ({ isForFxc }: HlslContext): boolean => isForFxc;

/** Reflection can find the uses of these only before they are lowered. */
const hidesUses = ({ module, entry }: HlslContext): boolean =>
  entry.stage === "tess-control" ||
  module.globals.some(({ type }) => type.storage === StorageClass.StorageBuffer);

const passes = lazy((): Pass<HlslContext>[] => [
  { run: checkStage },
  { run: settleGlobals },
  ...interfacePasses(),
  { run: ({ module }) => declareUses(module), when: hidesUses },
  { run: declareSpecializations, when: hasFeature(Has.Specialization) },
  ...sourceFormPasses(),
  ...discardPasses(),
  { run: bindTheUnbound },
  // Before and after, because a function's parameter may hide either the index or the array.
  { run: findNonUniformArrays, when: hasResourceArrays },
  ...resourcePasses(() => isUnpassable),
  { run: findNonUniformArrays, when: hasResourceArrays },
  { run: withdrawBrokenPromises },
  { run: declareHandles, when: hasHandles },
  { run: countVotes, when: hasOpcode(Op.GroupNonUniformBallotBitCount) },
  { run: ({ module }) => emulateBallots(module), when: mayHaveBallots },
  { run: deriveInputs },
  { run: emulateIntegers, when: hasLackingIntegers },
  { run: zeroLocals, when: hasFeature(Has.UninitializedLocal) },
  { run: lowerStage },
  { run: layOutBuffers },
  { run: assignRegisters },
  { run: qualifyPayloads, when: ({ model }) => model >= 67 },
  { run: fitAtomicSigns, when: hasTrait(OpTrait.Atomic) },
  { run: fitControlFlow, when: isForFxc },
  { run: lowerHlslInstructions },
  { run: endWithReturns },
  { ...rewriting(() => storeAtKnownPlaces), when: isForFxc },
  rewriting(finishingValues),
  { run: declareSharedConstants, when: hasFeature(Has.AggregateConstant) },
]);

/** The ports that each function takes. The entry point has them all. */
function portsByFunction({ module, entry, ports }: HlslContext): Map<Instruction, Instruction[]> {
  const all = [...ports.keys()];
  const needs = module.functions.length > 1 ? globalsByFunction(module, module.functions) : [];
  const passed = new Map(
    [...needs].map(([fn, used]) => [fn, all.filter((port) => used.has(port))]),
  );
  return passed.set(entry.fn, all);
}

export function writeHlsl(
  module: Module,
  options: HlslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const entry = onlyEntryPoint(module, "HLSL");
  const context = new HlslContext(module, entry, options, diagnostics);
  context.run(passes());
  const passed = portsByFunction(context);
  // Nothing calls a hull shader's second function, so for the analysis it is an entry point.
  if (context.patchFunction) module.entryPoints = [entry, { ...entry, fn: context.patchFunction }];
  const analysis = analyse(context, builtInNames(), passed);
  module.entryPoints = [entry];
  const output = textOutput(context, analysis, {
    print: (mark) => new HlslModulePrinter(context, analysis, passed, mark).text(),
    builtInName,
  });
  return { ...output, reflection: () => withRegisters(context, output.reflection()) };
}
