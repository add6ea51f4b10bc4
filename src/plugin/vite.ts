// The entry points `spirant/vite` and `spirant/rollup`: a Rollup plugin with two hooks for Vite.
// The types say just what is used, so that neither bundler has to be installed for the other.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Diagnostic, formatDiagnostic } from "../api/index.js";
import { isError } from "../cli/diagnostics.js";
import { unlessUnreachable } from "../cli/files.js";
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";
import { splitImport } from "./queries.js";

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

interface Resolver {
  resolve(specifier: string, importer?: string): Promise<{ id: string } | null>;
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
  resolveId: {
    order: "pre";
    handler(
      this: Resolver,
      specifier: string,
      importer: string | undefined,
    ): Promise<string | undefined>;
  };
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
  /** By id, the other files of the shaders that have errors, which Vite's own graph does not record. */
  const awaited = new Map<string, { fileName: string; paths: Set<string> }>();
  const imported = new Set<string>();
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
        for (const [id, { fileName, paths }] of awaited) {
          if (!paths.has(resolve(path))) continue;
          awaited.delete(id);
          watcher.emit("change", fileName);
          // Vite cannot hot-reload a module that has never loaded.
          if (!compiled.has(id)) devServer.ws.send({ type: "full-reload" });
        }
      };
      watcher.on("add", retry);
      watcher.on("change", retry);
    },

    resolveId: {
      order: "pre",
      async handler(specifier, importer) {
        const [file, query] = splitImport(specifier) ?? [];
        // The dev server gives the page as the importer of a bare request, which anyone can make.
        if (file === undefined || (server && (!importer || importer.endsWith(".html"))))
          return undefined;
        const resolved = await this.resolve(file, importer);
        if (!resolved || !loader.accept(resolved.id)) return undefined;
        imported.add(resolved.id + query);
        return resolved.id + query;
      },
    },

    // A bundler may fail to read what is not UTF-8, or has a query. The dev server reads both, and
    // checks access.
    load(id) {
      const fileName = server ? undefined : loader.accept(id)?.fileName;
      if (fileName === undefined) return undefined;
      const bytes = unlessUnreachable(() => readFileSync(fileName));
      return bytes && (fileName !== id || !isUtf8(bytes)) ? bytes.toString() : undefined;
    },

    transform(text, id) {
      const shader = loader.accept(id);
      // A partner is read with no check of access, so only the project's own code may name one.
      if (!shader || (server && shader.partner && !imported.has(id))) return undefined;
      const { fileName } = shader;
      const { module, diagnostics, reads } = loader.load(shader, text);
      for (const path of reads.files) if (!server || path !== fileName) this.addWatchFile(path);
      awaited.delete(id);
      if (module === undefined) {
        const paths = [...reads.stamps.keys()].filter((path) => path !== fileName);
        awaited.set(id, { fileName, paths: new Set(paths.map((path) => resolve(path))) });
        if (server) server.watcher.add(reads.missing());
        else for (const path of reads.missing()) this.addWatchFile(path);
        return this.error(logOf(fileName, diagnostics.filter(isError)));
      }
      compiled.add(id);
      for (const warning of diagnostics) this.warn(logOf(fileName, [warning]));
      return { code: module, map: { mappings: "" }, moduleType: "js" };
    },
  };
}
