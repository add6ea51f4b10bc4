// The entry point `spirant/esbuild`. The types say just what is used of esbuild's.
import type { Diagnostic } from "../api/index.js";
import { isError } from "../cli/diagnostics.js";
import { Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";
import { OWN_QUERY, splitImport } from "./queries.js";

export type { PluginOptions };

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
    ): Promise<{ path: string }>;
    onResolve(
      options: { filter: RegExp },
      resolve: (request: {
        path: string;
        resolveDir: string;
      }) => Promise<{ path: string; suffix: string } | undefined>,
    ): void;
    onLoad(
      options: { filter: RegExp; namespace: string },
      load: (file: { path: string; suffix: string }) => LoadResult | undefined,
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

/** Compiles imported shaders at build time. */
export default function spirant(options: PluginOptions = {}): Plugin {
  const loader = new Loader(options);
  return {
    name: "spirant",
    setup(build) {
      loader.root = build.initialOptions.absWorkingDir ?? loader.root;
      build.onResolve({ filter: OWN_QUERY }, async ({ path: specifier, resolveDir }) => {
        const [file, suffix] = splitImport(specifier) as [string, string];
        const { path } = await build.resolve(file, { resolveDir, kind: "import-statement" });
        return loader.accept(path) && { path, suffix };
      });
      // esbuild's filters are Go's regular expressions, so the user's is applied here.
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, suffix }) => {
        const shader = loader.accept(path + suffix);
        if (!shader) return undefined;
        const { module, diagnostics, reads } = loader.load(shader);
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
