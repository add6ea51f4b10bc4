import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { errorsOf, firstError, testRefusals } from "../support/diagnostics.js";

const OPTIONS = { from: "wgsl", to: "spirv" } as const;
const inMain = (line: string) =>
  `@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {\n${line} //!\n}`;
const outside = (line: string) => `${line} //!\n@compute @workgroup_size(1) fn main() {}`;

testRefusals(OPTIONS, [
  [inMain("let x = y;"), /'y'/],
  [inMain("let x = i + 1i;"), /u32.*i32/],
  [inMain("let x = 1; x = 2;"), /assign/],
  [inMain("let x: i32 = 3000000000;"), /out of the range of i32/],
  [inMain("let x = i / 0;"), /zero/],
  [inMain("let x = i & 1 | 2;"), /parenthes/],
  [inMain("let x = 1h;"), /f16/],
  [inMain("let x = pow(-2.0, 2.0);"), /the base -2 is negative/],
  [inMain("loop {}"), /loop/],
  [inMain("switch i { case 1 {} }"), /default/],
  [inMain("discard;"), /cannot use 'discard'/],
  [inMain("if i > 0 { workgroupBarrier(); }"), /uniform/],
  [
    outside(
      "override n = 4; override m = n; var<workgroup> a: array<i32, n>;" +
        "fn f(p: ptr<workgroup, array<i32, m>>) {} fn g() { f(&a); }",
    ),
    /not ptr<workgroup, array<i32, n>>/,
  ],
  [
    outside("const BIG = 3000000000; const SKIPPED = false && 1i < BIG; const USED: i32 = BIG;"),
    /3000000000 is out of the range/,
  ],
  [outside("const_assert 1 > 2;"), /assert/],
  [inMain("var n = 1; --n;"), /expected a statement, found '--'/],
  [
    outside(
      "override n = 1; var<workgroup> w: array<u32, n * 2>; fn f(p: ptr<workgroup, array<u32, n * 2>>) {} fn g() { f(&w); }",
    ),
    /the argument 'p' of 'f' must be/,
  ],
  [outside("const a = b; const b = a;"), /itself|cycl/],
  [outside("fn f() -> i32 {}"), /return/],
  [
    outside(
      "fn f(p: ptr<function, i32>, q: ptr<function, i32>) { *p = *q; } fn g() { var x = 0; f(&x, &x); }",
    ),
    /two arguments point into 'x'/,
  ],
  [
    outside("@group(0) @binding(0) var<uniform> u: array<f32, 4>;"),
    /16|uniform_buffer_standard_layout/,
    { wgslFeatures: [] },
  ],
]);

test("a uniformity error shows how the value got there", () => {
  const source =
    "fn wait(n: u32) {\nif n > 0 {\nworkgroupBarrier();\n}\n}\n@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {\nlet copy = i;\nwait(copy);\n}";
  const error = firstError(source, OPTIONS);
  assert.deepEqual(
    [error, ...error.notes].map(({ line }) => line),
    [3, 8, 7, 6],
  );
});

const codesOf = (source: string) =>
  errorsOf(() => compile(source, OPTIONS)).map(({ code }) => code);

test("a wrong call that is recursive too is reported as both", () => {
  const source = "fn min(x: vec2f) -> f32 { return min(x.x, x.y); }";
  assert.deepEqual(codesOf(source), ["invalid-call", "recursion"]);
});

test("a missing workgroup size hides no other error of its function", () => {
  const source = "@compute fn main(@location(0) x: f32) { _ = y; }";
  assert.deepEqual(codesOf(source), [
    "invalid-attribute",
    "invalid-interface",
    "undeclared-identifier",
  ]);
});
