import assert from "node:assert/strict";
import { test } from "node:test";
import { FLOAT_FORMATS, smallFloatBits, smallFloatFromBits } from "../../src/base/floats.js";

/** The bits of 1, the largest number, and the smallest above zero. */
const LANDMARKS = {
  f16: [0x3c00, 65504, 2 ** -24],
  bf16: [0x3f80, 2 ** 128 - 2 ** 120, 2 ** -133],
  f8e4m3: [0x38, 448, 2 ** -9],
  f8e5m2: [0x3c, 57344, 2 ** -16],
};

for (const [name, format] of Object.entries(FLOAT_FORMATS)) {
  test(`${name} has its numbers in order, and rounds a tie to the even one`, () => {
    const bitsOf = (value: number) => smallFloatBits(value, format);
    const signBit = 2 ** (format.exponentBits + format.fractionBits);
    const all = Array.from({ length: signBit }, (_, bits) => smallFloatFromBits(bits, format));
    const finite = all.filter(Number.isFinite);
    assert.deepEqual([bitsOf(1), finite.at(-1), finite[1]], LANDMARKS[name]);
    finite.forEach((value, bits) => {
      assert.deepEqual([bitsOf(value), bitsOf(-value)], [bits, signBit + bits]);
      if (bits > 0) assert.equal(bitsOf((finite[bits - 1] + value) / 2), bits & ~1);
    });
    for (const huge of [finite.at(-1) * 1.2, Infinity])
      assert.equal(all[bitsOf(huge)], format.hasInfinity ? Infinity : NaN);
    assert.equal(all[bitsOf(NaN)], NaN);
  });
}
