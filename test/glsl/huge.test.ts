// The functions of a huge shader are lowered as they are parsed. That must change nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, type CompileOptions } from "../../src/api/index.js";
import { randomProgram } from "../programs/generator.js";
import { seeds } from "../programs/routes.js";

const padded = (source: string) => `${source}\nvoid padding() { ${";".repeat(25_000)} }`;

function assertUnchanged(source: string, options: Partial<CompileOptions> = {}) {
  for (const to of ["spirv", "wgsl"] as const) {
    const all = { from: "glsl", stage: "compute", ...options, to } as const;
    assert.deepEqual(compile(padded(source), all).code, compile(source, all).code);
  }
}

test("random programs give the same output when they are huge", () => {
  for (const seed of seeds(12)) assertUnchanged(randomProgram(seed).source("glsl"));
});

const CASES: Record<string, string> = {
  "a callee is defined later":
    "int g(int x); int f(int x) { return g(x); } int g(int x) { return x; }",
  "an array gets its size later": "int t[]; int f(int x) { return t[1]; } int t[4];",
  "a global has a computed value": "int start = a[1]; int f(int x) { return start + x; }",
  "a function is not called": "int g(int x) { return a[2]; } int f(int x) { return x; }",
  "a callee takes an image":
    "layout(binding = 1) uniform texture2D t; layout(binding = 2) uniform sampler s;" +
    "int g(texture2D u) { return textureSize(sampler2D(u, s), 0).x; } int f(int x) { return g(t); }",
};

for (const [name, declarations] of Object.entries(CASES)) {
  test(`a huge shader is unchanged where ${name}`, () => {
    const buffer = "layout(binding = 0) buffer B { int a[4]; };";
    assertUnchanged(`#version 450\n${buffer}\n${declarations}\nvoid main() { a[0] = f(a[3]); }`);
  });
}

test("what cannot be lowered is an error in a huge shader only if it is called", () => {
  const source = (call: string) => `#version 450
    layout(constant_id = 0) const int N = 2;
    layout(binding = 0) buffer B { int a; bool flags[N]; };
    int f(int x) { bool copy[N] = flags; return int(copy[x]); }
    void main() { a = ${call}; }`;
  const options = { from: "glsl", to: "spirv", stage: "compute" } as const;
  assert.deepEqual(compile(padded(source("1")), options).code, compile(source("1"), options).code);
  assert.throws(() => compile(padded(source("f(a)")), options), /4:\d+: error: copying a buffer's/);
});
