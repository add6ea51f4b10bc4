// Builds one bundle per entry point, and the type declarations.
//
//   --readable   keeps names, for profiles and stack traces
//   --quick      needs no type checker, and so gives slower code and no declarations
import { build } from "esbuild";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { saveCodeCaches } from "./code-cache.js";
import { cached, cachedExports, sharing, withoutUnused } from "./imports.js";
import { licenseNotices } from "./licenses.js";
import { shrink } from "./shrink/index.js";
import { markPure } from "./shrink/mark-pure.js";

const LIBRARY = {
  index: "src/api/index.ts",
  "glsl-to-spirv": "src/api/glsl-to-spirv.ts",
  "glsl-to-wgsl": "src/api/glsl-to-wgsl.ts",
  glslang: "src/api/glslang.ts",
  reflection: "src/api/reflection-helpers.ts",
  spirv: "src/api/spirv.ts",
};

/** A program needs nearly all of each other bundle, so marks for its bundler would only add bytes. */
const USED_IN_PART = ["index", "spirv"];

/** The source that gets values from a caller before anything has checked them. */
const TAKES_USERS_VALUES = /\/src\/(?:api\/|reflect\/|base\/shader-error|back\/shared\/source-map)/;

const PLUGINS = { vite: "src/plugin/vite.ts", esbuild: "src/plugin/esbuild.ts" };

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const isQuick = process.argv.includes("--quick");
const isMinified = !process.argv.includes("--readable");

/** The source files that an entry point's bundle has code from. */
async function filesIn(entry, program) {
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  const paths = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  return new Set(paths.map((path) => program.getSourceFile(path)));
}

/** Writes the declarations, and gives the build options that need types. */
async function typedOptions() {
  const { default: ts } = await import("typescript");
  const { exactTests } = await import("./rewrite/exact-tests.js");
  const { indexedArrays } = await import("./rewrite/indexed-arrays.js");
  const { rewriting } = await import("./rewrite/plugin.js");
  const { Properties } = await import("./shrink/properties.js");
  const { quotePinned, renamingOptions } = await import("./shrink/rename-properties.js");
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(
    "tsconfig.build.json",
    {},
    ts.sys,
  );
  const program = ts.createProgram(fileNames, options);
  if (program.emit().emitSkipped) throw new Error("the type declarations could not be written");
  const core = program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && !/\/src\/(?:cli|plugin)\//.test(file.fileName));
  const checker = program.getTypeChecker();
  const inner = core.filter((file) => !TAKES_USERS_VALUES.test(file.fileName));
  const properties = isMinified && new Properties(program, Object.values(LIBRARY), core);
  const rules = [...indexedArrays(checker), ...(properties ? [quotePinned(properties)] : [])];
  return {
    plugins: [rewriting(program, rules)],
    // Exact tests add bytes, which only Node's bundles can spare.
    nodePlugins: [rewriting(program, [...exactTests(checker, new Set(inner)), ...rules])],
    renaming:
      properties && renamingOptions(properties, await filesIn(LIBRARY["glsl-to-wgsl"], program)),
  };
}

rmSync("dist", { recursive: true, force: true });

const { plugins = [], nodePlugins = [], renaming } = isQuick ? {} : await typedOptions();

const common = {
  bundle: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  minify: isMinified,
  legalComments: "eof",
  logLevel: "warning",
  plugins,
};

// Node starts CommonJS sooner than an ES module, and one file sooner than several. So what every
// run needs is bundled, and only the `dependencies`, which batches load, are not.
const command = {
  ...common,
  plugins: nodePlugins,
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
  external: [...Object.keys(dependencies), "./command.cjs", "./library.cjs"],
};

const [{ metafile }] = await Promise.all([
  build({
    ...command,
    entryPoints: { command: "src/cli/index.ts" },
    plugins: [
      ...command.plugins,
      withoutUnused,
      sharing(/\/pool-library\.js$/, "./pool-library.cjs"),
    ],
    supported: { "dynamic-import": false },
    metafile: true,
  }),
  build({ ...command, entryPoints: { library: LIBRARY.index }, ...renaming }),
  build({
    ...command,
    stdin: { contents: cachedExports("library"), resolveDir: "." },
    outdir: undefined,
    outfile: "dist/node.cjs",
  }),
  build({
    ...command,
    entryPoints: {
      cli: "src/cli/bin.ts",
      worker: "src/cli/worker.ts",
      "pool-library": "src/cli/batch/pool-library.ts",
    },
    plugins: [cached(/^\.\/index\.js$/, "command")],
  }),
  build({
    ...common,
    ...renaming,
    entryPoints: LIBRARY,
    platform: "neutral",
    minify: false,
    minifySyntax: isMinified,
  }),
  // What `require` gives must be the function itself, as in the package that this stands in for.
  build({
    ...command,
    entryPoints: { glslang: LIBRARY.glslang },
    footer: { js: "module.exports = module.exports.default;" },
  }),
  build({
    ...common,
    entryPoints: PLUGINS,
    platform: "node",
    plugins: [sharing(/\/api\/index\.js$/, "./index.js")],
  }),
]);
writeFileSync("dist/command.LICENSES.txt", licenseNotices(metafile));

for (const name of isMinified && !isQuick ? Object.keys(LIBRARY) : []) {
  const path = `dist/${name}.js`;
  const code = shrink(path, readFileSync(path, "utf8"));
  writeFileSync(path, USED_IN_PART.includes(name) ? markPure(code) : code);
}

const names = Object.keys(await import("../dist/index.js"));
writeFileSync(
  "dist/node.js",
  `import { createRequire } from "node:module";
export const { ${names.join(", ")} } = createRequire(import.meta.url)("./node.cjs");\n`,
);
await saveCodeCaches();
