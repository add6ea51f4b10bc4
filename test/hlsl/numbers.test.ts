// Types, conversions and editions. The values are those that DXC folds these shaders to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { shader, testValues } from "./support.js";

const overloads = (...types) =>
  types.map((type, i) => `int f(${type} x) { return ${i}; }`).join(" ");

testValues([
  [
    "hexadecimal floats",
    [12, 171, 0x3f7fffff, 1],
    "a[0] = 0x1.8p3; a[1] = 0xA.Bp+4h; a[2] = asint(0x1.fffffep-1); a[3] = asint(0x.8P-148f);",
  ],
  [
    "an unsigned operand makes a wider signed one unsigned",
    [1, 1, 3, 4],
    "int64_t l = -9; uint u = a[2]; a[0] = u * l > 0; a[1] = max(l, u) > 5;",
  ],
  [
    "only the suffix ll gives 64 bits",
    [4, 8, 256, 256],
    "a[0] = sizeof(1ul); a[1] = sizeof(1ll); a[2] = 1ul << 40; a[3] = 1ull << 40 >> 32;",
  ],
  [
    "an enum takes the type of the other operand",
    [0, 1, 3, 4],
    "int i = -2; a[0] = A + i > 0; a[1] = A > i;",
    "enum E : uint { A = 1 };",
  ],
  [
    "an intrinsic cuts its arguments to a float1, which an operator spreads",
    [4, 12, 3, 4],
    "float1 one = 3; float3 v = { 1, 2, 3 }; a[0] = sizeof(max(v, one)); a[1] = sizeof(v * one); a[2] = mul(one, v); a[3] = determinant(4);",
  ],
  [
    "minimum-precision and packed types have overloads of their own",
    [0, 3, 4, 5],
    "a[0] = f((min10float)1); a[1] = f((min16int)1); a[2] = f(pack_u8(1)); a[3] = f(1u);",
    overloads("min10float", "min16float", "min12int", "min16int", "uint8_t4_packed", "uint"),
  ],
  [
    "an output takes only a variable, and makes another overload",
    [1, 1, 3, 4],
    "a[0] = f(1); a[1] = g(1);",
    "int f(inout int x) { return 0; } int f(float x) { return 1; } int g(out int x) { return x = 0; } int g(int x) { return 1; }",
  ],
  [
    "an array converts to another with the same scalars",
    [3, 4, 3, 4],
    "int flat[4] = { 1, 2, 3, 4 }; int2 pairs[2] = flat; int grid[2][2] = flat; a[0] = pairs[1].x; a[1] = grid[1][1];",
  ],
  [
    "an index may be out of range where the code cannot run",
    [0, 0, 3, 4],
    "int v[2] = { 1, 2 }; a[0] = N < 2 ? v[N] : 0; if (N < 2) a[2] = v[N]; a[1] = at<5>(v);",
    "static const int N = 2; template <int I> int at(int v[2]) { if (I > 1) return 0; return v[I]; }",
  ],
]);

testValues(
  [
    [
      "with 16-bit types, min16float is still not half",
      [0, 1, 2, 1],
      "a[0] = f((min16float)1); a[1] = f(1.0h); a[2] = sizeof(min16float); a[3] = (uint16_t)1 + -a[2] > 0;",
      overloads("min16float", "half"),
    ],
  ],
  { hlsl16BitTypes: true },
);

testValues(
  [
    [
      "in HLSL 2018, every operand of &&, || and ?: runs",
      [0, 1, 3, 4],
      "a[0] = false && next(); a[1] = true || next(); a[2] = true ? next() : next(); a[3] = n;",
      "static int n = 0; int next() { return ++n; }",
    ],
    [
      "in HLSL 2018, a loop's counter outlasts the loop",
      [2, 3, 2018, 4],
      "int i = 7; for (int i = 0; i < 2; i++) {} a[0] = i; for (uint i = 0; i < 3; i++) {} a[1] = i; a[2] = __HLSL_VERSION;",
    ],
    [
      "in HLSL 2018, a struct converts to another with the same scalars",
      [6, 2, 3, 4],
      "A s = { 5, 6 }; a[0] = second(s);",
      "struct A { int x, y; }; struct B { int2 v; }; int second(B b) { return b.v.y; }",
    ],
  ],
  { hlslVersion: 2018 },
);

testValues(
  [
    [
      "the shader model and the stage set macros",
      [6, 8, 1, 4],
      "a[0] = __SHADER_TARGET_MAJOR; a[1] = __SHADER_TARGET_MINOR; a[2] = __SHADER_TARGET_STAGE == __SHADER_STAGE_COMPUTE;",
    ],
  ],
  { shaderModel: "6.8", stage: undefined, fileName: "a.comp.hlsl" },
);

test("what DXC does against expectation gets a warning", () => {
  const source = shader(
    "a[0] = abs(a[0]); a[1] = 0x100000000ul; a[2] = (bool2(a[0], a[1]) && true).x;",
    "int abs(int x) { return 9; }",
  );
  const { warnings } = compile(source, { from: "hlsl", to: "spirv", stage: "compute" });
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["hidden-overload", "literal-truncated", "hlsl-2018"],
  );
});
