import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, reflect } from "../../src/api/index.js";
import { Workspace } from "../support/command.js";
import { compiled, fields, named, ofGlsl } from "./support.js";

const F32 = { kind: "scalar", scalar: "f32", size: 4 };

const LIT = `
struct Light { vec3 direction; float power; };
layout(set = 1, binding = 2) uniform Scene {
  float time;
  layout(row_major) mat2x3 skew;
  float weights[2];
  Light lights[2];
  bool fog;
} scene;
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) readonly buffer Items { vec4 head; float first; float rest[]; };
layout(push_constant) uniform Push { vec4 tint; } push;
layout(constant_id = 7) const int STEPS = -3;
layout(constant_id = 8) const bool SPARE = true;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int id;
layout(location = 0) out vec4 color;
void main() { color = texture(albedo, uv) * scene.time * push.tint * STEPS + gl_FragCoord; }`;

test("resources have their kind, binding and users, used or not", () => {
  assert.deepEqual(
    fields(ofGlsl(LIT).resources, "name", "kind", "group", "binding", "access", "usedBy"),
    [
      "scene uniform-buffer 1 2 main",
      "albedo combined-sampler 0 0 main",
      "Items storage-buffer 0 1 read ",
      "push push-constants main",
    ],
  );
});

test("a std140 block has offsets, strides and its padded size", () => {
  const { type, usedMembers } = named(ofGlsl(LIT).resources, "scene");
  assert.deepEqual(fields(type.members, "name", "offset"), [
    "time 0",
    "skew 16",
    "weights 64",
    "lights 96",
    "fog 128",
  ]);
  assert.equal(type.size, 144);
  assert.deepEqual(usedMembers, ["time"]);
  const [, skew, weights, , fog] = type.members.map((member) => member.type);
  assert.deepEqual(skew, {
    kind: "matrix",
    scalar: "f32",
    columns: 2,
    rows: 3,
    stride: 16,
    rowMajor: true,
    size: 48,
  });
  assert.deepEqual(weights, { kind: "array", element: F32, count: 2, stride: 16, size: 32 });
  assert.equal(fog.scalar, "bool");
});

test("a block that ends in a runtime array is as large as what comes before that", () => {
  const { type } = named(ofGlsl(LIT).resources, "Items");
  assert.equal(type.size, 20);
  assert.deepEqual(type.members[2].type, { kind: "array", element: F32, stride: 4, size: 0 });
});

test("varyings and overrides say whether they are used", () => {
  const { entryPoints, overrides } = ofGlsl(LIT);
  assert.deepEqual(
    fields(entryPoints[0].inputs, "name", "location", "builtin", "interpolation", "used").sort(),
    ["gl_FragCoord FragCoord true", "id 1 flat false", "uv 0 true"],
  );
  assert.deepEqual(fields(overrides, "name", "id", "default", "usedBy"), [
    "STEPS 7 -3 main",
    "SPARE 8 true ",
  ]);
});

test("a shader, its compile and its SPIR-V reflect alike, and as plain JSON", () => {
  const source = LIT.replace("bool fog", "uint fog");
  const { code, reflection } = compiled(source, "spirv");
  assert.deepEqual(reflection, ofGlsl(source));
  assert.deepEqual(reflect(code, { from: "spirv" }), reflection);
  assert.deepEqual(JSON.parse(JSON.stringify(reflection)), reflection);
});

test("a compile works its reflection out once", () => {
  const result = compiled(LIT, "spirv");
  assert.equal(Object.hasOwn(result, "reflection"), false);
  assert.equal(result.reflection, result.reflection);
});

test("interface blocks are taken apart, with locations that count on", () => {
  const { entryPoints } = ofGlsl(
    `layout(triangles) in;
     layout(points, max_vertices = 1) out;
     layout(location = 2) in Corner { mat2 frame; layout(location = 9) vec3 normal; vec2 uv; } corners[];
     void main() { gl_Position = corners[1].uv.xyxy; }`,
    "geometry",
  );
  const inputs = entryPoints[0].inputs.filter(({ builtin }) => !builtin);
  assert.deepEqual(fields(inputs, "name", "location", "arrayed", "used"), [
    "corners.frame 2 true false",
    "corners.normal 9 true false",
    "corners.uv 10 true true",
  ]);
  assert.equal(inputs[2].type.count, 3);
  assert.equal(named(entryPoints[0].outputs, "gl_Position").builtin, "Position");
});

test("a workgroup's size names the overrides that set it", () => {
  const { entryPoints, overrides } = ofGlsl(
    "layout(local_size_x_id = 4, local_size_x = 8, local_size_y = 2) in; void main() {}",
    "compute",
  );
  assert.deepEqual(entryPoints[0].workgroupSize, [8, 2, 1]);
  assert.deepEqual(entryPoints[0].workgroupSizeOverrides, [overrides[0].name, null, null]);
  assert.deepEqual(fields(overrides, "id", "default", "usedBy"), ["4 8 main"]);
});

test("textures and samplers are followed through calls", () => {
  const { resources } = ofGlsl(`
    layout(binding = 0) uniform texture2DArray shadows[2];
    layout(binding = 1) uniform samplerShadow compare;
    layout(binding = 2) uniform utextureCube ids;
    layout(binding = 3, rg16_snorm) uniform writeonly image3D volume;
    layout(location = 0) out float lit;
    float look(texture2DArray t, samplerShadow s) { return texture(sampler2DArrayShadow(t, s), vec4(0)); }
    void main() { lit = look(shadows[1], compare); }`);
  const [shadows, compare, ids, volume] = resources;
  assert.deepEqual(shadows.samplers, [{ group: 0, binding: 1 }]);
  assert.deepEqual(
    fields([shadows.type.element, ids.type, volume.type], "dimension", "sampleType", "format"),
    ["2d-array depth", "cube uint", "3d float rg16snorm"],
  );
  assert.deepEqual(
    [shadows.type.count, compare.type.comparison, volume.access],
    [2, true, "write"],
  );
});

test("scalar layout leaves no padding, and an address names its struct", () => {
  const { code, reflection } = compiled(
    `#extension GL_EXT_scalar_block_layout : require
     #extension GL_EXT_buffer_reference : require
     layout(buffer_reference) buffer Node;
     layout(buffer_reference) buffer Node { Node next; };
     struct Point { vec3 at; };
     layout(binding = 0, scalar) buffer Cloud { Point points[3]; float last; Node head; };
     void main() {}`,
    "spirv",
  );
  for (const { resources } of [reflection, reflect(code, { from: "spirv" })]) {
    const [points, last, head] = resources[0].type.members;
    assert.deepEqual([points.type.element.size, points.type.stride, last.offset], [12, 12, 36]);
    assert.deepEqual(head.type, { kind: "address", pointee: "Node", size: 8 });
  }
});

test("reflect takes bad input and bad options as compile does", () => {
  assert.throws(() => ofGlsl("void main() { nothing; }"), { name: "ShaderError" });
  assert.throws(() => reflect("", { from: "glsl", stages: "vertex" }), TypeError);
  assert.throws(() => reflect("", {}), /"from"/);
});

test("the command prints what the functions give", () => {
  const source = `#version 460\n${LIT}`;
  const workspace = new Workspace({ "lit.frag": source, "bad.frag": "#version 460\nvoid" });
  assert.deepEqual(JSON.parse(workspace.spirant("reflect lit.frag").stdout), ofGlsl(LIT));
  assert.equal(workspace.spirant("reflect lit.frag --to wgsl -o lit.json").status, 0);
  const { reflection } = compile(source, { from: "glsl", to: "wgsl", stage: "fragment" });
  assert.deepEqual(JSON.parse(workspace.text("lit.json")), reflection);
  assert.equal(workspace.spirant("reflect bad.frag").status, 1);
});
