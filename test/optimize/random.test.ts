import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compile } from "../../src/api/index.js";
import { optimizeModule } from "../../src/optimize/index.js";
import { run } from "../support/interpreter.js";
import { irOf } from "../support/ir.js";
import { valid } from "../support/spirv.js";
import { buffers, programs } from "./random-program.js";

const OPTIONS = { from: "glsl", stage: "compute" } as const;
const check = (property) =>
  fc.assert(fc.property(programs, buffers, property), { seed: 1, numRuns: 25 });

for (const goal of ["speed", "size"] as const) {
  test(`every pass for ${goal} leaves valid IR that does the same`, () => {
    check((source, numbers) => {
      const module = irOf(source, OPTIONS);
      const expected = run(module, numbers);
      optimizeModule(module, { goal });
      assert.deepEqual(run(module, numbers), expected);
    });
  });
}

test("optimized SPIR-V, with its phis, does the same", () => {
  check((source, numbers) => {
    const { code } = compile(source, { ...OPTIONS, to: "spirv", optimize: true });
    assert.deepEqual(
      run(irOf(valid(code), { from: "spirv" }), numbers),
      run(irOf(source, OPTIONS), numbers),
    );
  });
});

test("optimized GLSL does the same", () => {
  check((source, numbers) => {
    const { code } = compile(source, { ...OPTIONS, to: "glsl", optimize: true });
    assert.deepEqual(run(irOf(code, OPTIONS), numbers), run(irOf(source, OPTIONS), numbers));
  });
});
