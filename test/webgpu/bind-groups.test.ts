import assert from "node:assert/strict";
import { test } from "node:test";
import { bindGroups, blockBuffer, compile } from "../../src/api/index.js";
import { compiled } from "../reflect/support.js";
import { device, FakeBuffer, FakeHandle, FakeTexture, pipeline, webGlProgram } from "./support.js";

const [buffer, texture, sampler] = [new FakeBuffer(), new FakeTexture(), new FakeHandle("sampler")];
const pair = (label: string) => ({ texture: new FakeHandle(label), sampler });
const OUTPUT = "layout(location = 0) out vec4 color;";

/** What each resource of the output gets, by its name there. */
function bound(program, resources, options?) {
  const { resources: all } = program.reflection;
  const entries = bindGroups(device, pipeline, program, resources, options).flatMap(
    ({ layout, entries }) =>
      entries.map(({ binding, resource }) => [
        all.find((each) => each.group === layout && each.binding === binding).name,
        resource,
      ]),
  );
  return Object.fromEntries(entries);
}

test("a combined sampler is split, and needs no sampler if it is only fetched from", () => {
  const program = webGlProgram(
    "uniform sampler2D map, table, spare;",
    "texture(map, vec2(0)) + texelFetch(table, ivec2(0), 0)",
  );
  const [map, table] = [pair("map"), new FakeHandle("table")];
  const expected = { map: map.texture, map_sampler: sampler, table };
  assert.deepEqual(bound(program, { map, table }), expected);
  assert.deepEqual(
    bound(program, { map, table: { texture: table, sampler }, spare: map }),
    expected,
  );
});

test("arrays of resources take lists, or WebGL's names", () => {
  const program = webGlProgram(
    "struct Layer { sampler2D map; }; uniform Layer layers[2]; uniform sampler2D maps[3]; uniform Block { vec4 v; } blocks[2];",
    "texture(layers[1].map, vec2(0)) + texture(maps[2], vec2(0)) + blocks[1].v",
  );
  const [a, b] = [pair("a"), pair("b")];
  for (const resources of [
    { "layers.map": [b, a], maps: [undefined, a, b], blocks: [undefined, buffer] },
    { "layers[1].map": a, "maps[2]": b, "Block[1]": buffer },
  ]) {
    const { layers_map_1, maps_2, blocks_1 } = bound(program, resources);
    assert.deepEqual([layers_map_1, maps_2, blocks_1], [a.texture, b.texture, { buffer }]);
  }
  assert.throws(() => bound(program, { maps: a }), /'maps' is an array of resources/);
  assert.throws(() => bound(program, { maps: [a, a, a, a] }), /no resource 'maps\[3\]'/);
  assert.throws(() => bound(program, { maps: [a], "maps[0]": a }), /given twice/);
});

test("a block takes a buffer, a range, a blockBuffer or its values", () => {
  const program = webGlProgram("uniform float gain;", "gl_FragCoord * gain", {
    keepConventions: "canvas",
  });
  const Uniforms = blockBuffer(device, program, "Uniforms", { gain: 2 });
  const { uniforms, canvas } = bound(program, { Uniforms, canvas: { height: 480 } });
  assert.equal(uniforms.buffer, Uniforms.buffer);
  assert.deepEqual([...new Float32Array(canvas.buffer.bytes)], [480, 0, 0, 0]);
  const range = { buffer, offset: 256, size: 16 };
  assert.deepEqual(bound(program, { Uniforms: range, canvas: buffer }), {
    uniforms: range,
    canvas: { buffer },
  });
});

test("a texture gets the view that the shader needs", () => {
  const program = compiled(
    `layout(binding = 0) uniform samplerCube sky; layout(binding = 1) uniform sampler2DShadow shade;
     layout(binding = 2, r32f) uniform image2DArray marks; ${OUTPUT}
     void main() { color = texture(sky, vec3(1)) + texture(shade, vec3(0)) + imageLoad(marks, ivec3(0)); imageStore(marks, ivec3(1), color); }`,
    "wgsl",
  );
  const { sky, shade, marks } = bound(program, {
    sky: { texture, sampler },
    shade: { texture: new FakeTexture("depth24plus-stencil8"), sampler },
    marks: texture,
  });
  assert.deepEqual(
    [sky, shade, marks].map((view) => [view.dimension, view.aspect, view.mipLevelCount]),
    [
      ["cube", "all", undefined],
      ["2d", "depth-only", undefined],
      ["2d-array", "all", 1],
    ],
  );
});

test("a sampler that both filters and compares takes two", () => {
  const program = compiled(
    `layout(binding = 0) uniform sampler both[1]; layout(binding = 1) uniform texture2D a;
     layout(binding = 2) uniform texture2D b; ${OUTPUT}
     void main() { color = texture(sampler2D(a, both[0]), vec2(0)) + texture(sampler2DShadow(b, both[0]), vec3(0)); }`,
    "wgsl",
  );
  const comparison = new FakeHandle("comparison");
  const given = bound(program, { a: texture, b: texture, both: [{ sampler, comparison }] });
  for (const { name, type } of program.reflection.resources.filter(
    ({ kind }) => kind === "sampler",
  ))
    assert.equal(given[name], type.comparison ? comparison : sampler);
  assert.throws(
    () => bound(program, { a: texture, b: texture, both: [sampler] }),
    /'both\[0\]' needs { sampler, comparison }, and has no 'comparison'/,
  );
});

test("groups can be made apart, and those in a gap are empty", () => {
  const program = compiled(
    `layout(push_constant) uniform P { vec4 v; } pushed; layout(set = 2, binding = 0) uniform M { vec4 v; } material;
     ${OUTPUT} void main() { color = pushed.v + material.v; }`,
    "wgsl",
  );
  const shape = (...args) =>
    bindGroups(device, pipeline, program, ...args).map(({ layout, entries }) => [
      layout,
      ...entries.map(({ binding }) => binding),
    ]);
  assert.deepEqual(shape({ pushed: buffer, material: buffer }), [[0, 255], [1], [2, 0]]);
  assert.deepEqual(shape({ material: buffer }, { groups: [2] }), [[2, 0]]);
  assert.throws(() => shape({}, { groups: [3] }), /no group 3/);
});

test("resources that share a name go by their blocks' names, or their places", () => {
  const stage = (stage: string, block: string, binding: number, body: string) =>
    compiled(
      `layout(binding = ${binding}) uniform ${block} { vec4 v; } ubo; ${OUTPUT} void main() { ${body} = ubo.v; }`,
      "wgsl",
      { stage },
    );
  const vertex = stage("vertex", "Camera", 0, "gl_Position");
  const binding = (block: string, resources) =>
    bindGroups(
      device,
      pipeline,
      { vertex, fragment: stage("fragment", block, 1, "color") },
      resources,
    )[0].entries.map(({ resource }) => resource.buffer);
  const other = new FakeBuffer({ label: "other" });
  assert.throws(() => binding("Paint", { ubo: buffer }), /named 'ubo'; use Camera or Paint/);
  assert.deepEqual(binding("Paint", { Paint: other, Camera: buffer }), [buffer, other]);
  assert.throws(() => binding("Camera", {}), /no resource is given for '0:0', '0:1'/);
  assert.deepEqual(binding("Camera", { "0:1": other, "0:0": buffer }), [buffer, other]);
});

test("a shader's own 'canvas' keeps its name", () => {
  const program = webGlProgram("uniform sampler2D canvas;", "texture(canvas, gl_FragCoord.xy)", {
    keepConventions: "canvas",
  });
  assert.throws(() => bound(program, { canvas: pair("a") }), /no resource is given for 'Canvas'/);
  assert.deepEqual(bound(program, { canvas: pair("a"), Canvas: buffer }).canvas_1, { buffer });
});

test("entry points that share a binding take a resource under either name", () => {
  const shader = compile(
    `@group(0) @binding(0) var<storage, read_write> a: f32; @group(0) @binding(0) var<storage, read_write> b: u32;
     @compute @workgroup_size(1) fn first() { a = 1; } @compute @workgroup_size(1) fn second() { b = 1; }`,
    { from: "wgsl", to: "wgsl" },
  );
  assert.deepEqual(bound(shader, { b: buffer }), { a: { buffer } });
  assert.throws(
    () => bound(shader, { a: buffer, b: new FakeBuffer() }),
    /shares a binding with 'b'/,
  );
  assert.throws(() => bound(shader, {}, { entryPoints: ["second"] }), /is given for 'b'$/);
  assert.throws(
    () => bound(shader, { a: 1 }),
    /can write to 'a', so it needs a buffer of your own/,
  );
});

test("what is missing, misspelled or of the wrong kind is named", () => {
  const program = webGlProgram(
    "uniform sampler2D albedo; uniform float gain;",
    "gain * texture(albedo, vec2(0))",
  );
  const good = { albedo: pair("a"), Uniforms: buffer };
  const refuses = (resources, message) =>
    assert.throws(() => bound(program, resources), { name: "TypeError", message });
  refuses({}, "no resource is given for 'Uniforms', 'albedo'");
  refuses({ ...good, albido: texture }, "there is no resource 'albido'; did you mean 'albedo'?");
  refuses({ ...good, x: texture }, "there is no resource 'x'; there are Uniforms, albedo");
  refuses({ ...good, gain: 1 }, "'gain' is no resource, but a member of 'Uniforms'");
  refuses(
    { ...good, albedo: texture },
    "'albedo' needs { texture, sampler }, and has no 'sampler'",
  );
  refuses({ ...good, albedo: { texture, smapler: sampler } }, /and no 'smapler'/);
  refuses({ ...good, albedo: { texture, sampler: texture } }, "'albedo' needs a sampler");
  refuses({ ...good, albedo: buffer }, "'albedo' needs a texture");
  refuses({ ...good, Uniforms: texture }, /'Uniforms' needs a buffer/);
  refuses({ ...good, Uniforms: { gian: 1 } }, /in 'Uniforms', the block has no member 'gian'/);
  refuses(new Map(), "the resources must be an object");
  assert.throws(() => bindGroups(device, program, good), /expected a pipeline/);
});
