// Tint's uniformity analysis beside the checker's and the writer's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { LANGUAGE_FEATURES } from "../../src/front/wgsl/features.js";
import { dawnDevice, dispatch, shaderModule } from "../support/dawn.js";
import {
  barriersAsSpirv,
  isUniform,
  uniformityProgram,
  written,
} from "../wgsl/uniformity-programs.js";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);

async function tintTakes(code: string) {
  const device = await dawnDevice();
  device.pushErrorScope("validation");
  device.createShaderModule({ code });
  const error = await device.popErrorScope();
  if (error) assert.match(error.message, /uniform/);
  return !error;
}

for (const demand of ["barrier", "subgroup", "derivative"] as const) {
  test(`Tint agrees with the checker and takes what is written: ${demand}`, async () => {
    for (const seed of SEEDS) {
      const source = uniformityProgram(seed, demand);
      assert.equal(await tintTakes(source), isUniform(source, [...LANGUAGE_FEATURES]), source);
      const input =
        demand === "barrier"
          ? barriersAsSpirv(seed)
          : `diagnostic(off, ${demand}_uniformity);${source}`;
      const code = written(input, seed % 2 === 1);
      if (code) await shaderModule(code);
    }
  });
}

for (const loop of [
  "for (;;) { workgroupBarrier(); if s > 1 { break; } if u > 1 { continue; } s = own; break; }",
  "loop { if u > 1 { break; } workgroupBarrier(); if own > 1 { return; } break; }",
]) {
  test(`Tint takes what is written for ${loop}`, async () => {
    const source = `var<private> own: u32; @group(0) @binding(0) var<uniform> u: u32;
      @compute @workgroup_size(8) fn main() { var s = 0u; ${loop} }`;
    await shaderModule(source);
    await shaderModule(written(source));
  });
}

test("invocations that continue after a barrier meet the others on the next trip", async () => {
  const source = `RWStructuredBuffer<int> n; groupshared int seen[4];
    void trade(uint i, bool isWhole) {
      for (int trip = 0; trip < 3; trip++) {
        GroupMemoryBarrierWithGroupSync();
        seen[i] = n[i];
        if (!isWhole) { GroupMemoryBarrierWithGroupSync(); if (i == trip) continue; }
        else GroupMemoryBarrierWithGroupSync();
        n[i] += seen[i ^ 1];
      }
    }
    [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
      trade(i, group.x > 0);
    }`;
  for (const optimize of [false, true]) {
    const { code } = compile(source, { from: "hlsl", to: "wgsl", stage: "compute", optimize });
    const [result] = await dispatch(code, [{ data: new Int32Array([1, 2, 3, 4]) }]);
    // After the first trip it is 1, 3, 7, 7, and after the second 4, 3, 14, 14.
    assert.deepEqual([...new Int32Array(result)], [7, 7, 14, 28]);
  }
});

test("invocations that miss a barrier write nothing, after the optimizer too", async () => {
  const source = `RWStructuredBuffer<int> n; groupshared int seen[4];
    [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
      if (i > 1) return;
      seen[i] = n[i]; GroupMemoryBarrierWithGroupSync(); n[i] = seen[i ^ 1];
    }`;
  for (const optimize of [false, true]) {
    const { code } = compile(source, { from: "hlsl", to: "wgsl", stage: "compute", optimize });
    const [result] = await dispatch(code, [{ data: new Int32Array([1, 2, 3, 4]) }]);
    assert.deepEqual([...new Int32Array(result)], [2, 1, 3, 4]);
  }
});
