// Refuses the stages that WebGPU lacks, and warns of the modes that it ignores.
import { unsupported } from "../../base/diagnostics.js";
import { numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { ExecutionMode } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";
import { MAX_INDEX } from "./varyings.js";

/** Whether a compute shader expects the derivatives that WebGPU has only for fragments. */
export const hasDerivativeGroups = ({ entryPoints }: Module): boolean =>
  entryPoints.some(({ modes }) =>
    modes.some(
      ({ mode }) =>
        mode === ExecutionMode.DerivativeGroupQuadsKHR ||
        mode === ExecutionMode.DerivativeGroupLinearKHR,
    ),
  );

export function checkStages({ module, diagnostics }: Context): void {
  for (const { stage, fn, modes, workgroupSize = [] } of module.entryPoints) {
    if (workgroupSize.reduce((count, size) => count * numberOf(size), 1) > MAX_INDEX)
      unsupported("WebGPU has no workgroups this large", fn.position);
    if (stage !== "vertex" && stage !== "fragment" && stage !== "compute") {
      unsupported(`WebGPU has no ${stage} stage`, fn.position);
    }
    if (modes.some(({ mode }) => mode === ExecutionMode.EarlyFragmentTests)) {
      diagnostics.warning(
        "ignored-mode",
        "WebGPU cannot be told to run fragment tests early",
        fn.position,
      );
    }
  }
}
