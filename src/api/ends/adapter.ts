// What the options ask of a program's interface, beyond what the small imports can do.
import { sizeArrays } from "../../lower/program/array-sizes.js";
import { drawPointsAsQuads } from "../../lower/program/points.js";
import { separateRegisters } from "../../lower/program/registers.js";
import type { Options } from "../compile-options.js";
import type { Parsed } from "../pipeline.js";

export { fitCompatibilityMode } from "../../lower/program/compatibility.js";
export { checkExplicitInterface } from "../explicit-interface.js";
export { shareTessellationModes } from "../../lower/program/tessellation-modes.js";

export function adaptInterface(
  stages: readonly Parsed[],
  { from, to, arraySizes, points }: Options,
): void {
  const modules = stages.map(({ module }) => module);
  if (arraySizes) for (const module of modules) sizeArrays(module, arraySizes);
  if (to !== "wgsl") return;
  if (from === "hlsl") separateRegisters(modules);
  if (points) drawPointsAsQuads(modules, stages[0].conventions);
}
