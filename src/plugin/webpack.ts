// The entry points `spirant/webpack` and `spirant/rspack`. The plugin adds a rule for its loader.
import { fileURLToPath } from "node:url";
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";
import { isOwnQuery } from "./queries.js";

export type { PluginOptions };

export interface Plugin {
  apply(compiler: { context: string; options: { module: { rules: unknown[] } } }): void;
}

/** Compiles imported shaders at build time. */
export default function spirant(options: PluginOptions = {}): Plugin {
  const loader = new Loader(options);
  return {
    apply({ context, options: { module } }) {
      loader.root = context;
      // Loaders run from the last rule to the first, so a project's own come before this one.
      module.rules.unshift({
        resource: (path: string) => loader.accept(path) !== undefined,
        resourceQuery: (query: string) => query === "" || isOwnQuery(query.slice(1)),
        // `new URL("a.frag", import.meta.url)` and `with { type: "text" }` ask for the file as it is.
        dependency: { not: ["url"] },
        with: { type: (type: string | undefined) => !type },
        type: "javascript/auto",
        loader: fileURLToPath(new URL("webpack-loader.js", import.meta.url)),
        options: { loader },
      });
    },
  };
}
