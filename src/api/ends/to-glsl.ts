import { writeGlsl } from "../../back/glsl/index.js";
import type { BackEnd } from "../pipeline.js";

export const toGlsl: BackEnd = ({ module }, { to, minify = false }, diagnostics) =>
  writeGlsl(module, { isEs: to === "essl", minify }, diagnostics);
