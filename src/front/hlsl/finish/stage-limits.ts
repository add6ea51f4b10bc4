// Shared headers use what only some stages have, under a parameter that the other stages set to
// false. As in DXC, that is an error only if the instruction is still there once constants are folded.
import { fail } from "../../../base/diagnostics.js";
import { bodyOf, type Instruction, numberOf } from "../../../ir/instruction.js";
import type { EntryPoint, Module } from "../../../ir/module.js";
import { Effect, effectOf, has, OpTrait } from "../../../ir/traits.js";
import { reachableFrom, walk } from "../../../ir/walk.js";
import { ExecutionMode, Op, Scope, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { CheckedEntry } from "../state/stage.js";

const DERIVATIVE_MODES: readonly ExecutionMode[] = [
  ExecutionMode.DerivativeGroupQuadsKHR,
  ExecutionMode.DerivativeGroupLinearKHR,
];

const hasDerivatives = ({ stage, modes }: Pick<EntryPoint, "stage" | "modes">): boolean =>
  stage === "fragment" || modes.some(({ mode }) => DERIVATIVE_MODES.includes(mode));

export const mayExceedStage = (entry: CheckedEntry): boolean =>
  entry.state.mayBeMisused || (entry.state.usesDerivatives && !hasDerivatives(entry));

const isGroupShared = ({ op, type }: Instruction): boolean =>
  op === Op.Variable && type.storage === StorageClass.Workgroup;

/** The user's name for it, if the entry point cannot have this instruction. */
function misuseOf(entry: EntryPoint, { op, operands }: Instruction): string | undefined {
  if (op === Op.Kill || op === Op.DemoteToHelperInvocation)
    return entry.stage === "fragment" ? undefined : "'discard' and 'clip'";
  if (effectOf(op) === Effect.Convergent && has(op, OpTrait.Derivative | OpTrait.Image))
    return hasDerivatives(entry) ? undefined : "derivatives";
  if (entry.workgroupSize) return undefined;
  const shared = operands.find(isGroupShared);
  if (shared) return `groupshared '${shared.name}'`;
  if (op !== Op.ControlBarrier && op !== Op.MemoryBarrier) return undefined;
  // A hull shader's own barrier, between its two functions, orders no memory.
  const scope = numberOf(operands[operands.length - 2]);
  const isOfGroup =
    op === Op.ControlBarrier ? scope !== Scope.Invocation : scope === Scope.Workgroup;
  return isOfGroup ? "a group's barrier" : undefined;
}

export function refuseMisuses(module: Module): void {
  for (const entry of module.entryPoints) {
    for (const fn of reachableFrom(module, [entry.fn]).functions) {
      walk(bodyOf(fn), (instruction) => {
        const what = misuseOf(entry, instruction);
        if (!what) return;
        const message =
          what === "derivatives" && entry.workgroupSize
            ? "derivatives need numthreads of (4n, 1, 1) or (2n, 2m, z)"
            : `${what} cannot be used in a ${entry.stage} shader`;
        const hint = has(instruction.op, OpTrait.Samples) ? "use SampleLevel" : undefined;
        fail("wrong-stage", message, instruction.position, { hint });
      });
    }
  }
}
