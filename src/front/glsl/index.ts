// The GLSL front end. It takes the text of one stage, or of a program's stages, and leaves a module
// for each. GLSL declares before it uses, so one pass parses, checks and builds the typed tree.
// Then the stages get their locations and bindings together, and each is lowered to the IR.
//
// Each folder imports only those before it: `language` (versions, extensions, type names), `syntax`
// (words, scopes, qualifiers), `state` (the `Unit` that every other function takes), and then the
// grammar. There `expressions` use `builtins`, `interface` declares what other stages and the host
// see, and `declarations` and `statements` hold each other. `extensions` comes last, and nothing
// here imports it: the caller hands it in, as the rows and hooks that state/extensions.ts describes.
import { type Diagnostics, fail, unsupported } from "../../base/diagnostics.js";
import { mapped } from "../../base/lists.js";
import { NOWHERE } from "../../base/sources.js";
import { type Stage, stageOfFileName } from "../../base/stage.js";
import { decorate, decorationValue } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isRayStage } from "../../ir/stages.js";
import { VOID } from "../../ir/types.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { expandText, tokenize } from "../preprocess/index.js";
import type { PreprocessOptions } from "../preprocess/language.js";
import type { LoweringOptions } from "../shared/lower/index.js";
import { propagateNonUniform, propagatePrecise } from "../shared/lower/propagate.js";
import type { EntryDefinition, Variable } from "../shared/tree.js";
import { checkAtomicsOnParameters } from "./builtins/images.js";
import { checkCallGraph } from "./declarations/call-graph.js";
import { parseTranslationUnit } from "./declarations/parser.js";
import { assignInterface } from "./interface/assignment.js";
import { broadcastColour } from "./interface/broadcast.js";
import { Catalog } from "./language/catalog.js";
import { GlslHooks, stageOfPragma } from "./language/directives.js";
import {
  COMPUTE,
  GEOMETRY,
  SEVERAL_DRAW_BUFFERS,
  TESSELLATION,
  WORKGROUP_STAGES,
} from "./language/features.js";
import type { Availability, Dialect, Language } from "./language/language.js";
import { declareShadertoyInputs, shadertoyMain } from "./shadertoy.js";
import type { Extensions } from "./state/extensions.js";
import type { ProgramUniforms } from "./state/loose-uniforms.js";
import { checkWebGlTokens } from "./state/names.js";
import { isVaryingStorage } from "./state/shader.js";
import { Unit } from "./state/unit.js";
import type { UserFunction } from "./syntax/binding.js";

export interface GlslOptions extends PreprocessOptions {
  readonly stage?: Stage;
  readonly dialect?: Dialect;
  readonly entryPoint?: string;
  /** For a check, which needs no entry point: the stage, if nothing else tells it. */
  readonly likelyStage?: Stage;
  /** Loads the extensions that only SPIR-V can express. Without it they are refused. */
  readonly extensions?: () => Extensions;
}

export interface GlslSource {
  readonly source: string;
  readonly options: GlslOptions;
}

export interface GlslShader {
  readonly module: Module;
  readonly includes: string[];
  /** The variables whose location or binding the source leaves open. */
  readonly assigned: Instruction[];
  readonly language: Language;
  /** Whether it redeclares `gl_FragCoord` so. */
  readonly isOriginUpperLeft: boolean;
}

interface ParsedShader {
  readonly unit: Unit;
  /** A library need have none, nor need a shader that is only checked. */
  readonly entry: EntryDefinition | undefined;
  readonly includes: string[];
}

/** The others need the catalog. */
const PLAIN_STAGES: readonly Stage[] = ["vertex", "fragment", "compute"];

const STAGE_AVAILABILITY: Partial<Record<Stage, Availability>> = {
  geometry: GEOMETRY,
  "tess-control": TESSELLATION,
  "tess-evaluation": TESSELLATION,
  compute: `420 ${COMPUTE}`,
  task: "450 320es",
  mesh: "450 320es",
};

function availabilityOf(stage: Stage): Availability {
  return isRayStage(stage) ? "460" : (STAGE_AVAILABILITY[stage] ?? "");
}

function findEntry(unit: Unit, name: string, isOptional: boolean): UserFunction | undefined {
  const named = (wanted: string): UserFunction | undefined =>
    unit.functions.find(
      ({ definition, parameters }) => definition.name === wanted && parameters.length === 0,
    );
  // Another name is given to `main` if no function has it.
  const entry = named(name) ?? named("main");
  if (!entry && isOptional) return undefined;
  if (!entry) fail("missing-entry-point", `there is no function 'void ${name}()'`, NOWHERE);
  if (entry.result !== VOID) {
    fail(
      "bad-entry-point",
      `the entry point '${name}' must return void`,
      entry.definition.position,
    );
  }
  return entry;
}

const isVarying = ({ storage }: Variable): boolean => isVaryingStorage(storage);

function finishOutputs({ globals, stageLayout, outputsAreInvariant, stage }: Unit): void {
  for (const variable of globals) {
    if (variable.storage !== StorageClass.Output) continue;
    if (variable.isWritten && decorationValue(variable, Decoration.BuiltIn) === BuiltIn.FragDepth) {
      stageLayout.addMode(ExecutionMode.DepthReplacing);
    }
    if (!outputsAreInvariant || stage === "fragment") continue;
    const targets = variable.type.isBlock ? variable.type.members : [variable];
    for (const target of targets) decorate(target, Decoration.Invariant);
  }
}

function finishEntry(
  unit: Unit,
  { entryPoint, preludes, likelyStage }: GlslOptions,
): EntryDefinition | undefined {
  const { language, stage, stageLayout, diagnostics } = unit;
  const name = entryPoint ?? "main";
  const isOptional = unit.isLibrary || (likelyStage !== undefined && !entryPoint);
  // A Shadertoy shader has no `main`, unless a prelude has brought one.
  const entry =
    language.dialect === "shadertoy" &&
    !preludes &&
    (!isOptional || unit.cursor.spellings.includes("mainImage"))
      ? shadertoyMain(unit)
      : findEntry(unit, name, isOptional);
  language.require(availabilityOf(stage), `a ${stage} shader`, NOWHERE);
  checkCallGraph(unit, entry);
  finishOutputs(unit);
  unit.hooks?.finish(unit, entry?.definition);
  const modes = entry ? stageLayout.finish() : [];
  unit.implicitArrays.settle();
  for (const work of unit.deferred) {
    try {
      work();
    } catch (caught) {
      diagnostics.report(caught);
    }
  }
  if (!entry) return undefined;
  const { definition } = entry;
  definition.linkage = undefined;
  const workgroupSize = language.allows(WORKGROUP_STAGES) ? stageLayout.workgroupSize() : undefined;
  return {
    name,
    stage,
    definition,
    modes,
    workgroupSize,
    varyings: unit.globals.filter(isVarying),
  };
}

const hooksFor = (
  source: string,
  { dialect, stage, fileName }: GlslOptions,
  catalog: Catalog<Extensions>,
): GlslHooks => new GlslHooks(source, dialect, stage ?? stageOfFileName(fileName), catalog);

function parse(
  source: string,
  options: GlslOptions,
  uniforms: ProgramUniforms,
  lowering: LoweringOptions,
  diagnostics: Diagnostics,
): ParsedShader {
  const catalog = new Catalog(options.extensions);
  const hooks = hooksFor(source, options, catalog);
  const { tokens, directives, includes } = tokenize(source, options, hooks, diagnostics);
  const { language } = hooks;
  for (const { name, position } of directives) {
    if (name !== "version" || position === hooks.version?.position) continue;
    fail("bad-version", "#version must come first, and only once", position);
  }
  if (language.dialect === "webgl" && language.version === 300 && !/^\uFEFF?[ \t]*#/.test(source)) {
    const message = "WebGL refuses a #version 300 es that is not on the first line";
    diagnostics.warning("bad-version", message, hooks.version?.position ?? NOWHERE);
  }
  const isShadertoy = language.dialect === "shadertoy";
  const stage =
    options.stage ??
    stageOfPragma(directives) ??
    (isShadertoy ? "fragment" : stageOfFileName(options.fileName)) ??
    options.likelyStage;
  if (!stage) {
    fail("unknown-stage", "the shader's stage is not known", NOWHERE, {
      hint: "give the stage, a file name such as lit.frag, or #pragma shader_stage(fragment)",
    });
  }

  if (!PLAIN_STAGES.includes(stage) && !catalog.rows && !catalog.open())
    unsupported(
      `WebGPU has no ${stage} shaders, and this import has only what it can run`,
      NOWHERE,
    );

  const unit = new Unit(
    tokens,
    directives,
    language,
    catalog,
    stage,
    diagnostics,
    uniforms,
    lowering,
  );
  if (language.isWebGl) checkWebGlTokens(unit);
  if (isShadertoy) declareShadertoyInputs(unit);
  parseTranslationUnit(unit);
  tokens.close();
  if (diagnostics.errorCount > 0) {
    // Overlapping locations may be the cause of the other errors.
    assignInterface([unit]);
    diagnostics.check();
  }
  // Any function may have raised their sizes.
  if (unit.implicitArrays.exist) options.reuse?.distrust();
  return { unit, entry: finishEntry(unit, options), includes };
}

function lower({ unit, entry, includes }: ParsedShader): GlslShader {
  const { module, globals, language } = unit;
  const functions = [...unit.imports, ...mapped(unit.functions, ({ definition }) => definition)];
  unit.lowering.finish({ globals, functions, entryPoints: entry ? [entry] : [] });
  const colour = unit.builtIns.get("gl_FragColor")?.variable;
  const hasSecondSource = unit.builtIns.has("gl_SecondaryFragColorEXT");
  if (entry && colour?.isWritten && language.allows(SEVERAL_DRAW_BUFFERS) && !hasSecondSource)
    broadcastColour(module, colour.lowered as Instruction);
  if (unit.hasAtomicsOnParameters) checkAtomicsOnParameters(module);
  if (unit.usesPrecise) propagatePrecise(module);
  if (unit.usesNonUniform) propagateNonUniform(module);
  unit.hooks?.lowered(unit);
  const assigned = unit.assigned.flatMap(({ lowered }) => lowered ?? []);
  return { module, includes, assigned, language, isOriginUpperLeft: unit.isOriginUpperLeft };
}

/** Reads one shader, or the stages of one program in the order of the pipeline. */
export function readGlsl(
  stages: readonly GlslSource[],
  lowering: LoweringOptions,
  diagnostics: Diagnostics,
): GlslShader[] {
  const uniforms: ProgramUniforms = new Map();
  const shaders = mapped(stages, ({ source, options }) =>
    parse(source, options, uniforms, lowering, diagnostics),
  );
  const units = mapped(shaders, ({ unit }) => unit);
  for (const unit of units) unit.looseUniforms.finish();
  assignInterface(units);
  diagnostics.check();
  return mapped(shaders, lower);
}

export function preprocessGlsl(
  source: string,
  options: GlslOptions,
  diagnostics: Diagnostics,
): string {
  const hooks = hooksFor(source, options, new Catalog(options.extensions));
  return expandText(source, options, hooks, diagnostics);
}
