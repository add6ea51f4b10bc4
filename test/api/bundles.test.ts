// Node and browsers load different bundles, which different minifiers have been through.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { compile } from "spirant";
import { runBundle } from "../../scripts/load-cached.cjs";
import { examples } from "../sturdiness/mutations.js";
import { ROOT } from "../support/command.js";

const browserBundle = join(ROOT, "dist/index.js");

function outcome(compileWith: typeof compile, input, options) {
  try {
    const { code, reflection, warnings, sourceMap } = compileWith(input, options);
    return { code, reflection, warnings, sourceMap };
  } catch (error) {
    assert.equal(error.name, "ShaderError");
    return error.diagnostics;
  }
}

test("the bundle for browsers gives what the one for Node does", async () => {
  const forBrowsers = await import(pathToFileURL(browserBundle).href);
  for (const { input, options } of examples()) {
    for (const to of ["spirv", "wgsl", "glsl", "essl"]) {
      const all = { ...options, to, optimize: to === "spirv" };
      assert.deepEqual(outcome(forBrowsers.compile, input, all), outcome(compile, input, all));
    }
  }
});

test("the bundle for browsers keeps the notice of the Khronos grammar", () => {
  assert.match(readFileSync(browserBundle, "utf8"), /Copyright.*Khronos/);
});

for (const bundle of ["library", "command"]) {
  test(`V8 takes the bytecode that was saved for the ${bundle}`, () => {
    const file = join(ROOT, `dist/${bundle}.cjs`);
    const { script } = runBundle(file, createRequire(file), readFileSync(`${file}.cache`));
    assert.equal(script.cachedDataRejected, false);
  });
}
