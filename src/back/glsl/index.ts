// The GLSL back end, for Vulkan and for WebGL 2: lower, analyse, name, then print.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { Builder } from "../../ir/builder.js";
import { canReachEnd } from "../../ir/flow.js";
import { bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { isRayStage } from "../../ir/stages.js";
import { isBasic, isHandle, VOID } from "../../ir/types.js";
import { isAccessChain, rewriteModule, type Rewriter, walk, walkModule } from "../../ir/walk.js";
import { fitAtomicSigns, ordersAtomics } from "../../lower/atomic-signs.js";
import type { Changes } from "../../lower/changes.js";
import { referToHandlesByName } from "../../lower/handle-names.js";
import { moveInitializers } from "../../lower/initializers.js";
import { indexOutOfRange } from "../../lower/paths.js";
import { specializePointerParameters } from "../../lower/pointer-parameters.js";
import { isResourceArray, splitResourceArrays } from "../../lower/resource-arrays.js";
import { keepingNames, named, unsupported } from "../../lower/rewriting.js";
import { simplify } from "../../lower/simplify.js";
import { restoreSourceForms } from "../../lower/source-forms.js";
import { type Survey, survey } from "../../lower/survey.js";
import { reflectModule } from "../../reflect/index.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { analyse, type Analysis } from "../shared/analysis.js";
import { printed, type TextOutput } from "../shared/output.js";
import type { Marker } from "../shared/source-map.js";
import { withdrawBrokenPromises } from "./access.js";
import { accessBlocksByMembers, spellOutZeros } from "./aggregates.js";
import { layOutBuffers } from "./buffers.js";
import { Context, type GlslOptions } from "./context.js";
import { deferDemotion } from "./demotion.js";
import { lowerForGlsl } from "./instructions.js";
import { stageModes } from "./modes.js";
import { GlslModulePrinter } from "./print-module.js";
import { hasMistypedSamplers, typeSamplers } from "./samplers.js";
import { settleSpecializations } from "./specializations.js";
import { copySpecializedArrays } from "./specialized-arrays.js";
import { PAYLOAD_STORAGE } from "./stage-calls.js";
import { lowerVaryings } from "./varyings.js";
import { lowerVectorLogic } from "./vectors.js";
import { GLSL, isBuiltInFunction } from "./vocabulary.js";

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

/** Only a private variable can start with a value, and only shared memory with zeros. */
function lowerInitializers(context: Context): void {
  const { module } = context;
  moveInitializers(
    module,
    module.globals.filter((variable) => {
      const { storage, element } = variable.type;
      const op = variable.operands[0]?.op;
      if (op === Op.Undef) variable.operands = [];
      if (op === undefined || op === Op.Undef) return false;
      if (storage === StorageClass.Workgroup) context.extensions.add("EXT_null_initializer");
      else if (op === Op.ConstantNull && isBasic(element))
        variable.operands = [module.filled(element, 0)];
      return (
        storage !== StorageClass.Workgroup &&
        (storage !== StorageClass.Private || variable.operands[0].op !== Op.Constant)
      );
    }),
  );
}

/** GLSL says so of the index. SPIR-V may say so of anything that follows from it. */
function markNonUniformIndices(module: Module): void {
  const mark = (value: Instruction): void => {
    if (isAccessChain(value)) value.flags |= Flag.NonUniform;
    for (const operand of value.operands)
      if (isAccessChain(operand) || isHandle(operand.type)) mark(operand);
  };
  walkModule(module, (instruction) => {
    const isMarked = [
      instruction,
      ...(isAccessChain(instruction) ? instruction.operands : []),
    ].some(({ flags }) => flags & Flag.NonUniform);
    if (isMarked) mark(instruction);
  });
}

function lowerHandles(context: Context, found: Survey): void {
  const { module, isEs, changes } = context;
  markNonUniformIndices(module);
  referToHandlesByName(module);
  // Each use of such a handle must know its variable.
  const needsViews = isEs || hasMistypedSamplers(module);
  if (found.hasPointerParameters)
    specializePointerParameters(module, ({ image }) => needsViews || image?.storage === true);
  if (isEs && module.globals.some(isResourceArray))
    splitResourceArrays(module, changes, found.usedGlobals);
  typeSamplers(context);
}

/** GLSL refuses a constant index that is out of range, even in code that never runs. */
function hideBadIndex(instruction: Instruction, builder: Builder): undefined {
  const bad = indexOutOfRange(instruction);
  if (bad >= 0) instruction.operands[bad] = named(builder, instruction.operands[bad], "index");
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
  lowerInitializers(context);
  const found = survey(module);
  const constants = found.hasSpecializations ? settleSpecializations(context) : [];
  restoreSourceForms(module, found);
  if (ordersAtomics(found.opcodes, true) || ordersAtomics(found.opcodes, false))
    fitAtomicSigns(module);
  if (context.isEs) deferDemotion(context, found.opcodes);
  lowerHandles(context, found);
  withdrawBrokenPromises(module);
  lowerVaryings(context);
  layOutBuffers(context);

  const run = (rewriter: Rewriter): void => rewriteModule(module, keepingNames(rewriter));
  run((instruction, builder) => accessBlocksByMembers(context, builder, instruction));
  run(simplify); // Before zeros are spelled out, as it finds parts of them.
  run(spellOutZeros);
  run((instruction, builder) => lowerForGlsl(context, builder, instruction));
  for (const fn of module.functions) endWithReturn(module, fn);
  run(simplify);
  run(spellOutZeros);
  run((instruction, builder) => lowerVectorLogic(context, builder, instruction));
  run(hideBadIndex);
  if (constants.length > 0) copySpecializedArrays(context);
  for (const fn of module.functions)
    if (isBuiltInFunction(fn.name.replace(/\(.*/, ""))) fn.name = `own_${fn.name}`;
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
  const analysis = analyse(module, GLSL, {
    minify: options.minify,
    helpers: context.helpers,
    kept: [...constants, ...context.entry.varyings, ...module.globals.filter(isExchanged)],
    fixedNames: context.fixedNames,
  });
  const print = (mark: Marker): string =>
    new GlslModulePrinter(context, analysis, mark).text(modes);
  return {
    ...printed(print, options.minify, diagnostics.sources),
    reflection: () => reflectModule(module, nameInterface(context, analysis)),
  };
}
