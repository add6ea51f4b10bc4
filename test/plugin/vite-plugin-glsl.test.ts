// A project that was written for vite-plugin-glsl, built by Vite with only its import changed.
import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import glsl from "spirant/vite-plugin-glsl";
import { Workspace } from "../support/command.js";
import { BUNDLERS } from "./bundlers.js";

async function run(files, optionsFor?) {
  const workspace = new Workspace({ "main.js": `export { default } from "./a.fs";`, ...files });
  const warnings: string[] = [];
  const config = {
    plugins: [glsl(optionsFor?.(workspace))],
    logLevel: "warn",
    customLogger: { info() {}, error() {}, warn: (text) => warnings.push(text) },
  };
  workspace.write("out.mjs", await BUNDLERS.Vite(workspace, {}, { "@": workspace.folder }, config));
  const module = await import(pathToFileURL(workspace.path("out.mjs")).href);
  const lines = module.default.split("\n").map((line) => line.trim());
  return { ...module, lines: lines.filter(Boolean), warnings, workspace };
}

test("a shader for three.js stays GLSL, with its own chunks put in and three's left", async () => {
  const { lines, warnings, workspace } = await run({
    "a.fs": `\ufeff#include <common>\r\n#include lib/noise;\r\n// #include lost.glsl\r\n/// mark
      void main() {\n#include '@/step.glsl'\n#include step.glsl\n}`,
    "lib/noise.glsl":
      "#include ../pi.glsl\nfloat noise() { return PI * cameraPosition.x; } /* why */",
    "pi.glsl": "#define PI 3.14",
    "step.glsl": "x++;",
  });
  const noise = "float noise() { return PI * cameraPosition.x; }";
  assert.deepEqual(lines, [
    "#include <common>",
    "#define PI 3.14",
    noise,
    "/// mark",
    "void main() {",
    "x++;",
    "x++;",
    "}",
  ]);
  assert.deepEqual([warnings, workspace.list().filter((name) => name.endsWith(".ts"))], [[], []]);
});

test("its options mean the same", async () => {
  const files = {
    "main.js": `export { default } from "./a.shader";`,
    "a.shader": "#import /k\n\n   #import /k\nfloat   f; /// mark",
    "lib/k.inc": "const int K = 1;",
  };
  const options = (more) => (workspace: Workspace) => ({
    include: ["**/*.shader"],
    exclude: "**/other/**",
    defaultExtension: "inc",
    importKeywords: ["#import"],
    root: `/${relative(process.cwd(), workspace.path("lib"))}/`,
    watch: true,
    ...more,
  });
  const twice = await run(files, options({}));
  assert.equal(twice.lines.length, 3);
  assert.match(twice.warnings.join(), /'\/k' is included more than once/);
  const onComplete = async (text, path) => `${text}\n${path.slice(-8)}`;
  const once = await run(
    files,
    options({ removeDuplicatedImports: true, minify: true, onComplete }),
  );
  assert.equal(once.default, "const int K = 1;\nfloat f;\na.shader");
});

test("a lost or circular include is an error at its line", async () => {
  await assert.rejects(
    run({ "a.fs": "#include b", "b.glsl": "\n#include c;" }),
    /b\.glsl:2:1: cannot find/,
  );
  await assert.rejects(run({ "a.fs": "#include b;", "b.glsl": "#include b" }), /includes itself/);
});

test("one import at a time can move to WGSL", async () => {
  const { default: text, wgsl } = await run({
    "main.js": `export { default } from "./a.fs"; export { default as wgsl } from "./a.fs?to=wgsl";`,
    "a.fs": "precision highp float;\n#include red;\nvoid main() { gl_FragColor = RED; }",
    "red.glsl": "#define RED vec4(1, 0, 0, 1)",
  });
  assert.match(text, /#define RED[^]*gl_FragColor/);
  assert.match(wgsl, /@fragment[^]*vec4f\(1\.0, 0\.0, 0\.0, 1\.0\)/);
});
