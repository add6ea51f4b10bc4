import type { WgslOptions } from "../../back/wgsl/context.js";
import { writeWgsl } from "../../back/wgsl/index.js";
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Options } from "../compile-options.js";
import type { Parsed, Written } from "../pipeline.js";

export const toWgsl = (
  { module, language, programBindings, spirvNames }: Parsed,
  options: Options,
  diagnostics: Diagnostics,
  emulate?: WgslOptions["emulate"],
): Written =>
  writeWgsl(module, { ...options, language, programBindings, spirvNames, emulate }, diagnostics);
