// What WebGPU lacks and code makes up for, run on Dawn.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { compile } from "../../src/api/index.js";
import { dispatch } from "../support/dawn.js";
import { seeded } from "../support/random.js";

const HEADER = `#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_integer_dot_product : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
`;

const wgslOf = (source, options = {}) =>
  compile(HEADER + source, { from: "glsl", to: "wgsl", stage: "compute", ...options });

const readOnly = (data) => ({ data, type: "read-only-storage" as const });

const min = (a, b) => (a < b ? a : b);
const max = (a, b) => (a < b ? b : a);
const highestBit = (x) => BigInt(x === 0n ? -1 : x.toString(2).length - 1);

/** `T` is the type, `n` a count below its width, and `d` a divisor that is safe. */
const OPERATIONS = {
  "a + b": (a, b) => a + b,
  "a - b": (a, b) => a - b,
  "a * b": (a, b) => a * b,
  "-a": (a) => -a,
  "~a ^ (a & b) | b": (a, b) => (~a ^ (a & b)) | b,
  "a / d": (a, b, n, d) => a / d,
  "(a >> 1 & ~(~T(0) << (W - 2))) % abs_d": (a, b, n, d, width) =>
    BigInt.asUintN(width - 2, a >> 1n) % (BigInt.asUintN(width - 2, d) | 1n),
  "a << n": (a, b, n) => a << n,
  "a >> n": (a, b, n) => a >> n,
  "(a + b) >> 1": (a, b, n, d, width, fit) => fit(a + b) >> 1n,
  "min(a, b)": min,
  "max(a, b)": max,
  "clamp(d, min(a, b), max(a, b))": (a, b, n, d) => min(max(d, min(a, b)), max(a, b)),
  "T(a < b) + T(2) * T(a <= b) + T(4) * T(a == b) + T(8) * T(a > b)": (a, b) =>
    BigInt(+(a < b) + 2 * +(a <= b) + 4 * +(a === b) + 8 * +(a > b)),
  "T(int8_t(a))": (a) => BigInt.asIntN(8, a),
  "T(uint16_t(a) >> 3)": (a) => BigInt.asUintN(16, a) >> 3n,
  "T(int(a) >> 5)": (a) => BigInt.asIntN(32, a) >> 5n,
  "T(int64_t(a) >> 7)": (a) => BigInt.asIntN(64, a) >> 7n,
  "(V(a, b, d).zxy * V(b)).y": (a, b) => a * b,
  "mix(V(a), V(b), lessThan(V(a, b, d), V(d)))[n % 3]": (a, b, n, d) =>
    [a, b, d][n % 3n] < d ? b : a,
  "T(float(a >> (W / 2) << (W / 4) & ~(~T(0) << 23 % W)))": (a, b, n, d, width) =>
    BigInt.asUintN(23 % width, (a >> BigInt(width / 2)) << BigInt(width / 4)),
};

const SIGNED_OPERATIONS = {
  "abs(a)": (a) => max(a, -a),
  "sign(a)": (a) => BigInt(Math.sign(Number(a))),
};

function interesting(random, width) {
  const edge = 1n << BigInt(random(width + 1));
  const noise = (BigInt(random(2 ** 32)) << 32n) | BigInt(random(2 ** 32));
  return [edge, edge - 1n, -edge, noise, noise >> BigInt(random(64)), 0n][random(6)];
}

const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
};

describe("integers of 8, 16 and 64 bits", () => {
  const ROWS = 256;
  for (const [name, Numbers] of Object.entries(ARRAYS)) {
    for (const optimize of [false, true]) {
      it(`computes in ${name}${optimize ? ", optimized" : ""}, with a thread for each part of a word`, async () => {
        const width = Numbers.BYTES_PER_ELEMENT * 8;
        const signed = name.startsWith("int");
        const fit = (x) => (signed ? BigInt.asIntN : BigInt.asUintN)(width, x);
        const operations = Object.entries({ ...OPERATIONS, ...(signed && SIGNED_OPERATIONS) });
        const { code } = wgslOf(
          `#define T ${name}_t
          #define V ${name[0]}${width}vec3
          #define W ${width}
          layout(local_size_x = ${ROWS}) in;
          layout(binding = 0, scalar) readonly buffer In { V rows[]; };
          layout(binding = 1) buffer Out { T results[]; };
          void main() {
            uint i = gl_LocalInvocationIndex;
            T a = rows[i].x, b = rows[i].y, d = rows[i].z;
            T abs_d = d & ~(~T(0) << (W - 2)) | T(1);
            uint n = i % W;
            ${operations.map(([text], k) => `results[${k * ROWS} + i] = ${text};`).join("\n")}
          }`,
          { optimize },
        );
        const random = seeded(width + Number(signed));
        const rows = Array.from({ length: ROWS }, () => {
          const [a, b, d] = [0, 1, 2].map(() => fit(interesting(random, width)));
          return [a, b, d === 0n || d === -1n ? 3n : d];
        });
        const cast = width === 64 ? BigInt : Number;
        const input = Numbers.from(rows.flat().map((x) => cast(x)));
        const [, output] = await dispatch(code, [
          readOnly(input),
          { data: new Numbers(ROWS * operations.length).fill(cast(85)) },
        ]);
        const results = new Numbers(output);
        operations.forEach(([text, compute], k) => {
          rows.forEach(([a, b, d], i) => {
            const expected = fit(compute(a, b, BigInt(i % width), d, width, fit));
            assert.equal(
              BigInt(results[k * ROWS + i]),
              expected,
              `${text} of ${[a, b, d]}, row ${i}`,
            );
          });
        });
      });
    }
  }

  it("converts between 64 bits and floats, with one rounding", async () => {
    const { code } = wgslOf(`layout(local_size_x = 4) in;
      layout(binding = 0) buffer Data { int64_t longs[4]; float floats[4]; };
      void main() {
        uint i = gl_LocalInvocationIndex;
        float old = floats[i];
        floats[i] = float(longs[i]);
        longs[i] = int64_t(old);
      }`);
    const data = new ArrayBuffer(48);
    // The first is just past halfway between two floats, by a bit that a word would lose.
    new BigInt64Array(data, 0, 4).set([2n ** 62n + 2n ** 38n + 1n, -(2n ** 63n), -5n, 2n ** 32n]);
    new Float32Array(data, 32).set([2 ** 62 + 2 ** 39, -7.9, -(2 ** 33) - 1024, 0.5]);
    const [output] = await dispatch(code, [{ data }]);
    assert.deepEqual(
      [...new BigInt64Array(output, 0, 4)],
      [2n ** 62n + 2n ** 39n, -7n, -(2n ** 33n) - 1024n, 0n],
    );
    assert.deepEqual(
      [...new Float32Array(output, 32)],
      [2 ** 62 + 2 ** 39, -(2 ** 63), -5, 2 ** 32],
    );
  });

  it("counts, finds and reverses 64 bits", async () => {
    const { code } = compile(
      `RWStructuredBuffer<uint64_t> v : register(u0);
      [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
        uint64_t x = v[4 * i];
        v[4 * i] = reversebits(x);
        v[4 * i + 1] = (int)firstbithigh(x);
        v[4 * i + 2] = (int)firstbitlow(x);
        v[4 * i + 3] = countbits(x);
      }`,
      { from: "hlsl", to: "wgsl", stage: "compute" },
    );
    const random = seeded(1);
    const inputs = Array.from({ length: 64 }, () => BigInt.asUintN(64, interesting(random, 64)));
    const [output] = await dispatch(code, [
      { data: BigUint64Array.from(inputs.flatMap((x) => [x, 0n, 0n, 0n])) },
    ]);
    const expected = inputs.flatMap((x) => {
      const digits = [...x.toString(2).padStart(64, "0")];
      const ones = digits.filter((digit) => digit === "1").length;
      return [
        BigInt(`0b${digits.reverse().join("")}`),
        highestBit(x),
        highestBit(x & -x),
        BigInt(ones),
      ];
    });
    assert.deepEqual(new BigUint64Array(output), BigUint64Array.from(expected));
  });

  it("packs, switches, and keeps them in structs, constants and workgroup memory", async () => {
    const { code } = wgslOf(`
      struct Item { int16_t key; uint64_t big; double weight; };
      const uint64_t KEYS[2] = { 0x100000001ul, 7ul };
      layout(constant_id = 0) const int16_t STEP = -3s;
      shared Item kept[2];
      layout(binding = 0) buffer Data { uint v[8]; Item items[2]; };
      void swap(inout Item a, inout Item b) { Item t = a; a = b; b = t; }
      void main() {
        kept = items;
        swap(kept[0], kept[1]);
        kept[0].key += STEP;
        items = kept;
        switch (KEYS[v[1]]) { case 1ul: v[1] = 1; break; case 0x100000001ul: v[1] = 2; break; default: v[1] = 3; }
        u8vec4 bytes = unpack8(v[0]);
        v[2] = pack32(bytes.wzyx);
        v[3] = uint(int(unpack16(int(v[0])).y));
        v[4] = uint(pack64(u16vec4(bytes)) >> 16);
        v[5] = uint(unpack32(uint64_t(v[0]) << 8).y);
        v[6] = uint(float16BitsToUint16(uint16BitsToFloat16(uint16_t(0x3c00 + v[7])) * 2.0hf));
      }`);
    const data = new Uint32Array(20);
    data.set([0x84030201]);
    data.set([0xabcd0005, 0, 1, 2, 3, 4, 0x1234fffe, 0, 5, 6, 7, 8], 8);
    const [output] = await dispatch(code, [{ data }]);
    const words = [...new Uint32Array(output)];
    assert.deepEqual(words.slice(1, 7), [2, 0x01020384, 0xffff8403, 0x00030002, 0x84, 0x4000]);
    assert.deepEqual(words.slice(8), [0xabcdfffb, 0, 5, 6, 7, 8, 0x12340005, 0, 1, 2, 3, 4]);
  });

  it("reduces them over a subgroup", async () => {
    const { code } = wgslOf(`layout(local_size_x = 4) in;
      layout(binding = 0) buffer Data { int64_t v[4]; int64_t results[5]; };
      void main() {
        int64_t x = v[gl_SubgroupInvocationID];
        int64_t all[5] = { subgroupAdd(x), subgroupMin(x), subgroupMax(x), subgroupShuffle(x, 2), subgroupAdd(int8_t(x)) };
        if (subgroupElect()) results = all;
      }`);
    const inputs = [0xffffff70n, -(2n ** 40n) + 0x70n, 2n ** 32n + 0x70n, 2n ** 32n + 1n];
    const [output] = await dispatch(code, [
      { data: BigInt64Array.of(...inputs, 0n, 0n, 0n, 0n, 0n) },
    ]);
    const sum = inputs.reduce((a, b) => a + b);
    assert.deepEqual(
      [...new BigInt64Array(output, 32)],
      [sum, inputs[1], inputs[2], inputs[2], 0x51n],
    );
  });
});

describe("saturating dot products", () => {
  for (const wgslFeatures of [[], ["packed_4x8_integer_dot_product"]]) {
    it(`stop at the ends of the range, with the features [${wgslFeatures}]`, async () => {
      const { code } = wgslOf(
        `layout(binding = 0) buffer Data { int a, b, sums[3]; uint total; };
        void main() {
          for (int i = 0; i < 3; i++) sums[i] = dotPacked4x8AccSatEXT(a, i == 1 ? a : b, sums[i]);
          total = dotPacked4x8AccSatEXT(uint(a), uint(b), total);
        }`,
        { wgslFeatures },
      );
      assert.equal(code.includes("dot4I8Packed"), wgslFeatures.length > 0);
      const data = Int32Array.of(0x01020304, -1, 100, 2 ** 31 - 5, 5 - 2 ** 31, -9);
      const [output] = await dispatch(code, [{ data }]);
      assert.deepEqual([...new Int32Array(output, 8)], [90, 2 ** 31 - 1, -(2 ** 31), -1]);
    });
  }
});

describe("views of one buffer", () => {
  it("share its bytes and its binding", async () => {
    const { code, reflection } = wgslOf(`
      layout(binding = 0) readonly buffer AsScalars { float scalars[]; };
      layout(binding = 0) writeonly buffer AsVectors { vec4 vectors[]; };
      layout(binding = 0) readonly buffer AsBytes { uint8_t bytes[]; };
      void main() { vectors[1] = vec4(scalars[2], bytes[7], scalars.length(), 0); }`);
    const [output] = await dispatch(code, [{ data: Float32Array.of(0, 1, 2, 3, 4, 5, 6, 7) }]);
    assert.deepEqual([...new Float32Array(output, 16)], [2, 0x3f, 8, 0]);
    const [{ name, access, views }, ...others] = reflection.resources;
    assert.deepEqual(
      [name, access, views.map((view) => view.name), others],
      ["asScalars", "read-write", ["AsVectors", "AsBytes"], []],
    );
  });

  it("may be arrays of different lengths", async () => {
    const { code } = wgslOf(`
      layout(binding = 0) buffer Ints { int x; } ints[2];
      layout(binding = 0) buffer Floats { float x; } floats[3];
      void main() { floats[2].x = float(ints[0].x) + floats[ints[0].x].x; }`);
    const buffers = [Int32Array.of(1), Float32Array.of(0.5), Float32Array.of(0)];
    const [, , output] = await dispatch(
      code,
      buffers.map((data) => ({ data })),
    );
    assert.deepEqual([...new Float32Array(output)], [1.5]);
  });
});

describe("texel buffers", () => {
  /** The bytes of one texel, and its channels. */
  const FORMATS = {
    rg32float: [Float32Array.of(1.5, -2), [1.5, -2, 0, 1]],
    rgb32sint: [Int32Array.of(1, -2, 3), [1, -2, 3, 1]],
    rgba8unorm: [Uint8Array.of(0, 255, 255, 0), [0, 1, 1, 0]],
    bgra8unorm: [Uint8Array.of(255, 0, 0, 255), [0, 0, 1, 1]],
    r8snorm: [Int8Array.of(-127), [-1, 0, 0, 1]],
    rg8sint: [Int8Array.of(-128, 5), [-128, 5, 0, 1]],
    r16uint: [Uint16Array.of(65535), [65535, 0, 0, 1]],
    rgba16float: [Uint16Array.of(0x3c00, 0xc000, 0x3800, 0), [1, -2, 0.5, 0]],
    rgb10a2uint: [Uint32Array.of(1 + (1023 << 10) + (7 << 20) + 2 ** 31), [1, 1023, 7, 2]],
    rg11b10ufloat: [Uint32Array.of(0x3c0 + (0x400 << 11) + (0x1c0 << 22)), [1, 2, 0.5, 1]],
  };
  for (const [format, [texel, channels]] of Object.entries(FORMATS)) {
    it(`reads and writes ${format}`, async () => {
      const prefix = { uint: "u", sint: "i" }[format.slice(-4)] ?? "";
      const { code, warnings, reflection } = wgslOf(
        `layout(binding = 0) uniform ${prefix}samplerBuffer source;
        layout(binding = 1) uniform writeonly ${prefix}imageBuffer copy;
        layout(binding = 2) buffer Out { vec4 seen; int size; };
        ${prefix}vec4 fetch(${prefix}samplerBuffer from, int at) { return texelFetch(from, at); }
        void main() {
          seen = vec4(fetch(source, 1));
          size = textureSize(source);
          imageStore(copy, 2, fetch(source, 1));
          imageStore(copy, size, fetch(source, 1));
        }`,
        { storageFormats: { source: format, copy: format } },
      );
      const placed = (at) => {
        const bytes = new Uint8Array(4 * texel.byteLength);
        bytes.set(new Uint8Array(texel.buffer), at * texel.byteLength);
        return bytes;
      };
      const [, copy, out] = await dispatch(code, [
        readOnly(placed(1)),
        { data: placed(1).fill(0) },
        { data: new Float32Array(8) },
      ]);
      assert.deepEqual([...new Float32Array(out, 0, 4), new Int32Array(out)[4]], [...channels, 4]);
      assert.deepEqual(new Uint8Array(copy), placed(2));
      assert.deepEqual(warnings, []);
      assert.deepEqual(reflection.resources[0].source, {
        name: "source",
        kind: "texel-buffer",
        group: 0,
        binding: 0,
        format,
      });
    });
  }

  it("has atomics, and Direct3D's zeros outside any buffer", async () => {
    const { code } = compile(
      `Buffer<uint3> table : register(t0);
      RWBuffer<uint> counts : register(u1);
      RWStructuredBuffer<uint> data : register(u2);
      [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
        InterlockedAdd(counts[i / 2], table[i].z + 1);
        data[i] += i + data[i + 4];
      }`,
      { from: "hlsl", to: "wgsl", stage: "compute" },
    );
    const [, counts, data] = await dispatch(code, [
      readOnly(Uint32Array.of(0, 0, 10, 0, 0, 20, 0, 0, 30)),
      { data: new Uint32Array(3) },
      { data: Uint32Array.of(100, 200) },
    ]);
    assert.deepEqual([...new Uint32Array(counts), ...new Uint32Array(data)], [32, 32, 2, 100, 201]);
  });
});
