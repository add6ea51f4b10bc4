import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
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
  test(`the offsets of ${declaration}`, () =>
    assert.deepEqual(offsetsOf(declaration, "p"), offsets));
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

// The interpreter's buffer is nested as its type is. The matrix is { 1, 3, 5, 2, 4, 6 }.
const COLUMNS = [
  [1, 2],
  [3, 4],
  [5, 6],
];

for (const [declaration, matrix, buffer] of [
  ["RWStructuredBuffer<int2x3> a;", "a[0]", [COLUMNS]],
  ["struct S { int2x3 m; }; RWStructuredBuffer<S> a;", "a[0].m", [[COLUMNS]]],
  ["struct S { int2x3 m[1]; }; RWStructuredBuffer<S> a;", "a[0].m[0]", [[[COLUMNS]]]],
]) {
  test(`a matrix of integers lies by columns in ${declaration}`, () => {
    for (const [body, expected] of [
      ["M[0][1] = 9;", [1, 2, 9, 4, 5, 6]],
      ["int i = 0; M[++i] = int3(7, 8, i);", [1, 7, 3, 8, 5, 0]],
      ["M[1].zx = M[0].yz;", [1, 5, 3, 4, 5, 3]],
      ["M._m02_m10 += 10;", [1, 12, 3, 4, 15, 6]],
      ["int2x3 m = M; m[0] = m[1] * 2; M = m;", [4, 2, 8, 4, 12, 6]],
      ["M[1][1] += 10;", [1, 2, 3, 14, 5, 6]],
    ]) {
      const source = `${declaration} [numthreads(1, 1, 1)] void main() { ${body.replaceAll("M", matrix)} }`;
      const result = computed(source, { from: "hlsl" }, buffer).flat(4);
      assert.deepEqual(result, expected, body);
    }
    const atomic = `${declaration} [numthreads(1, 1, 1)] void main() { InterlockedAdd(${matrix}[1][2], 1); }`;
    valid(compile(atomic, { from: "hlsl", to: "spirv", stage: "compute" }).code);
  });
}

test("a struct with a matrix of bools is built, copied and loaded by columns", () => {
  const struct = "struct S { bool2x2 m; };";
  const run = (rest, buffer) => computed(`${struct} ${rest}`, { from: "hlsl" }, buffer).flat(3);
  const main = "[numthreads(1, 1, 1)] void main()";
  assert.deepEqual(
    run(
      `RWStructuredBuffer<S> a; ${main} { S s = { false, a[0].m[1][0], false, true }; a[0] = s; }`,
      [
        [
          [
            [0, 7],
            [0, 0],
          ],
        ],
      ],
    ),
    [0, 0, 1, 1],
  );
  assert.deepEqual(
    run(`RWByteAddressBuffer a; ${main} { a.Store(0, (int)a.Load<S>(0).m[1][0]); }`, [0, 7, 0, 0]),
    [1, 7, 0, 0],
  );
});

test("a matrix in a cbuffer has a register for each line", () => {
  assert.deepEqual(offsetsOf("cbuffer C { int2x3 p; bool3x2 q; int r; };", "p[1][2]"), [0, 48, 80]);
  const spread = "struct S { float1x2 p; float q; }; cbuffer C { S s; float r; };";
  assert.deepEqual(offsetsOf(spread, "s.p[0][1]", { hlslLayout: "directx" }), [0, 20, 24]);
});
