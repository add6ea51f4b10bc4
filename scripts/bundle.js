// Builds one bundle per entry point, and the type declarations.
//
//   --readable   keeps names, for profiles and stack traces
//   --quick      needs no type checker, and so gives slower code and no declarations
import { build } from "esbuild";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { licenseNotices } from "./licenses.js";

const LIBRARY = {
  index: "src/api/index.ts",
  "glsl-to-spirv": "src/api/glsl-to-spirv.ts",
  "glsl-to-wgsl": "src/api/glsl-to-wgsl.ts",
  glslang: "src/api/glslang.ts",
  reflection: "src/api/reflection-helpers.ts",
  spirv: "src/api/spirv.ts",
};

const PLUGINS = { vite: "src/plugin/vite.ts", esbuild: "src/plugin/esbuild.ts" };

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** Writes the declarations, and gives the plugins that need types. */
async function typedPlugins() {
  const { default: ts } = await import("typescript");
  const { indexedArrays } = await import("./indexed-arrays.js");
  const { fileNames, options } = ts.getParsedCommandLineOfConfigFile(
    "tsconfig.build.json",
    {},
    ts.sys,
  );
  const program = ts.createProgram(fileNames, options);
  if (program.emit().emitSkipped) throw new Error("the type declarations could not be written");
  return [indexedArrays(program)];
}

/** Leaves imports that match `filter` to another of the bundles. */
const sharing = (filter, path) => ({
  name: "sharing",
  setup: (build) => build.onResolve({ filter }, () => ({ path, external: true })),
});

rmSync("dist", { recursive: true, force: true });

const common = {
  bundle: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  minify: !process.argv.includes("--readable"),
  legalComments: "eof",
  logLevel: "warning",
  plugins: process.argv.includes("--quick") ? [] : await typedPlugins(),
};

// Node starts CommonJS sooner than an ES module, and one file sooner than several. So what every
// run needs is bundled, and only the `dependencies`, which batches load, are not.
const command = {
  ...common,
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
  external: Object.keys(dependencies),
};

const [{ metafile }] = await Promise.all([
  build({ ...command, entryPoints: { command: "src/cli/index.ts" }, metafile: true }),
  build({
    ...command,
    entryPoints: { cli: "src/cli/bin.ts", worker: "src/cli/worker.ts" },
    plugins: [sharing(/^\.\/index\.js$/, "./command.cjs")],
  }),
  build({ ...common, entryPoints: LIBRARY, platform: "neutral" }),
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
