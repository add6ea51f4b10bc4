import { fail } from "../../../base/diagnostics.js";
import { decodeImageOptions, imageMaskIndex } from "../../../ir/images.js";
import type { Module } from "../../../ir/module.js";
import { walkModule } from "../../../ir/walk.js";
import { lowerProgram } from "../../shared/lower/index.js";
import { propagateNonUniform, propagatePrecise } from "../../shared/lower/propagate.js";
import { refuseOutputReads } from "../stages/mesh.js";
import type { Context } from "../state/context.js";
import type { CheckedEntry } from "../state/stage.js";
import { interpolateInputs } from "./interpolation.js";
import { redeemTickets, refuseEmptyTickets } from "./redeem.js";
import { mayExceedStage, refuseMisuses } from "./stage-limits.js";
import { checkUsedResources, removeUnusedVariables } from "./usage.js";

// Takes a checked file, and leaves its IR with bindings, and with no placeholder and no unused
// resource. These passes work on the IR because they follow values through calls and variables.

/** Gives true if the optimizer must run, and `finishOptimized` after it. */
export function lowerChecked(c: Context, entries: readonly CheckedEntry[]): boolean {
  const { module, globals, definitions: functions } = c;
  lowerProgram(module, { globals, functions, entryPoints: entries }, c.options);
  if (c.redirections) refuseOutputReads(c);
  const choosesResources = c.resources.hasOpenTickets && redeemTickets(c);
  if (c.usesPrecise) propagatePrecise(module);
  if (c.usesNonUniform) propagateNonUniform(module);

  removeUnusedVariables(module);
  checkUsedResources(c);
  return choosesResources || entries.some(mayExceedStage) || c.needsOptimizer;
}

/** Ends what the optimizer was needed for. */
export function finishOptimized(module: Module): void {
  refuseEmptyTickets(module);
  refuseMisuses(module);
  interpolateInputs(module);
  removeUnusedVariables(module);
  walkModule(module, (instruction) => {
    const offset =
      imageMaskIndex(instruction.op) < 0 ? undefined : decodeImageOptions(instruction).constOffset;
    if (offset && offset.value === undefined) {
      fail("not-constant", "a texel offset must be a constant", instruction.position, {
        hint: "a loop's counter is one if the loop has [unroll]",
      });
    }
  });
}
