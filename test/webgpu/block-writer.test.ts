import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { blockBuffer, blockWriter, reflect, writeBlock } from "../../src/api/index.js";
import { ofGlsl } from "../reflect/support.js";
import { device } from "./support.js";

const blockOf = (members: string, layout = "std430", kind = "readonly buffer") =>
  ofGlsl(`#extension GL_EXT_scalar_block_layout : require
    struct Light { vec2 color; float range; };
    layout(binding = 0, ${layout}) ${kind} Block { ${members} } block; void main() {}`);
const floatsOf = (bytes) => [...new Float32Array(bytes)];

function written(members: string, name: string, value, layout?) {
  const reflection = blockOf(members, layout);
  const writer = blockWriter(reflection, "block");
  writer.set(name, value);
  assert.deepEqual(writeBlock(reflection.resources[0], { [name]: value }), writer.bytes);
  return floatsOf(writer.bytes);
}

test("WebGL's names lead into arrays and structs", () => {
  assert.deepEqual(
    written("Light lights[2];", "lights[1].color", [1, 2]),
    [0, 0, 0, 0, 1, 2, 0, 0],
  );
  assert.deepEqual(
    written("Light lights[2];", "lights[1]", { range: 3 }),
    [0, 0, 0, 0, 0, 0, 3, 0],
  );
  assert.deepEqual(written("float grid[2][2];", "grid[1][0]", 5), [0, 0, 5, 0]);
  assert.deepEqual(written("float a, b;", "Block.b", [7]), [0, 7]);
});

test("a list that is given to an element runs on, past any padding", () => {
  assert.deepEqual(written("float w[2];", "w[0]", [1, 2], "std140"), [1, 0, 0, 0, 2, 0, 0, 0]);
  assert.deepEqual(written("float w[4];", "w[1]", [1, 2]), [0, 1, 2, 0]);
  assert.deepEqual(written("vec2 v[3];", "v[1]", Float32Array.of(1, 2, 3, 4)), [0, 0, 1, 2, 3, 4]);
  assert.deepEqual(
    written("mat2 m[2];", "m[1]", [
      [1, 2],
      [3, 4],
    ]),
    [0, 0, 0, 0, 1, 2, 3, 4],
  );
});

test("a wrong name or value is refused, and has() says so beforehand", () => {
  const writer = blockWriter(blockOf("Light lights[2]; float w[20];"), "Block");
  const refuses = (name, value, message) =>
    assert.throws(() => writer.set(name, value), { message });
  refuses(
    "lights[0].colour",
    [1, 2],
    "the block has no member 'lights[0].colour'; that part has color, range",
  );
  refuses(
    "lights[2].color",
    [1, 2],
    "the block has no member 'lights[2].color'; the array has 2 elements",
  );
  refuses("lights[1].color", [1], "'lights[1].color' must have 2 numbers, not 1");
  refuses("w[19]", [1, 2], "'w[19]' has room for 1 elements, not 2");
  refuses("w[4]", new Float32Array(17), "'w[4]' has room for 16 elements, not 17");
  for (const name of ["", "w[-1]", "w[0", "w[]", "w.", "w[0][0]", "lights.color", "lights[0]color"])
    assert.equal(writer.has(name), false, name);
  assert.ok(writer.has("lights[1].range") && writer.has("w"));
  assert.throws(() => blockWriter(blockOf("vec4 v;"), "blok"), /did you mean 'block'/);
  assert.throws(
    () => blockWriter(blockOf("vec4 v;"), "block", new ArrayBuffer(8)),
    /needs 16 bytes/,
  );
});

test("names reach into an array with no count, as far as there is room", () => {
  const reflection = blockOf("float count; Light lights[];");
  assert.deepEqual(
    floatsOf(writeBlock(reflection.resources[0], { "lights[1].color": [1, 2], count: 2 })),
    [2, 0, 0, 0, 0, 0, 1, 2, 0, 0],
  );
  const writer = blockWriter(reflection, "block", new Float32Array(6));
  writer.set("lights[0].range", 4);
  assert.deepEqual([...writer.bytes], [0, 0, 0, 0, 4, 0]);
  assert.throws(() => writer.set("lights[1].range", 4), /needs 40 bytes, and the target has 24/);
  const open = blockOf("float w[];").resources[0];
  assert.deepEqual(floatsOf(writeBlock(open, { "w[1]": [1, 2] })), [0, 1, 2]);
});

test("a WGSL variable that is no struct takes its own value", () => {
  const { resources } = reflect(
    `struct S { a: f32 } @group(0) @binding(0) var<uniform> v: vec2f;
     @group(0) @binding(1) var<storage> list: array<S>; @compute @workgroup_size(1) fn main() {}`,
    { from: "wgsl" },
  );
  for (const values of [[1, 2], [[1, 2]], { "": [1, 2] }])
    assert.deepEqual(floatsOf(writeBlock(resources[0], values)).slice(0, 2), [1, 2]);
  for (const values of [[{}, { a: 3 }], [[0, 3]], { "[1].a": 3 }, Float32Array.of(0, 3)])
    assert.deepEqual(floatsOf(writeBlock(resources[1], values)), [0, 3]);
  assert.deepEqual(floatsOf(writeBlock(resources[1], [{ a: 3 }])), [3]);
});

test("a blockBuffer starts with the defaults, and uploads at each set", () => {
  const source = "#version 330\nuniform float a = 5.0; uniform float b; void main() {}";
  const reflection = reflect(source, { from: "glsl", dialect: "opengl", stage: "fragment" });
  const uniforms = blockBuffer(device, reflection, "Uniforms");
  assert.deepEqual(floatsOf(uniforms.buffer.bytes), [5, 0, 0, 0]);
  uniforms.set("b", 6);
  assert.deepEqual(floatsOf(uniforms.buffer.bytes), [5, 6, 0, 0]);
  const sizeOf = (values?) => blockBuffer(device, blockOf("float w[];"), "block", values).size;
  assert.deepEqual([sizeOf(), sizeOf({ w: [1, 2, 3] })], [4, 12]);
});

test("typed arrays, lists and names give the same bytes, in any layout and at any address", () => {
  const types = { float: 1, int: 1, uvec2: 2, vec3: 3, vec4: 4, mat3: 9, mat4: 16, mat4x2: 8 };
  const member = fc.tuple(fc.constantFrom(...Object.keys(types)), fc.integer({ min: 1, max: 20 }));
  const layout = fc.constantFrom("std140", "std430", "scalar", "std430, row_major");
  const typed = fc.constantFrom(Float32Array, Int32Array, Uint32Array, Float64Array);
  const property = fc.property(
    fc.array(member, { minLength: 1, maxLength: 4 }),
    layout,
    typed,
    fc.nat(4),
    (members, rules, Typed, start) => {
      const reflection = blockOf(
        members.map(([type, n], i) => `${type} m${i}[${n}];`).join(" "),
        rules,
      );
      const { size } = reflection.resources[0].type;
      const [lists, arrays, names] = [0, start, start].map((at) =>
        blockWriter(reflection, "block", new Uint8Array(size + at).subarray(at)),
      );
      members.forEach(([type, count], i) => {
        const width = types[type];
        const numbers = Array.from({ length: width * count }, (_, j) => 1 + i + j);
        lists.set({ [`m${i}`]: numbers });
        arrays.set({ [`m${i}`]: Typed.from(numbers) });
        for (let j = count - 1; j >= 0; j--)
          names.set(`m${i}[${j}]`, Typed.from(numbers.slice(j * width, (j + 1) * width)));
      });
      assert.deepEqual([arrays.bytes, names.bytes], [lists.bytes, lists.bytes]);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 150 });
});
