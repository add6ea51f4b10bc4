// Arithmetic that a target spells in another way, or lacks, by the value that its output computes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { computed } from "../support/ir.js";

const EXPLICIT = "#extension GL_EXT_shader_explicit_arithmetic_types : require";
const sourceOf = (body: string) => `#version 460\n${EXPLICIT}
layout(binding = 0) buffer B { int v[]; };
struct Pair { int a, b; };
void main() { int a = v[0], b = v[1]; uint x = uint(a), y = uint(b); float f = float(a) / 4.0; ${body} }`;

/** A body, the first two numbers of the buffer, and what they become. */
const CASES: [string, number[], number[]][] = [
  ["float w; v[0] = int(4.0 * modf(f, w)); v[1] = int(w);", [-11, 0], [-3, -2]],
  ["ivec2 e; v[0] = int(8.0 * frexp(vec2(1, f), e).y); v[1] = e.y;", [48, 0], [6, 4]],
  ["v[0] = int(ldexp(f, b));", [6, 3], [12, 3]],
  ["uint c; v[0] = int(uaddCarry(x, y, c)); v[1] = int(c);", [-2, 5], [3, 1]],
  ["uint c; v[0] = int(usubBorrow(x, y, c)); v[1] = int(c);", [2, 5], [-3, 1]],
  ["uint h, l; umulExtended(x, y, h, l); v[0] = int(h); v[1] = int(l);", [-1, -3], [-4, 3]],
  ["imulExtended(a, b, v[0], v[1]);", [-65536, 196609], [-4, -65536]],
  ["v[0] = bitCount(x); v[1] = findLSB(y);", [-2, 40], [31, 3]],
  ["v[0] = findMSB(a); v[1] = findMSB(y);", [-9, -9], [3, 31]],
  ["v[0] = int(4.0 * mod(f, float(b)));", [-5, 2], [3, 2]],
  ["v[0] = int(refract(vec2(0, -1), vec2(0, 1), f).y);", [2, 0], [-1, 0]],
  ["v[0] = int(reflect(f, 1.0)); v[1] = int(faceforward(f, 1.0, 1.0));", [8, 0], [-2, -2]],
  ["v[0] = int(outerProduct(vec2(a, 1), vec3(1, 2, b))[2].x);", [3, 5], [15, 5]],
  ["v[0] = int(inverse(mat2(a, 1, b, 2))[1].x);", [3, 5], [-5, 5]],
  ["v[0] = int(isnan(intBitsToFloat(a))); v[1] = int(isinf(intBitsToFloat(b)));", [-1, -1], [1, 0]],
  ["Pair p = Pair(a, 1), q = Pair(b, 2); Pair r = a < b ? p : q; v[0] = r.b;", [9, 4], [2, 4]],
];

/** WGSL has none of these types. */
const WIDE_AND_NARROW: typeof CASES = [
  ["v[0] = int(pack64(uvec2(x, y)) >> 16);", [0x50000, 2], [0x20005, 2]],
  ["v[0] = unpack32(int64_t(a) << 33).y;", [-3, 0], [-6, 0]],
  ["v[0] = unpack8(a).z; v[1] = unpack16(b).y;", [0xfe0000, -65536], [-2, -1]],
  ["v[0] = pack32(i8vec4(a, b, 0, 1));", [-1, 2], [0x10002ff, 2]],
  ["v[0] = int(packFloat2x16(f16vec2(f, 0)));", [4, 0], [0x3c00, 0]],
  ["v[0] = int(unpackFloat2x16(x).y);", [0x42000000, 0], [3, 0]],
  ["v[0] = int(uint(uint16_t(a))); v[1] = int(int16_t(y));", [-1, 0xffff], [0xffff, -1]],
];

for (const [to, cases] of [
  ["wgsl", CASES],
  ["glsl", [...CASES, ...WIDE_AND_NARROW]],
] as const) {
  for (const [body, given, wanted] of cases) {
    test(`to ${to}: ${body}`, () => {
      const options = { from: "glsl", stage: "compute" } as const;
      const spirv = compile(sourceOf(body), { ...options, to: "spirv" }).code;
      for (const { code } of [
        compile(sourceOf(body), { ...options, to }),
        compile(spirv, { from: "spirv", to }),
      ])
        assert.deepEqual(computed(code, { from: to, clampAccesses: false }, given), wanted, code);
    });
  }
}
