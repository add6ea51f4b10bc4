// Finds what is wrong with a source, which may be a header or a text that is half typed.
import { collecting, Diagnostics } from "../base/diagnostics.js";
import { type Diagnostic, ShaderError } from "../base/shader-error.js";
import { NOWHERE } from "../base/sources.js";
import type { Stage } from "../base/stage.js";
import { checkIncluded } from "../front/preprocess/included.js";
import {
  type IncludeResolver,
  type Input,
  type InputLanguage,
  oneEntryPoint,
  optionRules,
  type Options,
  type OutputLanguage,
} from "./compile-options.js";
import { EVERYTHING } from "./compile.js";
import { checkOptions, textOf } from "./options.js";
import { type CompileResult, endFor, parse, Route, type StageSource } from "./pipeline.js";

/** With `to`, a check also finds what that target cannot express. */
export interface CheckOptions extends Options {
  from: InputLanguage;
}

export interface CheckedSource extends StageSource {
  readonly options: CheckOptions;
}

export interface FoundEntry {
  readonly name: string;
  readonly stage: Stage;
}

/** What only one stage can say. The first that fits is taken. */
const STAGE_SIGNS: readonly (readonly [Stage, RegExp])[] = [
  ["task", /\bEmitMeshTasksEXT\b/],
  ["mesh", /\bSetMeshOutputsEXT\b/],
  ["compute", /\b(?:local_size_x|numthreads|gl_(?:Global|Local)Invocation|gl_WorkGroup)/],
  ["geometry", /\b(?:Emit(?:Stream)?Vertex|max_vertices|maxvertexcount)\b/],
  ["tess-evaluation", /\b(?:gl_TessCoord|SV_DomainLocation)\b/],
  ["tess-control", /\b(?:gl_TessLevel|outputcontrolpoints)/],
  ["intersection", /\breportIntersectionEXT\b/],
  ["any-hit", /\b(?:ignoreIntersection|terminateRay)EXT\b/],
  ["closest-hit", /\bhitAttributeEXT\b/],
  ["miss", /\brayPayloadInEXT\b/],
  ["callable", /\bcallableDataInEXT\b/],
  ["ray-generation", /\b(?:rayPayload|gl_LaunchID)EXT\b/],
  ["fragment", /\b(?:discard\b|gl_Frag|SV_(?:Target|TARGET))/],
  ["vertex", /\b(?:gl_Position\b|gl_VertexI|gl_InstanceI|SV_(?:Position|POSITION))/],
];

export const likelyStageOf = (text: string): Stage =>
  STAGE_SIGNS.find(([, sign]) => sign.test(text))?.[0] ?? "fragment";

/** The others have one entry point in each output. */
const HOLDS_SEVERAL_ENTRIES: readonly OutputLanguage[] = ["spirv", "wgsl"];

/** Gives nothing if the shader has an error, which is then in `diagnostics`. */
function unlessRefused<T>(diagnostics: Diagnostics, work: () => T): T | undefined {
  try {
    return collecting(diagnostics, work);
  } catch (error) {
    if (error instanceof ShaderError) return undefined;
    throw error;
  }
}

/** Runs the front end alone. It gives no entry points if it reported an error. */
export function checkFront(source: CheckedSource, diagnostics: Diagnostics): FoundEntry[] {
  const { from, library } = source.options;
  const read = endFor(EVERYTHING.frontEnds, "from", from);
  const options: Options = { ...source.options, to: library ? "spirv" : undefined };
  const parsed = unlessRefused(diagnostics, () =>
    parse(EVERYTHING, read, [{ ...source, options }], diagnostics),
  );
  return parsed?.[0].module.entryPoints.map(({ name, stage }) => ({ name, stage })) ?? [];
}

/** Compiles the entry points that `checkFront` found, into as few outputs as the target allows. */
export function compileEntries(
  source: CheckedSource,
  entries: readonly FoundEntry[],
  to: OutputLanguage,
  diagnostics: Diagnostics,
): CompileResult[] | undefined {
  const isWhole = entries.length <= 1 || HOLDS_SEVERAL_ENTRIES.includes(to);
  const choices = isWhole ? [{}] : entries.map(({ name, stage }) => ({ entryPoint: name, stage }));
  return unlessRefused(diagnostics, () =>
    choices.map((choice) => {
      const options = { ...source.options, ...choice, to };
      const route = new Route(EVERYTHING, options);
      const [parsed] = parse(EVERYTHING, route.read, [{ ...source, options }], diagnostics);
      return route.finish(parsed, options, diagnostics);
    }),
  );
}

/** A front end that runs twice gives its warnings twice. */
export function distinct<T>(diagnostics: readonly T[]): T[] {
  return [...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values()];
}

export function reportBug(error: unknown, diagnostics: Diagnostics): void {
  unlessRefused(diagnostics, () =>
    diagnostics.error("internal-error", `a bug in spirant stopped the check: ${error}`, NOWHERE),
  );
}

/** The errors and warnings of a source, which needs no entry point. Only a bad option makes it throw. */
export function check(input: Input, options: CheckOptions): Diagnostic[] {
  checkOptions<Options>(options, optionRules());
  const { from, to, include } = options;
  endFor(EVERYTHING.frontEnds, "from", from);
  if (from !== "hlsl") oneEntryPoint(options);
  const text = from === "spirv" ? "" : textOf(input, from.toUpperCase());

  let isInCallersCode = false;
  const watched: IncludeResolver = (name, ...rest) => {
    isInCallersCode = true;
    const found = checkIncluded(include?.(name, ...rest), name);
    isInCallersCode = false;
    return found;
  };
  const source = {
    input,
    options: { ...options, include: include && watched },
    likelyStage: likelyStageOf(text),
  };
  const diagnostics = new Diagnostics(options.approximate);
  try {
    const entries = checkFront(source, diagnostics);
    if (to && entries.length > 0) compileEntries(source, entries, to, diagnostics);
  } catch (error) {
    if (isInCallersCode) throw error;
    reportBug(error, diagnostics);
  }
  return distinct(diagnostics.list);
}
