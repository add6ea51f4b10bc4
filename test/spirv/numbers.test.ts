import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assemble, disassemble } from "../../src/api/spirv.js";
import { errorOf, SEEDED } from "./modules.js";

const TYPES = {
  i8: "Int 8 1",
  u16: "Int 16 0",
  i32: "Int 32 1",
  u32: "Int 32 0",
  i64: "Int 64 1",
  u64: "Int 64 0",
  i128: "Int 128 1",
  e4m3: "Float 8 Float8E4M3EXT",
  e5m2: "Float 8 Float8E5M2EXT",
  bf16: "Float 16 BFloat16KHR",
  f16: "Float 16",
  f32: "Float 32",
  f64: "Float 64",
};
type Type = keyof typeof TYPES;

const constant = (type: Type, literal: string) =>
  assemble(`%t = OpType${TYPES[type]}\n%c = OpConstant %t ${literal}`);
const valueOf = (words: Uint32Array) => [...words.subarray(5 + (words[5] >>> 16) + 3)];
const printed = (words: Uint32Array) => /OpConstant \S+ (.*)/.exec(disassemble(words))[1];

const EXAMPLES: [Type, written: string, words: number[], printed?: string][] = [
  ["i8", "-128", [0xffffff80]],
  ["i8", "0xff", [0xffffffff], "-1"],
  ["u16", "010", [8], "8"],
  ["i32", "-0x10", [0xfffffff0], "-16"],
  ["u32", "4294967295", [0xffffffff]],
  ["i64", "-9223372036854775808", [0, 0x80000000]],
  ["u64", "18446744073709551615", [0xffffffff, 0xffffffff]],
  ["i128", "!0x00000001 !0x00000000 !0x00000000 !0x00000002", [1, 0, 0, 2]],
  ["f32", "-0", [0x80000000]],
  ["f32", "+.5", [0x3f000000], "0.5"],
  ["f32", "0.1", [0x3dcccccd], "0.100000001"],
  ["f32", "1e9", [0x4e6e6b28], "1e+09"],
  ["f32", "0.00006103515625", [0x38800000], "6.10351562e-05"], // A tie, printed to even.
  ["f32", "16777217", [0x4b800000], "16777216"], // A tie, read to even.
  ["f32", "16777217.00000000000000000001", [0x4b800001], "16777218"], // A tie only as a double.
  ["f32", "1e-40", [71362], "0x1.16c2p-133"],
  ["f32", "1e-50", [0], "0"],
  ["f32", "0x1.ffffffp0", [0x3fffffff], "1.99999988"],
  ["f32", "-0x1p+128", [0xff800000]],
  ["f32", "0x1.8p+128", [0x7fc00000]],
  ["f32", "0x1p+99999999999", [0x7f800000], "0x1p+128"],
  ["f32", "0x1p-99999999999", [0], "0"],
  ["f64", "0.1", [0x9999999a, 0x3fb99999], "0.10000000000000001"],
  ["f64", "0x1p-1074", [1, 0]],
  ["f16", "0.1", [0x2e66], "0x1.998p-4"],
  ["f16", "65519", [0x7bff], "0x1.ffcp+15"],
  ["f16", "-0x1p-24", [0x8001]],
  ["bf16", "0.1", [0x3dcc], "0x1.98p-4"],
  ["e4m3", "256", [0x78], "0x1p+8"],
  ["e4m3", "448", [0x7e], "0x1.cp+8"],
  ["e5m2", "0x1p+16", [0x7c]],
];

for (const [type, written, words, shown = written] of EXAMPLES) {
  test(`${type} ${written}`, () => {
    assert.deepEqual(valueOf(constant(type, written)), words);
    assert.equal(printed(constant(type, written)), shown);
  });
}

const REFUSED: [Type, string, RegExp][] = [
  ["i8", "128", /does not fit in a signed 8-bit/],
  ["i8", "0x100", /does not fit/],
  ["u32", "-1", /does not fit in an unsigned 32-bit/],
  ["u32", "4294967296", /does not fit/],
  ["i32", "1.5", /not an integer/],
  ["i32", "09", /not an integer/],
  ["i128", "1", /give its words/],
  ["f32", "1e39", /too large/],
  ["f16", "65536", /too large/],
  ["e4m3", "0x1p+9", /too large/],
  ["f64", "1e999", /too large/],
  ["f32", "1.0f", /not a floating-point/],
  ["f32", "nan", /not a floating-point/],
  ["f32", "1".repeat(5000), /too long/],
];

test("a number that its type cannot hold is refused", () => {
  for (const [type, written, message] of REFUSED) {
    const error = errorOf(() => constant(type, written));
    assert.match(error.message, message);
    assert.deepEqual([error.code, error.line, error.column], ["invalid-literal", 2, 20]);
  }
});

const word = fc.noBias(fc.integer()).map((bits) => bits >>> 0);
/** Zeros, subnormals, infinities and NaNs have an exponent of all zeros or all ones. */
const edgy = fc.oneof(
  word,
  word.map((w) => (w & 0x800fffff) >>> 0),
  word.map((w) => (w | 0x7ff00000) >>> 0),
  fc.nat(),
);

test("every bit pattern prints and reads back", () => {
  const patterns: [Type, fc.Arbitrary<number[]>][] = [
    ["e4m3", fc.tuple(fc.nat(0xff))],
    ["e5m2", fc.tuple(fc.nat(0xff))],
    ["f16", fc.tuple(fc.nat(0xffff))],
    ["bf16", fc.tuple(fc.nat(0xffff))],
    ["f32", fc.tuple(edgy)],
    ["i32", fc.tuple(edgy)],
    ["f64", fc.tuple(word, edgy)],
    ["i64", fc.tuple(word, edgy)],
  ];
  for (const [type, pattern] of patterns) {
    fc.assert(
      fc.property(pattern, (words) => {
        const text = printed(constant(type, words.map((bits) => `!${bits}`).join(" ")));
        assert.deepEqual(valueOf(constant(type, text)), words);
      }),
      SEEDED,
    );
  }
});
