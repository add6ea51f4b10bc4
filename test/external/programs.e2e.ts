import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "spirant";
import { LANGUAGES, randomProgram } from "../programs/generator.js";
import { follow, ROUTES, seeds } from "../programs/routes.js";
import { dispatch } from "../support/dawn.js";

const routes = Object.entries(ROUTES);

for (const language of LANGUAGES) {
  test(`random ${language} programs give their results on Dawn`, async () => {
    for (const seed of seeds(18)) {
      const { source, input, expected } = randomProgram(seed);
      const [route, steps] = routes[seed % routes.length];
      const { code, from } = follow(source(language), language, steps);
      const wgsl = compile(code, { from, to: "wgsl", stage: "compute" }).code;
      const [result] = await dispatch(wgsl, [{ data: new Int32Array(input) }]);
      assert.deepEqual([...new Int32Array(result)], expected, `seed ${seed}, ${route}`);
    }
  });
}
