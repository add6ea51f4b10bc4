// The entry points `spirant/vite` and `spirant/rollup`. Rollup passes over Vite's own hooks.
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";
import { type Plugin, vitePlugin } from "./vite-hooks.js";

export type { Plugin, PluginOptions };

/** Compiles imported shaders at build time. */
export default function spirant(options: PluginOptions = {}): Plugin {
  return vitePlugin(new Loader(options), options);
}
