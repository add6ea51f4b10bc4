import assert from "node:assert/strict";
import { test } from "node:test";
import { reflect } from "../../src/api/index.js";
import { forEachDifference, valueAt, withValue } from "../../src/front/wgsl/analysis/slots.js";
import { errorsOf } from "../support/diagnostics.js";
import { seeded } from "../support/random.js";

/** `i` differs between invocations and `u` does not. A barrier at the end depends on `a`. */
const shader = (body: string) => `@group(0) @binding(0) var<uniform> u: u32;
  fn put(p: ptr<function, u32>, x: u32) { *p = x; }
  @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
    var a = 0u; var b = 0u; ${body}
    if a > 0 { workgroupBarrier(); }
  }`;

const CASES: [isUniform: boolean, body: string][] = [
  [true, "a = i; a = u;"],
  [true, "var v = vec2(i); v.yx = vec2(u); a = v.x;"],
  [false, "var v = vec3(i); v.yx = vec2(u); a = v.x;"],
  [false, "if u > 0 { a = i; }"],
  [false, "if i > 0 { a = 1; }"],
  [true, "a = i; if u > 0 { a = 1; } else { a = 2; }"],
  [true, "if u > 0 { a = i; return; }"],
  [true, "if u > 0 { b = i; } else { a = b; }"],
  [false, "a = i; switch u { case 0 { a = 1; } case 1 {} default { a = 2; } }"],
  [false, "switch u { case 0 { a = i; if u > 1 { break; } a = 0; } default {} }"],
  [true, "switch u { case 0 { var c = 0u; c = i; } default { var d = 0u; d++; a = d; } }"],
  [false, "while u > 0 { a = b; b = i; }"],
  [false, "while u > 0 { a = b; put(&b, i); }"],
  [false, "while u > 0 { a = b; while u > 1 { b = i; } }"],
  [false, "let p = &b; while u > 0 { a = b; *p = i; }"],
  [false, "a = i; while u > 0 { b++; }"],
  [true, "a = i; loop { a = u; if u > 0 { break; } a = i; }"],
  [false, "loop { if u > 0 { break; } a = i; if u > 1 { continue; } a = 0; }"],
  [false, "loop { let c = i; continuing { a = c; break if u > 0; } }"],
];

for (const [isUniform, body] of CASES) {
  test(`${isUniform ? "uniform" : "not uniform"} after ${body}`, () => {
    const check = () => reflect(shader(body), { from: "wgsl" });
    if (isUniform) assert.doesNotThrow(check);
    else assert.equal(errorsOf(check)[0].code, "non-uniform");
  });
}

test("slots behave as copied arrays do", () => {
  const below = seeded(1);
  const versions = [{ slots: undefined, array: [] }];
  for (let value = 1; value <= 300; value++) {
    const { slots, array } = versions[Math.max(0, versions.length - 1 - below(3))];
    const slot = below(40);
    const next = {
      slots: withValue(slots, slot, value),
      array: Object.assign([...array], { [slot]: value }),
    };
    const other = versions[below(versions.length)];
    versions.push(next);
    next.array.forEach((each, i) => assert.equal(valueAt(next.slots, i), each));

    const found = [];
    forEachDifference(next.slots, other.slots, (...difference) => found.push(difference));
    const expected = next.array
      .map((each, i) => [i, each, other.array[i]])
      .filter(([, a, b]) => a && b && a !== b);
    assert.deepEqual(
      found.sort(([a], [b]) => a - b),
      expected,
    );
  }
});
