import assert from "node:assert/strict";
import { test } from "node:test";
import { computed } from "../support/ir.js";
import { LANGUAGES, randomProgram } from "./generator.js";
import { follow, ROUTES, seeds } from "./routes.js";

for (const language of LANGUAGES) {
  for (const [route, steps] of Object.entries(ROUTES)) {
    test(`random ${language} programs keep their results ${route}`, () => {
      for (const seed of seeds(10)) {
        const { source, input, expected } = randomProgram(seed);
        const { code, from } = follow(source(language), language, steps);
        assert.deepEqual(
          // A buffer of bytes holds its numbers as unsigned ones.
          computed(code, { from, clampAccesses: false }, input).map((number) => number | 0),
          expected,
          `seed ${seed}`,
        );
      }
    });
  }
}
