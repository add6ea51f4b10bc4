// The optimizer. Every pass takes a valid module to a valid module, and can be run on its own.
import type { Module } from "../ir/module.js";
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

const GOALS = {
  speed: { inlining: inlineForSpeed, unrolling: { marked: UNROLLING_BUDGET, unmarked: 32 } },
  size: { inlining: inlineForSize, unrolling: { marked: 0, unmarked: 0 } },
};

/** Each round can unroll one more level of loops that depend on the counter of an outer one. */
const MAX_ROUNDS = 6;

const PREPARE: readonly Pass[] = [
  removeUnusedFunctions,
  (module, { goal }) => inlineFunctions(module, GOALS[goal].inlining),
  removeUnusedFunctions,
  localizePrivateVariables,
  splitAggregates,
  accessWholeVectors,
];

const CLEAN: readonly Pass[] = [
  simplify,
  removeDeadStores,
  removeOverwrittenStores,
  removeDeadCode,
];

const RESHAPE: readonly Pass[] = [
  splitAggregates, // Again, for the indices that have become constants.
  accessWholeVectors,
  shareConstantTables,
  readThroughUniformCopies,
  convertIfs,
  (module, { goal }) => unrollLoops(module, GOALS[goal].unrolling),
];

const FINISH: readonly Pass[] = [
  removeUnusedFunctions,
  (module, { removeUnusedBindings = false }) => removeUnusedGlobals(module, removeUnusedBindings),
];

export function optimizeModule(module: Module, options: OptimizerOptions): void {
  function run(passes: readonly Pass[]): boolean {
    let madeWork = false;
    for (const pass of passes) {
      if (pass(module, options) === true) madeWork = true;
      options.afterEachPass?.(module);
    }
    return madeWork;
  }

  run(PREPARE);
  let leftWork = run(CLEAN);
  for (let round = 1; round < MAX_ROUNDS && (run(RESHAPE) || leftWork); round++) {
    leftWork = run(CLEAN);
  }
  run(FINISH);
}
