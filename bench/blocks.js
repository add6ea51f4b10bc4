// Times the writers of blocks beside webgpu-utils' setters, on the same values and the same bytes.
import assert from "node:assert/strict";
import { reflect } from "spirant";
import { blockWriter, writeBlock } from "spirant/reflection";

// webgpu-utils expects these globals of a browser. No case here uses either.
globalThis.GPUShaderStage ??= {};
globalThis.Float16Array ??= class extends Uint16Array {};
const { makeShaderDataDefinitions, makeStructuredView, setStructuredValues } =
  await import("webgpu-utils");

const ROUNDS = 200;
const CALLS = 1000;

const SOURCE = `
  struct Light { position: vec3f, range: f32, color: vec4f }
  struct Material { tint: vec4f, roughness: f32, metallic: f32, flags: u32 }
  struct Camera { model: mat4x4f, view: mat4x4f, projection: mat4x4f, eye: vec3f, time: f32 }
  struct Lighting { count: i32, ambient: vec3f, lights: array<Light, 8> }
  struct Skin { bones: array<mat4x4f, 64> }
  @group(0) @binding(0) var<uniform> material: Material;
  @group(0) @binding(1) var<uniform> camera: Camera;
  @group(0) @binding(2) var<uniform> lighting: Lighting;
  @group(0) @binding(3) var<uniform> skin: Skin;
  @compute @workgroup_size(1) fn main() {}`;

const numbers = (length) => Array.from({ length }, (_, i) => i / 8 + 0.3);
const floats = (length) => Float32Array.from(numbers(length));
const cameraOf = (list) => ({
  model: list(16),
  view: list(16),
  projection: list(16),
  eye: list(3),
  time: 1.5,
});
const light = () => ({ position: numbers(3), range: 9.5, color: numbers(4) });

const CASES = [
  ["A material", "material", { tint: numbers(4), roughness: 0.5, metallic: 1, flags: 3 }],
  ["One number", "camera", { time: 2.5 }],
  ["Three matrices, as typed arrays", "camera", cameraOf(floats)],
  ["Three matrices, as arrays", "camera", cameraOf(numbers)],
  ["Eight lights", "lighting", { count: 8, ambient: numbers(3), lights: numbers(8).map(light) }],
  ["64 bones in one typed array", "skin", { bones: floats(64 * 16) }],
];

const reflection = reflect(SOURCE, { from: "wgsl" });
const { uniforms } = makeShaderDataDefinitions(SOURCE);

/** For each way to write: the function, and the bytes that it fills. */
function writersOf(name) {
  const block = reflection.resources.find((resource) => resource.name === name);
  const writer = blockWriter(reflection, name);
  const view = makeStructuredView(uniforms[name]);
  const [ours, theirs] = [0, 1].map(() => new ArrayBuffer(block.type.size));
  return {
    blockWriter: [(values) => writer.set(values), writer.bytes],
    writeBlock: [(values) => writeBlock(block, values, ours), ours],
    makeStructuredView: [(values) => view.set(values), view.arrayBuffer],
    setStructuredValues: [(values) => setStructuredValues(uniforms[name], values, theirs), theirs],
  };
}

const runs = CASES.flatMap(([title, name, values]) => {
  const writers = Object.entries(writersOf(name));
  return writers.map(([way, [write, bytes]]) => {
    write(values);
    assert.deepEqual(bytes, writers[0][1][1], `${way} writes other bytes for ${name}`);
    return { title, way, write, values };
  });
});

// Each round takes every case in turn, as a frame does, so no writer is tuned to one shape.
const nanoseconds = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const { title, way, write, values } of runs) {
    const start = performance.now();
    for (let i = 0; i < CALLS; i++) write(values);
    const time = Math.round(((performance.now() - start) * 1e6) / CALLS);
    const row = (nanoseconds[title] ??= {});
    row[way] = Math.min(row[way] ?? Infinity, time);
  }
}
console.log(`Nanoseconds a call, the least of ${ROUNDS} rounds`);
console.table(nanoseconds);
