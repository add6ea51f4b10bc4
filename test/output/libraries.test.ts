import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { testRefusals } from "../support/diagnostics.js";
import { valid } from "../support/spirv.js";

const OPTIONS = { from: "glsl", to: "spirv", stage: "compute", library: true } as const;

const SOURCES = {
  glsl: `#version 450
layout(binding = 0) buffer B { int v[]; };
int outside(int n);
int scale(int n, out int old) { old = v[0]; return outside(n) * 3; }
void unused() { int old; scale(2, old); }`,
  hlsl: `RWStructuredBuffer<int> v;
int outside(int n);
export int scale(int n, out int old) { old = v[0]; return outside(n) * 3; }
export void unused() { int old; scale(2, old); }
void hidden() {}`,
};

const textOf = (words) => disassemble(valid(words, { target: "spv1.6" }));
const linksOf = (text: string) =>
  [...text.matchAll(/LinkageAttributes "(\w+)" (\w+)/g)]
    .map(([, name, way]) => `${way} ${name}`)
    .sort();

for (const [from, source] of Object.entries(SOURCES)) {
  for (const more of [{}, { optimize: true }, { debug: "source" }]) {
    test(`${from} exports and imports functions, with ${JSON.stringify(more)}`, () => {
      const { code } = compile(source, { ...OPTIONS, from, ...more });
      const again = compile(code, { from: "spirv", to: "spirv", target: "spv1.3", optimize: true });
      for (const text of [textOf(code), textOf(again.code)]) {
        assert.deepEqual(linksOf(text), ["Export scale", "Export unused", "Import outside"]);
        assert.match(text, /OpTypeFunction %int %_ptr_Function_int %_ptr_Function_int\n/);
        assert.match(text, /OpIMul/);
        assert.doesNotMatch(text, /OpEntryPoint|%hidden/);
      }
    });
  }
}

test("a library can have an entry point, and passes GLSL's constants by value", () => {
  const source = "#version 450\nvoid log(const float x); void main() { log(1.0); }";
  const text = textOf(compile(source.replaceAll("log", "note"), OPTIONS).code);
  assert.deepEqual(linksOf(text), ["Import note"]);
  assert.match(text, /OpEntryPoint GLCompute[^]*OpTypeFunction %void %float\n/);
});

testRefusals(OPTIONS, [
  [
    "#version 450\nlayout(binding = 0) uniform U { int n; };\nint first = n; //!\nint get() { return first; }",
    /no entry point to run an initializer/,
  ],
]);
