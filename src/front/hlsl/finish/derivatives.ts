// Shared headers sample with derivatives under a parameter that other stages set to false. As in
// DXC, that is an error only if the instruction is still there once constants are folded.
import { fail } from "../../../base/diagnostics.js";
import { bodyOf } from "../../../ir/instruction.js";
import type { EntryPoint, Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { Effect, effectOf, has, OpTrait } from "../../../ir/traits.js";
import { reachableFrom, walk } from "../../../ir/walk.js";
import { ExecutionMode } from "../../../spirv/grammar/enums.generated.js";

const MODES: readonly ExecutionMode[] = [
  ExecutionMode.DerivativeGroupQuadsKHR,
  ExecutionMode.DerivativeGroupLinearKHR,
];

export const hasDerivatives = ({ stage, modes }: Pick<EntryPoint, "stage" | "modes">): boolean =>
  stage === "fragment" || modes.some(({ mode }) => MODES.includes(mode));

const needsDerivatives = (op: Opcode): boolean =>
  effectOf(op) === Effect.Convergent && has(op, OpTrait.Derivative | OpTrait.Image);

export function refuseDerivatives(module: Module): void {
  for (const entry of module.entryPoints) {
    if (hasDerivatives(entry)) continue;
    const message = entry.workgroupSize
      ? "derivatives need numthreads of (4n, 1, 1) or (2n, 2m, z)"
      : `derivatives cannot be used in a ${entry.stage} shader`;
    for (const fn of reachableFrom(module, [entry.fn]).functions) {
      walk(bodyOf(fn), ({ op, position }) => {
        if (!needsDerivatives(op)) return;
        const hint = has(op, OpTrait.Samples) ? "give the level, as with SampleLevel" : undefined;
        fail("wrong-stage", message, position, { hint });
      });
    }
  }
}
