import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../src/api/index.js";
import { errorsOf, firstError, testRefusals } from "../support/diagnostics.js";

const OPTIONS = { from: "glsl", to: "spirv", stage: "fragment" } as const;
const inMain = (line: string) => `#version 450\nvoid main() {\n${line} //!\n}`;
const outside = (line: string) => `#version 450\n${line} //!\nvoid main() {}`;

testRefusals(OPTIONS, [
  [
    `#version 450
layout(binding = 0, rgba8ui) uniform uimage2D colors;
void count(uimage2D image) { imageAtomicAdd(image, ivec2(0), 1u); } //!
void main() { count(colors); }`,
    /an atomic operation needs an image with one channel/,
  ],
  [inMain("float x = y;"), /undeclared identifier 'y'/],
  [inMain("int x = 1.5;"), /cannot convert float to int/],
  [inMain("vec2 v; v.z = 1.0;"), /vec2/],
  [inMain("vec2 v; v.xx = v;"), /twice|repeat/],
  [inMain("const int c = 1; c++;"), /const/],
  [inMain("float f[2]; f[2] = 0.0;"), /index 2 is outside/],
  [inMain("break;"), /break/],
  [inMain("switch (1) { case 1: case 1: break; }"), /has this label already/],
  [inMain("float s = sin(true);"), /sin/],
  [inMain("EmitVertex();"), /geometry/],
  [inMain("bool b = subgroupElect();"), /GL_KHR_shader_subgroup_basic/],
  [outside("buffer B { int a[]; } b; bool same() { return b == b; }"), /without a size/],
  [outside("buffer B { int n, a[]; } b; int first() { return (1, b).n; }"), /without a size/],
  [outside("in V { layout(location = 3) vec2 a; } v[2];"), /array of blocks cannot have locations/],
  [
    outside(
      "layout(r32i) readonly uniform iimage2D m; int f() { return imageAtomicAdd(m, ivec2(0), 1); }",
    ),
    /image that is readonly/,
  ],
  [
    outside(
      "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { int a[]; }; int f(R r) { return r.a.length(); }",
    ),
    /has no size here/,
  ],
  [outside("uniform float loose;"), /opengl|block/],
  [outside("layout(location = 0) in int count;"), /flat/],
  [outside("#extension GL_ARM_tensors : require"), /^extension not supported: GL_ARM_tensors$/],
  [outside("#error stop here"), /stop here/],
  ["precision mediump float;\nvoid main() {\nfloat x = 1; //!\n}", /int to float/],
  ["#version 300 es\nfloat x; //!\nvoid main() {}", /precision/],
]);

const inMesh = (line: string) => `#version 450
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() {\n${line} //!\n}`;

testRefusals({ ...OPTIONS, stage: "mesh" }, [
  [inMesh("SetMeshOutputsEXT(3, 2);"), /max_primitives is only 1/],
  [inMesh("gl_MeshVerticesEXT[0].gl_Position.x += 1.0;"), /cannot read its outputs/],
]);

const inGroups = (size: string, group: string) => `#version 450
#extension GL_KHR_compute_shader_derivatives : require
layout(${size}) in;
layout(derivative_group_${group}KHR) in; //!
void main() {}`;

testRefusals({ ...OPTIONS, stage: "compute" }, [
  [inGroups("local_size_x = 4, local_size_y = 3", "quads"), /even width and height/],
  [inGroups("local_size_x = 3, local_size_y = 2", "linear"), /multiple of 4/],
]);

test("a typing mistake gets a suggestion", () => {
  assert.match(firstError(inMain("float radius; radios = 1.0;"), OPTIONS).hint, /radius/);
});

test("one error does not hide the next, or cause another", () => {
  const source = "#version 450\nvoid main() {\nvec5 a;\nfloat b = a.x;\nint c = true;\n}";
  assert.deepEqual(
    errorsOf(() => compile(source, OPTIONS)).map(({ line }) => line),
    [3, 5],
  );
});

test("an error in an included macro has its whole trail", () => {
  const include = () => ({
    fileName: "lib.glsl",
    source: "#define BAD nothing\nfloat f() { return BAD; }",
  });
  const error = firstError('#version 450\n#include "lib.glsl"\nvoid main() {}', {
    ...OPTIONS,
    include,
    fileName: "a.frag",
  });
  const places = [error, ...error.notes].map(({ file, line }) => `${file}:${line}`);
  assert.deepEqual(places, ["lib.glsl:2", "lib.glsl:1", "a.frag:2"]);
});
