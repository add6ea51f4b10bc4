import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { writeBlock } from "../../src/api/reflection-helpers.js";
import { ofGlsl } from "../reflect/support.js";

const blockOf = (members: string, layout = "std140", before = "") =>
  ofGlsl(`${before}\nlayout(binding = 0, ${layout}) buffer Block { ${members} }; void main() {}`)
    .resources[0];
const floats = (block, values) => [...new Float32Array(writeBlock(block, values))];

test("std140's padding is skipped, in nested and flat lists alike", () => {
  const block = blockOf("float weights[2]; mat2 turn;");
  const expected = [1, 0, 0, 0, 2, 0, 0, 0, 3, 4, 0, 0, 5, 6, 0, 0];
  assert.deepEqual(
    floats(block, {
      weights: [1, 2],
      turn: [
        [3, 4],
        [5, 6],
      ],
    }),
    expected,
  );
  assert.deepEqual(floats(block, { weights: Float32Array.of(1, 2), turn: [3, 4, 5, 6] }), expected);
  assert.deepEqual(
    floats(block.type, [
      [1, 2],
      [3, 4, 5, 6],
    ]),
    expected,
  );
});

test("a row-major matrix is still given column by column", () => {
  const block = blockOf("layout(row_major) mat2x3 m;", "std430");
  assert.deepEqual(floats(block, { m: [1, 2, 3, 4, 5, 6] }), [1, 4, 2, 5, 3, 6]);
});

test("every scalar type gets its own bytes", () => {
  const block = blockOf(
    "int8_t a; uint8_t b; float16_t c; bool d; int64_t e; double f;",
    "std430",
    "#extension GL_EXT_shader_explicit_arithmetic_types : require",
  );
  const bytes = writeBlock(block, { a: -2, b: 255, c: 1.5, d: true, e: -(2n ** 63n), f: 2 });
  assert.equal(
    Buffer.from(bytes).toString("hex"),
    "feff003e0100000000000000000000800000000000000040",
  );
});

test("a runtime array sets the size", () => {
  const block = blockOf(
    "float count; Item items[];",
    "std430",
    "struct Item { vec2 at; float mass; };",
  );
  const items = [{ at: [1, 2], mass: 3 }, { mass: 4 }];
  assert.deepEqual(floats(block, { count: 2, items }), [2, 0, 1, 2, 3, 0, 0, 0, 4, 0]);
  assert.deepEqual(floats(block, { items: [1, 2, 3] }), [0, 0, 1, 2, 3, 0]);
});

test("a target keeps what the values leave out", () => {
  const all = new Float32Array(6).fill(9);
  const view = all.subarray(1, 5);
  assert.equal(
    writeBlock(blockOf("float a; float b[3];", "std430"), { b: [undefined, 1] }, view),
    view,
  );
  assert.deepEqual([...all], [9, 9, 9, 1, 9, 9]);
});

test("__proto__ and constructor are names like any other", () => {
  const block = blockOf("float __proto__; float constructor; float toString;", "std430");
  assert.deepEqual(floats(block, JSON.parse(`{ "__proto__": 1, "toString": 3 }`)), [1, 0, 3]);
  assert.deepEqual(floats(block, {}), [0, 0, 0]);
});

test("a wrong value is refused, with the way to it", () => {
  const block = blockOf("Light lights[2]; uint count;", "std140", "struct Light { vec3 color; };");
  const refuses = (values, name, message, target?) =>
    assert.throws(() => writeBlock(block, values, target), { name, message });
  refuses({ light: [] }, "TypeError", "the block has no member 'light'; it has lights, count");
  refuses(
    { lights: [{}, { color: [1, 2] }] },
    "TypeError",
    "'lights[1].color' must have 3 numbers, not 2",
  );
  refuses({ lights: [{}, {}, {}] }, "RangeError", "'lights' has room for 2 elements, not 3");
  refuses({ count: -1 }, "RangeError", "'count' has the type u32, which cannot hold -1");
  refuses({ count: "1" }, "TypeError", /'count' must hold numbers/);
  refuses({}, "RangeError", "the block needs 48 bytes, and the target has 4", new ArrayBuffer(4));
  assert.throws(() => writeBlock(undefined, {}), /expected a resource/);
});

test("no two scalars of a block share a word, in any layout", () => {
  const types = { float: 1, vec2: 2, vec3: 3, vec4: 4, mat2: 4, mat3: 9, mat2x3: 6, mat4x2: 8 };
  const member = fc.tuple(fc.constantFrom(...Object.keys(types)), fc.integer({ min: 1, max: 3 }));
  const layout = fc.constantFrom(
    "std140",
    "std430",
    "scalar",
    "std140, row_major",
    "scalar, row_major",
  );
  const property = fc.property(fc.array(member, { minLength: 1 }), layout, (members, rules) => {
    const declarations = members.map(([type, count], i) => `${type} m${i}[${count}];`).join(" ");
    const block = blockOf(declarations, rules, "#extension GL_EXT_scalar_block_layout : require");
    let next = 1;
    const values = members.map(([type, count]) =>
      Array.from({ length: types[type] * count }, () => next++),
    );
    const written = floats(block, values).filter((value) => value !== 0);
    assert.deepEqual(
      written.sort((a, b) => a - b),
      values.flat(),
    );
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});
