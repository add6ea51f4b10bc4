// What a shader could observe must stay. Each case counts instructions in the optimized SPIR-V.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble } from "../../src/api/index.js";
import { valid } from "../support/spirv.js";

const HEAD = `#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer A { int a; }; layout(binding = 1) buffer B { int b; };
layout(binding = 2) volatile buffer V { int v; }; layout(binding = 3) coherent buffer C { int c; };
layout(binding = 4) uniform sampler2D maps[]; layout(constant_id = 1) const int N = 2;
layout(location = 0) in float x; layout(location = 1) flat in int i; layout(location = 2) in float unread;
layout(location = 0) out float o;`;

function optimized(body: string, options = {}) {
  const { code } = compile(`${HEAD}\nvoid main() { ${body} }`, {
    from: "glsl",
    to: "spirv",
    stage: "fragment",
    optimize: true,
    ...options,
  });
  return disassemble(valid(code));
}

const CASES: [name: string, body: string, pattern: RegExp, count: number, options?: object][] = [
  ["plain loads are merged", "o = a + a;", /OpLoad %int/g, 1],
  ["volatile loads are not", "o = v + v;", /OpLoad %int/g, 2],
  ["coherent stores all stay", "c = 1; c = 2;", /OpStore/g, 2],
  ["buffers may alias", "int first = a; b = 1; o = first + a;", /OpLoad %int/g, 2],
  ["a barrier parts loads", "int first = a; memoryBarrier(); o = first + a;", /OpLoad %int/g, 2],
  ["an atomic stays without a use", "atomicAdd(a, 0);", /OpAtomicIAdd/g, 1],
  ["x * 1.0 goes", "o = x * 1.0;", /OpFMul/g, 0],
  ["x * 0.0 and x + 0.0 stay", "o = x * 0.0 + 0.0;", /OpFMul|OpFAdd/g, 2],
  ["precise arithmetic is not rewritten", "precise float y = x * 1.0; o = y;", /NoContraction/g, 1],
  [
    "a relaxed result does not stand in for a full one",
    "mediump float m = x; mediump float y = m * m; o = y + x * x;",
    /OpFMul/g,
    2,
  ],
  [
    "a derivative is not shared across a branch",
    "o = dFdx(x); if (x > 0.0) o += dFdx(x);",
    /OpDPdx/g,
    2,
  ],
  [
    "a subgroup operation stays in its branch",
    "float y = 0.0; if (x > 0.0) y = subgroupAdd(x); o = y;",
    /OpBranchConditional[^]*OpGroupNonUniformFAdd/g,
    1,
  ],
  ["a loop that may not end stays", "for (int k = 0; k != i; k += 2) {}", /OpLoopMerge/g, 1],
  [
    "a loop that must end, and does nothing, goes",
    "for (int k = 0; k < 100; k++) {}",
    /OpLoopMerge/g,
    0,
  ],
  [
    "dont_unroll is obeyed",
    "[[dont_unroll]] for (int k = 0; k < 2; k++) o += x;",
    /OpLoopMerge/g,
    1,
  ],
  ["the interface stays", "o = 1.0;", /Location|Binding/g, 9],
  ["unused bindings go on request", "o = a;", /Binding/g, 1, { removeUnusedBindings: true }],
  ["a specialization constant is not folded", "if (N == 2) o = 1.0;", /OpSpecConstantOp/g, 1],
  [
    "a frozen one is",
    "if (N == 2) o = 1.0;",
    /OpSpecConstant|OpStore/g,
    0,
    { specializations: { N: 3 } },
  ],
];

for (const [name, body, pattern, count, options] of CASES) {
  test(name, () => assert.equal(optimized(body, options).match(pattern)?.length ?? 0, count));
}

test("the non-uniform mark reaches the image", () => {
  const text = optimized(
    "int k = nonuniformEXT(i) + 0; o = texture(maps[nonuniformEXT(k)], vec2(x)).x;",
  );
  const [, image] = /OpImageSampleImplicitLod \S+ (\S+)/.exec(text);
  assert.ok(text.includes(`OpDecorate ${image} NonUniform`));
});

test("a call graph that would explode stops at the budget", () => {
  const levels = Array.from(
    { length: 40 },
    (_, n) => `void f${n + 1}() { f${n}(); f${n}(); }`,
  ).join("\n");
  const source = `${HEAD}\nvoid f0() { atomicAdd(a, 1); }\n${levels}\nvoid main() { f40(); }`;
  const { code } = compile(source, {
    from: "glsl",
    to: "spirv",
    stage: "fragment",
    optimize: true,
  });
  assert.ok(valid(code).length < 2_000_000);
});

test("folding leaves no count of mesh outputs that is over its limit", () => {
  const source = `#version 460
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() { uint many = 9; if (gl_WorkGroupID.x > 7) SetMeshOutputsEXT(2, many); }`;
  const { code } = compile(source, { from: "glsl", to: "spirv", stage: "mesh", optimize: true });
  assert.match(disassemble(valid(code)), /OpSetMeshOutputsEXT %uint_2 %uint_1\n/);
});
