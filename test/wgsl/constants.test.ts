import assert from "node:assert/strict";
import { test } from "node:test";
import { reflect } from "../../src/api/index.js";
import { errorsOf } from "../support/diagnostics.js";

const check = (declaration: string) => reflect(`enable f16; ${declaration}`, { from: "wgsl" });

/** The true result of each is in range, but a step of its formula is not. */
const OVERFLOWING = [
  "length(vec2h(240, 100))",
  "distance(vec2f(3e20, 0), vec2f(0, 4e20))",
  "normalize(vec3h(256))",
  "normalize(vec2f(1e-30))",
  "dot(vec2h(300), vec2h(300, -300))",
  "cross(vec3f(1e20), vec3f(1e20))",
  "faceForward(vec2(1.0), vec2(1e200), vec2(1e200))",
  "reflect(vec2h(300, 300), vec2h(300, -300))",
  "refract(vec2h(1, 0), vec2h(0, 1), 300)",
  "mix(4e4h, 4e4h, 2h)",
  "6e4h % 0.5h",
  "fma(300h, 300h, -6e4h)",
  "smoothstep(-4e4h, 4e4h, 0h)",
  "determinant(mat2x2h(300, 300, 300, 300))",
  "mat2x2h(300, 0, -300, 0) * vec2h(300)",
  "vec2h(300) * mat2x2h(300, -300, 0, 0)",
  "mat2x2h(300, 0, -300, 0) * mat2x2h(300, 300, 0, 0)",
];

for (const expression of OVERFLOWING) {
  test(`${expression} overflows on the way`, () => {
    const [error] = errorsOf(() => check(`const x = ${expression};`));
    assert.match(error.message, /a step on the way .* is not a finite/);
  });
}

test("zero has no power of zero", () => {
  const [error] = errorsOf(() => check("const x = pow(vec2(2.0, 0.0), vec2(0.0));"));
  assert.match(error.message, /both the base and the exponent are 0/);
});

const TRUTHS = [
  "true || length(vec2h(240, 100)) > 0",
  "length(vec2h(96, 128)) == 160",
  "pow(0.0, 2.0) == 0",
  "length(-3e250) == 3e250",
  "distance(-1e300, 1e300) == 2e300",
  "abs(radians(1.8e307) / 3.14159265358979e305 - 1) < 1e-9",
  "abs(degrees(1.570796326794897e306) / 1e306 - 90) < 1e-9",
  "bitcast<u32>(vec2(1, -2)) == 0xc0003c00",
  "ldexp(3.0, 1i) + 1h == 7h",
  "ldexp(1.0, 600i) == 0x1p600",
  "-(-0x7fffffffffffffff - 1) < 0",
  "all(-vec2(-0x7fffffffffffffff - 1, 5) == vec2(-0x7fffffffffffffff - 1, -5))",
];

for (const truth of TRUTHS) {
  test(truth, () => {
    assert.doesNotThrow(() => check(`const_assert ${truth};`));
    assert.equal(errorsOf(() => check(`const_assert !(${truth});`))[0].code, "failed-assertion");
  });
}
