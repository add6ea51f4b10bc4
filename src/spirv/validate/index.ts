// The validator. Each step relies on what those before it have established, so the first step to
// find a fault is the last to run. Where faults are independent, a step reports them all.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { BinaryModule } from "../binary/module.js";
import { checkBlockLayouts } from "./block-layout.js";
import { checkDecorations, gatherDecorations } from "./decorations.js";
import { checkDominance } from "./flow/dominance.js";
import { checkStructure } from "./flow/structure.js";
import { checkProcessedImages } from "./image-processing.js";
import { checkOperands } from "./instructions/index.js";
import { checkBuiltInTypes } from "./interface/built-ins.js";
import { checkCallGraph, checkInterface, gatherEntryPoints } from "./interface/entry-points.js";
import { checkExecutionModes } from "./interface/execution-modes.js";
import { Module } from "./module.js";
import { checkHeader, readInstructions } from "./read.js";
import { checkReferences } from "./references.js";
import { Reporter } from "./report.js";
import { checkRoundedValues } from "./rounding.js";
import type { Settings } from "./settings.js";

/** Reports to `diagnostics`. A module that the grammar cannot read throws a Fault. */
export function validateModule(
  binary: BinaryModule,
  settings: Settings,
  diagnostics: Diagnostics,
): void {
  const module = new Module(binary, settings);
  const reporter = new Reporter(binary, diagnostics);

  function step<T>(code: string, items: readonly T[], check: (item: T) => void): void {
    if (diagnostics.errorCount > 0) return;
    for (let i = 0; i < items.length; i++) {
      try {
        check(items[i]);
      } catch (caught) {
        reporter.report(code, caught);
      }
    }
  }

  const whole = [module];
  step("invalid-header", whole, checkHeader);
  step("invalid-layout", whole, readInstructions);
  step("invalid-decoration", whole, gatherDecorations);
  // Types are filled in as they are checked, so nothing after a bad declaration can be trusted.
  const split = module.routines[0]?.start ?? module.instructions.length;
  for (let i = 0; i < split && diagnostics.errorCount === 0; i++) {
    let code = "invalid-id";
    try {
      checkReferences(module.instructions[i]);
      code = "invalid-declaration";
      checkOperands(module.instructions[i]);
    } catch (caught) {
      reporter.report(code, caught);
    }
  }
  const code = module.instructions.slice(split);
  step("invalid-id", code, checkReferences);
  step("invalid-operand", code, checkOperands);
  step("invalid-control-flow", module.routines, checkDominance);
  step("invalid-control-flow", module.routines, checkStructure);
  step("invalid-decoration", module.decorated, checkDecorations);
  step("invalid-decoration", whole, checkRoundedValues);
  step("invalid-decoration", whole, checkProcessedImages);
  step("invalid-built-in", module.decorated, checkBuiltInTypes);
  step("invalid-block-layout", whole, checkBlockLayouts);
  step("invalid-entry-point", whole, gatherEntryPoints);
  step("invalid-entry-point", whole, checkExecutionModes);
  step("invalid-entry-point", whole, checkCallGraph);
  step("invalid-interface", module.entryPoints, checkInterface);
}
