// Each bundle is held to what the source gives.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { compile } from "../../src/api/index.js";
import { mutant, samples } from "../sturdiness/mutations.js";
import { ROOT } from "../support/command.js";

const LANGUAGES = ["glsl", "hlsl", "wgsl", "spirv"];
const TARGETS = ["spirv", "wgsl", "glsl", "essl"];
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
        assert.deepEqual(outcome(bundle.compile, input, all), outcome(compile, input, all));
      }
    }
  });
}

test("the bundle for browsers keeps the notice of the Khronos grammar", () => {
  const stdin = { contents: 'export { disassemble } from "spirant";', resolveDir: ROOT };
  const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, write: false });
  assert.match(outputFiles[0].text, /Copyright.*Khronos/);
});
