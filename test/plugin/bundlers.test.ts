// Real builds with Rollup, esbuild and Vite, whose output is then run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import { compile } from "../../src/api/index.js";
import forEsbuild from "../../src/plugin/esbuild.js";
import forVite from "../../src/plugin/vite.js";
import { Workspace } from "../support/command.js";

/** Each gives the bundle of main.js. */
const BUNDLERS = {
  async Rollup(workspace: Workspace, options) {
    const includeDirs = options.includeDirs?.map((folder) => workspace.path(folder));
    const plugins = [forVite({ ...options, includeDirs })];
    const bundle = await rollup({ input: workspace.path("main.js"), plugins });
    return (await bundle.generate({})).output[0].code;
  },
  async esbuild(workspace: Workspace, options) {
    const { outputFiles } = await esbuild.build({
      absWorkingDir: workspace.folder,
      entryPoints: ["main.js"],
      bundle: true,
      format: "esm",
      write: false,
      logLevel: "silent",
      plugins: [forEsbuild(options)],
    });
    return outputFiles[0].text;
  },
  async Vite(workspace: Workspace, options) {
    const [{ output }] = await vite.build({
      root: workspace.folder,
      logLevel: "silent",
      build: { write: false, lib: { entry: "main.js", formats: ["es"], fileName: "out" } },
      plugins: [forVite(options)],
    });
    return output[0].code;
  },
};

const shader = (head: string, size: string) =>
  `#version 450\n${head}\nlayout(local_size_x = ${size}) in;\nvoid main() {}\n`;
const compiled = (size: string, to) =>
  compile(shader("", size), { from: "glsl", to, stage: "compute" });

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  async function run(files, options = {}) {
    const workspace = new Workspace({ "main.js": `export * from "./a.comp";`, ...files });
    workspace.write("out.mjs", await bundle(workspace, options));
    return { workspace, ...(await import(pathToFileURL(workspace.path("out.mjs")).href)) };
  }

  test(`${name}: includes come from beside the file, includeDirs and packages`, async () => {
    const includes = ['"./near.glsl"', "<far.glsl>", '"mapped/short"', "<closed/deep/d.glsl>"];
    const files = {
      "a.comp": shader(includes.map((name) => `#include ${name}`).join("\n"), "A + B + C + D + E"),
      "near.glsl": "#define A 1",
      "lib/far.glsl": "#define B 2",
      "node_modules/mapped/package.json": `{ "exports": { "./short": "./long.glsl" } }`,
      "node_modules/mapped/long.glsl": "#define C 4",
      "node_modules/closed/package.json": `{ "exports": "./index.js" }`,
      "node_modules/closed/deep/d.glsl": "#define D 8",
    };
    const options = { includeDirs: ["lib"], defines: { E: 16 } };
    const { workspace, code, reflection } = await run(files, options);
    assert.equal(code, compiled("31", "wgsl").code);
    assert.deepEqual(reflection, compiled("31", "wgsl").reflection);
    assert.ok(workspace.text("out.mjs").length < 2000, "no compiler is in the bundle");
    assert.match(workspace.text("a.comp.d.ts"), /const code: string/);
  });

  test(`${name}: SPIR-V goes out as words, and comes in as a binary`, async () => {
    const words = compiled("200", "spirv").code;
    assert.deepEqual((await run({ "a.comp": shader("", "200") }, { to: "spirv" })).code, words);
    const { code } = await run({ "main.js": `export * from "./a.spv";`, "a.spv": words });
    assert.match(code, /@workgroup_size\(200/);
  });

  test(`${name}: an error names the shader's line`, async () => {
    const files = { "a.comp": shader('#include "b.glsl"', "1"), "b.glsl": "\nfloat f = oops;" };
    await assert.rejects(run(files), (error: Error) => {
      // esbuild counts columns from 0.
      assert.match(error.message, name === "esbuild" ? /b\.glsl:2:10/ : /b\.glsl:2:11/);
      assert.match(error.message, /oops/);
      return true;
    });
  });
}

test("a filter chooses the shaders, and a query leaves a file to Vite", async () => {
  const workspace = new Workspace({
    "main.js": `export * from "./a.cs"; export { default as raw } from "./a.cs?raw";`,
    "a.cs": shader("", "7"),
  });
  const options = { filter: /\.cs/g, stage: "compute", declarations: false };
  workspace.write("out.mjs", await BUNDLERS.Vite(workspace, options));
  const { code, raw } = await import(pathToFileURL(workspace.path("out.mjs")).href);
  assert.deepEqual([code, raw], [compiled("7", "wgsl").code, shader("", "7")]);
  assert.deepEqual(workspace.list(), ["a.cs", "main.js", "out.mjs"]);
});

test("a mistaken option is refused when the plugin is made", () => {
  assert.throws(() => forVite({ includeDir: [] }), /unknown option "includeDir".*includeDirs/);
  assert.throws(() => forEsbuild({ to: "msl" }), TypeError);
});
