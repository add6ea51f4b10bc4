// Compute shaders whose invocations work together, on Dawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, writeBlock } from "spirant";
import { dispatch } from "../support/dawn.js";

const translate = (source: string, from = "glsl") =>
  compile(source, { from, to: "wgsl", stage: "compute" });
const upTo = (count: number) => Int32Array.from({ length: count }, (_, i) => i + 1);

test("a reduction in shared memory", async () => {
  const { code } = translate(`#version 450
layout(local_size_x = 16) in; layout(binding = 0) buffer B { int data[]; }; shared int sums[16];
void main() { uint i = gl_LocalInvocationIndex; sums[i] = data[i]; barrier();
for (uint step = 8; step > 0; step /= 2) { if (i < step) sums[i] += sums[i + step]; barrier(); }
if (i == 0) data[0] = sums[0] + data.length(); }`);
  const [result] = await dispatch(code, [{ data: upTo(16) }]);
  assert.equal(new Int32Array(result)[0], 136 + 16);
});

test("atomics beside plain accesses, over several workgroups", async () => {
  const { code } = translate(
    `RWStructuredBuffer<int> bins : register(u0);
[numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
InterlockedAdd(bins[i % 2], i); InterlockedMin(bins[2], -int(i));
if (i == 0) { int old; InterlockedCompareExchange(bins[3], 4, 40, old); bins[4] = old; } }`,
    "hlsl",
  );
  const [result] = await dispatch(code, [{ data: upTo(5) }], { workgroups: 2 });
  assert.deepEqual([...new Int32Array(result)], [57, 66, -15, 40, 4]);
});

test("a std140 block keeps its bytes, row-major matrices and bools included", async () => {
  const { code, reflection } = translate(`#version 450
layout(binding = 0) buffer B { vec4 result; };
layout(binding = 1) uniform U { float list[3]; layout(row_major) mat2x3 m; bool flag; mat2 small; } u;
void main() { result = vec4(u.list[2], u.m[1][2], u.flag, u.small[1].x); }`);
  const values = { list: [1, 2, 3], m: [1, 2, 3, 4, 5, 6], flag: true, small: [7, 8, 9, 10] };
  const data = writeBlock(
    reflection.resources.find(({ name }) => name === "u"),
    values,
  );
  const [result] = await dispatch(code, [{ data: new Float32Array(4) }, { data, type: "uniform" }]);
  assert.deepEqual([...new Float32Array(result)], [3, 6, 1, 9]);
});

test("a specialization constant becomes an override", async () => {
  const { code } = translate(
    "#version 450\nlayout(constant_id = 7) const int N = 1; const int M = N * 2; layout(binding = 0) buffer B { int n; }; void main() { n = M; }",
  );
  const [result] = await dispatch(code, [{ data: upTo(1) }], { constants: { 7: 21 } });
  assert.deepEqual([...new Int32Array(result)], [42]);
});

test("invocations that return before a barrier write nothing", async () => {
  const { code } = translate(`#version 450
layout(local_size_x = 4) in; layout(binding = 0) buffer B { int data[]; }; shared int copies[4];
void main() { uint i = gl_LocalInvocationIndex; if (i >= 3) return;
copies[i] = data[i] + 0 * atomicAdd(data[4], 1); barrier(); data[i] = copies[2 - i]; }`);
  const [result] = await dispatch(code, [{ data: upTo(5) }]);
  assert.deepEqual([...new Int32Array(result)], [3, 2, 1, 4, 8]);
});
