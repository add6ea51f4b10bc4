import { createCache, type ShaderCache } from "../api/index.js";

let cache: ShaderCache | undefined;
let isFirst = true;

/** The process's one cache. Most processes compile one shader, so the first goes without. */
export function cacheForNextShader(): ShaderCache | undefined {
  if (!isFirst) cache ??= createCache();
  isFirst = false;
  return cache;
}
