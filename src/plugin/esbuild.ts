// The entry point `spirant/esbuild`. The types say just what is used of esbuild's.
import type { Diagnostic } from "../api/index.js";
import { isError, Loader } from "./loader.js";
import type { PluginOptions } from "./options.js";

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
      // esbuild's filters are Go's regular expressions, so the user's is applied here.
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, suffix }) => {
        if (!loader.accepts(path + suffix)) return undefined;
        const { module, diagnostics, found, missing } = loader.load(path);
        return {
          contents: module,
          errors: diagnostics.filter(isError).map(messageOf),
          warnings: diagnostics.filter((diagnostic) => !isError(diagnostic)).map(messageOf),
          watchFiles: [path, ...found, ...missing],
        };
      });
    },
  };
}
