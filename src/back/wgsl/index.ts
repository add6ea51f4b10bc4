// The WGSL back end: lower, analyse, name, then print. The order of the passes is the design.
import type { Diagnostics } from "../../base/diagnostics.js";
import { keepingNames } from "../../ir/emit/names.js";
import { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { isHandle, withoutArrays } from "../../ir/types.js";
import { dropUnreachable, rewrite } from "../../ir/walk.js";
import { specializePointerParameters } from "../../lower/shared/pointer-parameters.js";
import { describeModule } from "../../reflect/index.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { removeFallThrough } from "../text/passes/fall-through.js";
import { referToHandlesByName } from "../text/passes/handle-names.js";
import { isResourceArray, splitResourceArrays } from "../text/passes/resource-arrays.js";
import { simplify } from "../text/passes/simplify.js";
import { type Survey, survey } from "../text/passes/survey.js";
import { splitVaryingBlocks } from "../text/passes/varying-blocks.js";
import { analyse, type Analysis } from "../text/print/analysis.js";
import { printed, type TextOutput } from "../text/print/output.js";
import type { Marker } from "../text/print/source-map.js";
import { lowerBarriers } from "./barriers.js";
import { assignBindings } from "./bindings.js";
import { builtInValues } from "./built-in-values.js";
import { guardConstants } from "./constants.js";
import { Context, type WgslOptions } from "./context.js";
import { leaveLoopsOnceDiscarded, legalizeControlFlow } from "./control-flow.js";
import { lowerEntryPoints } from "./entry-points.js";
import { splitHandles } from "./handles.js";
import { settleInitializers } from "./initializers.js";
import type { InputRules } from "./inputs.js";
import { lowerInstructions } from "./instructions.js";
import { layOutMemory } from "./memory.js";
import { ModulePrinter } from "./print-module.js";
import { formSelects } from "./selects.js";
import { checkStages } from "./stages.js";
import { satisfyUniformity } from "./uniformity.js";
import { WGSL } from "./vocabulary.js";

function lowerResources(context: Context, found: Survey): void {
  const { module, changes } = context;
  const hasHandles = module.globals.some(({ type }) => isHandle(withoutArrays(type.element)));
  if (hasHandles) referToHandlesByName(module);
  if (found.hasPointerParameters) specializePointerParameters(module);
  if (module.globals.some(isResourceArray)) splitResourceArrays(module, changes, found.usedGlobals);
  if (hasHandles)
    splitHandles(
      context,
      found.hasPointerParameters ? dropUnreachable(module).functions : found.functions,
    );
  assignBindings(context);
}

function lower(context: Context): void {
  const { module, input } = context;
  checkStages(context);
  settleInitializers(module);
  const found = survey(module);
  const { opcodes } = found;
  const finish = input.prepare(context, found);
  if (opcodes.has(Ir.Loop) && (opcodes.has(Op.Kill) || opcodes.has(Op.TerminateInvocation)))
    leaveLoopsOnceDiscarded(module, found.functions);
  if (opcodes.has(Ir.Fallthrough)) removeFallThrough(module);
  if (opcodes.has(Ir.Yield)) formSelects(module);
  lowerResources(context, found);
  splitVaryingBlocks(module);
  lowerEntryPoints(context);
  if (opcodes.has(Op.ControlBarrier) || opcodes.has(Op.MemoryBarrier)) lowerBarriers(context);
  lowerInstructions(context);
  layOutMemory(context, opcodes); // After the instructions, some of which become loads and stores.

  const tidy = keepingNames(simplify);
  const guard = keepingNames((instruction, builder) =>
    guardConstants(context, builder, instruction),
  );
  for (const fn of module.functions) {
    rewrite(module, fn, tidy);
    rewrite(module, fn, guard); // After the simplification, which can make an operand constant.
    legalizeControlFlow(module, fn);
  }
  const branches =
    opcodes.has(Ir.If) ||
    opcodes.has(Ir.Switch) ||
    opcodes.has(Ir.Loop) ||
    context.changes.origins.size > 0;
  const converges = module.entryPoints.some(({ stage }) => stage !== "vertex");
  if ((branches && converges) || context.enables.has("subgroups")) satisfyUniformity(context);
  finish?.();
}

/**
 * The overrides are part of the interface, so they stay even if nothing uses them. So do
 * those that were fixed as the sizes of arrays.
 */
function keptDeclarations({ module, kept }: Context): Instruction[] {
  const sizes = module.entryPoints.flatMap(({ workgroupSize }) => workgroupSize ?? []);
  const overrides = [...module.specializations, ...sizes].filter(
    ({ op, type }) => op === Op.SpecConstant && type.width !== 64 && type.width !== 8,
  );
  const fixed = module
    .arrayTypes()
    .flatMap(({ countValue }) => countValue ?? [])
    .filter(({ op, name }) => op === Op.Constant && name !== "");
  return [...overrides, ...fixed, ...kept];
}

function recordNames({ module, changes, carriers }: Context, { names }: Analysis): void {
  const declarations = [
    ...module.globals,
    ...module.specializations,
    ...module.entryPoints.map(({ fn }) => fn),
  ];
  for (const declared of declarations)
    changes.outputNames.set(declared, names.of(declared) ?? declared.name);
  for (const [slot, carrier] of carriers) {
    changes.carried.add(slot);
    changes.outputNames.set(
      slot,
      carrier instanceof Instruction
        ? names.of(carrier)
        : names.ofMember(carrier.struct, carrier.index),
    );
  }
}

export function writeWgsl(
  module: Module,
  options: WgslOptions,
  diagnostics: Diagnostics,
  input: InputRules,
): TextOutput {
  const context = new Context(module, options, diagnostics, input);
  lower(context);
  const { minify = false } = options;
  const { helpers, changes } = context;
  const analysis = analyse(module, WGSL, { minify, helpers, kept: keptDeclarations(context) });
  changes.liveness = analysis.usage;
  const print = (mark: Marker): string => new ModulePrinter(context, analysis, mark).text();
  const text = printed(print, minify, diagnostics.sources);
  if (context.tooDeep)
    diagnostics.warning(
      "deep-nesting",
      "Chrome refuses this many levels of if and else",
      context.tooDeep,
    );
  return {
    ...text,
    reflection() {
      recordNames(context, analysis);
      return describeModule(module, (builtIn) => builtInValues().get(builtIn)?.spirvName, changes);
    },
  };
}
