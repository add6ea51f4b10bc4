import { writeWgsl } from "../../back/wgsl/index.js";
import type { BackEnd } from "../pipeline.js";

export const toWgsl: BackEnd = (
  { module, language, programBindings, spirvNames },
  options,
  diagnostics,
  extras,
) =>
  writeWgsl(
    module,
    Object.assign({ language, programBindings, spirvNames, extras }, options),
    diagnostics,
  );
