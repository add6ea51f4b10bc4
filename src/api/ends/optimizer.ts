import { mapped } from "../../base/lists.js";
import { isPassedIn, isResource } from "../../ir/resources.js";
import { declareUses } from "../../ir/uses.js";
import { reachableFrom } from "../../ir/walk.js";
import { keepStaticUses } from "../../lower/shared/static-uses.js";
import { optimizeModule } from "../../optimize/index.js";
import { specialize } from "../../optimize/specialize.js";
import type { Optimizer } from "../pipeline.js";

export const optimizer: Optimizer = ({ module, isSpecialized }, options) => {
  const {
    optimize,
    specializations,
    freezeSpecializations = false,
    removeUnusedBindings,
  } = options;
  if (optimize) declareUses(module);
  if (!isSpecialized && (specializations || freezeSpecializations))
    specialize(module, specializations ?? {}, freezeSpecializations);
  if (!optimize) return;
  const resources = module.globals.filter(isResource);
  optimizeModule(module, { goal: optimize === "size" ? "size" : "speed", removeUnusedBindings });
  if (removeUnusedBindings) {
    for (const { fn, uses } of module.entryPoints) {
      const { globals } = reachableFrom(module, [fn]);
      for (const resource of resources) if (!globals.includes(resource)) uses?.forget(resource);
    }
  } else if (options.to === "spirv") {
    const seen = module.globals.filter((each) => isResource(each) || isPassedIn(each));
    const declared = mapped(module.entryPoints, ({ uses }) =>
      seen.filter((each) => uses?.uses(each)),
    );
    keepStaticUses(module, declared);
  }
};
