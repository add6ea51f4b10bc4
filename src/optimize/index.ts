// The optimizer. It takes a valid module and leaves one that computes the same, with the same
// interface. It prepares and cleans once, and then reshapes and cleans for as long as a pass gives
// `true`, which says that it has made work for the others.
import { lazy } from "../base/lazy.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { hasFeature, hasOpcode, type Pass, PassContext } from "../ir/passes.js";
import { Has } from "../ir/scan.js";
import { shareConstantTables } from "./constant-tables.js";
import { removeDeadCode } from "./dead-code.js";
import { removeUnusedFunctions, removeUnusedGlobals } from "./dead-declarations.js";
import { removeDeadStores } from "./dead-stores.js";
import { forgetIndexedValues, trackValues } from "./debug-info.js";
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
}

class Context extends PassContext {
  constructor(
    module: Module,
    readonly options: OptimizerOptions,
  ) {
    super(module);
  }
}

const GOALS = {
  speed: { inlining: inlineForSpeed, unrolling: { marked: UNROLLING_BUDGET, unmarked: 32 } },
  size: { inlining: inlineForSize, unrolling: { marked: 0, unmarked: 0 } },
};

/** Each round can unroll one more level of loops that depend on the counter of an outer one. */
const MAX_ROUNDS = 6;

const pipeline = lazy((): Record<"prepare" | "clean" | "reshape" | "finish", Pass<Context>[]> => {
  const split: Pass<Context>[] = [
    { run: ({ module }) => splitAggregates(module), when: hasFeature(Has.LargeLocal) },
    { run: ({ module }) => accessWholeVectors(module), when: hasFeature(Has.LocalPart) },
  ];
  return {
    prepare: [
      { run: ({ module }) => removeUnusedFunctions(module) },
      { run: ({ module, options }) => inlineFunctions(module, GOALS[options.goal].inlining) },
      { run: ({ module }) => removeUnusedFunctions(module) },
      { run: ({ module }) => trackValues(module), when: hasOpcode(Ir.DebugDeclare) },
      { run: ({ module }) => localizePrivateVariables(module) },
      ...split,
    ],
    clean: [
      { run: ({ module }) => simplify(module) },
      { run: ({ module }) => removeDeadStores(module) },
      { run: ({ module }) => removeOverwrittenStores(module) },
      { run: ({ module }) => removeDeadCode(module) },
    ],
    reshape: [
      ...split, // Again, for the indices that have become constants.
      { run: ({ module }) => shareConstantTables(module), when: hasFeature(Has.LargeLocal) },
      { run: ({ module }) => readThroughUniformCopies(module), when: hasFeature(Has.LargeLocal) },
      { run: ({ module }) => convertIfs(module), when: hasOpcode(Ir.If) },
      {
        run: ({ module, options }) => unrollLoops(module, GOALS[options.goal].unrolling),
        when: hasOpcode(Ir.Loop),
      },
    ],
    finish: [
      { run: ({ module }) => forgetIndexedValues(module), when: hasOpcode(Ir.DebugValue) },
      { run: ({ module }) => removeUnusedFunctions(module) },
      { run: ({ module, options }) => removeUnusedGlobals(module, options.removeUnusedBindings) },
    ],
  };
});

export function optimizeModule(module: Module, options: OptimizerOptions): void {
  const { prepare, clean, reshape, finish } = pipeline();
  const context = new Context(module, options);
  module.isOptimized = true;
  context.run(prepare);
  let leftWork = context.run(clean);
  for (let round = 1; round < MAX_ROUNDS && (context.run(reshape) || leftWork); round++)
    leftWork = context.run(clean);
  context.run(finish);
}
