// The optimizer. Every pass takes a valid module to a valid module, and can be run on its own.
import type { Module } from "../ir/module.js";
import { Has, takeCensus } from "./census.js";
import { shareConstantTables } from "./constant-tables.js";
import { removeDeadCode } from "./dead-code.js";
import { removeUnusedFunctions, removeUnusedGlobals } from "./dead-declarations.js";
import { removeDeadStores } from "./dead-stores.js";
import { convertIfs } from "./if-conversion.js";
import { inlineForSize, inlineForSpeed, inlineFunctions } from "./inline.js";
import { localizePrivateVariables } from "./localize.js";
import { removeOverwrittenStores } from "./overwritten-stores.js";
import { simplify } from "./simplify/index.js";
import { splitAggregates } from "./split.js";
import { readThroughUniformCopies } from "./uniform-copies.js";
import { UNROLLING_BUDGET, unrollLoops } from "./unroll.js";
import { accessWholeVectors } from "./whole-vectors.js";

export interface OptimizerOptions {
  readonly goal: "speed" | "size";
  readonly removeUnusedBindings?: boolean;
  /** For tests, which verify the IR here. */
  readonly afterEachPass?: (module: Module) => void;
}

/** It gives true if it made work for the cleaning passes. */
type Pass = (module: Module, options: OptimizerOptions) => unknown;

/** A pass, and what a module must have for it to find work. No pass adds that for a later one. */
type Step = readonly [pass: Pass, needs?: Has];

const GOALS = {
  speed: { inlining: inlineForSpeed, unrolling: { marked: UNROLLING_BUDGET, unmarked: 32 } },
  size: { inlining: inlineForSize, unrolling: { marked: 0, unmarked: 0 } },
};

/** Each round can unroll one more level of loops that depend on the counter of an outer one. */
const MAX_ROUNDS = 6;

const INLINE: readonly Step[] = [
  [removeUnusedFunctions],
  [(module, { goal }) => inlineFunctions(module, GOALS[goal].inlining)],
  [removeUnusedFunctions],
  [localizePrivateVariables],
];

const SPLIT: readonly Step[] = [
  [splitAggregates, Has.LargeLocal],
  [accessWholeVectors, Has.LocalPart],
];

const CLEAN: readonly Step[] = [
  [simplify],
  [removeDeadStores],
  [removeOverwrittenStores],
  [removeDeadCode],
];

const RESHAPE: readonly Step[] = [
  [splitAggregates, Has.LargeLocal], // Again, for the indices that have become constants.
  [accessWholeVectors, Has.LocalPart],
  [shareConstantTables, Has.LargeLocal],
  [readThroughUniformCopies, Has.LargeLocal],
  [convertIfs, Has.If],
  [(module, { goal }) => unrollLoops(module, GOALS[goal].unrolling), Has.Loop],
];

const FINISH: readonly Step[] = [
  [removeUnusedFunctions],
  [(module, { removeUnusedBindings = false }) => removeUnusedGlobals(module, removeUnusedBindings)],
];

function run(steps: readonly Step[], module: Module, options: OptimizerOptions): boolean {
  let madeWork = false;
  let has: Has | undefined;
  for (const [pass, needs] of steps) {
    if (needs && !(needs & (has ??= takeCensus(module)))) continue;
    if (pass(module, options) === true) madeWork = true;
    options.afterEachPass?.(module);
  }
  return madeWork;
}

export function optimizeModule(module: Module, options: OptimizerOptions): void {
  run(INLINE, module, options);
  run(SPLIT, module, options);
  let leftWork = run(CLEAN, module, options);
  for (let round = 1; round < MAX_ROUNDS && (run(RESHAPE, module, options) || leftWork); round++) {
    leftWork = run(CLEAN, module, options);
  }
  run(FINISH, module, options);
}
