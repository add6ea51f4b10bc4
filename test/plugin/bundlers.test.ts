// Real builds with each bundler and the built plugin, whose output is then run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { rollup } from "rollup";
import forEsbuild from "spirant/esbuild";
import forVite from "spirant/vite";
import { compile } from "../../src/api/index.js";
import { ROOT, Workspace } from "../support/command.js";
import { FRAGMENT, linked, VERTEX } from "../support/pairs.js";
import { BUNDLERS } from "./bundlers.js";

const shader = (head: string, size: string) =>
  `#version 450\n${head}\nlayout(local_size_x = ${size}) in;\nvoid main() {}\n`;
const compiled = (size: string, to) =>
  compile(shader("", size), { from: "glsl", to, stage: "compute" });

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  async function run(files, options = {}) {
    const workspace = new Workspace({ "main.js": `export * from "./a.comp";`, ...files });
    workspace.write("out.mjs", await bundle(workspace, options, { "@lib": workspace.path("lib") }));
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

  test(`${name}: includes may use an alias or the root, and lack quotes and a suffix`, async () => {
    const lines = [
      '"@lib/a.glsl"',
      "@lib/b;",
      "/lib/c.glsl",
      "'./lib/d';",
      "lib/e // why",
      "NAMED",
    ];
    const head = `#define NAMED "lib/f.glsl"\n${lines.map((line) => `#include ${line}\r\n`).join("")}`;
    const { code } = await run({
      "a.comp": shader(head, "A + B + C + D + E + F + G"),
      ...Object.fromEntries(
        [..."ABCDEFG"].map((x, i) => [`lib/${x.toLowerCase()}.glsl`, `#define ${x} ${2 ** i}`]),
      ),
      "lib/a.glsl": "#include @lib/g.glsl\n#define A 1",
    });
    assert.equal(code, compiled("127", "wgsl").code);
  });

  test(`${name}: WGSL has includes, and the default export is the code`, async () => {
    const files = {
      "main.js": `export { default } from "./a.wgsl";`,
      "a.wgsl": "#include @lib/n;\n@compute @workgroup_size(N) fn main() {}",
    };
    assert.match((await run({ ...files, "lib/n.wgsl": "const N = 9;" })).default, /N = 9|size\(9/);
    await assert.rejects(run({ ...files, "lib/n.wgsl": "\n\nconst N = oops;" }), /n\.wgsl:3:1[01]/);
  });

  test(`${name}: .vs and .fs are a pair`, async () => {
    const main = `export { default as vertex } from "./a.vs"; export * from "./a.fs";`;
    const { vertex, code } = await run({ "main.js": main, "a.vs": VERTEX, "a.fs": FRAGMENT });
    assert.deepEqual([vertex, code], [linked().vertex.code, linked().fragment.code]);
  });

  test(`${name}: a query sets options for one import`, async () => {
    const { plain, more, words, source } = await run(
      {
        "main.js": `export { default as plain } from "./a.comp";
          export { default as more } from "./a.comp?defines.B=4&approximate=point-size,flat-vertex";
          export { default as words } from "./a.comp?to=spirv&defines.A&optimize=false";
          export { default as source } from "./a.comp?to=source";`,
        "a.comp": shader("#include ./k.glsl", "A + B"),
        "k.glsl": "#define K 1",
      },
      { defines: { A: 8, B: 2 } },
    );
    assert.deepEqual([plain, more], [compiled("10", "wgsl").code, compiled("12", "wgsl").code]);
    assert.deepEqual(words, compiled("3", "spirv").code);
    assert.equal(source, shader("#define K 1\n", "A + B").trim());
    const mistaken = { "main.js": `import "./a.comp?to=wgsl&optimise";`, "a.comp": "" };
    await assert.rejects(run(mistaken), /unknown option 'optimise'; did you mean 'optimize'/);
  });

  test(`${name}: the project file gives options, and the plugin's and the import's win`, async () => {
    const project = { to: ["msl", "wgsl"], defines: { A: 1, B: 1 }, includeDirs: ["lib"] };
    const { metal, hlsl } = await run(
      {
        "main.js": `export { code as metal } from "./a.comp"; export { code as hlsl } from "./a.comp?to=hlsl";`,
        "spirant.json": JSON.stringify(project),
        "a.comp": shader("#include <c.glsl>", "A + B + C"),
        "lib/c.glsl": "#define C 4",
      },
      { defines: { B: 2 } },
    );
    assert.deepEqual([metal, hlsl], [compiled("7", "msl").code, compiled("7", "hlsl").code]);
  });

  test(`${name}: an import by glslify is named as the cause`, async () => {
    const files = { "a.comp": shader("#pragma glslify: size = require(./size)", "size()") };
    await assert.rejects(run(files), /'#pragma glslify' is not obeyed/);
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

for (const name of ["esbuild", "webpack", "Rspack"]) {
  test(`${name}: an import with { type: "text" } gets the file as it is`, async () => {
    const workspace = new Workspace({
      "main.js": `export { default } from "./a.comp" with { type: "text" };`,
      "a.comp": "not a shader",
    });
    assert.match(await BUNDLERS[name](workspace, {}), /not a shader/);
  });
}

test("Vite compiles a shader that assetsInclude has too, and emits no copy", async () => {
  const workspace = new Workspace({
    "main.js": `export * from "./a.comp";`,
    "a.comp": shader("", "7"),
  });
  const bundle = await BUNDLERS.Vite(workspace, {}, {}, { assetsInclude: ["**/*.comp"] });
  assert.match(bundle, /@workgroup_size\(7/);
  assert.doesNotMatch(bundle, /data:/);
});

test("a read-only source folder costs a warning, and not the build", () => {
  const workspace = new Workspace({
    "main.js": `export * from "./a.comp"; import "./b.comp";`,
    "a.comp": shader("", "7"),
    "b.comp": shader("", "8"),
  });
  chmodSync(workspace.folder, 0o555);
  // Root may write anywhere, so the build runs as another user once all is loaded.
  const script = `import * as esbuild from "esbuild"; import spirant from "spirant/esbuild";
    await esbuild.transform("");
    if (process.getuid() === 0) process.seteuid(65534);
    const { outputFiles, warnings } = await esbuild.build({ entryPoints: [process.argv[1]], bundle: true,
      write: false, format: "esm", logLevel: "silent", plugins: [spirant()] });
    console.log(warnings.length, warnings[0].text, outputFiles[0].text);`;
  const args = ["--input-type=module", "-e", script, workspace.path("main.js")];
  const printed = execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  chmodSync(workspace.folder, 0o755);
  assert.match(printed, /^1 cannot write .*declarations: false[^]*@workgroup_size\(7/);
});

test("a mistaken option is refused when the plugin is made", () => {
  assert.throws(() => forVite({ includeDir: [] }), /unknown option "includeDir".*includeDirs/);
  assert.throws(() => forEsbuild({ to: "metal" }), TypeError);
});
