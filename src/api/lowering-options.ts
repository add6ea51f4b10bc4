import type { LoweringOptions } from "../front/shared/lower/index.js";
import type { Options } from "./compile-options.js";

export const loweringOptions = ({ to, debug, library }: Options): LoweringOptions => ({
  keepsConstants: to !== "spirv",
  keepsVariables: to === "spirv" && Boolean(debug),
  isLibrary: to === "spirv" && library,
});
