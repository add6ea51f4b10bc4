import { stageOfFileName } from "../base/stage.js";
import { Store } from "../front/preprocess/cache/index.js";
import type { ShaderCache } from "./compile-options.js";
import type { CachedRead, StageSource } from "./pipeline.js";

/** The options that cannot change what is said about a declaration, once it is tokens. */
const IRRELEVANT = [
  "cache",
  "to",
  "defines",
  "include",
  "fileName",
  "entryPoint",
  "specializations",
];

function settingOf({ options, likelyStage }: StageSource): unknown {
  const relevant = Object.entries(options).filter(([name]) => !IRRELEVANT.includes(name));
  return [relevant, options.stage ?? stageOfFileName(options.fileName ?? "") ?? likelyStage];
}

/** Lets calls share their work on GLSL and HLSL. It never changes a result. */
export function createCache(): ShaderCache {
  const store = new Store();
  const read: CachedRead = (frontEnd, stages, diagnostics) => {
    const needsAll = diagnostics.observer || stages[0].options.library;
    const request = {
      options: needsAll ? undefined : JSON.stringify(stages.map(settingOf)),
      entryPoints: ["main", ...stages.flatMap(({ options }) => options.entryPoint ?? [])],
    };
    return store.read(request, diagnostics, (reuse) =>
      frontEnd(
        stages.map((stage) => Object.assign({ reuse }, stage)),
        diagnostics,
      ),
    );
  };
  const cache = { [Symbol.toStringTag]: "ShaderCache", read } as const;
  return cache;
}
