// The GLSL back end. It takes a valid module with one entry point, and gives the GLSL of a profile,
// for Vulkan or for a version of OpenGL, with the same locations, bindings and bytes in buffers.
// The order of the passes is the design: the interface gets the declarations that GLSL allows, then
// instructions their functions, and last comes what GLSL's syntax demands of expressions.
import { type Diagnostics, unsupported } from "../../base/diagnostics.js";
import { lazy } from "../../base/lazy.js";
import type { Stage } from "../../base/stage.js";
import { copyByParts } from "../../ir/emit/composites.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { hasFeature, hasTrait, type Pass } from "../../ir/passes.js";
import { PAYLOAD_STORAGE } from "../../ir/resources.js";
import { Has } from "../../ir/scan.js";
import { isRayStage } from "../../ir/stages.js";
import { OpTrait } from "../../ir/traits.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { onlyEntryPoint, rewriting } from "../text/context.js";
import { type TextOutput, textOutput } from "../text/index.js";
import { withdrawBrokenPromises } from "../text/passes/access.js";
import { fitAtomicSigns } from "../text/passes/atomic-signs.js";
import { bindTheUnbound } from "../text/passes/bindings.js";
import { discardPasses } from "../text/passes/discard.js";
import { endWithReturns } from "../text/passes/function-ends.js";
import { hidingBadIndices } from "../text/passes/indices.js";
import { markNonUniformIndices } from "../text/passes/non-uniform.js";
import { isResourceArray } from "../text/passes/resource-arrays.js";
import { hasHandles, interfacePasses, resourcePasses } from "../text/passes/resources.js";
import { declareSharedConstants } from "../text/passes/shared-constants.js";
import { simplify } from "../text/passes/simplify.js";
import { sourceFormPasses } from "../text/passes/source-forms.js";
import { spellOutZeros } from "../text/passes/zeros.js";
import { analyse } from "../text/print/analysis.js";
import { isWholeBlock, nameConstantAddress } from "./aggregates.js";
import { layOutBuffers } from "./buffers.js";
import { addFirstInstance } from "./built-ins.js";
import { GlslContext, type GlslOptions } from "./context.js";
import { copyArraysByElements, fitLoopsAndIndices, replaceSwitches } from "./es100/index.js";
import { settleInitializers } from "./initializers.js";
import { lowerInstructions } from "./instructions.js";
import { hasLooseUniforms, loosenUniforms, restoreBool } from "./loose-uniforms.js";
import { stageModes } from "./modes.js";
import { GlslModulePrinter } from "./print-module.js";
import type { Profile } from "./profile.js";
import { withOpenGlPlaces } from "./reflection.js";
import { restrictImages, splitForOpenGl, typeSamplers, unpassableHandles } from "./samplers.js";
import { settleSpecializations } from "./specializations.js";
import { copySpecializedArrays } from "./specialized-arrays.js";
import { assignUnits, reserveUnits } from "./units.js";
import { lowerVaryings } from "./varyings.js";
import { lowerVectorLogic } from "./vectors.js";
import { isBuiltInFunction, reservedEsGlobals } from "./vocabulary.js";

const STAGE_EXTENSIONS: Partial<Record<Stage, string>> = {
  task: "EXT_mesh_shader",
  mesh: "EXT_mesh_shader",
};

function checkStage(context: GlslContext): void {
  const { stage, fn, model } = context.entry;
  if (model !== undefined)
    unsupported("a vendor's own stage cannot be written as GLSL", fn.position);
  const canKeepPrecise =
    stage !== "geometry" && !stage.startsWith("tess-") && context.has("operations on bits");
  if (!canKeepPrecise && context.scan.features & Has.Precise) context.need("precise", fn.position);
  if (stage === "vertex" || stage === "fragment") return;
  context.need(
    `${stage} stage`,
    fn.position,
    isRayStage(stage) ? "EXT_ray_tracing" : STAGE_EXTENSIONS[stage],
  );
}

function settleNames({ module, entry, fixedNames, kept }: GlslContext): void {
  for (const fn of module.functions) if (isBuiltInFunction(fn.name)) fn.name = `own_${fn.name}`;
  fixedNames.set(entry.fn, "main");
  kept.push(...entry.varyings, ...module.globals.filter(isExchanged));
}

const isOpenGl = (context: GlslContext): boolean => !context.has("descriptor sets");
const hasUnits = (context: GlslContext): boolean => isOpenGl(context) && context.has("bindings");
const isOldest = (context: GlslContext): boolean => !context.has("general control flow");

const passes = lazy((): Pass<GlslContext>[] => [
  { run: checkStage },
  { run: settleInitializers },
  {
    run: addFirstInstance,
    when: (context) =>
      isOpenGl(context) &&
      context.options.countsFirstInstance &&
      context.has("first instance of a draw"),
  },
  { run: reserveUnits, when: hasUnits },
  ...interfacePasses(),
  { run: settleSpecializations, when: hasFeature(Has.Specialization) },
  ...sourceFormPasses(),
  ...discardPasses(),
  { run: bindTheUnbound, when: (context) => context.has("descriptor sets") },
  { run: markNonUniformIndices },
  ...resourcePasses(unpassableHandles),
  {
    run: splitForOpenGl,
    when: (context) => isOpenGl(context) && context.module.globals.some(isResourceArray),
  },
  { run: replaceSwitches, when: (context) => isOldest(context) && context.scan.finds(Ir.Switch) },
  { run: typeSamplers, when: hasHandles },
  { run: withdrawBrokenPromises },
  { run: restrictImages, when: (context) => isOpenGl(context) && hasHandles(context) },
  { run: loosenUniforms, when: hasLooseUniforms },
  { run: assignUnits, when: hasUnits },
  { run: lowerVaryings },
  { run: layOutBuffers },
  // After the layout, which can make memory unsigned.
  { run: fitAtomicSigns, when: hasTrait(OpTrait.Atomic) },
  rewriting<GlslContext>(
    (context) => (instruction, builder) =>
      copyByParts(builder, instruction, (pointer) => isWholeBlock(context, pointer)),
  ),
  // It finds parts of zeros, so it comes before those are spelled out.
  rewriting(() => simplify),
  { ...rewriting(() => restoreBool), when: hasLooseUniforms },
  { run: copyArraysByElements, when: isOldest },
  rewriting(() => spellOutZeros),
  { run: lowerInstructions },
  { run: fitLoopsAndIndices, when: isOldest },
  { run: endWithReturns },
  rewriting(() => simplify),
  rewriting(() => spellOutZeros),
  rewriting((context) => (instruction, builder) => lowerVectorLogic(context, builder, instruction)),
  rewriting(hidingBadIndices),
  rewriting(() => nameConstantAddress),
  { run: copySpecializedArrays, when: ({ kept }) => kept.length > 0 },
  { run: declareSharedConstants, when: hasFeature(Has.AggregateConstant) },
  { run: settleNames },
]);

function reservedGlobals({ module, profile }: GlslContext): string[] {
  const bound = module.globals.filter(({ type }) => type.storage !== StorageClass.Private);
  if (!profile.isEs) return [];
  const later =
    profile.version > 300 ? module.globals.map(({ name }) => name).filter(isBuiltInFunction) : [];
  const reserved = [...reservedEsGlobals(new Set(bound.map(({ name }) => name))), ...later];
  // ESSL 1.00 has no such function, and many of its shaders call a sampler so.
  return profile.version > 100 ? reserved : reserved.filter((name) => name !== "texture");
}

const isExchanged = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.TaskPayloadWorkgroupEXT || PAYLOAD_STORAGE.includes(storage);

export function writeGlsl(
  module: Module,
  profile: Profile,
  options: GlslOptions,
  diagnostics: Diagnostics,
): TextOutput {
  const context = new GlslContext(
    module,
    onlyEntryPoint(module, "GLSL"),
    profile,
    options,
    diagnostics,
  );
  context.run(passes());
  const modes = stageModes(context);
  const analysis = analyse(context, reservedGlobals(context));
  const output = textOutput(context, analysis, {
    print: (mark) => new GlslModulePrinter(context, analysis, mark).text(modes),
    builtInName,
    hostName(declared) {
      // Without bindings, a block is found by its own name, and not by its variable's.
      const block = !context.has("descriptor sets") && context.blocks.get(declared);
      return block ? analysis.names.ofStruct(block) : undefined;
    },
  });
  return {
    ...output,
    reflection: () => withOpenGlPlaces(context, analysis.names, output.reflection()),
  };
}
