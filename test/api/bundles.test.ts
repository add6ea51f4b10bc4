// Each bundle is held to what the source gives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { compile as toWgsl } from "../../src/api/glsl-to-wgsl.js";
import { compile } from "../../src/api/index.js";
import { mutant, samples } from "../sturdiness/mutations.js";
import { ROOT } from "../support/command.js";

const LANGUAGES = ["glsl", "hlsl", "wgsl", "spirv"];
const TARGETS = ["spirv", "wgsl", "glsl", "essl", "msl"];
const ROUTES = {
  node: { froms: LANGUAGES, tos: TARGETS, optimizes: true },
  index: { froms: LANGUAGES, tos: TARGETS, optimizes: true },
  "glsl-to-wgsl": { froms: ["glsl"], tos: ["wgsl"], optimizes: false },
  "glsl-to-spirv": { froms: ["glsl"], tos: ["spirv"], optimizes: false },
};

const inputs = Object.values(samples()).flatMap((all) => [
  ...all,
  ...Array.from({ length: 20 }, (_, seed) => mutant(all, seed)),
]);

function outcome(compileWith: typeof compile, input, options) {
  try {
    const { code, reflection, warnings, sourceMap } = compileWith(input, options);
    return { code, reflection, warnings, sourceMap };
  } catch (error) {
    assert.equal(error.name, "ShaderError");
    return error.diagnostics;
  }
}

for (const [name, { froms, tos, optimizes }] of Object.entries(ROUTES)) {
  test(`the bundle ${name} gives what the source does`, async () => {
    const bundle = await import(pathToFileURL(join(ROOT, `dist/${name}.js`)).href);
    for (const { input, options } of inputs.filter(({ options }) => froms.includes(options.from))) {
      for (const to of tos) {
        const all = { ...options, to, optimize: optimizes && to === "spirv" };
        const expected = outcome(compile, input, all);
        // That import lacks some extensions, and refuses them by name.
        const own = name === "glsl-to-wgsl" && outcome(toWgsl as typeof compile, input, all);
        assert.deepEqual(outcome(bundle.compile, input, all), Array.isArray(own) ? own : expected);
      }
    }
  });
}

test("Node loads only the parts that a call needs", () => {
  function loadedBy(call: string) {
    const script = `const spirant = require("spirant"); ${call};
      console.log(Object.keys(require.cache).map((path) => require("node:path").parse(path).name).join(" "))`;
    return execFileSync(process.execPath, ["-e", script], { cwd: ROOT, encoding: "utf8" })
      .trim()
      .split(" ");
  }
  const ends = (names: string[]) =>
    names.filter((name) => /^(from-|to-|glsl-|optimize|validate|grammar)/.test(name));
  assert.deepEqual(loadedBy(""), ["library", "core"]);
  const glsl = `spirant.compile("void main() {}", { from: "glsl", to: "wgsl", stage: "vertex" })`;
  assert.deepEqual(ends(loadedBy(glsl)), ["from-glsl", "to-wgsl"]);
  const withExtension = (name: string) =>
    ends(loadedBy(glsl.replace("void", `#version 460\\n#extension GL_${name} : enable\\nvoid`)));
  assert.deepEqual(withExtension("EXT_control_flow_attributes"), ["from-glsl", "to-wgsl"]);
  assert.ok(withExtension("EXT_ray_query").includes("glsl-extensions"));
  const hlsl = `spirant.compile("void main() {}", { from: "hlsl", to: "glsl", stage: "fragment" })`;
  assert.deepEqual(
    ends(loadedBy(hlsl)).filter((name) => name !== "grammar"),
    ["from-hlsl", "to-glsl"],
  );
});

test("require, import and a bundler all get the same names", async () => {
  const names = Object.keys(await import("../../src/api/index.js"));
  for (const file of ["index.js", "node.js"])
    assert.deepEqual(
      Object.keys(await import(pathToFileURL(join(ROOT, "dist", file)).href)),
      names,
    );
  assert.deepEqual(Object.keys(createRequire(import.meta.url)("spirant")).sort(), names);
});

test("the bundle for browsers keeps the notice of the Khronos grammar", () => {
  const stdin = { contents: 'export { disassemble } from "spirant";', resolveDir: ROOT };
  const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, write: false });
  assert.match(outputFiles[0].text, /Copyright.*Khronos/);
});
