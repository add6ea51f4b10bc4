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
import { type Diagnostics, fail, Fault } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { type Stage, stageOfFileName } from "../../base/stage.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { expandText, tokenize } from "../preprocess/index.js";
import type { PreprocessOptions } from "../preprocess/language.js";
import type { EntryDefinition } from "../shared/tree.js";
import { checkUnreached, declareFile } from "./check/index.js";
import { assignBindings } from "./finish/bindings.js";
import { lowerChecked } from "./finish/index.js";
import { prepareCompanions } from "./finish/redeem.js";
import type { HlslOptions } from "./options.js";
import { stageOfAttributes } from "./stages/attributes.js";
import { buildEntryPoint, findEntryFunction } from "./stages/index.js";
import { Context } from "./state/context.js";
import { Fitting } from "./state/varyings.js";
import { type FunctionSyntax, Syntax } from "./syntax/ast.js";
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
  readonly entry: EntryDefinition;
  readonly file: Parsed;
}

function stageOf({ declarations, options: { entryPoint, fileName } }: Parsed): Stage {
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

function check(file: Parsed, diagnostics: Diagnostics, fitting?: Fitting): Checked {
  const { declarations, options } = file;
  const stage = options.stage ?? stageOf(file);
  const c = new Context(options, diagnostics, file.warned, file.assigned, stage);
  c.stage.varyings.fitting = fitting;
  declareFile(c, declarations);
  let entry: EntryDefinition | undefined;
  try {
    entry = buildEntryPoint(c, findEntryFunction(c, options.entryPoint));
    prepareCompanions(c);
    markCoherentViews(c.resources);
    for (const block of c.constantBlocks) block.finish();
  } catch (caught) {
    // A function whose declaration had an error cannot be found.
    if (!c.hasErrors || !(caught instanceof Fault) || caught.code !== "missing-entry-point")
      c.recover(caught);
  }
  checkUnreached(c);
  c.reportErrors();
  return { c, entry: entry as EntryDefinition, file };
}

/** Checks again the stages whose varyings must be declared otherwise to fit their neighbours'. */
function withMatchingVaryings(shaders: Checked[], diagnostics: Diagnostics): Checked[] {
  if (shaders.length === 1) return shaders;
  const varyings = shaders.map(({ c }) => c.stage.varyings);
  const fittings = shaders.map(() => new Fitting());
  for (let i = 1; i < shaders.length; i++)
    varyings[i].fitTo(varyings[i - 1], fittings[i], fittings[i - 1]);
  return shaders.map((shader, i) =>
    fittings[i].isNeeded ? check(shader.file, diagnostics, fittings[i]) : shader,
  );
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
  return shaders.map(({ c, entry, file: { includes } }) => ({
    module: c.module,
    includes,
    needsOptimizer: lowerChecked(c, entry),
    assigned: c.resources.assigned.flatMap(({ lowered }) => lowered ?? []),
  }));
}

export function preprocessHlsl({ source, options }: HlslSource, diagnostics: Diagnostics): string {
  return expandText(source, options, hlslLanguage(options), diagnostics);
}
