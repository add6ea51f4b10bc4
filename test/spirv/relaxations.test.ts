import assert from "node:assert/strict";
import { test } from "node:test";
import { validate } from "../../src/api/index.js";
import { LIMIT_TRIALS, RELAXED, TWO_OF_EACH } from "./relaxations.js";

for (const { name, target, text, trials } of RELAXED) {
  test(`${name} passes only where its rule is eased`, () => {
    for (const { relaxation, passes } of trials) {
      const [problem] = validate(text, { target, relax: relaxation && [relaxation] });
      assert.equal(!problem, passes, `${relaxation}: ${problem?.message}`);
    }
  });
}

test("each limit can be set", () => {
  for (const { limit, most, passes } of LIMIT_TRIALS) {
    const [problem] = validate(TWO_OF_EACH, { limits: { [limit]: most } });
    assert.match(problem?.message ?? "", passes ? /^$/ : /more than the limit of 1/, limit);
  }
});
