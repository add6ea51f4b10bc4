import assert from "node:assert/strict";
import { test } from "node:test";
import { computed } from "../support/ir.js";

export const shader = (body: string, declarations = "") =>
  `RWStructuredBuffer<int> a;\n${declarations}\n[numthreads(1, 1, 1)] void main() { ${body} }`;

type Case = [name: string, expected: number[], body: string, declarations?: string];

/** A test for each case, whose buffer `a` starts as 1 2 3 4. It runs plain and optimized. */
export function testValues(cases: Case[], options = {}) {
  for (const [name, expected, body, declarations] of cases) {
    test(name, () => {
      for (const optimize of [false, true]) {
        const source = shader(body, declarations);
        const result = computed(source, { from: "hlsl", optimize, ...options }, [1, 2, 3, 4]);
        assert.deepEqual(result, expected);
      }
    });
  }
}
