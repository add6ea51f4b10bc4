// The WGSL front end: parse, check into the typed tree, analyse, lower. The IR that it gives means
// what the source means wherever WGSL and SPIR-V agree; lower/guarantees covers where they differ.
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE, type SourceFile } from "../../base/sources.js";
import type { Stage } from "../../base/stage.js";
import { didYouMean } from "../../base/suggest.js";
import { Module } from "../../ir/module.js";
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
  /** A module of functions alone can be checked and reflected, but nothing can be made of it. */
  readonly needsEntryPoint: boolean;
  readonly keepsVariables: boolean;
}

export interface WgslResult {
  readonly module: Module;
  /** Whether some function has a pointer parameter, which can point where SPIR-V's cannot. */
  readonly passesPointers: boolean;
}

function selectEntryPoints(entries: readonly UserFunction[], options: WgslOptions): UserFunction[] {
  const { entryPoint, stage, needsEntryPoint } = options;
  const selected = entries.filter(
    (fn) => (entryPoint ?? fn.syntax.name) === fn.syntax.name && (stage ?? fn.stage) === fn.stage,
  );
  if (selected.length > 0 || !(needsEntryPoint || entryPoint || stage)) return selected;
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
  diagnostics.check();

  const calleesFirst = [...reachedFrom(functions).keys()];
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
  const program = {
    globals: [...cx.computedOverrides, ...variables].map(({ variable }) => variable as Variable),
    functions: functions.map(
      (fn) => entryPoints[selected.indexOf(fn)]?.definition ?? fn.definition,
    ),
    entryPoints,
  };
  for (const { varyings } of entryPoints) program.globals.push(...varyings);
  lowerProgram(module, program, options);
  return { module, passesPointers: cx.passesPointers };
}
