// The HLSL front end, with DXC's meaning for everything. A file is parsed to a syntax tree, and
// checked from its entry point outwards. Then the stages of a program get bindings together.
import { type Diagnostics, fail, Fault } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { type Stage, stageOfFileName } from "../../base/stage.js";
import { decodeImageOptions, imageMaskIndex } from "../../ir/images.js";
import type { Module } from "../../ir/module.js";
import { walkModule } from "../../ir/walk.js";
import { expandText, tokenize } from "../preprocess/index.js";
import type { PreprocessOptions } from "../preprocess/language.js";
import { lowerProgram } from "../shared/lower/index.js";
import { propagateNonUniform, propagatePrecise } from "../shared/lower/propagate.js";
import type { EntryDefinition } from "../shared/tree.js";
import { Context } from "./check/context.js";
import { declareAll } from "./check/declarations.js";
import { instanceFor } from "./check/functions.js";
import { hlslLanguage } from "./macros.js";
import type { HlslOptions } from "./options.js";
import { assignBindings } from "./resources/bindings.js";
import { markCoherentViews } from "./resources/heaps.js";
import { prepareCounters, redeemTickets, refuseEmptyTickets } from "./resources/redeem.js";
import { checkUsedResources, removeUnusedVariables } from "./resources/usage.js";
import { stageOfAttributes } from "./stages/attributes.js";
import { buildEntryPoint, findEntryFunction } from "./stages/entry-point.js";
import { interpolateInputs } from "./stages/interpolation.js";
import type { Splits } from "./stages/varyings.js";
import { refuseOutputReads } from "./stages/mesh.js";

import { type DeclarationSyntax, type FunctionSyntax, Syntax } from "./syntax/ast.js";
import { type FileSyntax, Parser } from "./syntax/parser.js";

export interface HlslSource {
  readonly source: string;
  readonly options: HlslOptions & PreprocessOptions;
}

export interface HlslShader {
  readonly module: Module;
  readonly includes: string[];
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
  readonly entry: EntryDefinition;
  readonly file: Parsed;
}

/** Functions that are never called must still be right. */
function checkUnreached(c: Context): void {
  c.isReachable = false;
  for (const fn of c.userFunctions) {
    try {
      if (!fn.isInstantiated) instanceFor(c, fn);
    } catch (caught) {
      c.recover(caught);
    }
  }
}

function stageOf(c: Context, declarations: readonly DeclarationSyntax[], fileName: string): Stage {
  const { entryPoint } = c.options;
  const entry = declarations.find(
    (each): each is FunctionSyntax =>
      each.kind === Syntax.Function &&
      each.head.name.text === entryPoint &&
      each.body !== undefined,
  );
  return (
    stageOfAttributes(entry?.head.attributes ?? []) ??
    stageOfFileName(fileName) ??
    fail("unknown-stage", "the shader's stage is not known", NOWHERE, {
      hint: 'give the stage, a file name such as lit.frag.hlsl, or [shader("pixel")]',
    })
  );
}

function parse({ source, options }: HlslSource, diagnostics: Diagnostics): Parsed {
  const { tokens, directives, includes } = tokenize(
    source,
    options,
    hlslLanguage(options),
    diagnostics,
  );
  const { declarations, assigned } = new Parser(tokens, directives, diagnostics).file();
  tokens.close();
  diagnostics.check();

  return { declarations, assigned, options, includes, warned: new Set() };
}

function check(file: Parsed, diagnostics: Diagnostics, splits?: Splits): Checked {
  const { declarations, options } = file;
  const c = new Context(options, diagnostics, file.assigned, file.warned);
  c.stage.varyings.splits = splits;
  c.stage.stage = options.stage ?? stageOf(c, declarations, options.fileName);
  declareAll(c, declarations);
  c.postponed.finish();
  let entry: EntryDefinition | undefined;
  try {
    entry = buildEntryPoint(c, findEntryFunction(c, options.entryPoint));
    prepareCounters(c);
    markCoherentViews(c.resources);
    for (const block of c.resources.blocks) block.finish();
  } catch (caught) {
    // A function whose declaration had an error cannot be found.
    if (!c.hasErrors || !(caught instanceof Fault) || caught.code !== "missing-entry-point")
      c.recover(caught);
  }
  // What only unreached code asks for, such as a counter, must not take a binding.
  const boundCount = c.resources.bound.length;
  checkUnreached(c);
  while (c.resources.bound.length > boundCount) c.resources.bound.pop();
  c.reportErrors();
  return { c, entry: entry as EntryDefinition, file };
}

/**
 * Direct3D matches stages by each index of a semantic, so `m[2] : T0` can feed a lone `T1`. Other
 * APIs match whole variables, so such stages are checked again with those taken apart.
 */
function withMatchingVaryings(shaders: Checked[], diagnostics: Diagnostics): Checked[] {
  const varyings = shaders.map(({ c }) => c.stage.varyings);
  const regrouped = varyings.map((each, i) =>
    i > 0 ? each.regroupedSemantics(varyings[i - 1]) : [],
  );
  return shaders.map((shader, i) => {
    const [inputs, outputs = []] = regrouped.slice(i);
    return inputs.length + outputs.length > 0
      ? check(shader.file, diagnostics, { inputs, outputs })
      : shader;
  });
}

function lower({ c, entry, file: { includes } }: Checked): HlslShader {
  const { module, globals, definitions: functions } = c;
  lowerProgram(module, { globals, functions, entryPoints: [entry] }, c.options);
  if (c.stage.redirections) refuseOutputReads(c);
  const choosesResources = c.resources.hasOpenTickets && redeemTickets(c);
  if (c.usesPrecise) propagatePrecise(module);
  if (c.usesNonUniform) propagateNonUniform(module);
  const needsOptimizer = choosesResources || c.needsOptimizer;
  removeUnusedVariables(module);
  checkUsedResources(c);
  return { module, includes, needsOptimizer };
}

/** Ends what the optimizer was needed for. */
export function finishOptimized(module: Module): void {
  refuseEmptyTickets(module);
  interpolateInputs(module);
  removeUnusedVariables(module);
  walkModule(module, (instruction) => {
    const offset =
      imageMaskIndex(instruction.op) < 0 ? undefined : decodeImageOptions(instruction).constOffset;
    if (offset && offset.value === undefined) {
      fail("not-constant", "a texel offset must be a constant", instruction.position, {
        hint: "a loop's counter is one if the loop has [unroll]",
      });
    }
  });
}

/** Reads one shader, or the stages of one program in the order of the pipeline. */
export function readHlsl(stages: readonly HlslSource[], diagnostics: Diagnostics): HlslShader[] {
  const checked = stages.map((stage) => check(parse(stage, diagnostics), diagnostics));
  const shaders = withMatchingVaryings(checked, diagnostics);
  assignBindings(
    shaders.map(({ c }) => c.resources),
    stages[0].options.shifts,
  );
  const varyings = shaders.map(({ c }) => c.stage.varyings);
  varyings.forEach((each, i) => each.assignLocations(i > 0 ? varyings[i - 1] : undefined));
  return shaders.map(lower);
}

export function preprocessHlsl({ source, options }: HlslSource, diagnostics: Diagnostics): string {
  return expandText(source, options, hlslLanguage(options), diagnostics);
}
