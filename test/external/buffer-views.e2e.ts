import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { follow, ROUTES, seeds } from "../programs/routes.js";
import { type Binding, dispatch } from "../support/dawn.js";
import { viewProgram } from "../wgsl/view-programs.js";

const routes = Object.entries(ROUTES);
/**
 * GLSL output regroups the bits of f16 as 16-bit integers, which Dawn cannot run. The routes through
 * HLSL are for a Shader Model that has no f16.
 */
const carriesHalves = ([, steps]) => steps.every(({ to }) => to !== "glsl" && to !== "hlsl");

/** The words of the first buffer afterwards. */
async function run(source: string, steps, bindings: Binding[]) {
  const { code, from } = follow(source, "wgsl", steps);
  const wgsl = compile(code, { from, to: "wgsl", stage: "compute" }).code;
  return [...new Uint32Array((await dispatch(wgsl, bindings))[0])];
}

async function runsEverywhere(source: string, bindings: Binding[], expected: number[]) {
  for (const [route, steps] of source.includes("f16") ? routes.filter(carriesHalves) : routes)
    assert.deepEqual(await run(source, steps, bindings), expected, route);
}

test("random views copy the right bytes on Dawn", async () => {
  for (const seed of seeds(36)) {
    const [route, steps] = routes[seed % routes.length];
    const { source, input, expected } = viewProgram(seed, !carriesHalves([route, steps]));
    const words = await run(source, steps, [{ data: new Uint32Array(input) }]);
    assert.deepEqual(words, expected, `seed ${seed}, ${route}`);
  }
});

test("lengths come from the binding, through any parameter", () =>
  runsEverywhere(
    `@group(0) @binding(0) var<storage, read_write> out: array<u32>;
    @group(0) @binding(1) var<storage> b: buffer;
    fn bytes(p: ptr<storage, buffer>) -> u32 { return bufferLength(p); }
    fn pairs(p: ptr<storage, array<vec2u>>) -> u32 { return arrayLength(p); }
    fn words(p: ptr<storage, array<u32>, read_write>) -> u32 { return arrayLength(p); }
    @compute @workgroup_size(1) fn main() {
      out[0] = bytes(&b);
      out[1] = pairs(bufferView<array<vec2u>>(&b, 8));
      out[2] = words(&out);
    }`,
    [{ data: new Uint32Array(3) }, { data: new Uint32Array(11), type: "read-only-storage" }],
    [44, 4, 3],
  ));

test("a uniform buffer is viewed at any word", () =>
  runsEverywhere(
    `@group(0) @binding(0) var<storage, read_write> out: vec4u;
    @group(0) @binding(1) var<uniform> u: buffer<32>;
    @compute @workgroup_size(1) fn main() {
      let words = bufferView<array<u32>>(&u, 12);
      out = vec4(*bufferView<vec2u>(&u, out.x), words[out.y], arrayLength(words));
    }`,
    [
      { data: new Uint32Array([24, 2, 0, 0]) },
      { data: new Uint32Array([10, 11, 12, 13, 14, 15, 16, 17]), type: "uniform" },
    ],
    [16, 17, 15, 5],
  ));

test("invocations write the two halves of a word, and all read the result", () =>
  runsEverywhere(
    `enable f16;
    @group(0) @binding(0) var<storage, read_write> out: buffer;
    var<workgroup> w: buffer<8>;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
      bufferView<array<f16>>(&w, 0)[i] = f16(i + 1);
      workgroupBarrier();
      *bufferView<f16>(&out, 2 * i) = bufferView<vec4h>(&w, 0)[3 - i];
    }`,
    [{ data: new Uint32Array([~0, ~0]) }],
    [0x42004400, 0x3c004000],
  ));

test("a workgroup's buffer starts as zeros, and can be loaded uniformly", () =>
  runsEverywhere(
    `@group(0) @binding(0) var<storage, read_write> out: vec3u;
    override size = 16;
    var<workgroup> w: buffer<size>;
    @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
      if i == 1 { *bufferView<i32>(&w, 12) = 5; }
      let pair = workgroupUniformLoad(bufferView<vec2u>(&w, 8));
      if pair.y > 0 { workgroupBarrier(); }
      if i == 0 { out = vec3(pair, bufferLength(&w)); }
    }`,
    [{ data: new Uint32Array([9, 9, 9, 9]) }],
    [0, 5, 16, 9],
  ));
