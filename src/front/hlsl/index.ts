// The HLSL front end, with DXC's meaning for everything. It takes the source of each stage of a
// program, and leaves a module for each. A folder imports only those above it here, and the file
// that is named says more.
//
//   syntax/index.ts        tokens to a syntax tree
//   state/context.ts       types, scopes, resources and the stage
//   values/conversions.ts  operations on checked expressions
//   intrinsics/index.ts    the built-in functions and methods
//   check/index.ts         syntax to the typed tree
//   stages/index.ts        the entry point and its varyings
//   finish/index.ts        bindings, lowering, and what must wait for the IR
import { type Diagnostics, Fault } from "../../base/diagnostics.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Capability, MemoryModel } from "../../spirv/grammar/enums.generated.js";
import { expandText, tokenize } from "../preprocess/index.js";
import type { PreprocessOptions } from "../preprocess/language.js";
import { refuseLibraryInitializer } from "../shared/lower/index.js";
import { checkExports, checkUnreached, declareFile } from "./check/index.js";
import { assignBindings } from "./finish/bindings.js";
import { lowerChecked } from "./finish/index.js";
import { prepareCompanions } from "./finish/redeem.js";
import type { HlslOptions } from "./options.js";
import { buildEntryPoints } from "./stages/index.js";
import { chooseEntries } from "./stages/selection.js";
import { Context } from "./state/context.js";
import type { CheckedEntry } from "./state/stage.js";
import { Fitting } from "./state/varyings.js";
import { type FileSyntax, Parser } from "./syntax/index.js";
import { hlslLanguage } from "./syntax/macros.js";
import { markCoherentViews } from "./values/heaps.js";

export interface HlslSource {
  readonly source: string;
  readonly options: HlslOptions & PreprocessOptions;
}

export interface HlslShader {
  readonly module: Module;
  readonly includes: string[];
  /** The resources whose binding the source leaves open. Varyings go in order, as in Direct3D. */
  readonly assigned: Instruction[];
  /** It switches between descriptors, or has something that `finishOptimized` must settle. */
  readonly needsOptimizer: boolean;
}

interface Parsed extends FileSyntax {
  readonly options: HlslSource["options"];
  readonly includes: string[];
  readonly warned: Set<string>;
}

interface Checked {
  readonly c: Context;
  readonly entries: CheckedEntry[];
  readonly file: Parsed;
}

function parse({ source, options }: HlslSource, diagnostics: Diagnostics): Parsed {
  const { tokens, directives, includes } = tokenize(
    source,
    options,
    hlslLanguage(options),
    diagnostics,
  );
  const syntax = new Parser(tokens, directives, diagnostics).file();
  tokens.close();
  // What follows a bad directive or a limit would only give errors that mislead.
  if (!syntax.suspects || diagnostics.list.some(({ code }) => code === "limit-exceeded"))
    diagnostics.check();
  return { ...syntax, options, includes, warned: new Set() };
}

function check(
  file: Parsed,
  diagnostics: Diagnostics,
  fitting?: Fitting,
  memoryModel = MemoryModel.GLSL450,
): Checked {
  const { declarations, options } = file;
  const needsNoEntry = options.isOnlyChecked || file.suspects !== undefined;
  const choices = chooseEntries(declarations, options, needsNoEntry);
  // A library's functions may be called from any stage, and this one allows the most.
  const stages =
    choices.length > 0 ? choices.map(({ stage }) => stage) : [options.stage ?? "fragment"];
  const c = new Context(options, diagnostics, file.warned, file.assigned, stages);
  c.module.memoryModel = memoryModel;
  c.stage.varyings.fitting = fitting;
  c.suspects = file.suspects;
  diagnostics.observer?.started(c);
  declareFile(c, declarations);
  let entries: CheckedEntry[] = [];
  try {
    entries = buildEntryPoints(c, choices);
    if (options.isLibrary) checkExports(c);
    if (entries.length === 0 && c.prologue.length > 0 && !needsNoEntry)
      refuseLibraryInitializer(c.prologue[0].position);
    prepareCompanions(c);
    markCoherentViews(c.resources);
    for (const block of c.constantBlocks) block.finish();
  } catch (caught) {
    // A function whose declaration had an error cannot be found.
    if (!c.hasErrors || !(caught instanceof Fault) || caught.code !== "missing-entry-point")
      c.recover(caught);
  }
  // Inline SPIR-V can ask for Vulkan's memory model, which changes how memory is declared.
  const changesModel = c.module.capabilities.has(Capability.VulkanMemoryModel);
  if (changesModel && memoryModel !== MemoryModel.Vulkan)
    return check(file, diagnostics, fitting, MemoryModel.Vulkan);
  checkUnreached(c);
  if (c.heedsAssignments || c.hasResourceOutputs) options.reuse?.distrust();
  c.reportErrors();
  return { c, entries, file };
}

/** Checks again the stages whose varyings must be declared otherwise to fit their neighbours'. */
function withMatchingVaryings(shaders: Checked[], diagnostics: Diagnostics): Checked[] {
  if (shaders.length === 1) return shaders;
  const varyings = shaders.map(({ entries }) => entries[0].state.varyings);
  const fittings = shaders.map(() => new Fitting());
  for (let i = 1; i < shaders.length; i++)
    varyings[i].fitTo(varyings[i - 1], fittings[i], fittings[i - 1]);
  return shaders.map((shader, i) =>
    fittings[i].isNeeded ? check(shader.file, diagnostics, fittings[i]) : shader,
  );
}

function lower({ c, entries, file: { includes } }: Checked): HlslShader {
  const needsOptimizer = lowerChecked(c, entries);
  const assigned = c.resources.assigned.flatMap(({ lowered }) => lowered ?? []);
  // An editor goes on asking about them.
  if (!c.diagnostics.observer) c.close();
  return { module: c.module, includes, needsOptimizer, assigned };
}

/** Reads one shader, or the stages of one program in the order of the pipeline. */
export function readHlsl(stages: readonly HlslSource[], diagnostics: Diagnostics): HlslShader[] {
  const checked = stages.map((stage) => check(parse(stage, diagnostics), diagnostics));
  const shaders = withMatchingVaryings(checked, diagnostics);
  assignBindings(
    shaders.map(({ c }) => c.resources),
    stages[0].options.shifts,
  );
  shaders.forEach(({ entries }, i) => {
    const before = i > 0 ? shaders[i - 1].entries[0].state.varyings : undefined;
    for (const { state } of entries) state.varyings.assignLocations(before);
  });
  return shaders.map(lower);
}

export function preprocessHlsl({ source, options }: HlslSource, diagnostics: Diagnostics): string {
  return expandText(source, options, hlslLanguage(options), diagnostics);
}
