// What the back end does for some inputs alone. GLSL's front end leaves little to do, so the import
// that has no other front end loads only `GLSL_INPUT`.
import type { Stage } from "../../base/stage.js";
import { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { VOID } from "../../ir/types.js";
import { reachedBy, rewriteModule } from "../../ir/walk.js";
import { type BuiltIn, ExecutionMode, Op } from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { fitAtomicSigns, ordersAtomics } from "../text/passes/atomic-signs.js";
import { tidyDeclarations } from "../text/passes/declarations.js";
import { restoreSourceForms } from "../text/passes/source-forms.js";
import type { Survey } from "../text/passes/survey.js";
import { lowerFlooredRemainder } from "./arithmetic.js";
import type { Context } from "./context.js";
import { lowerSpecializations } from "./overrides.js";
import { deriveOverrides, mentionResources, staticUses } from "./same-interface.js";
import { findWrappers } from "./wrappers.js";

export interface InputRules {
  /** The first of the lowerings. It may give one that must run after all the others. */
  readonly prepare: (context: Context, found: Survey) => (() => void) | undefined;
  /** For a module with several entry points: the stage whose limits each function must keep to. */
  readonly stagesOf?: (module: Module) => Map<Instruction, Stage> | undefined;
  /** For a message about a built-in whose variable has no name. */
  readonly builtInName?: (builtIn: BuiltIn) => string | undefined;
}

/** For a module just as GLSL's front end made it. */
export const GLSL_INPUT: InputRules = {
  prepare(context, found) {
    if (found.hasSpecializations) lowerSpecializations(context, found.usedGlobals);
    if (found.hasUninitializedLocals) tidyDeclarations(context.module);
    return undefined;
  },
};

/** Gives each entry point a function of its own, which nothing calls. */
function separateEntries(module: Module): void {
  const entries = module.entryPoints;
  const shared = entries.filter((entry) =>
    entries.some((other) => other !== entry && other.fn === entry.fn),
  );
  for (const entry of shared) {
    const callee = entry.fn;
    entry.fn = module.addFunction(entry.name, VOID, [], callee.position);
    new Builder(module, bodyOf(entry.fn)).emit(Op.FunctionCall, VOID, [callee]);
  }
}

/** Of the stages that reach a function, the one that allows the least. */
function stagesOf(module: Module): Map<Instruction, Stage> | undefined {
  if (module.entryPoints.length === 1) return undefined;
  const stages = new Map<Instruction, Stage>();
  for (const stage of ["fragment", "compute", "vertex"] as const)
    for (const fn of reachedBy(module, stage).functions) stages.set(fn, stage);
  return stages;
}

function warnOfSquareQuads({ module, diagnostics }: Context, { opcodes }: Survey): void {
  if (!opcodes.has(Op.GroupNonUniformQuadBroadcast) && !opcodes.has(Op.GroupNonUniformQuadSwap))
    return;
  for (const { modes, fn } of module.entryPoints) {
    if (!modes.some(({ mode }) => mode === ExecutionMode.DerivativeGroupQuadsKHR)) continue;
    const message =
      "in WebGPU the quads of a compute shader need not be squares of 2 by 2 invocations";
    diagnostics.warning("ignored-mode", message, fn.position);
  }
}

function lowerSpirvForms(context: Context, found: Survey): void {
  const { module } = context;
  const { opcodes } = found;
  restoreSourceForms(module, found);
  separateEntries(module);
  // With one sign throughout, the memory is simply declared with that.
  if (ordersAtomics(opcodes, true) && ordersAtomics(opcodes, false)) fitAtomicSigns(module);
  if (!opcodes.has(Op.SMod)) return;
  rewriteModule(
    module,
    keepingNames((instruction, builder) => lowerFlooredRemainder(context, builder, instruction)),
  );
}

export const ANY_INPUT: InputRules = {
  prepare(context, found) {
    const uses = context.isFromWgsl ? staticUses(context.module) : undefined;
    if (context.isFromWgsl) deriveOverrides(context);
    if (found.hasSpecializations) lowerSpecializations(context, found.usedGlobals);
    lowerSpirvForms(context, found);
    warnOfSquareQuads(context, found);
    return () => {
      findWrappers(context);
      if (uses) mentionResources(context, uses);
    };
  },
  stagesOf,
  builtInName,
};
