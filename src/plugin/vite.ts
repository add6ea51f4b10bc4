// The entry points `spirant/vite` and `spirant/rollup`: a Rollup plugin with two hooks for Vite.
// The types say just what is used, so that neither bundler has to be installed for the other.
import { resolve } from "node:path";
import { type Diagnostic, formatDiagnostic } from "../api/index.js";
import { isBinary, isError, Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";

export type { PluginOptions };

interface Log {
  message: string;
  id: string;
  loc: { file: string; line: number; column: number };
  frame: string;
}

interface Context {
  addWatchFile(path: string): void;
  warn(log: Log): void;
  error(log: Log): never;
}

interface DevServer {
  ws: { send(payload: { type: "full-reload" }): void };
  watcher: {
    add(paths: string[]): unknown;
    on(event: "add" | "change", listener: (path: string) => void): unknown;
    emit(event: "change", path: string): unknown;
  };
}

export interface Plugin {
  name: string;
  configResolved(config: { root: string }): void;
  configureServer(server: DevServer): void;
  load(id: string): string | undefined;
  transform(
    this: Context,
    text: string,
    id: string,
  ): { code: string; map: { mappings: "" }; moduleType: "js" } | undefined;
}

/** The first diagnostic gives the place. The frame shows its line, and then the others whole. */
function logOf(id: string, diagnostics: readonly Diagnostic[]): Log {
  const [{ message, file, line, column }] = diagnostics;
  const printed = diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)).join("\n");
  const frame = printed.slice(printed.indexOf("\n") + 1);
  // Bundlers print the module's name, and the place may be in an include.
  const text = file === id ? message : `${file}:${line}:${column}: ${message}`;
  return { message: text, id, frame, loc: { file, line, column: Math.max(column - 1, 0) } };
}

/** Compiles imported shaders at build time. */
export default function spirant(options: PluginOptions = {}): Plugin {
  const loader = new Loader(options);
  let server: DevServer | undefined;
  /** The includes of the shaders that have errors, which Vite's own graph does not record. */
  const awaited = new Map<string, Set<string>>();
  const compiled = new Set<string>();

  return {
    name: "spirant",

    configResolved({ root }) {
      loader.root = root;
    },

    configureServer(devServer) {
      server = devServer;
      const { watcher } = devServer;
      const retry = (path: string): void => {
        for (const [shader, paths] of awaited) {
          if (!paths.has(resolve(path))) continue;
          awaited.delete(shader);
          watcher.emit("change", shader);
          // Vite cannot hot-reload a module that has never loaded.
          if (!compiled.has(shader)) devServer.ws.send({ type: "full-reload" });
        }
      };
      watcher.on("add", retry);
      watcher.on("change", retry);
    },

    // A bundler would fail to read a binary as text. The dev server reads it, and checks access.
    load: (id) => (!server && isBinary(id) && loader.accepts(id) ? "" : undefined),

    transform(text, id) {
      if (!loader.accepts(id)) return undefined;
      const { module, diagnostics, found, missing } = loader.load(id, text);
      for (const path of isBinary(id) && !server ? [id] : found) this.addWatchFile(path);
      awaited.delete(id);
      if (module === undefined) {
        awaited.set(id, new Set([...found, ...missing]));
        server?.watcher.add([...missing]);
        return this.error(logOf(id, diagnostics.filter(isError)));
      }
      compiled.add(id);
      for (const warning of diagnostics) this.warn(logOf(id, [warning]));
      return { code: module, map: { mappings: "" }, moduleType: "js" };
    },
  };
}
