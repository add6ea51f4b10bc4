// Builds one bundle for each entry point, with source maps, and the type declarations.
//
//   --readable   keeps names, for profiles
//   --quick      writes no declarations
import { build } from "esbuild";
import { execFile } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import * as rolldown from "rolldown";
import { sharing, withoutUnused } from "./imports.js";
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

const common = {
  bundle: true,
  format: "esm",
  target: "es2022",
  outdir: "dist",
  minify: !process.argv.includes("--readable"),
  sourcemap: true,
  legalComments: "eof",
  logLevel: "warning",
};

// Node starts CommonJS sooner than an ES module, and one file sooner than several.
const commonJs = {
  ...common,
  format: "cjs",
  platform: "node",
  outExtension: { ".js": ".cjs" },
};

const writeDeclarations = () =>
  promisify(execFile)(process.execPath, [
    "node_modules/typescript/bin/tsc",
    "--project",
    "tsconfig.build.json",
  ]);

rmSync("dist", { recursive: true, force: true });

const [{ metafile }] = await Promise.all([
  build({
    ...commonJs,
    entryPoints: { command: "src/cli/index.ts" },
    plugins: [withoutUnused],
    metafile: true,
  }),
  build({
    ...commonJs,
    entryPoints: { cli: "src/cli/bin.ts", worker: "src/cli/worker.ts" },
    plugins: [sharing(/^\.\/index\.js$/, "./command.cjs")],
  }),
  build({ ...commonJs, entryPoints: { node: LIBRARY.index } }),
  // What `require` gives must be the function itself, as in the package that this stands in for.
  build({
    ...commonJs,
    entryPoints: { glslang: LIBRARY.glslang },
    footer: { js: "module.exports = module.exports.default;" },
  }),
  // Shared chunks, and the marks on pure calls, let a user's bundler drop what a program leaves unused.
  rolldown.build({
    input: { ...LIBRARY, "chunks/disassemble": "src/api/disassemble.ts" },
    platform: "neutral",
    output: {
      dir: "dist",
      chunkFileNames: "chunks/[name].js",
      minify: common.minify,
      comments: { jsdoc: false },
      sourcemap: true,
    },
  }),
  build({
    ...common,
    entryPoints: PLUGINS,
    platform: "node",
    plugins: [sharing(/\/api\/index\.js$/, "./index.js")],
  }),
  process.argv.includes("--quick") || writeDeclarations(),
]);
writeFileSync("dist/command.LICENSES.txt", licenseNotices(metafile));

const names = Object.keys(await import("../dist/index.js"));
writeFileSync(
  "dist/node.js",
  `import { createRequire } from "node:module";
export const { ${names.join(", ")} } = createRequire(import.meta.url)("./node.cjs");\n`,
);
