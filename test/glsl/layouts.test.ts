import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, reflect } from "../../src/api/index.js";

const MEMBERS = "float a; vec3 b; float c[2]; mat3x2 d; layout(row_major) mat3x2 e; S f; bool g;";
const OFFSETS = {
  std140: [0, 16, 32, 64, 112, 144, 160],
  std430: [0, 16, 28, 40, 64, 96, 104],
  scalar: [0, 4, 16, 24, 48, 72, 80],
};

for (const [rules, offsets] of Object.entries(OFFSETS)) {
  test(`${rules} offsets`, () => {
    const source = `#version 450\n#extension GL_EXT_scalar_block_layout : require\nstruct S { vec2 v; };\nlayout(${rules}) buffer B { ${MEMBERS} };\nvoid main() {}`;
    const [{ type }] = reflect(source, { from: "glsl", stage: "compute" }).resources;
    assert.deepEqual(
      type.members.map(({ offset }) => offset),
      offsets,
    );
  });
}

test("loose uniforms share a block, which comes before the samplers", () => {
  const source =
    "uniform sampler2D map; uniform lowp float a; uniform lowp vec3 b[2]; void main() {}";
  const { resources } = reflect(source, { from: "glsl", stage: "fragment" });
  assert.deepEqual(Object.fromEntries(resources.map(({ name, binding }) => [name, binding])), {
    Uniforms: 0,
    map: 1,
  });
  assert.deepEqual(
    resources.find(({ binding }) => binding === 0).type.members.map(({ offset }) => offset),
    [0, 16],
  );
});

for (const [stage, word, kind] of [
  ["compute", "uniform", "push_constant"],
  ["miss", "buffer", "shaderRecordEXT"],
] as const) {
  test(`a ${kind} block takes the default matrix order, and stays std430`, () => {
    const source = `#version 460
    #extension GL_EXT_ray_tracing : require
    layout(row_major, std140) ${word};
    layout(${kind}) ${word} P { mat2 m; };
    void main() { vec2 v = m[0]; }`;
    const text = disassemble(compile(source, { from: "glsl", to: "spirv", stage }).code);
    assert.match(text, /%P 0 RowMajor/);
    assert.match(text, /%P 0 MatrixStride 8/);
  });
}
