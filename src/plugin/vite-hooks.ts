// Vite runs up to three bundlers: its own, one for workers, and one for dependencies in development.
// Only the first gets a project's plugins, so this hands the plugin on to the others.
import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { type DevServer, DevSession } from "./dev-session.js";
import { esbuildPlugin } from "./esbuild-hooks.js";
import type { Loader } from "./loader.js";
import { type Host, rollupPlugin, type RollupPlugin } from "./rollup.js";

export interface Plugin extends RollupPlugin {
  config(this: unknown): object;
  configResolved(config: { root: string; assetsInclude(path: string): boolean }): void;
  configureServer(server: DevServer): void;
}

export function vitePlugin(loader: Loader, options: object): Plugin {
  const host: Host = {};
  return {
    ...rollupPlugin(loader, host),

    config() {
      // Vite bundles dependencies again when a plugin's name changes, and not when its options do.
      const hash = createHash("sha256").update(inspect(options, { depth: 4 }));
      const name = `spirant-${hash.digest("hex").slice(0, 8)}`;
      const hasRolldown = (this as { meta?: { rolldownVersion?: string } })?.meta?.rolldownVersion;
      return {
        worker: { plugins: () => [rollupPlugin(loader, { isAsset: host.isAsset })] },
        optimizeDeps: hasRolldown
          ? { rolldownOptions: { plugins: [{ ...rollupPlugin(loader, {}), name }] } }
          : { esbuildOptions: { plugins: [{ ...esbuildPlugin(loader), name }] } },
      };
    },

    configResolved({ root, assetsInclude }) {
      loader.root = root;
      host.isAsset = assetsInclude;
    },

    configureServer(server) {
      host.session = new DevSession(server);
    },
  };
}
