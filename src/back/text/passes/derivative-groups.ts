import { Module } from "../../../ir/module.js";
import { ExecutionMode } from "../../../spirv/grammar/enums.generated.js";

/** Whether a compute shader expects the derivatives that some targets have only for fragments. */
export const hasDerivativeGroups = ({ entryPoints }: Module): boolean =>
  entryPoints.some(({ modes }) =>
    modes.some(
      ({ mode }) =>
        mode === ExecutionMode.DerivativeGroupQuadsKHR ||
        mode === ExecutionMode.DerivativeGroupLinearKHR,
    ),
  );
