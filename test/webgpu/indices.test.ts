import assert from "node:assert/strict";
import { test } from "node:test";
import { reorderIndices } from "../../src/api/reflection-helpers.js";

function listed(...args) {
  const { indices, count } = reorderIndices(...args);
  assert.equal(indices.byteLength % 4, 0);
  return indices.subarray(0, count).join("");
}

const FIVE_VERTICES = {
  points: ["point-list", "01234"],
  lines: ["line-list", "1032"],
  "line-loop": ["line-list", "1021324304"],
  "line-strip": ["line-list", "10213243"],
  triangles: ["triangle-list", "201"],
  "triangle-strip": ["triangle-list", "201321423"],
  "triangle-fan": ["triangle-list", "201302403"],
};

Object.entries(FIVE_VERTICES).forEach(([mode, [topology, expected]], number) => {
  test(`${mode}: each primitive starts at its last vertex`, () => {
    assert.equal(reorderIndices(mode, 5).topology, topology);
    assert.equal(listed(mode, 5), expected);
    assert.equal(listed(number, [0, 1, 2, 3, 4]), expected);
    assert.equal(listed(mode, 0), "");
    assert.equal(listed(mode, 1), mode === "points" ? "0" : "");
  });
});

test("the highest index of each type restarts, unless that is turned off", () => {
  for (const Typed of [Uint8Array, Uint16Array, Uint32Array]) {
    const indices = Typed.of(1, 2, 3, -1, 9, -1, -1, 4, 5, 6, 7, -1);
    assert.equal(listed("triangle-strip", indices), "312645765");
    assert.equal(listed("triangles", indices), "312645");
    assert.equal(listed("line-loop", indices), "21321354657647");
  }
  assert.equal(listed("lines", Uint8Array.of(1, 255), { restart: false }), "2551");
});

test("the format is the narrowest that holds the indices", () => {
  assert.equal(reorderIndices("lines", Uint32Array.of(0, 65534)).format, "uint16");
  assert.equal(reorderIndices("lines", 65535).format, "uint16");
  const { format, indices } = reorderIndices("lines", [0, 65535]);
  assert.deepEqual([format, indices], ["uint32", Uint32Array.of(65535, 0)]);
});

test("wrong arguments are refused", () => {
  assert.throws(() => reorderIndices("quads", 4), /one of points, lines/);
  assert.throws(() => reorderIndices(7, 4), /one of points, lines/);
  assert.throws(() => reorderIndices("lines", -1), /array of indices, or a number/);
  assert.throws(() => reorderIndices("lines", new ArrayBuffer(4)), /array of indices/);
  assert.throws(() => reorderIndices("lines", [0, 1.5]), /index 1 is 1.5/);
});
