// The entry point `spirant/esbuild`.
import { esbuildPlugin, type Plugin } from "./esbuild-hooks.js";
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";

export type { Plugin, PluginOptions };

/** Compiles imported shaders at build time. */
export default function spirant(options: PluginOptions = {}): Plugin {
  return esbuildPlugin(new Loader(options));
}
