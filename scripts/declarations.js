// Writes the declarations of what the entry points export, and of the types that those refer to.
import { dirname, resolve } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";
import { ENTRY_POINTS } from "./entry-points.js";

// Checking types is the job of `npm run typecheck`, and no public type needs Node's or a browser's.
const program = ts.createProgram(Object.values(ENTRY_POINTS), {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  lib: ["lib.es2022.d.ts"],
  types: [],
  strict: true,
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
});

const declarationsOf = (path) => resolve(path).replace(/\.[jt]s$/, ".d.ts");

/** Left to itself, the other plugin parses the whole source again for each folder of entry points. */
const fromOneProgram = {
  name: "from-one-program",
  resolveId: (source, importer) =>
    importer ? declarationsOf(resolve(dirname(importer), source)) : source,
  load(id) {
    let code;
    program.emit(program.getSourceFile(id.replace(/\.d\.ts$/, ".ts")), (_, text) => (code = text));
    return code;
  },
};

const input = Object.entries(ENTRY_POINTS).map(([name, path]) => [name, declarationsOf(path)]);
const bundle = await rollup({
  input: Object.fromEntries(input),
  external: /^node:/,
  plugins: [fromOneProgram, dts()],
});
await bundle.write({
  dir: "dist/types",
  chunkFileNames: ({ name }) => `shared/${name.replace(/\.d$/, "")}.d.ts`,
  hoistTransitiveImports: false,
  minifyInternalExports: false,
});
