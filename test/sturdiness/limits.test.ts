import assert from "node:assert/strict";
import { test } from "node:test";
import { firstError } from "../support/diagnostics.js";

const DEEP = 50_000;
const MAINS = {
  glsl: (body, before = "") => `#version 450\n${before}\nvoid main() { int x = 1; ${body} }`,
  hlsl: (body, before = "") =>
    `${before}\n[numthreads(1, 1, 1)] void main() { int x = 1; ${body} }`,
  wgsl: (body) => `@compute @workgroup_size(1) fn main() { var x = 1; ${body} }`,
};
const BODIES = {
  parentheses: `x = ${"(".repeat(DEEP)}x${")".repeat(DEEP)};`,
  blocks: "{".repeat(DEEP) + "}".repeat(DEEP),
  "a chain of operators": `x = x${" + x".repeat(DEEP)};`,
  "prefix operators": `x = ${"~ ".repeat(DEEP)}x;`,
};

for (const [from, main] of Object.entries(MAINS)) {
  for (const [name, body] of Object.entries(BODIES)) {
    test(`${from}: ${name} without end`, () => {
      assert.equal(
        firstError(main(body), { from, to: "spirv", stage: "compute" }).code,
        "limit-exceeded",
      );
    });
  }
}

test("macros that double at each level", () => {
  const macros = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}`).join("\n");
  const source = MAINS.glsl("M40", `#define M0 ;\n${macros}`);
  assert.equal(
    firstError(source, { from: "glsl", to: "spirv", stage: "compute" }).code,
    "limit-exceeded",
  );
});

test("a file that includes itself", () => {
  const source = '#include "self"\n';
  const include = () => ({ fileName: "self", source });
  assert.equal(
    firstError(MAINS.glsl("", source), { from: "glsl", to: "spirv", stage: "compute", include })
      .code,
    "limit-exceeded",
  );
});

test("a large struct that is copied part by part again and again", () => {
  const members = Array.from({ length: 2000 }, (_, i) => `m${i}: i32,`).join("");
  const source = `struct S { ${members} } var<private> own: S;
@group(0) @binding(0) var<storage, read_write> stored: S;
${MAINS.wgsl("own = stored; stored = own;".repeat(2000))}`;
  assert.match(firstError(source, { from: "wgsl", to: "spirv" }).message, /too many large values/);
});
