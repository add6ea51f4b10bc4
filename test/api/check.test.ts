import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile, type CheckOptions } from "../../src/api/index.js";

const found = (source: string, options: CheckOptions) =>
  check(source, options).map(({ line, code }) => `${line} ${code}`);

test("a source needs no entry point, and no stage", () => {
  assert.deepEqual(
    found("#version 450\nfloat half_of(float x) { return x / 2.0; }", { from: "glsl" }),
    [],
  );
  assert.deepEqual(
    found("float f();\nstatic float x = sin(1);\nfloat g() { return x + f(); }", { from: "hlsl" }),
    [],
  );
  assert.deepEqual(found("fn f() -> f32 { return 1; }", { from: "wgsl", to: "spirv" }), []);
  assert.deepEqual(
    found("#version 450\nvoid main() { gl_Position = vec4(0); }", { from: "glsl" }),
    [],
  );
  assert.deepEqual(found("float4 main() : SV_Target { return missing; }", { from: "hlsl" }), [
    "1 undeclared-identifier",
  ]);
});

test("what needs the whole shader is checked without an entry point too", () => {
  assert.deepEqual(found("#version 450\nvoid f() { f(); }", { from: "glsl" }), ["2 recursion"]);
  assert.deepEqual(found("fn f() { f(); }", { from: "wgsl" }), ["1 recursion"]);
  assert.deepEqual(found("void f() { f(); }", { from: "hlsl" }), ["1 recursion"]);
});

test("an entry point that is asked for must be there", () => {
  for (const [from, source] of [
    ["glsl", "#version 450"],
    ["hlsl", ""],
    ["wgsl", ""],
  ] as const)
    assert.deepEqual(found(source, { from, entryPoint: "draw", stage: "vertex" }), [
      "1 missing-entry-point",
    ]);
});

const BROKEN = {
  glsl: "#version 450\nvoid f() {\n float a = 1 +;\n a = 2;\n}\nvoid g() { missing(); }",
  hlsl: "\nfloat f() {\n float a = 1 +;\n return a;\n}\nvoid g() { missing(); }",
  wgsl: "\nfn f() -> f32 {\n let a = 1 +;\n return a;\n}\nfn g() { missing(); }",
} as const;

for (const from of ["glsl", "hlsl", "wgsl"] as const) {
  test(`${from} goes on checking after a syntax error, and does not blame what it skipped`, () => {
    assert.deepEqual(found(BROKEN[from], { from }), ["3 syntax-error", "6 undeclared-identifier"]);
  });

  test(`${from} has one error for a text that ends in open blocks`, () => {
    const source = `${from === "wgsl" ? "fn" : "void"} f() {\n missing();\n if (true) {`;
    assert.deepEqual(found(source, { from }).sort(), ["2 undeclared-identifier", "3 syntax-error"]);
  });
}

test("WGSL goes on after a stray character, a bad directive and a lost brace", () => {
  const source =
    "enable;\nfn f() {\n let a = b ? 1 : 2;\n@compute @workgroup_size(1) fn g() { let c: u32 = 1.5; f(); }";
  assert.deepEqual(found(source, { from: "wgsl" }), [
    "1 syntax-error",
    "3 invalid-character",
    "4 type-mismatch",
  ]);
});

test("a target adds what it cannot express, for each entry point", () => {
  const source =
    "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { EmitVertex(); }";
  assert.deepEqual(found(source, { from: "glsl", to: "spirv" }), []);
  assert.deepEqual(
    check(source, { from: "glsl", to: "wgsl" }).map(({ code }) => code),
    ["unsupported-feature"],
  );
  const pair =
    "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }\n@fragment fn f() {}";
  assert.deepEqual(found(pair, { from: "wgsl", to: "glsl" }), []);
});

test("a warning is given once", () => {
  const source = "float x = 1;\nfloat4 main() : SV_Target { return x; }";
  assert.deepEqual(found(source, { from: "hlsl", to: "spirv", stage: "fragment" }), [
    "1 ignored-initializer",
  ]);
});

test("SPIR-V is checked too", () => {
  const { code } = compile("@compute @workgroup_size(1) fn main() {}", {
    from: "wgsl",
    to: "spirv",
  });
  assert.deepEqual(check(code, { from: "spirv" }), []);
  assert.equal(check(code.slice(0, -3), { from: "spirv" })[0].severity, "error");
});

test("only the caller's own mistakes throw", () => {
  assert.throws(() => check("", { from: "glsl", stag: "vertex" } as CheckOptions), TypeError);
  assert.throws(() => check(new Uint8Array(4), { from: "hlsl" }), TypeError);
  const include = () => assert.fail("no disk");
  assert.throws(() => check('#include "a.h"', { from: "hlsl", include }), /no disk/);
  assert.deepEqual(found(`fn f() { _ = ${"(".repeat(100_000)}`, { from: "wgsl" }), [
    "1 limit-exceeded",
  ]);
});
