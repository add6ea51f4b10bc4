// `spirant/glslang` beside the package that it stands in for.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import glslang from "../../src/api/glslang.js";
import { disassemble, ShaderError } from "../../src/api/index.js";

const require = createRequire(import.meta.url);
const original = require("@webgpu/glslang")({
  wasmBinary: readFileSync(require.resolve("@webgpu/glslang/dist/node-devel/glslang.wasm")),
  printErr() {},
  print() {},
});

const GOOD = "#version 450\nvoid main() { float named = 1.0; }";

function outcome(compiler, args) {
  try {
    const words = compiler.compileGLSL(...args);
    const text = disassemble(words);
    const found = text.match(/Version: .*|EntryPoint \w+|"named"|OpLine/g);
    const ownsBuffer = words.byteLength === words.buffer.byteLength;
    return { type: words.constructor, ownsBuffer, found: [...new Set(found)] };
  } catch (error) {
    return { name: error.name, message: error.message.split("\n")[0] };
  }
}

for (const args of [
  [GOOD, "vertex", false],
  [GOOD, "fragment", true, "1.3"],
  [GOOD, "compute", undefined, "1.5"],
  [GOOD, "geometry", false],
  [GOOD, "vertex", false, "1.6"],
  ["#version 450\nvoid main() { x; }", "vertex", false],
  ["#version 100\nvoid main() {}", "vertex", false],
]) {
  test(`compileGLSL agrees with the original on ${JSON.stringify(args)}`, () => {
    assert.deepEqual(outcome(glslang(), args), outcome(original, args));
  });
}

test("it can be awaited, and the zero-copy call gives the same words", async () => {
  const { compileGLSL, compileGLSLZeroCopy } = await glslang();
  const result = compileGLSLZeroCopy(GOOD, "vertex", false);
  assert.deepEqual(result.data, compileGLSL(GOOD, "vertex", false));
  result.free();
});

test("a failure carries the diagnostics", () => {
  assert.throws(
    () => glslang().compileGLSL("#version 450\nvoid main() { x; }", "vertex", false),
    (error: Error) => /:2:15: error/.test(error.message) && error.cause instanceof ShaderError,
  );
});
