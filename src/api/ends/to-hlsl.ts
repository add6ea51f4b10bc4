import { writeHlsl } from "../../back/hlsl/index.js";
import type { BackEnd } from "../pipeline.js";

export const toHlsl: BackEnd = (
  { module, language, conventions, programBindings, spirvNames },
  options,
  diagnostics,
  extras,
) =>
  writeHlsl(
    module,
    Object.assign({ language, conventions, programBindings, spirvNames, extras }, options),
    diagnostics,
  );
