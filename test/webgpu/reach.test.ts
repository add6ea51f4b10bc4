import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, link } from "../../src/api/index.js";
import { errorsOf } from "../support/diagnostics.js";
import { hlslKernel, kernel, pair, REACH } from "./reach-cases.js";

const bindingsOf = ({ reflection }) => reflection.resources.map(({ binding }) => binding);
const NOTHING = { features: [], limits: {}, wgslFeatures: [] };

test("constants that share an id are one override, which also sizes the workgroup", () => {
  const { code } = REACH["constants that share an id"]();
  const [[, name], ...others] = code.matchAll(/override (\w+)/g);
  assert.deepEqual(others, []);
  assert.ok(code.includes(`@workgroup_size(${name})`));
});

test("an option sizes an array of textures", () => {
  const result = REACH["an array of textures with no size"]();
  assert.deepEqual(bindingsOf(result).sort(), [0, 0, 1, 2, 256, 257, 258]);
});

test("a double that nothing reads becomes padding", () => {
  assert.match(
    REACH["a double that nothing reads"]().code,
    /@size\(16\) mass: f32,\s+@size\(8\) id/,
  );
});

test("a cube image is an array of six layers, and an input attachment is a texture", () => {
  assert.match(REACH["a cube image"]().code, /texture_storage_2d_array<rgba16float, write>/);
  assert.match(
    REACH["an input attachment"]().fragment.code,
    /textureLoad\(albedo, vec2i\(frag_coord.xy\), 0\)/,
  );
});

test("registers move only if they clash, and then by their letter", () => {
  assert.deepEqual(bindingsOf(REACH["registers of each letter"]()), [0, 128, 256, 384]);
  const apart = hlslKernel(`StructuredBuffer<float> a : register(t0);
    RWStructuredBuffer<float> b : register(u1);
    [numthreads(1, 1, 1)] void main() { b[0] = a[0]; }`);
  assert.deepEqual(bindingsOf(apart), [0, 1]);
});

test("a split sampler stays below the limit on bindings", () => {
  const result = REACH["a high binding"]();
  assert.ok(Math.max(...bindingsOf(result)) < 1000);
  assert.deepEqual(result.reflection.requirements, NOTHING);
});

test("the reflection names the features and limits that a device needs", () => {
  const needs = (name: string) => REACH[name]().reflection.requirements;
  assert.deepEqual(needs("a format of the first tier").features, ["texture-formats-tier1"]);
  assert.doesNotMatch(REACH["a format of the first tier"]().code, /requires/);
  assert.deepEqual(needs("a format of the second tier").features, ["texture-formats-tier2"]);
  assert.deepEqual(needs("a large workgroup").limits, {
    maxComputeWorkgroupStorageSize: 20000,
    maxComputeInvocationsPerWorkgroup: 512,
    maxComputeWorkgroupSizeX: 512,
  });
});

test("output with a format of the first tier is read again without any language feature", () => {
  const { code } = REACH["a format of the first tier"]();
  const { warnings } = compile(code, { from: "wgsl", to: "spirv", wgslFeatures: [] });
  assert.match(warnings[0].message, /'r8unorm' needs a device with/);
});

for (const name of [
  "sixteen varyings and a built-in",
  "varyings that nobody reads",
  "an array of varyings",
])
  test(`${name}: the default limits are enough`, () =>
    assert.deepEqual(REACH[name]().reflection.requirements, NOTHING));

test("what no device can run is an error with a line", () => {
  const [format] = errorsOf(() =>
    kernel(`layout(binding = 0, rg32f) uniform image2D flow;
      void main() { imageStore(flow, ivec2(0), imageLoad(flow, ivec2(1))); }`),
  );
  assert.match(format.message, /rg32float/);
  assert.equal(format.line, 2);

  const block = "#version 460\nlayout(binding = 0) buffer Marks { vec4 marks[]; };\n";
  const vertex = `${block}void main() { gl_Position = marks[0]; }`;
  const fragment = `${block}void main() { marks[1] = vec4(1); }`;
  const [shared] = errorsOf(() => link({ vertex, fragment }, { from: "glsl", to: "wgsl" }));
  assert.match(shared.message, /vertex/);
  assert.equal(shared.line, 3);
});

test("a stage that is compiled alone says what the other must match", () => {
  const source = `#version 460
    layout(location = 0) flat in float shade; layout(location = 0) out float color;
    void main() { color = shade; }`;
  const { warnings } = compile(source, { from: "glsl", to: "wgsl", stage: "fragment" });
  assert.deepEqual(
    warnings.map(({ code, line }) => [code, line]),
    [["unlinked-interpolation", 2]],
  );
});

test("compatibility mode takes a flat varying from either vertex", () => {
  const { vertex, fragment } = REACH["a flat varying in compatibility mode"]();
  for (const { code } of [vertex, fragment]) assert.match(code, /@interpolate\(flat, either\)/);
});

test("an output of three components gets a fourth, and the draw's number is a uniform", () => {
  assert.match(REACH["an output of three components"]().fragment.code, /-> @location\(0\) vec4f/);
  assert.match(REACH["several draws"]().vertex.code, /draw\.drawId/);
});

test("text keeps comments, the names of numbers and the letters of a swizzle", () => {
  const { code } = pair(
    "$ vec4 tint;",
    "tint = p;",
    `#define GAMMA 2.2
    out vec4 color;
    // Leaves linear space.
    vec3 encode(vec3 linear) { return pow(linear, vec3(1.0 / GAMMA)); }
    void main() {
      /* Alpha stays. */
      color = vec4(encode(tint.rgb), tint.a);
    }`,
    { comments: true },
  ).fragment;
  assert.match(code, /const GAMMA: f32 = 2\.2;/);
  assert.match(code, /\/\/ Leaves linear space\.\nfn encode/);
  assert.match(code, /\/\/ Alpha stays\.\n.*encode\(tint\.rgb\), tint\.a\)/);
});
