// What the host relies on survives every route, and the optimizer.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bindGroupLayouts,
  compile,
  link,
  reflect,
  vertexBufferLayouts,
  writeBlock,
} from "../../src/api/index.js";
import { seeded } from "../support/random.js";

/** A declaration, and an `f32` that is read from it. `$` is its name. */
const RESOURCES = [
  ["var<uniform> $: vec4f", "$.y"],
  ["var<storage> $: array<f32>", "$[1]"],
  ["var<storage, read_write> $: array<f32>", "f32(arrayLength(&$))"],
  ["var $: texture_2d<f32>", "textureLoad($, vec2i(), 0).x"],
  ["var $: texture_2d<f32>", "textureSampleLevel($, plain, vec2f(), 0).x"],
  ["var $: texture_2d_array<u32>", "f32(textureNumLayers($))"],
  ["var $: texture_depth_2d", "textureSampleLevel($, plain, vec2f(), 0)"],
  ["var $: texture_depth_cube", "f32(textureDimensions($).x)"],
  ["var $: texture_depth_2d", "textureSampleCompareLevel($, comparing, vec2f(), 0.5)"],
  ["var $: texture_multisampled_2d<i32>", "f32(textureNumSamples($))"],
  ...["read", "write", "read_write"].map((access) => [
    `var $: texture_storage_2d<r32float, ${access}>`,
    "f32(textureDimensions($).x)",
  ]),
];

/** Only the first of them matters to the result. */
const USES = [
  (value: string) => `sum += ${value};`,
  (value: string) => `_ = ${value};`,
  (value: string) => `if false { sum += ${value}; }`,
  (value: string) => `{ let unread = ${value}; }`,
  () => "",
];

const INTERPOLATIONS = [
  "flat",
  "flat, either",
  "linear",
  "perspective, centroid",
  "linear, sample",
];

function randomShader(seed: number) {
  const below = seeded(seed);
  const pick = (list) => list[below(list.length)];
  const resources = Array.from({ length: 6 }, (_, i) =>
    pick(RESOURCES).map((text) => text.replace("$", `r${i}`)),
  );
  const inputs = [0, 2, 5].map(
    (at) => `@location(${at}) @interpolate(${pick(INTERPOLATIONS)}) in${at}: f32`,
  );
  const values = [...resources.map(([, value]) => value), "in0", "in2", "in5", "gain"];
  return `@id(3) override gain = 2.0;
    @group(1) @binding(0) var plain: sampler; @group(1) @binding(1) var comparing: sampler_comparison;
    @group(1) @binding(2) var shadows: texture_depth_2d;
    ${resources.map(([declaration], i) => `@group(0) @binding(${i}) ${declaration};`).join("\n")}
    @fragment fn ${pick(["main", "workgroup", "shade", "step"])}(${inputs}) -> @location(1) f32 {
      // SPIR-V has one type of sampler, so there only a use can say that one compares.
      var sum = textureSampleCompare(shadows, comparing, vec2f(), 0.5);
       ${values.map((value) => pick(USES)(value)).join("\n")} return sum;
    }`;
}

const interfaceOf = (reflection) => ({
  groups: bindGroupLayouts(reflection),
  used: reflection.resources.filter(({ usedBy }) => usedBy.length > 0).map(({ name }) => name),
  entryPoints: reflection.entryPoints.map(({ name, inputs, outputs }) => ({
    name,
    inputs: inputs.map(({ location, interpolation, sampling }) => [
      location,
      interpolation,
      sampling,
    ]),
    outputs: outputs.map(({ location }) => location),
  })),
  overrides: reflection.overrides.map(({ name, id, default: value }) => [name, id, value]),
});

/** Code whose dead samplings are gone asks less of textures and samplers, which no host minds. */
const loosely = (found) => JSON.parse(JSON.stringify(found).replace(/unfilterable-|non-/g, ""));

const toWgsl = (input, options) => compile(input, { from: "wgsl", to: "wgsl", ...options });

test("random WGSL keeps its interface, optimized or not, directly and through SPIR-V", () => {
  for (let seed = 0; seed < 60; seed++) {
    const source = randomShader(seed);
    const wanted = interfaceOf(reflect(source, { from: "wgsl" }));
    for (const optimize of [false, true]) {
      const direct = toWgsl(source, { optimize });
      const spirv = toWgsl(source, { to: "spirv", optimize });
      const back = toWgsl(spirv.code, { from: "spirv" });
      assert.deepEqual(interfaceOf(direct.reflection), wanted, source);
      for (const { code } of [direct, back])
        assert.deepEqual(
          loosely(interfaceOf(reflect(code, { from: "wgsl" }))),
          loosely(wanted),
          code,
        );
      assert.deepEqual(interfaceOf(spirv.reflection), wanted, source);
      assert.equal(direct.code.split("either").length, source.split("either").length);
    }
  }
});

test("immediate data, the depth mode and the size of subgroups stay in WGSL", () => {
  const { code, reflection } =
    toWgsl(`enable subgroups, subgroup_size_control; var<immediate> depth: f32;
    @fragment fn a() -> @builtin(frag_depth, less) f32 { return depth; }
    @compute @workgroup_size(32) @subgroup_size(16) fn b() {}`);
  assert.match(code, /^var<immediate> depth: f32;[^]*frag_depth, less[^]*@subgroup_size\(16u?\)/m);
  assert.deepEqual(bindGroupLayouts(reflection), []);
});

for (const optimize of [false, true]) {
  test(`vertex buffers follow the declared inputs by their names${optimize ? ", optimized" : ""}`, () => {
    const { reflection } = compile(
      `#version 300 es\nin vec3 position, normal; in vec2 target; in mat4 model;
      void main() { gl_Position = model * vec4(position, target.x); }`,
      { from: "glsl", to: "wgsl", stage: "vertex", optimize },
    );
    const [vertices, instances] = vertexBufferLayouts(reflection, {
      buffers: [
        { inputs: ["position", "normal", "target"] },
        { inputs: ["model"], stepMode: "instance" },
      ],
    });
    const offsets = ({ attributes }) => attributes.map(({ offset }) => offset);
    assert.deepEqual(offsets(vertices), [0, 12, 24]);
    assert.deepEqual(offsets(instances), [0, 16, 32, 48]);
    assert.equal(vertexBufferLayouts(reflection)[0].arrayStride, 96);
    const [position, , target] = reflection.entryPoints[0].inputs;
    assert.deepEqual([position.name, target.sourceName], ["position", "target"]);
  });
}

test("a uniform's initializer is in a new buffer until it is replaced", () => {
  const { reflection } = link(
    {
      vertex: "#version 330\nuniform float scale = 3.0; void main() { gl_Position = vec4(scale); }",
      fragment:
        "#version 330\nuniform vec2 tint = vec2(1, 2); out vec2 c; void main() { c = tint; }",
    },
    { from: "glsl", to: "wgsl", dialect: "opengl" },
  );
  const floats = (values) => [...new Float32Array(writeBlock(reflection.resources[0], values))];
  assert.deepEqual(floats({}), [3, 0, 1, 2]);
  assert.deepEqual(floats({ scale: 5 }), [5, 0, 1, 2]);
});

test("an image that is read and written without a format has room for every channel", () => {
  const { code } = compile(
    "RWTexture2D<float2> flow; [numthreads(1, 1, 1)] void main() { flow[uint2(1, 1)] += 1; }",
    { from: "hlsl", to: "wgsl", stage: "compute" },
  );
  assert.match(code, /texture_storage_2d<rgb?a?32float, read_write>/);
});

test("an entry point keeps a name that is an access mode", () => {
  const { code } = toWgsl(
    "@group(0) @binding(0) var<storage> x: f32; @fragment fn read() -> @location(0) f32 { return x; }",
  );
  assert.equal(reflect(code, { from: "wgsl" }).entryPoints[0].name, "read");
});
