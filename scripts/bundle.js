// Builds the package into dist. The source maps lead to src, which ships too.
//
//   --readable   minifies nothing, for profiles
//   --quick      writes no declarations and no schema
import { execFile } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { build } from "rolldown";
import { rollup } from "rollup";
import { ENTRY_POINTS } from "./entry-points.js";
import { licenseNotices } from "./licenses.js";
import { checkParts, onDemand } from "./on-demand.js";

const NODE_ENTRY_POINTS = {
  library: ENTRY_POINTS.index,
  glslang: ENTRY_POINTS.glslang,
  cli: "src/cli/bin.ts",
  command: "src/cli/main.ts",
  thread: "src/cli/batch/thread.ts",
};

/** Drops spaces and shortens names. The minifier's rewriting of code would make it 4% slower. */
const minified = (mangle) => !process.argv.includes("--readable") && { mangle, compress: false };
/** For stack traces. */
const KEPT_NAMES = { function: true, class: true };
const MAPS = { sourcemap: true, sourcemapExcludeSources: true };

/** For browsers and bundlers, which drop the chunks and the pure calls that a program leaves unused. */
function buildModules() {
  return build({
    // The disassembler is often used alone, so it gets a chunk apart from the validator.
    input: { ...ENTRY_POINTS, "chunks/dis": "src/api/disassemble.ts" },
    platform: "neutral",
    optimization: { inlineConst: { mode: "all", pass: 3 } },
    resolve: { mainFields: ["module", "main"] },
    external: /^node:/,
    output: {
      ...MAPS,
      dir: "dist",
      chunkFileNames: "chunks/[name].js",
      minify: minified(true),
      comments: { jsdoc: false },
    },
  });
}

async function splitForNode() {
  const { output } = await build({
    input: NODE_ENTRY_POINTS,
    platform: "node",
    plugins: [onDemand],
    write: false,
    output: {
      dir: "dist/node",
      chunkFileNames: "[name].js",
      sourcemap: "hidden",
      polyfillRequire: false,
      minify: minified({ keepNames: KEPT_NAMES }),
      comments: { jsdoc: false },
      // Each file takes time to load, so the many small things that the parts share go in one.
      codeSplitting: {
        groups: [
          { name: "core", test: /src.(?:base|ir|api)\b|on-demand/, minShareCount: 2 },
          { name: "tree", test: /src.front.shared.(?!inline-spirv|limits)/, minShareCount: 2 },
        ],
      },
    },
  });
  return output.filter(({ type }) => type === "chunk");
}

/** In Node only CommonJS can load a part in the middle of a call. */
async function buildForNode() {
  const chunks = await splitForNode();
  const byId = new Map(chunks.map((chunk) => [resolve("dist/node", chunk.fileName), chunk]));
  const fromMemory = {
    name: "from-memory",
    resolveId: (source) => (source.startsWith("node:") ? false : resolve("dist/node", source)),
    load: (id) => ({ code: byId.get(id).code, map: byId.get(id).map?.toString() }),
  };
  // Rolldown's own CommonJS joins chunks by getters, which slow a warm compile by a tenth.
  const input = chunks.filter(({ isEntry }) => isEntry).map(({ fileName }) => fileName);
  const bundle = await rollup({ input, plugins: [fromMemory], treeshake: false });
  await bundle.write({
    ...MAPS,
    dir: "dist",
    format: "cjs",
    exports: "auto",
    preserveModules: true,
    entryFileNames: ({ name }) => (name === "cli" ? "cli.cjs" : "node/[name].cjs"),
    generatedCode: { preset: "es2015", symbols: false },
    compact: true,
    dynamicImportInCjs: false,
  });
  checkParts("dist/node");
  chmodSync("dist/cli.cjs", 0o755);
  const names = chunks.find(({ name }) => name === "library").exports.join(", ");
  const reexport = `import library from "./node/library.cjs";\nexport const { ${names} } = library;\n`;
  writeFileSync("dist/node.js", reexport);
  return chunks;
}

/** One file, with its own copy of the compiler, so that it splits no chunk that a compile loads. */
function buildLanguageServer() {
  return build({
    input: "src/cli/lsp/index.ts",
    platform: "node",
    output: {
      ...MAPS,
      file: "dist/lsp.cjs",
      format: "cjs",
      minify: minified({ keepNames: KEPT_NAMES }),
      comments: { jsdoc: false },
    },
  });
}

/** In a process of its own, since it takes as long as the rest. */
const unlessQuick = (...args) =>
  process.argv.includes("--quick") || promisify(execFile)(process.execPath, args);

rmSync("dist", { recursive: true, force: true });
const [{ output }, chunks, server] = await Promise.all([
  buildModules(),
  buildForNode(),
  buildLanguageServer(),
  unlessQuick("scripts/declarations.js"),
  unlessQuick("--import", "tsx", "scripts/project-schema.js"),
]);
const bundled = [...output, ...chunks, ...server.output].flatMap(({ moduleIds = [] }) => moduleIds);
writeFileSync("dist/LICENSES.txt", licenseNotices(bundled));
