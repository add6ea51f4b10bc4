// Whole workgroups on lavapipe, as glslang and as Spirant compile them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, Workspace } from "../support/command.js";
import { compareKernels } from "./kernels/compare.js";
import { Lavapipe } from "./kernels/lavapipe.js";
import { modulesOf } from "./kernels/modules.js";

const driver = new Lavapipe();

for (const path of [
  "examples/blur.comp",
  "examples/particles.comp",
  "test/snapshots/shaders/histogram.comp",
]) {
  test(`${path} writes what glslang's module does`, () => {
    const { written, differences, doubts } = compareKernels(
      driver,
      modulesOf({ path: join(ROOT, path) }),
    );
    assert.deepEqual([...differences, ...doubts], []);
    assert.ok(written > 0);
  });
}

test("a lost barrier shows as a difference", () => {
  const workspace = new Workspace({
    "a.comp": `#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Range { uint offset, count; };
layout(binding = 0) uniform samplerBuffer given;
layout(binding = 1) buffer Reversed { float reversed[]; };
shared float values[64];
void main() {
  uint i = gl_LocalInvocationIndex;
  values[i] = texelFetch(given, int(offset + i + gl_WorkGroupID.x)).x;
  WAIT;
  if (i < count) reversed[i] = values[63 - i];
}`,
  });
  const [right, wrong] = ["barrier()", ""].map((WAIT) =>
    modulesOf({ path: workspace.path("a.comp"), defines: { WAIT } }),
  );
  const ours = { right: right.ours.optimized, wrong: wrong.ours.optimized };
  const { differences } = compareKernels(driver, { ...right, ours });
  assert.ok(differences.length > 0);
  for (const difference of differences) assert.match(difference, /^wrong, .* of Reversed differ/);
});
