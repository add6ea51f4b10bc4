import { writeGlsl } from "../../back/glsl/index.js";
import { VULKAN_GLSL, WEBGL_2 } from "../../back/glsl/profile.js";
import type { BackEnd } from "../pipeline.js";

export const toGlsl: BackEnd = ({ module, spirvNames }, options, diagnostics, extras) =>
  writeGlsl(
    module,
    options.to === "essl" ? WEBGL_2 : VULKAN_GLSL,
    { ...options, spirvNames, extras },
    diagnostics,
  );
