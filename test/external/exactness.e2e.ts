// What WebGPU lacks, or defines in another way, is made up for in the output. On Dawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { dawnDevice, dispatch, shade, textureOf } from "../support/dawn.js";

const fragment = (source: string, options = {}) =>
  compile(source, { from: "glsl", to: "wgsl", stage: "fragment", ...options }).code;
const ESSL = "#version 300 es\nprecision highp float; out vec4 color;";
const reds = (pixels: number[]) => pixels.filter((_, i) => i % 4 === 0);

async function run(body: string, numbers: number[], { before = "", ...options } = {}) {
  const source = `#version 450\nlayout(binding = 0) buffer B { int v[]; };\n${before}\nvoid main() { ${body} }`;
  const { code } = compile(source, { from: "glsl", to: "wgsl", stage: "compute", ...options });
  const [result] = await dispatch(code, [{ data: Int32Array.from(numbers) }]);
  return [...new Int32Array(result)];
}

test("a return that every invocation takes keeps them from an endless loop", async () => {
  const body = `uint stride = gl_WorkGroupID.y; if (stride == 0u) return;
    if (gl_LocalInvocationIndex == 3u) return;
    for (uint i = 0u; i < 4u; i += stride) { barrier(); v[0]++; }`;
  assert.deepEqual(await run(body, [5], { before: "layout(local_size_x = 4) in;" }), [5]);
});

test("a discarded invocation leaves the loop that the discard guarded", async () => {
  const code = fragment(`${ESSL} void main() {
    float limit = gl_FragCoord.x < 1.0 ? 3.0 : 1e30; if (limit > 9.0) discard;
    color = vec4(0); for (float x = 0.0; x < limit; x += 1.0) color.x += x; }`);
  assert.deepEqual(reds(await shade(code, { width: 2 })), [3, 0]);
});

test("a derivative after HLSL's discard still has its neighbours", async () => {
  const source = `float4 main(float4 at : SV_Position) : SV_Target { float x = at.x;
    if (x < 1) discard; for (int i = 0; i < 3; i++) x *= 2; return ddx(x); }`;
  assert.deepEqual(reds(await shade(fragment(source, { from: "hlsl" }), { width: 2 })), [0, 8]);
});

for (const optimize of [false, true]) {
  test(`precise arithmetic is not rearranged${optimize ? ", optimized" : ""}`, async () => {
    const body = `float big = float(v[0]), small = float(v[1]);
      precise float lost = small - ((big + small) - big); v[0] = int(lost);`;
    assert.deepEqual(await run(body, [2 ** 30, 3], { optimize }), [3, 3]);
  });
}

test("WebGL fetches zero outside a texture", async () => {
  const code = fragment(`${ESSL} uniform highp usampler2D map; void main() {
    color = vec4(texelFetch(map, ivec2(0), 0).x, texelFetch(map, ivec2(1, 0), 0).x,
      texelFetch(map, ivec2(0, -1), 0).x, texelFetch(map, ivec2(0), 1).x); }`);
  const resources = { 0: await textureOf("rgba8uint", [[7]]) };
  assert.deepEqual(await shade(code, { resources }), [7, 0, 0, 0]);
});

test("gl_FragColor goes to every draw buffer", async () => {
  const code = fragment(
    "#extension GL_EXT_draw_buffers : require\nvoid main() { gl_FragColor = vec4(1, 2, 3, 4); }",
  );
  assert.deepEqual(await shade(code, { targets: 2 }), [1, 2, 3, 4]);
});

test("gl_DepthRange is the default one until it is overridden", async () => {
  const code = fragment(
    `${ESSL} void main() { color = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 5); }`,
  );
  assert.deepEqual(await shade(code), [0, 1, 1, 5]);
});

for (const [addressModeU, wanted] of [
  ["clamp-to-edge", [3, 51, 51, 90]],
  ["repeat", [3, 51, 50, 90]],
  ["mirror-repeat", [3, 51, 51, 90]],
]) {
  test(`an integer texture is sampled at any level, with ${addressModeU}`, async () => {
    const code = fragment(`${ESSL} uniform highp usampler2D map;
      uint at(float u, float lod) { return textureLod(map, vec2(u, 0.1), lod).x; }
      void main() { color = vec4(at(0.8, 0.0), at(0.8, 1.0), at(1.3, 1.2), at(0.1, 7.0)); }`);
    const levels = [Array.from({ length: 16 }, (_, i) => i), [50, 51, 52, 53], [90]];
    const sampler = (await dawnDevice()).createSampler({ addressModeU });
    const resources = { 0: await textureOf("rgba8uint", levels), 256: sampler };
    assert.deepEqual(await shade(code, { resources }), wanted);
  });
}

test("arrays of textures are indexed by values, in functions and in two dimensions", async () => {
  const { code, reflection } = compile(
    `Texture2D<uint> maps[2][2];
    uint first(Texture2D<uint> row[2], int i) { return row[i][uint2(0, 0)]; }
    float4 main(float4 at : SV_Position) : SV_Target { uint x = at.x, width, height;
      maps[0][x % 2].GetDimensions(width, height);
      return float4(maps[x / 2][x % 2][uint2(0, 0)], first(maps[1], x % 2), first(maps[x % 2], 0), width); }`,
    { from: "hlsl", to: "wgsl", stage: "fragment" },
  );
  const resources = {};
  for (const { binding } of reflection.resources) {
    const [row, column] = [binding >> 1, binding & 1];
    const texels = new Array((column + 1) ** 2).fill(10 + 10 * row + column);
    resources[binding] = await textureOf("rgba8uint", [texels]);
  }
  const pixels = [10, 20, 10, 1, 11, 21, 20, 2, 20, 20, 10, 1, 21, 21, 20, 2];
  assert.deepEqual(await shade(code, { resources, width: 4 }), pixels);
});

test("an array of buffers is read, written and measured at an index that is a value", async () => {
  const { code, reflection } = compile(
    `#version 450
    layout(binding = 0) buffer B { int next; int list[]; } parts[3];
    void main() { int i = parts[0].next, j = parts[i].next;
      parts[j].list[0] = parts[i].list.length(); atomicAdd(parts[i].list[1], parts[j].next); }`,
    { from: "glsl", to: "wgsl", stage: "compute" },
  );
  assert.deepEqual(
    reflection.resources.map(({ binding }) => binding),
    [0, 1, 2],
  );
  const given = [
    [2, 0],
    [40, 0],
    [1, 0, 5, 0],
  ];
  const results = await dispatch(
    code,
    given.map((list) => ({ data: Int32Array.from(list) })),
  );
  assert.deepEqual(
    results.map((bytes) => [...new Int32Array(bytes)]),
    [
      [2, 0],
      [40, 3],
      [1, 0, 45, 0],
    ],
  );
});
