// The execution modes that a build may ask for, since HLSL has no words for them.
import type { Module } from "../../ir/module.js";
import { ExecutionMode } from "../../spirv/grammar/enums.generated.js";

/** Each with its operands. The float controls are for 32 bits, as in DXC. */
export const EXECUTION_MODES = {
  "preserve-denormals": [ExecutionMode.DenormPreserve, 32],
  "flush-denormals": [ExecutionMode.DenormFlushToZero, 32],
  "preserve-special-floats": [ExecutionMode.SignedZeroInfNanPreserve, 32],
  "maximal-reconvergence": [ExecutionMode.MaximallyReconvergesKHR],
} as const;

export type ExecutionModeName = keyof typeof EXECUTION_MODES;

export function addExecutionModes(module: Module, names: readonly ExecutionModeName[]): void {
  for (const name of names) {
    const [mode, ...widths] = EXECUTION_MODES[name];
    const operands = widths.map((width) => module.literal(width));
    for (const entry of module.entryPoints) {
      const has = entry.modes.some((own) => own.mode === mode && own.operands[0] === operands[0]);
      if (!has) entry.modes = [...entry.modes, { mode, operands }];
    }
  }
}
