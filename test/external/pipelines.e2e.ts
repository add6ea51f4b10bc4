// Pipelines on Chrome's WebGPU, which is Dawn with Tint, and on Firefox's, which Deno shares.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { create, globals } from "webgpu";
import { dispatch } from "../support/dawn.js";
import { runtime, useLavapipe } from "../support/references.js";
import { kernel, REACH, RISKY_CONSTANTS } from "../webgpu/reach-cases.js";
import { makePipelines } from "./pages/pipelines.js";

const plain = ({ code, reflection, vertex, fragment }) =>
  vertex ? { vertex: plain(vertex), fragment: plain(fragment), reflection } : { code, reflection };
const programs = Object.fromEntries(
  Object.entries(REACH).map(([name, make]) => [name, plain(make())]),
);
const EXPECTED = {
  ...Object.fromEntries(Object.keys(REACH).map((name) => [name, "made"])),
  // Lavapipe has neither tier.
  "a format of the first tier": "no such device",
  "a format of the second tier": "no such device",
};

useLavapipe();
Object.assign(globalThis, globals);

test("Dawn makes every pipeline", async () => {
  const gpu = create(["backend=vulkan"]);
  assert.deepEqual(await makePipelines(gpu, programs, RISKY_CONSTANTS), EXPECTED);
});

test("naga makes every pipeline", () => {
  const script = `
    import { makePipelines } from ${JSON.stringify(import.meta.resolve("./pages/pipelines.js"))};
    const [programs, values] = await new Response(Deno.stdin.readable).json();
    console.log(JSON.stringify(await makePipelines(navigator.gpu, programs, values)));`;
  const output = execFileSync(runtime("deno"), ["eval", "--unstable-webgpu", script], {
    input: JSON.stringify([programs, RISKY_CONSTANTS]),
    env: { ...process.env, DENO_NO_UPDATE_CHECK: "1", DENO_WEBGPU_BACKEND: "vulkan" },
    encoding: "utf8",
  });
  assert.deepEqual(JSON.parse(output), EXPECTED);
});

test("overrides that go through variables keep their values", async () => {
  const data = new Uint32Array([0, 7, 1, ...new Array(13).fill(0)]);
  const constants = { 0: 3, 1: 0.5, 2: 9 };
  const [bytes] = await dispatch(REACH["overrides under a test"]().code, [{ data }], { constants });
  assert.equal(new Uint32Array(bytes)[0], 12 / 3 + (7 % 3) + (1 << 2));
  assert.equal(new Float32Array(bytes)[8], 1 / 0.5 + Math.log2(2));
});

test("a ballot is counted after a branch, and a barrier may depend on the subgroup's size", async () => {
  const { code } = kernel(`#extension GL_KHR_shader_subgroup_ballot : require
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Out { uint n[4]; };
    void main() {
      if (gl_SubgroupSize >= 4) barrier();
      uvec4 votes = subgroupBallot(gl_SubgroupInvocationID != 1);
      if (gl_SubgroupInvocationID == 2) return;
      n[gl_SubgroupInvocationID] = 10 * subgroupBallotExclusiveBitCount(votes) + subgroupBallotBitCount(votes);
    }`);
  const [bytes] = await dispatch(code, [{ data: new Uint32Array(4) }]);
  assert.deepEqual([...new Uint32Array(bytes)], [3, 13, 0, 23]);
});
