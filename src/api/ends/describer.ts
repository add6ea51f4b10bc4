import { describeLines, describeSource } from "../../lower/debug/index.js";
import type { Describer } from "../pipeline.js";

export const describer: Describer = (
  { module, language, languageVersion, spirvVersion },
  { debug },
  { sources },
) => {
  // SPIR-V input has no variables of the user's but those that it describes itself.
  const describe = debug === "source" && !spirvVersion ? describeSource : describeLines;
  if (!module.debug) describe(module, { sources, language, languageVersion });
};
