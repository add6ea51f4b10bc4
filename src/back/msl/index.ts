// The Metal back end. It takes a valid module with one vertex, fragment or compute entry point, and
// gives the Metal Shading Language, with the same locations and bytes in buffers. The order of the
// passes is the design: resources get their indices and types, then the entry point its parameters,
// then instructions their functions, and last comes what C++ would leave undefined.

import { Diagnostics } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import { hideBadIndices } from "../../ir/emit/paths.js";
import { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { hasFeature, hasOpcode, hasTrait, type Pass } from "../../ir/passes.js";
import { Has } from "../../ir/scan.js";
import { OpTrait } from "../../ir/traits.js";
import { Type } from "../../ir/types.js";
import { declareUses } from "../../ir/uses.js";
import { dropUnreachable } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { onlyEntryPoint, rewriting } from "../text/context.js";
import { emulateBallots } from "../text/emulate/ballots.js";
import { textOutput, type TextOutput } from "../text/index.js";
import { discardPasses } from "../text/passes/discard.js";
import { endWithReturns } from "../text/passes/function-ends.js";
import { splitResourceArrays } from "../text/passes/resource-arrays.js";
import { hasHandles, resourcePasses } from "../text/passes/resources.js";
import { declareSharedConstants } from "../text/passes/shared-constants.js";
import { simplify } from "../text/passes/simplify.js";
import { sourceFormPasses } from "../text/passes/source-forms.js";
import { mayHaveBallots } from "../text/passes/votes.js";
import { analyse } from "../text/print/analysis.js";
import { assignIndices } from "./arguments.js";
import { foldTransposes } from "./arithmetic.js";
import { layOutMslBuffers, readBufferSizes, unwrapBuffers } from "./buffers.js";
import { computeBuiltIns } from "./built-ins.js";
import { MslContext, type MslOptions } from "./context.js";
import { declareFunctionConstants } from "./function-constants.js";
import {
  handOnGlobals,
  keepMatricesLocal,
  namesInLibrary,
  settleMslInitializers,
} from "./globals.js";
import {
  avoidMatrixAssignments,
  lowerMslInstructions,
  splitSharedSwizzles,
} from "./instructions.js";
import { MslModulePrinter } from "./print-module.js";
import { withMetalPlaces } from "./reflection.js";
import { emulateScans } from "./scans.js";
import { checkMslStage, lowerMslInterface } from "./stages.js";
import { accessCoherently, hasCoherentBuffers, lowerMslBarriers } from "./synchronization.js";
import { needsSplitting, typeTextures } from "./texture-types.js";
import { defineBehaviour } from "./undefined-behaviour.js";

/** The type of a storage texture, and of an input attachment, depends on the variable. */
const cannotPass = ({ image }: Type): boolean => image?.storage === true;

function noteUses({ module }: MslContext): false {
  declareUses(module);
  return false;
}

const passes = lazy((): Pass<MslContext>[] => [
  { run: ({ module }) => dropUnreachable(module) },
  { run: checkMslStage },

  { run: settleMslInitializers },
  { run: computeBuiltIns },
  { run: noteUses },
  { run: declareFunctionConstants, when: hasFeature(Has.Specialization) },
  { run: assignIndices },
  ...sourceFormPasses(),
  ...discardPasses(),
  ...resourcePasses<MslContext>(() => cannotPass),
  {
    run: (context) => splitResourceArrays(context, needsSplitting),
    when: ({ module }) => module.globals.some(needsSplitting),
  },
  { run: emulateScans, when: hasTrait(OpTrait.Reduction) },
  { run: ({ module }) => emulateBallots(module), when: mayHaveBallots },
  { run: typeTextures, when: hasHandles },
  { run: lowerMslInterface },
  { ...rewriting(() => splitSharedSwizzles), when: hasOpcode(Ir.StoreSwizzle) },
  { run: accessCoherently, when: hasCoherentBuffers },
  { run: lowerMslBarriers, when: hasOpcode(Op.ControlBarrier, Op.MemoryBarrier) },
  { run: readBufferSizes, when: hasOpcode(Op.ArrayLength) },
  { run: layOutMslBuffers },
  { run: lowerMslInstructions },
  { run: defineBehaviour },
  { run: endWithReturns },
  rewriting(
    () => (instruction, builder) =>
      simplify(instruction, builder) ??
      foldTransposes(instruction, builder) ??
      hideBadIndices(instruction, builder) ??
      avoidMatrixAssignments(instruction, builder),
  ),
  { run: unwrapBuffers },
  { run: declareSharedConstants, when: hasFeature(Has.AggregateConstant) },
  { run: keepMatricesLocal },
  { run: handOnGlobals },
]);

export function writeMsl(
  module: Module,
  options: MslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const context = new MslContext(module, onlyEntryPoint(module, "Metal"), options, diagnostics);
  context.run(passes());
  const analysis = analyse(context, namesInLibrary(context), context.handedOn);
  const output = textOutput(context, analysis, {
    print: (mark) => new MslModulePrinter(context, analysis, mark).text(),
    builtInName,
  });
  return { ...output, reflection: () => withMetalPlaces(context, output.reflection()) };
}
