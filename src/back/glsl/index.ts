// The GLSL back end, for Vulkan and for WebGL 2: lower, analyse, name, then print.
import { type Diagnostics, fail, unsupported } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { canReachEnd } from "../../ir/flow.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { isRayStage } from "../../ir/stages.js";
import { VOID } from "../../ir/types.js";
import { rewriteModule, type Rewriter, walk } from "../../ir/walk.js";
import type { Changes } from "../../reflect/changes.js";
import { reflectModule } from "../../reflect/index.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { fitAtomicSigns, ordersAtomics } from "../text/passes/atomic-signs.js";
import { simplify } from "../text/passes/simplify.js";
import { restoreSourceForms } from "../text/passes/source-forms.js";
import { survey } from "../text/passes/survey.js";
import { analyse, type Analysis } from "../text/print/analysis.js";
import { printed, type TextOutput } from "../text/print/output.js";
import type { Marker } from "../text/print/source-map.js";
import { withdrawBrokenPromises } from "./access.js";
import { accessBlocksByMembers, nameConstantAddress, spellOutZeros } from "./aggregates.js";
import { bindTheUnbound } from "./bindings.js";
import { layOutBuffers } from "./buffers.js";
import { Context, type GlslOptions } from "./context.js";
import { deferDemotion } from "./demotion.js";
import { lowerHandles } from "./handles.js";
import { hidingBadIndices } from "./indices.js";
import { settleInitializers } from "./initializers.js";
import { lowerForGlsl } from "./instructions.js";
import { stageModes } from "./modes.js";
import { GlslModulePrinter } from "./print-module.js";
import { settleSpecializations } from "./specializations.js";
import { copySpecializedArrays } from "./specialized-arrays.js";
import { PAYLOAD_STORAGE } from "./stage-calls.js";
import { lowerVaryings } from "./varyings.js";
import { lowerVectorLogic } from "./vectors.js";
import { isBuiltInFunction, reservedEsGlobals, TEXT_TARGET } from "./vocabulary.js";

const STAGE_EXTENSIONS: Partial<Record<Stage, string>> = {
  task: "EXT_mesh_shader",
  mesh: "EXT_mesh_shader",
};

function onlyEntryPoint({ entryPoints }: Module): EntryPoint {
  if (entryPoints.length === 1) return entryPoints[0];
  return fail(
    "bad-entry-point",
    `a GLSL shader has one entry point, and this has ${entryPoints.length}`,
    entryPoints[1]?.fn.position ?? NOWHERE,
    {
      hint: `choose one with the option entryPoint: ${entryPoints.map(({ name }) => name).join(", ")}`,
    },
  );
}

function checkStage(context: Context): void {
  const { stage, fn, model } = context.entry;
  if (model !== undefined)
    unsupported("a vendor's own stage cannot be written as GLSL", fn.position);
  if (stage === "vertex" || stage === "fragment") return;
  context.needsVulkan(
    `${stage} stage`,
    fn.position,
    isRayStage(stage) ? "EXT_ray_tracing" : STAGE_EXTENSIONS[stage],
  );
}

function endWithReturn(module: Module, fn: Instruction): void {
  let returns = false;
  walk(bodyOf(fn), ({ op }) => (returns ||= op === Op.ReturnValue));
  if (fn.type === VOID || (returns && !canReachEnd(bodyOf(fn)))) return;
  new Builder(module, bodyOf(fn)).emit(Op.ReturnValue, VOID, [module.null(fn.type)]);
}

/** Gives the constants that must be declared. */
function lowerModule(context: Context): Instruction[] {
  const { module } = context;
  checkStage(context);
  settleInitializers(context);
  const found = survey(module);
  const constants = found.hasSpecializations ? settleSpecializations(context) : [];
  restoreSourceForms(module, found);
  if (context.isEs) deferDemotion(context, found.opcodes);
  else bindTheUnbound(module);
  lowerHandles(context, found);
  withdrawBrokenPromises(module);
  lowerVaryings(context);
  layOutBuffers(context);
  if (ordersAtomics(found.opcodes, true) || ordersAtomics(found.opcodes, false))
    fitAtomicSigns(module); // After the layout, which can make memory unsigned.

  const run = (rewriter: Rewriter): void => rewriteModule(module, keepingNames(rewriter));
  run((instruction, builder) => accessBlocksByMembers(context, builder, instruction));
  run(simplify); // Before zeros are spelled out, as it finds parts of them.
  run(spellOutZeros);
  run((instruction, builder) => lowerForGlsl(context, builder, instruction));
  for (const fn of module.functions) endWithReturn(module, fn);
  run(simplify);
  run(spellOutZeros);
  run((instruction, builder) => lowerVectorLogic(context, builder, instruction));
  run(hidingBadIndices());
  run(nameConstantAddress);
  if (constants.length > 0) copySpecializedArrays(context);
  for (const fn of module.functions) if (isBuiltInFunction(fn.name)) fn.name = `own_${fn.name}`;
  context.fixedNames.set(context.entry.fn, "main");
  return constants;
}

/** In ESSL a block is found by its own name, and not by its variable's. */
function nameInterface(
  { module, entry, changes, blocks, isEs }: Context,
  { names }: Analysis,
): Changes {
  for (const declared of [...module.globals, ...module.specializations, entry.fn]) {
    const block = isEs ? blocks.get(declared) : undefined;
    changes.outputNames.set(
      declared,
      block ? names.ofStruct(block) : (names.of(declared) ?? declared.name),
    );
  }
  return changes;
}

function reservedGlobals({ module, isEs }: Context): string[] {
  const bound = module.globals.filter(({ type }) => type.storage !== StorageClass.Private);
  return isEs ? reservedEsGlobals(new Set(bound.map(({ name }) => name))) : [];
}

const isExchanged = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.TaskPayloadWorkgroupEXT || PAYLOAD_STORAGE.includes(storage);

export function writeGlsl(
  module: Module,
  options: GlslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const context = new Context(module, onlyEntryPoint(module), options, diagnostics);
  const constants = lowerModule(context);
  const modes = stageModes(context);
  const analysis = analyse(module, TEXT_TARGET, {
    minify: options.minify,
    helpers: context.helpers,
    reserved: reservedGlobals(context),
    kept: [...constants, ...context.entry.varyings, ...module.globals.filter(isExchanged)],
    fixedNames: context.fixedNames,
  });
  context.changes.liveness = analysis.usage;
  const print = (mark: Marker): string =>
    new GlslModulePrinter(context, analysis, mark).text(modes);
  return {
    ...printed(print, options.minify, diagnostics.sources),
    reflection: () => reflectModule(module, nameInterface(context, analysis)),
  };
}
