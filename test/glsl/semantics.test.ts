import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { computed } from "../support/ir.js";
import { valid } from "../support/spirv.js";

const shader = (body: string, declarations = "") =>
  `#version 450\nlayout(binding = 0) buffer B { int a[4]; };\n${declarations}\nvoid main() { ${body} }`;

const CASES: [name: string, expected: number[], body: string, declarations?: string][] = [
  [
    "arguments are evaluated in order",
    [12, 3, 3, 4],
    "a[0] = f(a[0]++, a[0]++); a[1] = 3;",
    "int f(int x, int y) { return x * 10 + y; }",
  ],
  [
    "an inout argument is copied out after the call",
    [6, 5, 3, 4],
    "g = 5; f(g); a[0] = g;",
    "int g; void f(inout int x) { x++; a[1] = g; g = 100; }",
  ],
  [
    "the index of an out argument is found before the call",
    [9, 2, 3, 4],
    "f(a[i]);",
    "int i = 0; void f(out int x) { i = 2; x = 9; }",
  ],
  [
    "&& and ?: run only what decides",
    [1, 2, 4, 4],
    "bool b = a[0] > 5 && a[1]++ > 0; b ? a[3]++ : a[2]++;",
  ],
  ["a compound assignment finds its place once", [2, 12, 3, 4], "a[a[0]++] += 10;"],
  [
    "cases fall through",
    [111, 2, 3, 4],
    "switch (a[1]) { case 1: a[0] = 0; case 2: a[0] += 10; default: a[0] += 100; }",
  ],
  [
    "continue runs a do loop's test",
    [4, 2, 3, 4],
    "do { if (a[0] < 9) continue; a[1] = 0; } while (++a[0] < 4);",
  ],
  [
    "a swizzle is written as a whole",
    [2, 1, 3, 4],
    "ivec4 v = ivec4(a[0], a[1], 0, 0); v.xy = v.yx; a[0] = v.x; a[1] = v.y;",
  ],
  [
    "matrices are built and multiplied by columns",
    [7, 10, 5, 11],
    "mat2 m = mat2(a[0], a[1], a[2], a[3]); vec2 v = vec2(1, 2); ivec4 r = ivec4(m * v, v * m); for (int i = 0; i < 4; i++) a[i] = r[i];",
  ],
  [
    "a larger matrix is filled with the identity",
    [2, 0, 1, 4],
    "mat3 m = mat3(mat2(a[1])); a[0] = int(m[1][1]); a[1] = int(m[2][0]); a[2] = int(m[2][2]);",
  ],
  [
    "structs and arrays compare by value",
    [1, 0, 3, 4],
    "S s = S(1, int[](2, 3)); a[0] = int(s == S(a[0], int[](a[1], a[2]))); a[1] = int(s != s);",
    "struct S { int x; int y[2]; };",
  ],
  [
    "a macro pastes tokens and is expanded again",
    [7, 2, 3, 4],
    "JOIN(a, 1) = 7;",
    "#define a1 a[0]\n#define JOIN(x, y) x ## y",
  ],
  [
    "the overload with the best conversion wins",
    [2, 1, 3, 4],
    "a[0] = f(1); a[1] = f(1.0lf);",
    "int f(double x) { return 1; } int f(float x) { return 2; }",
  ],
  [
    "a function replaces the built-in one, also where an argument is converted",
    [7, 2, 3, 4],
    "a[0] = int(round(a[1]));",
    "float round(float x) { return 7.0; }",
  ],

  [
    "constants fold as the hardware would compute",
    [-2147483648, -1, 16777216, 3],
    "a[0] = 2147483647 + 1; a[1] = -3 >> 2; a[2] = int(16777216.0 + 1.0); a[3] = int[](1, 2, 3).length();",
  ],
  [
    "the address of a constant reference is a constant",
    [16, 8, 3, 4],
    "const int size = int(uint64_t(R(0ul) + 1)); int b[size]; a[0] = b.length(); a[1] = int(uint64_t(false ? R(4ul) : R(8ul)));",
    `#extension GL_EXT_buffer_reference2 : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(buffer_reference) buffer R { int x; };`,
  ],
];

for (const [name, expected, body, declarations] of CASES) {
  test(name, () => {
    for (const optimize of [false, true])
      assert.deepEqual(computed(shader(body, declarations), { optimize }, [1, 2, 3, 4]), expected);
  });
}

test("a statement that only names an array without a size does nothing", () => {
  const source = shader("tail;", "layout(binding = 1) buffer T { int tail[]; };");
  valid(compile(source, { from: "glsl", to: "spirv", stage: "compute" }).code);
});

test("a barrier in a fragment shader raises the version to SPIR-V 1.3", () => {
  const source = shader("subgroupBarrier();", "#extension GL_KHR_shader_subgroup_basic : require");
  assert.equal(compile(source, { from: "glsl", to: "spirv", stage: "fragment" }).code[1], 0x10300);
});
