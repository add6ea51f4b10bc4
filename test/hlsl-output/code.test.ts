import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { originalPlace } from "../../src/back/text/print/source-map.js";
import { testRefusals } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";
import { GLSL, READ_BACK, toHlsl } from "./support.js";

const BUFFER = "layout(binding = 0) buffer B { int data[]; };\n";

/** FXC's language is that of 2018, in which `&&` and `?:` run every operand. */
function testResults(
  name: string,
  source: string,
  numbers: number[],
  expected: number[],
  models = ["5.1", "6.6"],
) {
  test(name, () => {
    for (const shaderModel of models) {
      const { code } = toHlsl(BUFFER + source, { shaderModel });
      const hlslVersion = shaderModel < "6" ? 2018 : 2021;
      assert.deepEqual(
        computed(code, { ...READ_BACK, hlslVersion }, numbers),
        expected,
        shaderModel,
      );
    }
  });
}

testResults(
  "matrices multiply as in the source",
  `void main() { mat2x3 m = mat2x3(data[0], 2, 3, 4, 5, 6); vec3 a = m * vec2(1, 10); vec2 b = vec3(1, 10, 100) * m;
mat2 n = mat2(1, 2, 3, 4); n *= mat2(0, 1, 1, 1); data[0] = int(a.z); data[1] = int(b.y); data[2] = int(n[1][0]); data[3] = int((m * n)[0][2]); }`,
  [1, 0, 0, 0],
  [63, 654, 4, 33],
);

testResults(
  "a corner of a matrix and an update of a swizzle keep their values",
  `void main() { mat3 m = mat3(data[0], 2, 3, 4, 5, 6, 7, 8, 9); ivec3 v = ivec3(mat2(m)[1], mat2(m[1].xy, m[0].xy)[0].y);
v.zx -= ivec2(1, 2); v.xy = v.yx * 10; data[0] = v.x; data[1] = v.y; data[2] = v.z; }`,
  [1, 0, 0],
  [50, 20, 4],
);

testResults(
  "an operand that is skipped has no effect",
  `bool bump() { return ++data[1] > 0; } void main() { bool a = data[0] > 0 && bump(); int b = data[0] > 0 ? int(bump()) : 7; data[2] = b + int(a); }`,
  [0, 0, 0],
  [0, 0, 7],
);

testResults(
  "a switch can fall through, continue a loop, have only a default, and return",
  `int pick(int i) { switch (i) { case 0: return 5; default: return 6; } }
void main() { for (int i = 0; i < 4; i++) { switch (i) { case 0: data[0] += 1; case 1: data[0] += 10; break; case 2: continue; }
switch (i) { default: if (i == 1) break; if (i == 3) continue; data[1] += pick(i); } data[2]++; } float i = 2.0; data[2] *= int(i); }`,
  [0, 0, 0],
  [21, 5, 4],
);

testResults(
  "stores at computed indices reach vectors, matrices and the arrays of structs",
  `struct S { int list[3]; ivec3 v; }; void main() { int i = data[0]; S s = S(int[](1, 2, 3), ivec3(0)); mat2 m = mat2(0);
s.list[i] = 20; s.v[i] = 300; m[i][i - 1] = 4000.0; data[0] = s.list[0] + s.list[1] + s.v.y + s.v.z + int(m[1].x + m[0].y); }`,
  [1],
  [4321],
);

testResults(
  "arrays and structs are made, chosen and returned inside expressions",
  `struct S { int a; int b[2]; }; int[2] swap(int p[2]) { return int[](p[1], p[0]); } int sum(S s) { return s.a + s.b[0]; }
void main() { data[1] = sum(data[0] > 0 ? S(1, swap(int[](data[0], 20))) : S(2, int[](3, 4))); data[2] = int[](7, 8, 9)[data[0]]; }`,
  [1, 0, 0],
  [1, 21, 8],
);

testResults(
  "the functions that HLSL lacks, or gives another type, keep their values",
  `void main() { float x = float(data[0]); data[1] = int(mod(x, 4.0)); data[2] = int(sign(x) / 2.0 * 10.0); data[3] = findMSB(data[0]) - 4;
data[4] = bitfieldExtract(data[0], 1, 3); data[5] = int(packSnorm2x16(vec2(x, 0.0))); data[6] = int(asinh(x) * 100.0);
data[7] = int(packHalf2x16(vec2(0.0, x)) >> 16); data[8] = int(ldexp(x, 2)); data[9] = data[0] == -2147483648 ? 1 : bitCount(data[0]) - 40; }`,
  [-7, 0, 0, 0, 0, 0, 0, 0, 0, 0],
  [-7, 1, -5, -2, -4, 0x8001, -264, 0xc700, -28, -10],
);

testResults(
  "doubles are rounded without becoming floats",
  `void main() { double x = double(data[0]) + 0.5lf; data[1] = int(floor(x)); data[2] = int(roundEven(x)); data[3] = int(ceil(-x));
data[0] = int(unpackDouble2x32(fract(x)).y); }`,
  [100000001, 0, 0, 0],
  [0x3fe00000, 100000001, 100000002, -100000001],
);

testResults(
  "the root of a double has all its digits",
  "void main() { data[1] = int(length(dvec2(data[0], 0)) + 0.000001lf); data[0] = int(sqrt(2e200lf) * 1e-91lf) + int(cross(dvec3(1, 2, 3), dvec3(4, 5, 7)).y); }",
  [123456789, 0],
  [1414213567, 123456789],
);

testResults(
  "bits move between numbers of every width",
  `void main() { uint64_t wide = packUint2x32(uvec2(data[0], data[1])); data[0] = int(wide >> 31);
data[1] = int(packFloat2x16(f16vec2(1.0, -2.0))); data[2] = int(unpack16(uint(data[2])).y); }`,
  [-1, 2, 0x50003],
  [5, 0xc0003c00 | 0, 5],
  ["6.6"],
);

test("WGSL's guarantees hold", () => {
  const source = `@group(0) @binding(0) var<storage, read_write> data: array<i32>;
@compute @workgroup_size(1) fn main() { var unset: array<i32, 2>; data[1] = 7 / data[0] + unset[data[2]]; data[data[2]] = 3; }`;
  assert.deepEqual(
    computed(toHlsl(source, { from: "wgsl" }).code, READ_BACK, [0, 0, 9, 0]),
    [0, 7, 9, 3],
  );
});

test("a call that changes an argument of another call runs before that is copied in", () => {
  const { code } = toHlsl(
    `layout(location = 0) out vec2 color; float first() { return color.x = 1.0; } void second(float y) { color.y = y; }
void main() { second(first() + 1.0); }`,
    { stage: "fragment" },
  );
  assert.match(code, /float argument = first\(output\) \+ 1\.0f;\n {2}second\(argument, output\);/);
});

test("FXC is told not to unroll a loop that samples", () => {
  const source = `layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 color;
vec4 tap() { return texture(map, color.xy); } void main() { color = vec4(0); while (color.w < 1.0) color += tap(); }`;
  assert.match(toHlsl(source, { stage: "fragment", shaderModel: "5.0" }).code, /\[loop\] while/);
});

test("subgroup operations become wave operations, or loops of them", () => {
  const extensions = ["arithmetic", "ballot", "clustered", "shuffle", "quad", "vote"].map(
    (name) => `#extension GL_KHR_shader_subgroup_${name} : require\n`,
  );
  const { code } =
    toHlsl(`${extensions.join("")}${BUFFER}layout(local_size_x = 4, local_size_y = 4) in;
void main() { int x = data[0]; data[1] = subgroupInclusiveAdd(x); data[2] = subgroupXor(x); data[3] = subgroupShuffleXor(x, 1);
data[4] = subgroupExclusiveMin(x); data[5] = subgroupClusteredAdd(x, 4); data[6] = subgroupQuadSwapVertical(x);
data[7] = int(subgroupAllEqual(ivec2(x))) + int(subgroupBallotFindLSB(subgroupBallot(x > 0)) + gl_SubgroupID); }`);
  for (const call of [
    "WavePrefixSum(x) + x",
    "int(WaveActiveBitXor(uint(x)))",
    "WaveReadLaneAt(x, WaveGetLaneIndex() ^ 1u)",
    "int total = 2147483647;",
    "(lane ^ WaveGetLaneIndex()) < 4u",
    "QuadReadAcrossY(x)",
    "all(WaveActiveAllEqual((int2)x))",
    "InterlockedAdd(waveCounter, 1u, original)",
  ])
    assert.ok(code.includes(call), call);
});

test("atomics give a result only if it is read", () => {
  const { code } =
    toHlsl(`layout(binding = 0) buffer B { int least; float sum; uint rest[]; } b; shared uint count;
void main() { atomicMin(b.least, -1); b.rest[0] = atomicCompSwap(count, 1u, 2u); }`);
  assert.match(code, /b\.InterlockedMin\(0u, -1\);/);
  assert.match(code, /InterlockedCompareExchange\(count, 1u, 2u, original\);/);
});

test("floats are added atomically by exchanges", () => {
  const source = `${GLSL}#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer B { float sums[]; }; void main() { atomicAdd(sums[1], 0.5); }`;
  assert.match(
    compile(source, { from: "glsl", to: "hlsl", stage: "compute" }).code,
    /InterlockedCompareExchangeFloatBitwise\(sums\[1\], expected, expected \+ 0\.5f, original\);[^]*asuint\(seen\) [!=]= asuint\(expected\)/,
  );
});

test("the user's names stay, unless HLSL reserves them", () => {
  const { code } = toHlsl(
    `${BUFFER}struct Ray { int line; }; int saturate(int float3) { int distance = float3 + 1; return distance; }
void main() { Ray Pass = Ray(data[0]); Pass.line++; data[0] = saturate(Pass.line); }`,
    { shaderModel: "5.1" },
  );
  assert.match(code, /int saturate_1\(int float3_1\) \{\n {2}int distance = float3_1 \+ 1;/);
  assert.match(code, /saturate_1\(Pass_1\.line_1\)/);
});

test("minified output keeps its directives, its interface and its results", () => {
  const source = `${BUFFER}const int ONE = 1; layout(constant_id = 1) const int STEP = 2;
layout(constant_id = 2) const int MORE = 0; void main() { int longName = data[0] * ONE; data[1] = longName - -STEP + MORE; }`;
  const { code } = toHlsl(source, { minify: true });
  assert.doesNotMatch(code, /longName| {2}/);
  assert.deepEqual(computed(code, READ_BACK, [5, 0]), [5, 7]);
});

test("a source map leads to the user's line", () => {
  const { code, sourceMap } = toHlsl(
    `${BUFFER}layout(constant_id = 1) const int STEP = 2;\nvoid main() {\ndata[0] = STEP;\n}`,
    { comments: true },
  );
  const line = code.split("\n").findIndex((text) => text.includes("data[0] =")) + 1;
  assert.equal(originalPlace(sourceMap, line, 3).lineText, "data[0] = STEP;");
});

testRefusals({ from: "glsl", to: "hlsl", stage: "compute" }, [
  [
    `${GLSL}${BUFFER}void main() {\ndata[0] = int(float16_t(data[1])); //!\n}`,
    /Shader Model 6.0 has no 16-bit floats/,
    { shaderModel: "6.0" },
  ],
  [
    `${GLSL}${BUFFER}void main() {\ndata[0] = int(ldexp(double(data[1]), 2)); //!\n}`,
    /no 'ldexp' for doubles/,
  ],
  [
    `${GLSL}#extension GL_KHR_shader_subgroup_basic : require\n${BUFFER}void main() {\ndata[0] = int(subgroupElect()); //!\n}`,
    /5.1 has no subgroup operations/,
    { shaderModel: "5.1" },
  ],
  [
    `${GLSL}#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { int n; };\nlayout(push_constant) uniform P { R r; }; //!\nvoid main() { r.n = 1; }`,
    /no buffer addresses/,
  ],
  [
    `${GLSL}${BUFFER}layout(vertices = 3) out; void main() {\ndata[0]++; //!\n}`,
    /hull shader to write memory/,
    { stage: "tess-control", approximate: true },
  ],
  [
    `${GLSL}layout(binding = 0) uniform sampler2DShadow map; layout(location = 0) out float c; void main() {\nc = textureLod(map, vec3(0), 2.0); //!\n}`,
    /only at the first level/,
    { stage: "fragment" },
  ],
]);
