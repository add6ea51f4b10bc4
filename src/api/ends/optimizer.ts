import { optimizeModule } from "../../optimize/index.js";
import { specialize } from "../../optimize/specialize.js";
import type { Optimizer } from "../pipeline.js";

export const optimizer: Optimizer = ({ module, isSpecialized }, options) => {
  const { optimize, specializations, freezeSpecializations = false } = options;
  if (!isSpecialized && (specializations || freezeSpecializations)) {
    specialize(module, specializations ?? {}, freezeSpecializations);
  }
  if (!optimize) return;
  optimizeModule(module, {
    goal: optimize === "size" ? "size" : "speed",
    removeUnusedBindings: options.removeUnusedBindings,
  });
};
