// The hooks that Rollup, Rolldown and Vite share. The types say just what is used, so that no
// bundler has to be installed for another.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { type Diagnostic, formatDiagnostic } from "../api/index.js";
import { isError } from "../cli/diagnostics.js";
import { unlessUnreachable } from "../cli/files.js";
import type { DevSession } from "./dev-session.js";
import type { Resolve } from "./includes.js";
import type { Loader } from "./loader.js";
import { MODULE_HEADER } from "./module.js";
import { namesFile, splitImport } from "./queries.js";

interface Log {
  message: string;
  id: string;
  loc: { file: string; line: number; column: number };
  frame: string;
}

interface Resolver {
  resolve(specifier: string, importer?: string): Promise<{ id: string; external?: unknown } | null>;
}

interface Context extends Resolver {
  addWatchFile(path: string): void;
  warn(log: Log): void;
  error(log: Log): never;
}

export interface RollupPlugin {
  name: string;
  resolveId: {
    order: "pre";
    handler(
      this: Resolver,
      specifier: string,
      importer: string | undefined,
    ): Promise<string | undefined>;
  };
  load: { order: "pre"; handler(id: string): string | undefined };
  transform(
    this: Context,
    text: string,
    id: string,
  ): Promise<{ code: string; map: { mappings: "" }; moduleType: "js" } | undefined>;
}

/** What Vite tells the plugin after it is made. */
export interface Host {
  /** Whether `assetsInclude` has the file. */
  isAsset?: (path: string) => boolean;
  session?: DevSession;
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

export function rollupPlugin(loader: Loader, host: Host): RollupPlugin {
  /** The dev server takes requests from anyone, so only the project's own code may have files read. */
  const mayRead = (id: string): boolean => host.session?.imported.has(id) ?? true;

  return {
    name: "spirant",

    resolveId: {
      order: "pre",
      async handler(specifier, importer) {
        const { session } = host;
        const isPlainShader = session && /^[^?]*\.(?![cm]?[jt]sx?$)\w+$/.test(specifier);
        const [file, query = ""] = splitImport(specifier) ?? (isPlainShader ? [specifier] : []);
        // The dev server gives the page as the importer of a bare request.
        if (!file || (session && (!importer || importer.endsWith(".html")))) return undefined;
        const resolved = await this.resolve(file, importer);
        const shader = resolved && !resolved.external && loader.accept(resolved.id);
        if (!shader) return undefined;
        session?.imported.add(query ? shader.fileName + query : resolved.id);
        return query ? shader.fileName + query : undefined;
      },
    },

    // A bundler may fail to read what is not UTF-8, or has a query. The dev server reads both, and
    // checks access. Vite would give an asset's address in the place of its text.
    load: {
      order: "pre",
      handler(id) {
        const fileName = loader.accept(id)?.fileName;
        if (fileName === undefined) return undefined;
        const isAsset = host.isAsset?.(fileName);
        if (host.session && !(isAsset && mayRead(id))) return undefined;
        const bytes = unlessUnreachable(() => readFileSync(fileName));
        return bytes && (isAsset || fileName !== id || !isUtf8(bytes))
          ? bytes.toString()
          : undefined;
      },
    },

    async transform(text, id) {
      const shader = loader.accept(id);
      if (!shader || text.startsWith(MODULE_HEADER)) return undefined;
      const { fileName, query } = shader;
      if ((namesFile(query) || host.isAsset?.(fileName)) && !mayRead(id)) return undefined;
      const resolve: Resolve = async (name, from) => (await this.resolve(name, from))?.id;
      const loaded = await loader.load(shader, resolve, text);
      const { module, diagnostics, reads } = loaded;
      const { session } = host;
      for (const path of reads.files) if (!session || path !== fileName) this.addWatchFile(path);
      session?.note(id, fileName, loaded);
      if (module === undefined) {
        if (!session) for (const path of reads.missing()) this.addWatchFile(path);
        return this.error(logOf(fileName, diagnostics.filter(isError)));
      }
      for (const warning of diagnostics) this.warn(logOf(fileName, [warning]));
      return { code: module, map: { mappings: "" }, moduleType: "js" };
    },
  };
}
