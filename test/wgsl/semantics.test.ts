import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { computed } from "../support/ir.js";

const shader = (body: string, declarations = "") =>
  `@compute @workgroup_size(1) fn main() { ${body} }\n@group(0) @binding(0) var<storage, read_write> a: array<i32, 4>;\n${declarations}`;

const CASES: [name: string, expected: number[], body: string, declarations?: string][] = [
  [
    "division by zero gives the dividend, and a remainder of 0",
    [3, 0, 3, 4],
    "let zero = a[0] - 1; a[0] = a[2] / zero; a[1] = a[2] % zero;",
  ],
  ["a remainder takes the sign of the dividend", [-1, 2, 3, 4], "a[0] = -a[2] % a[1];"],
  ["a shift uses the low bits of its count", [2, 2, 3, 4], "a[0] <<= u32(a[0] + 32);"],
  [
    "a conversion saturates",
    [2147483520, 0, 3, 4],
    "a[0] = i32(f32(a[0]) * 1e20); a[1] = i32(u32(-f32(a[1])));",
  ],
  [
    "an override that follows another sizes an array",
    [7, 3, 7, 3],
    "fill(&w); a = array(w[2], m, w[n], n);",
    `override n = 3; override m = n; var<workgroup> w: array<i32, m>;
    fn fill(p: ptr<workgroup, array<i32, m>>) { p[a[3]] = 7; }`,
  ],
  ["an index is clamped", [4, 2, 3, 9], "a[0] = a[a[0] + 100]; a[-a[1]] = 9;"],
  [
    "a variable is zero again on each trip",
    [3, 2, 3, 4],
    "for (var i = 0; i < 2; i++) { var n: array<i32, 2>; n[1]++; a[0] += n[1]; }",
  ],
  [
    "abstract numbers are exact until they are used",
    [1, 16777217, 3, 4],
    "a[0] = (1 << 40) >> 40; a[1] = i32(16777216.0 + 1.0);",
  ],
  ["a dropped number stays abstract", [1, 2, 3, 4], "_ = 1 << 40; _ = vec2(1e100);"],
  ["-- in an expression is two signs", [2, 7, 3, 4], "a[0] = --a[1]; a[1] = a[2]--a[3];"],
  [
    "the most negative abstract integer is its own absolute value",
    [-2, 5, 3, 4],
    "a[0] = abs(-0x7fffffffffffffff - 1) >> 62; a[1] = abs(vec2(2, -5)).y;",
  ],
  [
    "the left of an assignment comes first",
    [1, 7, 3, 4],
    "a[next()] = next() + 5;",
    "var<private> n = 0; fn next() -> i32 { n++; return n; }",
  ],
  [
    "a pointer reaches into a buffer",
    [1, 2, 30, 4],
    "scale(&a[2]);",
    "fn scale(p: ptr<storage, i32, read_write>) { *p *= 10; }",
  ],
  [
    "continuing sees the body, and continue runs it",
    [7, 2, 3, 4],
    "loop { let step = a[2]; if a[0] > 0 { continue; } continuing { a[0] += step; break if a[0] > 5; } }",
  ],
  [
    "< starts a template only if it is closed",
    [1, 0, 3, 4],
    "let größe = a[0]; a[0] = i32(größe < a[1]); a[1] = array<i32, (2 >> 1)>(0)[0];",
  ],
];

for (const [name, expected, body, declarations] of CASES) {
  test(name, () => {
    for (const optimize of [false, true]) {
      assert.deepEqual(
        computed(shader(body, declarations), { from: "wgsl", optimize }, [1, 2, 3, 4]),
        expected,
      );
    }
  });
}

test("an override takes its value from an option", () => {
  const source = shader("a[0] = twice;", "override n: i32; override twice = 2 * n;");
  assert.deepEqual(
    computed(source, { from: "wgsl", specializations: { n: 21 } }, [1, 2, 3, 4]),
    [42, 2, 3, 4],
  );
});

test("discard demotes, and a vertex shader writes its point size", () => {
  const source =
    "@fragment fn f() { discard; } @vertex fn v() -> @builtin(position) vec4f { return vec4f(); }";
  const text = disassemble(compile(source, { from: "wgsl", to: "spirv" }).code);
  assert.match(text, /OpDemoteToHelperInvocation/);
  assert.match(text, /BuiltIn PointSize/);
});

test("WGSL to WGSL has none of the guards", () => {
  const { code } = compile(shader("a[a[0]] = (a[1] / a[2]) << u32(a[3]);"), {
    from: "wgsl",
    to: "wgsl",
  });
  assert.match(code, /\{\n {2}a\[a\[0\]\] = \(a\[1\] \/ a\[2\]\) << u32\(a\[3\]\);\n\}/);
});
