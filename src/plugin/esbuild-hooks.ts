// The plugin in esbuild's form. The types say just what is used of esbuild's.
import { dirname } from "node:path";
import type { Diagnostic } from "../api/index.js";
import { isError } from "../cli/diagnostics.js";
import type { Resolve } from "./includes.js";
import { Loader } from "./loader.js";
import { splitImport } from "./queries.js";

interface Note {
  text: string;
  location?: { file: string; line: number; column: number; length: number; lineText: string };
}

interface LoadResult {
  contents: string | undefined;
  errors: (Note & { notes: Note[] })[];
  warnings: (Note & { notes: Note[] })[];
  watchFiles: string[];
}

export interface Plugin {
  name: string;
  setup(build: {
    initialOptions: { absWorkingDir?: string };
    resolve(
      path: string,
      options: { resolveDir: string; kind: "import-statement" },
    ): Promise<{ path: string; external: boolean }>;
    onResolve(
      options: { filter: RegExp },
      resolve: (request: {
        path: string;
        resolveDir: string;
      }) => Promise<{ path: string; suffix: string } | undefined>,
    ): void;
    onLoad(
      options: { filter: RegExp; namespace: string },
      load: (file: {
        path: string;
        suffix: string;
        with?: { type?: string };
      }) => Promise<LoadResult | undefined>,
    ): void;
  }): void;
}

function noteOf({ message, hint, file, line, column, length, lineText }: Diagnostic): Note {
  const text = hint ? `${message}; ${hint}` : message;
  if (lineText === undefined) return { text };
  // esbuild counts in bytes, from 0.
  const before = Buffer.byteLength(lineText.slice(0, column - 1));
  const marked = Buffer.byteLength(lineText.slice(column - 1, column - 1 + length));
  return { text, location: { file, line, column: before, length: marked, lineText } };
}

const messageOf = (diagnostic: Diagnostic): Note & { notes: Note[] } => ({
  ...noteOf(diagnostic),
  notes: diagnostic.notes.map(noteOf),
});

export function esbuildPlugin(loader: Loader): Plugin {
  return {
    name: "spirant",
    setup(build) {
      loader.root = build.initialOptions.absWorkingDir ?? loader.root;
      const resolveIn = async (resolveDir: string, name: string): Promise<string | undefined> => {
        const found = await build.resolve(name, { resolveDir, kind: "import-statement" });
        return found.external ? undefined : found.path;
      };
      build.onResolve({ filter: /\?/ }, async ({ path: specifier, resolveDir }) => {
        const [file, suffix = ""] = splitImport(specifier) ?? [];
        const path = file && (await resolveIn(resolveDir, file));
        return path && loader.accept(path) ? { path, suffix } : undefined;
      });
      // esbuild's filters are Go's regular expressions, so the user's is applied here.
      build.onLoad({ filter: /./, namespace: "file" }, async (file) => {
        const shader = loader.accept(file.path + file.suffix);
        // An import `with { type: "text" }` asks for the file as it is.
        if (!shader || file.with?.type) return undefined;
        const resolve: Resolve = (name, from) => resolveIn(dirname(from), name);
        const { module, diagnostics, reads } = await loader.load(shader, resolve);
        return {
          contents: module,
          errors: diagnostics.filter(isError).map(messageOf),
          warnings: diagnostics.filter((diagnostic) => !isError(diagnostic)).map(messageOf),
          watchFiles: [...reads.stamps.keys()],
        };
      });
    },
  };
}
