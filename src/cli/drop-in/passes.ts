// The passes of spirv-opt that only make code better, and what ours does in their place. Our passes
// work as one pipeline, so the nearest thing to one of theirs is that pipeline with a like goal.
import { UsageError } from "../status.js";

export interface Nearest {
  readonly goal: "speed" | "size";
  /** The original drops the resources that are not used, without --preserve-bindings. */
  readonly dropsBindings: boolean;
}

/** By the keys of a flag table. Only the goal of speed inlines every call and unrolls loops. */
export const NEAREST_PASSES: Record<string, Nearest> = {
  "-O, --legalize-hlsl": { goal: "speed", dropsBindings: true },
  "-Os, --eliminate-dead-code-aggressive, --eliminate-dead-variables": {
    goal: "size",
    dropsBindings: true,
  },
  ...rows({ goal: "speed", dropsBindings: false }, [
    "--inline-entry-points-exhaustive, --inline-entry-points-opaque",
    "--loop-unroll, --loop-unroll-partial=X, --loop-unswitch, --loop-invariant-code-motion",
    "--loop-peeling, --loop-fission=X, --loop-fusion=X, --strength-reduction",
  ]),
  ...rows({ goal: "size", dropsBindings: false }, [
    "--eliminate-dead-branches, --eliminate-dead-const, --eliminate-dead-functions",
    "--eliminate-dead-inserts, --eliminate-insert-extract, --vector-dce",
    "--eliminate-local-single-block, --eliminate-local-single-store, --eliminate-local-multi-store",
    "--ssa-rewrite, --convert-local-access-chains, --combine-access-chains, --private-to-local",
    "--scalar-replacement, --scalar-replacement=X, --copy-propagate-arrays",
    "--ccp, --simplify-instructions, --fold-spec-const-op-composite, --if-conversion",
    "--redundancy-elimination, --local-redundancy-elimination",
    "--reduce-load-size, --reduce-load-size=X, --cfg-cleanup, --merge-blocks, --merge-return",
  ]),
};

function rows(nearest: Nearest, keys: readonly string[]): Record<string, Nearest> {
  return Object.fromEntries(keys.map((key) => [key, nearest]));
}

/** For DXC's -Oconfig. */
export function goalOfPasses(flags: readonly string[]): Nearest["goal"] {
  const goals = flags.map((flag) => {
    const spelling = flag.replace(/=.*/, "=X");
    const key = Object.keys(NEAREST_PASSES).find((key) => key.split(", ").includes(spelling));
    if (key === undefined) throw new UsageError(`unsupported pass: '${flag}'`);
    return NEAREST_PASSES[key].goal;
  });
  return goals.includes("speed") ? "speed" : "size";
}
