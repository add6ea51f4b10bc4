// The WGSL front end. It takes the source of a module, and leaves IR that means the same wherever
// WGSL and SPIR-V agree; lower/guarantees covers where they differ. A folder imports only those
// above it here, and its index says more.
//
//   syntax           text to a syntax tree
//   types            WGSL's types, in terms of the IR's
//   state            scopes, and what is known of names and functions
//   values           operations on checked expressions and types
//   builtins         the built-in functions
//   check            syntax to the typed tree
//   analysis         the rules about a whole module
//   entry-points.ts  parameters and results to varyings
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { mapped } from "../../base/lists.js";
import { NOWHERE, type SourceFile } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { didYouMean } from "../../base/suggest.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Layout } from "../../ir/layout.js";
import { Module } from "../../ir/module.js";
import type { Type } from "../../ir/types.js";
import { lowerProgram } from "../shared/lower/index.js";
import type { Variable } from "../shared/tree.js";
import { analyse } from "./analysis/index.js";
import { checkPipeline, reachedDeclarations } from "./analysis/pipeline.js";
import { check } from "./check/index.js";
import { makeEntryPoint } from "./entry-points.js";
import type { Settings } from "./state/index.js";
import { type Binding, Meaning, type UserFunction } from "./state/model.js";
import { Includes } from "./syntax/includes.js";
import { parse } from "./syntax/index.js";

export interface WgslOptions extends Settings {
  /** Default: every entry point, of `stage` if that is given. */
  readonly entryPoint: string | undefined;
  readonly stage: Stage | undefined;
  readonly keepsVariables: boolean;
  readonly includes?: Includes;
}

export interface WgslResult {
  readonly module: Module;
  /** Whether it has pointers that mean nothing to the output until they are traced to variables. */
  readonly needsTracing: boolean;
  /** For each variable of a buffer type: its type in memory. */
  readonly buffers: ReadonlyMap<Instruction, Type>;
  /** Of the types that they are viewed as. */
  readonly layout: Layout;
  /** For each entry point: the resources that its source names. */
  readonly staticUses: readonly Instruction[][];
}

function selectEntryPoints(entries: readonly UserFunction[], options: WgslOptions): UserFunction[] {
  const { entryPoint, stage, hasOutput } = options;
  const selected = entries.filter(
    (fn) => (entryPoint ?? fn.syntax.name) === fn.syntax.name && (stage ?? fn.stage) === fn.stage,
  );
  if (selected.length > 0 || !(hasOutput || entryPoint || stage)) return selected;
  const names = entries.map(({ syntax }) => syntax.name);
  const listed = entries.map((fn) => `the ${fn.stage} shader '${fn.syntax.name}'`).join(", ");
  const hint =
    didYouMean(entryPoint ?? "", names) ??
    (listed ? `it has ${listed}` : "mark a function '@vertex', '@fragment' or '@compute'");
  const message = `the module has no ${stage ? `${stage} ` : ""}entry point${entryPoint ? ` '${entryPoint}'` : ""}`;
  return fail("missing-entry-point", message, NOWHERE, { hint });
}

export function readWgsl(
  file: SourceFile,
  options: WgslOptions,
  diagnostics: Diagnostics,
): WgslResult {
  const unit = parse(file, diagnostics, options.includes);
  const module = new Module();
  const { cx, functions } = check(unit, module, diagnostics, options);
  const globalsOf = analyse(cx, functions);

  const selected = selectEntryPoints([...globalsOf.keys()], options);
  const reached = reachedDeclarations(cx, selected);
  checkPipeline(cx, reached);
  // Only an entry point can run an initializer.
  const isKeptUnused = ({ variable }: Binding): boolean =>
    !(options.entryPoint || options.stage) && (selected.length > 0 || !variable?.initializer);
  const isWanted = (global: Binding): boolean =>
    isKeptUnused(global) ||
    reached.has(global) ||
    selected.some((fn) => globalsOf.get(fn)?.has(global));
  const variables = [...cx.globals.values()].filter(({ meaning }) => meaning === Meaning.Var);
  const globals = [...cx.computedOverrides, ...variables].filter(isWanted);
  const entryPoints = mapped(selected, (fn) => makeEntryPoint(cx, fn));
  const definitions = new Map(mapped(selected, (fn, i) => [fn, entryPoints[i].definition]));
  const program = {
    globals: mapped(globals, ({ variable }) => variable as Variable),
    functions: mapped(functions, (fn) => definitions.get(fn) ?? fn.definition),
    entryPoints,
  };
  for (const { varyings } of entryPoints) program.globals.push(...varyings);
  lowerProgram(module, program, options);
  const buffers = new Map<Instruction, Type>();
  for (const [{ variable }, words] of cx.bufferWords) {
    if (variable?.lowered) buffers.set(variable.lowered, words);
  }
  const needsTracing = cx.needsTracing || (cx.passesPointers && !options.staysWgsl);
  const staticUses = mapped(selected, (fn) =>
    mapped(
      [...(globalsOf.get(fn) ?? [])].filter(({ slot }) => slot),
      ({ variable }) => variable?.lowered as Instruction,
    ),
  );
  return { module, needsTracing, buffers, layout: cx.types.layout, staticUses };
}
