import assert from "node:assert/strict";
import { test } from "node:test";
import { bindGroupLayouts, vertexBufferLayouts } from "../../src/api/reflection-helpers.js";
import { fields, ofGlsl } from "../reflect/support.js";

const CAMERA = "layout(set = 2, binding = 0) uniform Camera { mat4 view; } camera;";

const vertex = () =>
  ofGlsl(
    `${CAMERA}
     layout(location = 1) in vec4 color;
     layout(location = 0) in vec3 position;
     layout(location = 2) in mat2 model;
     layout(location = 5) in uint id;
     void main() { gl_Position = camera.view[gl_VertexIndex] + color; }`,
    "vertex",
  );

const fragment = () =>
  ofGlsl(`#extension GL_EXT_samplerless_texture_functions : require
    ${CAMERA}
    layout(binding = 4) uniform texture2D albedo;
    layout(binding = 5) uniform sampler smoothly;
    layout(binding = 1) uniform texture2D table;
    layout(binding = 2, r32ui) uniform writeonly uimage2D marks;
    layout(binding = 3) readonly buffer Lights { vec4 lights[]; };
    layout(set = 3, binding = 0) buffer Spare { float spare; };
    layout(location = 0) out vec4 color;
    void main() {
      color = texture(sampler2D(albedo, smoothly), vec2(0)) + texelFetch(table, ivec2(0), 0);
      color += lights[0] + camera.view[0];
      imageStore(marks, ivec2(0), uvec4(1));
    }`);

const texture = (sampleType) => ({ sampleType, viewDimension: "2d", multisampled: false });

test("stages share bind group layouts, with empty groups in the gaps", () => {
  assert.deepEqual(bindGroupLayouts([vertex(), fragment()]), [
    {
      entries: [
        { binding: 1, visibility: 2, texture: texture("unfilterable-float") },
        {
          binding: 2,
          visibility: 2,
          storageTexture: { access: "write-only", format: "r32uint", viewDimension: "2d" },
        },
        { binding: 3, visibility: 2, buffer: { type: "read-only-storage" } },
        { binding: 4, visibility: 2, texture: texture("float") },
        { binding: 5, visibility: 2, sampler: { type: "filtering" } },
      ],
    },
    { entries: [] },
    { entries: [{ binding: 0, visibility: 3, buffer: { type: "uniform" } }] },
  ]);
});

test("options add what a shader cannot say", () => {
  const options = { unused: true, dynamicOffsets: ["camera"], unfilterable: ["albedo"] };
  const groups = bindGroupLayouts(fragment(), options);
  assert.deepEqual(groups[0].entries.slice(3), [
    { binding: 4, visibility: 2, texture: texture("unfilterable-float") },
    { binding: 5, visibility: 2, sampler: { type: "non-filtering" } },
  ]);
  assert.equal(groups[2].entries[0].buffer.hasDynamicOffset, true);
  assert.deepEqual(groups[3].entries, [{ binding: 0, visibility: 0, buffer: { type: "storage" } }]);
  assert.throws(
    () => bindGroupLayouts(fragment(), { unfilterable: ["albido"] }),
    /no resource 'albido'/,
  );
});

test("what WebGPU cannot bind is refused", () => {
  const using = (declaration: string, use: string) =>
    ofGlsl(`${declaration} layout(location = 0) out vec4 color; void main() { color = ${use}; }`);
  const combined = using("layout(binding = 0) uniform sampler2D map;", "texture(map, vec2(0))");
  assert.throws(() => bindGroupLayouts(combined), /'map'.*combined-sampler.*compile to WGSL/);
  const clashing = using("layout(set = 2, binding = 0) buffer Other { vec4 x; };", "x");
  assert.throws(() => bindGroupLayouts([vertex(), clashing]), /'Other'.*group 2, binding 0/);
  assert.throws(() => bindGroupLayouts({ version: 2 }), /version 1/);
});

const attributes = (layout) => fields(layout.attributes, "shaderLocation", "offset", "format");

test("vertex inputs are interleaved in order of location, a matrix by its columns", () => {
  const [layout, ...others] = vertexBufferLayouts(vertex());
  assert.deepEqual([layout.arrayStride, layout.stepMode, others], [48, "vertex", []]);
  assert.deepEqual(attributes(layout), [
    "0 0 float32x3",
    "1 12 float32x4",
    "2 28 float32x2",
    "3 36 float32x2",
    "5 44 uint32",
  ]);
  assert.deepEqual(fields(vertexBufferLayouts(vertex(), { buffers: "separate" }), "arrayStride"), [
    "12",
    "16",
    "16",
    "4",
  ]);
});

test("buffers and formats can be chosen, and stay aligned", () => {
  const [first, second] = vertexBufferLayouts(vertex(), {
    buffers: [{ inputs: ["id", "color", 0] }, { inputs: ["model"], stepMode: "instance" }],
    formats: { id: "uint8", 1: "unorm8x4" },
  });
  assert.deepEqual(attributes(first), ["5 0 uint8", "1 4 unorm8x4", "0 8 float32x3"]);
  assert.deepEqual([first.arrayStride, second.arrayStride, second.stepMode], [20, 16, "instance"]);
});

test("a wrong vertex layout is refused", () => {
  const refuses = (options, message) =>
    assert.throws(() => vertexBufferLayouts(vertex(), options), message);
  refuses({ buffers: [{ inputs: ["position"] }] }, /'color' must be in one buffer, and is in 0/);
  refuses({ formats: { colour: "unorm8x4" } }, /no vertex input 'colour'/);
  refuses({ formats: { color: "unorm8x3" } }, /not a vertex format/);
  refuses({ buffer: "separate" }, /unknown option/);
  assert.throws(() => vertexBufferLayouts(fragment()), /no vertex entry point/);
});

test("a stride and offsets can be given, as to vertexAttribPointer", () => {
  const layoutOf = (placing) =>
    vertexBufferLayouts(vertex(), {
      buffers: [{ inputs: ["color", "model", "id"], ...placing }],
    })[0];
  const padded = layoutOf({ arrayStride: 64, offsets: { color: 32, model: 4 } });
  assert.deepEqual(attributes(padded), [
    "1 32 float32x4",
    "2 4 float32x2",
    "3 12 float32x2",
    "5 20 uint32",
  ]);
  assert.equal(padded.arrayStride, 64);
  assert.equal(layoutOf({ offsets: { 1: 32, model: 4 } }).arrayStride, 48);
  assert.equal(layoutOf({ arrayStride: 0 }).arrayStride, 0);
  assert.throws(() => layoutOf({ arrayStride: 32 }), /'id' ends at byte 36, past the stride of 32/);
  assert.throws(() => layoutOf({ arrayStride: 38 }), /multiple of 4, not 38/);
  assert.throws(
    () => layoutOf({ offsets: { id: 34 } }),
    /'id' needs an offset that is a multiple of 4/,
  );
  assert.throws(() => layoutOf({ offsets: { position: 0 } }), /no vertex input 'position'/);
});
