import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, validate } from "../../src/api/index.js";
import { fuzzCount, mutant, outputsOf, samples } from "./mutations.js";

function check(sample, optimizes: boolean): boolean {
  const outputs = outputsOf(sample, optimizes);
  if (!outputs) return false;
  const { from, fileName } = sample.options;
  // Inline SPIR-V is as valid as its author makes it.
  if (fileName === "intrinsics.frag") return true;
  // SPIR-V input need not follow Vulkan's rules.
  const rules = {
    target: from === "spirv" ? undefined : "vulkan1.4",
    scalarBlockLayout: true,
  } as const;
  assert.deepEqual(
    validate(outputs.spirv, rules).map(({ message }) => message),
    [],
  );
  const isVulkan =
    validate(from === "spirv" ? sample.input : outputs.spirv, { target: "vulkan1.4" }).length === 0;
  if (outputs.wgsl && isVulkan) compile(outputs.wgsl, { from: "wgsl", to: "wgsl" });
  return true;
}

for (const [parser, all] of Object.entries(samples())) {
  test(`mutated ${parser} is refused, or gives valid output`, () => {
    const failures = new Map();
    let accepted = 0;
    for (let seed = 0; seed < fuzzCount(200); seed++) {
      try {
        accepted += Number(check(mutant(all, seed), seed % 4 === 0));
      } catch (error) {
        failures.set(
          error.message.replace(/\d+/g, ""),
          `seed ${seed}: ${error.stack.slice(0, 400)}`,
        );
      }
    }
    assert.deepEqual([...failures.values()], []);
    assert.ok(accepted > 0);
  });
}
