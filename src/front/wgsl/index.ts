// The WGSL front end: parse, check into the typed tree, analyse, lower. The IR that it gives means
// what the source means wherever WGSL and SPIR-V agree; lower/guarantees covers where they differ.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE, type SourceFile } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { didYouMean } from "../../base/suggest.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Layout } from "../../ir/layout.js";
import { Module } from "../../ir/module.js";
import type { Type } from "../../ir/types.js";
import { lowerProgram } from "../shared/lower/index.js";
import type { Variable } from "../shared/tree.js";
import { checkAliasing } from "./analysis/aliasing.js";
import { reachedFrom } from "./analysis/call-graph.js";
import { checkStage } from "./analysis/stages.js";
import { checkUniformity } from "./analysis/uniformity.js";
import type { Settings } from "./check/checker.js";
import { check } from "./check/index.js";
import { type Binding, Meaning, type UserFunction } from "./check/model.js";
import { makeEntryPoint } from "./entry-points.js";
import { parse } from "./syntax/declarations.js";

export interface WgslOptions extends Settings {
  /** Default: every entry point, of `stage` if that is given. */
  readonly entryPoint: string | undefined;
  readonly stage: Stage | undefined;
  readonly keepsVariables: boolean;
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
  const unit = parse(file, diagnostics);
  diagnostics.check();
  const module = new Module();
  const { cx, functions } = check(unit, module, diagnostics, options);
  const calleesFirst = [...reachedFrom(functions).keys()];
  diagnostics.check();

  const globalsOf = new Map<UserFunction, Set<Binding>>();
  for (const fn of functions) {
    const { stage } = fn;
    if (stage) cx.attempt(() => globalsOf.set(fn, checkStage(fn, stage)));
  }
  if (cx.passesPointers) checkAliasing(cx, calleesFirst);
  checkUniformity(cx, calleesFirst);
  diagnostics.check();

  const selected = selectEntryPoints([...globalsOf.keys()], options);
  const isWanted = (global: Binding): boolean =>
    !(options.entryPoint || options.stage) || selected.some((fn) => globalsOf.get(fn)?.has(global));
  const variables = [...cx.globals.values()].filter(
    (global) => global.meaning === Meaning.Var && isWanted(global),
  );
  const entryPoints = selected.map((fn) => makeEntryPoint(cx, fn));
  const definitions = new Map(selected.map((fn, i) => [fn, entryPoints[i].definition]));
  const program = {
    globals: [...cx.computedOverrides, ...variables].map(({ variable }) => variable as Variable),
    functions: functions.map((fn) => definitions.get(fn) ?? fn.definition),
    entryPoints,
  };
  for (const { varyings } of entryPoints) program.globals.push(...varyings);
  lowerProgram(module, program, options);
  const buffers = new Map<Instruction, Type>();
  for (const [{ variable }, words] of cx.bufferWords) {
    if (variable?.lowered) buffers.set(variable.lowered, words);
  }
  const needsTracing = cx.needsTracing || (cx.passesPointers && !options.staysWgsl);
  const staticUses = selected.map((fn) =>
    [...(globalsOf.get(fn) ?? [])]
      .filter(({ slot }) => slot)
      .map(({ variable }) => variable?.lowered as Instruction),
  );
  return { module, needsTracing, buffers, layout: cx.types.layout, staticUses };
}
