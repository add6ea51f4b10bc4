// HLSL output reads each number of a buffer from the bytes where its source does, on Dawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { randomLayout } from "../hlsl-output/random-layouts.js";
import { GLSL, READ_BACK } from "../hlsl-output/support.js";
import { seeds } from "../programs/routes.js";
import { dispatch } from "../support/dawn.js";

const data = Float32Array.from({ length: 4096 }, (_, i) => i + 1);

async function numbersRead(source: string, options, count: number) {
  const { code } = compile(source, { ...options, to: "wgsl", stage: "compute" });
  const blocks = ["uniform", "uniform", "storage", "storage"].map((type) => ({ data, type }));
  const [results] = await dispatch(code, [{ data: new Float32Array(count) }, ...blocks]);
  return [...new Float32Array(results)];
}

test("random blocks keep their bytes", async () => {
  for (const seed of seeds(8)) {
    const { source, count } = randomLayout(seed);
    const shaderModel = ["5.0", "5.1", "6.6"][seed % 3];
    const { code } = compile(GLSL + source, {
      from: "glsl",
      to: "hlsl",
      stage: "compute",
      shaderModel,
    });
    const expected = await numbersRead(GLSL + source, { from: "glsl" }, count);
    assert.ok(!expected.includes(0));
    assert.deepEqual(await numbersRead(code, READ_BACK, count), expected, `seed ${seed}`);
  }
});
