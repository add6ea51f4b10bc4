import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { computed } from "../support/ir.js";
import { valid } from "../support/spirv.js";

const shader = (declarations, value) =>
  `${declarations} RWStructuredBuffer<int> a; [numthreads(1, 1, 1)] void main() { a[0] = ${value}; }`;

/** The offsets of the members that have one of the names p, q and r, by name. */
function offsetsOf(declarations, value, options = {}) {
  const { code, reflection } = compile(shader(declarations, value), {
    from: "hlsl",
    to: "spirv",
    stage: "compute",
    ...options,
  });
  valid(code, { scalarBlockLayout: true });
  const found = {};
  JSON.stringify(reflection, (_, part) => {
    if (/^[pqr]$/.test(part?.name)) found[part.name] = part.offset;
    return part;
  });
  return [found.p, found.q, found.r];
}

const MEMBERS = "int p; [[vk::offset(32)]] int q; int r;";

for (const [declaration, value] of [
  ["[[vk::push_constant]] S s;", "s.p"],
  ["ConstantBuffer<S> s;", "s.p"],
  ["StructuredBuffer<S> s;", "s[0].p"],
  ["cbuffer C { S s; };", "s.p"],
  [`cbuffer C { ${MEMBERS} };`, "p"],
]) {
  test(`vk::offset moves no earlier member in ${declaration}`, () => {
    for (const hlslLayout of ["vulkan", "directx", "opengl", "scalar"]) {
      const offsets = offsetsOf(`struct S { ${MEMBERS} }; ${declaration}`, value, { hlslLayout });
      assert.deepEqual(offsets, [0, 32, 36], hlslLayout);
    }
  });
}

for (const [declaration, offsets] of [
  ["cbuffer C { int p; int q : packoffset(c1.z); int r; };", [0, 24, 28]],
  ["cbuffer C { int p; int q : packoffset(c2); int r : packoffset(c0); };", [36, 32, 0]],
  ["cbuffer C { int p; int q : register(c9); int r; };", [0, 4, 8]],
  ["int p; int q : register(c9); int r : register(c1);", [148, 144, 16]],
]) {
  test(`the offsets of ${declaration}`, () => assert.deepEqual(offsetsOf(declaration, "p"), offsets));
}

test("in the scalar layout a struct ends with padding, as sizeof says", () => {
  const declarations =
    "struct I { double d; int i; }; struct O { I p; int q; }; struct W { O o[2]; int r; }; StructuredBuffer<W> s;";
  assert.deepEqual(offsetsOf(declarations, "s[0].r", { hlslLayout: "scalar" }), [0, 16, 48]);
});

test("vk::offset counts in sizeof and in a buffer of bytes", () => {
  const source = `struct S { int p; [[vk::offset(8)]] int q; }; RWByteAddressBuffer a;
[numthreads(1, 1, 1)] void main() { a.Store2(0, int2(a.Load<S>(0).q, sizeof(S))); }`;
  assert.deepEqual(computed(source, { from: "hlsl" }, [1, 2, 3]), [3, 12, 3]);
});
