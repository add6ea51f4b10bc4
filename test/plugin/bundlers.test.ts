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
import { FRAGMENT, linked, VERTEX } from "../support/pairs.js";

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

  test(`${name}: an include may have backslashes, two spellings or UTF-16`, async () => {
    const wide = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
    const { code } = await run({
      "a.comp": wide(
        shader('#include "lib\\k.h"\n#include "lib/../lib/k.h"\n#include <kit\\n.h>', "K * N"),
      ),
      "lib/k.h": wide("#pragma once\nconst int K = 2;"),
      "node_modules/kit/n.h": "#define N 3",
    });
    assert.match(code, /@workgroup_size\(6/);
  });

  test(`${name}: stages that share a name are linked`, async () => {
    const main = `export * as vertex from "./a.vert"; export * as fragment from "./a.frag";`;
    const { vertex, fragment, workspace } = await run({
      "main.js": main,
      "a.vert": VERTEX,
      "a.frag": FRAGMENT,
    });
    assert.deepEqual([vertex.code, fragment.code], [linked().vertex.code, linked().fragment.code]);
    assert.deepEqual(fragment.reflection, linked().fragment.reflection);
    assert.match(workspace.text("a.frag.d.ts"), /offset: .*\n {2}paint: /);
  });

  test(`${name}: an import names a partner, and gets the whole program`, async () => {
    const wider = `uniform mat4 first;\n${VERTEX}`;
    const { one, two, workspace } = await run({
      "main.js": `export * as one from "./post/fx/blur.frag?link=../../lib/quad.vert";
        export * as two from "./post/fx/blur.frag?link=wider.vs";`,
      "lib/quad.vert": VERTEX,
      "post/fx/wider.vs": wider,
      "post/fx/blur.frag": FRAGMENT,
    });
    for (const [{ code, program }, expected] of [
      [one, linked()],
      [two, linked(wider)],
    ]) {
      assert.equal(code, expected.fragment.code);
      assert.equal(program.fragment.code, expected.fragment.code);
      assert.equal(program.vertex.code, expected.vertex.code);
      assert.deepEqual(program.reflection, expected.reflection);
    }
    assert.match(workspace.text("post/fx/blur.frag+wider.vs.d.ts"), /const program[^]*first: /);
  });

  test(`${name}: an open stage with no partner is an error, unless it is meant to be alone`, async () => {
    const importing = (query: string) => ({
      "main.js": `export * from "./a.frag${query}";`,
      "a.frag": FRAGMENT,
    });
    await assert.rejects(run(importing("")), /input 'far' has no location/);
    await assert.rejects(run(importing("?link=lost.vert")), /cannot find 'lost.vert'/);
    const { code } = compile(FRAGMENT, { from: "glsl", to: "wgsl", stage: "fragment" });
    assert.equal((await run(importing("?alone"))).code, code);
    assert.equal((await run(importing(""), { alone: true })).code, code);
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

test("a stage that an earlier plugin has changed is not linked with a partner that it has not", async () => {
  const workspace = new Workspace({ "a.vert": VERTEX, "a.frag": FRAGMENT });
  const earlier = { name: "earlier", transform: (text) => `uniform highp float more;\n${text}` };
  const input = workspace.path("a.frag");
  await assert.rejects(
    rollup({ input, plugins: [earlier, forVite()] }),
    /another plugin has changed/,
  );
});

test("a mistaken option is refused when the plugin is made", () => {
  assert.throws(() => forVite({ includeDir: [] }), /unknown option "includeDir".*includeDirs/);
  assert.throws(() => forEsbuild({ to: "msl" }), TypeError);
});
