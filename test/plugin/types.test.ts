// Runs tsc on good and bad uses of what the plugin declares. `npm test` builds the package's types.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Loader } from "../../src/plugin/loader.js";
import { ROOT, Workspace } from "../support/command.js";

const SHADERS = {
  "lit.vert": `#version 300 es
    in vec3 position; in mat2 turn; out vec2 uv;
    uniform Camera { mat4 view; } camera;
    void main() { uv = turn * position.xy; gl_Position = camera.view * vec4(position, 1); }`,
  "lit.frag": `#version 300 es
    precision highp float;
    struct Light { vec3 color; float length; };
    uniform Light lights[2]; uniform float weights[4], gain; uniform bool fog;
    uniform sampler2D map, table, spare, layers[3];
    in vec2 uv; out vec4 color;
    void main() {
      color = gain * texture(map, uv) + texelFetch(table, ivec2(0), 0) + texture(layers[1], uv);
      color.x += gl_FragCoord.y;
    }`,
  "fixed.vert": `#version 450
    layout(location = 0) in vec4 place; layout(binding = 0) uniform A { float a; };
    void main() { gl_Position = place * a; }`,
  "fixed.frag": `#version 450
    layout(location = 0) out vec4 color; layout(push_constant) uniform B { float b; } pushed;
    void main() { color = vec4(pushed.b); }`,
  "sum.wgsl": `
    @id(7) override scale: f32 = 1; override exact = false;
    @group(0) @binding(0) var<storage, read_write> sums: array<f32>;
    @group(0) @binding(1) var<uniform> step: vec2f;
    @compute @workgroup_size(1) fn main() { sums[0] = select(step.x, scale, exact); }`,
};

const WITH_QUERIES = ["lit.frag?link=./lit.vert", "fixed.frag?alone", "sum.wgsl?to=spirv"];

const PRELUDE = `
  import { bindGroupLayouts, bindGroups, blockBuffer, blockWriter, computePipeline, deviceDescriptor, renderPipeline,
    reorderIndices, vertexBufferLayouts, type Resources } from "spirant/reflection";
  import { link, type Reflection } from "spirant";
  import { program } from "./lit.frag";
  import * as vertex from "./fixed.vert";
  import * as fragment from "./fixed.frag";
  import * as sum from "./sum.wgsl";
  import text2, { program as paired, type Camera } from "./lit.frag?link=./lit.vert";
  import * as aliased from "@/lit.frag?link=./lit.vert";
  import * as single from "./fixed.frag?alone";
  import words from "./sum.wgsl?to=spirv";
  import unwritten from "./new.fs";
  declare const device: GPUDevice, pipeline: GPURenderPipeline, buffer: GPUBuffer, i: number;
  declare const texture: GPUTexture, sampler: GPUSampler, stored: Reflection, text: string;
  const targets = ["rgba8unorm"] as const;
  const uniforms = blockBuffer(device, program, "Uniforms");
  const map = { texture, sampler };
  const all = { Uniforms: uniforms, camera: buffer, canvas: { height: 1 }, map, table: texture,
    layers: [undefined, map] } as const;
  const linked = link({ vertex: text, fragment: text }, { from: "glsl", to: "wgsl" });`;

const GOOD = [
  `device.createRenderPipeline(renderPipeline(device, program, { targets, depthStencil: "depth24plus" }))`,
  `renderPipeline(device, program, { targets: [null, { format: "r8unorm", writeMask: 1 }], primitive: { cullMode: "back" } })`,
  `renderPipeline(device, program, { targets, buffers: [{ inputs: ["position", 1], offsets: { turn: 16 } }], formats: { turn: "float16x2" } })`,
  `device.createComputePipeline(computePipeline(device, sum, { constants: { 7: 2, exact: true } }))`,
  `const groups: GPUBindGroup[] = bindGroups(device, pipeline, program, all)`,
  `const named: Resources<typeof program> = { ...all, spare: map, camera: { buffer, offset: 256 } }`,
  `bindGroups(device, pipeline, program.reflection, { ...all, Uniforms: { gain: 1 }, table: texture.createView() })`,
  `bindGroups(device, pipeline, program, { map }, { groups: [0] })`,
  `bindGroups(device, pipeline, { vertex, fragment }, { A: buffer, pushed: { b: 1 } })`,
  `bindGroups(device, pipeline, [vertex.reflection, fragment.reflection], { A: buffer, pushed: buffer })`,
  `bindGroups(device, pipeline, sum, { sums: buffer, step: [1, 2] })`,
  `uniforms.set({ gain: 1, fog: 1, lights: [undefined, { length: 2 }], "lights[0].color": [1, 1, 1] })`,
  "uniforms.set(`lights[${i}].color`, new Float32Array(3))",
  `uniforms.set("weights[0]", [1, 2, 3, 4]); uniforms.set("weights[3]", 1)`,
  `device.queue.writeBuffer(uniforms.buffer, 0, blockWriter(program, "camera").bytes)`,
  `const floats: Float32Array = blockWriter(sum, "sums", new Float32Array(4)).bytes`,
  `device.queue.writeBuffer(buffer, 0, reorderIndices("triangle-fan", 5).indices)`,
  `const plain: Reflection = program.reflection; bindGroupLayouts(program).map((each) => device.createBindGroupLayout(each))`,
  `declare const adapter: GPUAdapter; adapter.requestDevice(deviceDescriptor(program, sum, [stored]))`,
  `blockBuffer(device, paired, "camera", { view: [] } satisfies Camera); blockWriter(aliased.program, "camera")`,
  `blockWriter(single, "pushed").set("b", 1); words.byteLength; text2.trim(); unwritten.trim()`,
  // Without declarations, every name is allowed.
  `renderPipeline(device, linked, { targets, constants: { any: 1 }, formats: { any: "uint8" } })`,
  `bindGroups(device, pipeline, linked, { any: buffer, map, list: [map], values: { a: 1 } })`,
  `bindGroups(device, pipeline, [stored, vertex.reflection], { any: texture })`,
  `blockWriter(stored, text).set(text, [1]); blockBuffer(device, linked, text, { a: [{ b: 1 }] })`,
  `vertexBufferLayouts(JSON.parse(text), { buffers: [{ inputs: [text, 3] }] })`,
];

const BAD = [
  `renderPipeline(device, program, { targets: ["rgba9unorm"] })`,
  `renderPipeline(device, program, { targets, primitive: { cullMode: "left" } })`,
  `renderPipeline(device, program, { targets, buffers: [{ inputs: ["positon"] }] })`,
  `renderPipeline(device, program, { targets, buffers: [{ inputs: [0], offsets: { uv: 0 } }] })`,
  `renderPipeline(device, program, { targets, constants: { scale: 1 } })`,
  `vertexBufferLayouts(vertex, { formats: { position: "unorm8x4" } })`,
  `computePipeline(device, sum, { constants: { scales: 1 } })`,
  `computePipeline(device, sum, { constants: { scale: true } })`,
  `bindGroups(device, pipeline, program, { ...all, mop: map })`,
  `bindGroups(device, pipeline, program, { ...all, map: undefined })`,
  `bindGroups(device, pipeline, program, { ...all, map: texture })`,
  `bindGroups(device, pipeline, program, { ...all, map: { texture, sampler: texture } })`,
  `bindGroups(device, pipeline, program, { ...all, table: buffer })`,
  `bindGroups(device, pipeline, program, { ...all, camera: texture })`,
  `bindGroups(device, pipeline, program, { ...all, layers: [map] })`,
  `bindGroups(device, pipeline, program, { ...all, layers: [map, map, map, map] })`,
  `bindGroups(device, pipeline, program, { ...all, canvas: { width: 1 } })`,
  `bindGroups(device, pipeline, program, { mop: map }, { groups: [0] })`,
  `bindGroups(device, pipeline, { vertex, fragment }, { A: buffer })`,
  `bindGroups(device, pipeline, sum, { sums: [1], step: buffer })`,
  `bindGroups(device, pipeline, sum, { sums: buffer, step: [1, 2, 3] })`,
  `blockWriter(program, "map")`,
  `blockBuffer(device, program, "camera", { gain: 1 })`,
  `uniforms.set({ gian: 1 })`,
  `uniforms.set({ "lights[0].colour": [1, 1, 1] })`,
  `uniforms.set({ lights: [{ color: [1, 1] }] })`,
  `uniforms.set("lights[0].colour", [1, 1, 1])`,
  `uniforms.set("lights[0].color", 1)`,
  `uniforms.set("gain", "1")`,
  `blockWriter(paired, "camra")`,
  `blockWriter(aliased.program, "camra")`,
  `blockWriter(single, "pushed").set("c", 1)`,
  `words.trim()`,
];

const WEBGPU_TYPES = {
  "TypeScript's own": { lib: ["es2022", "dom"], types: [] },
  "@webgpu/types'": { lib: ["es2022", "dom"], types: ["@webgpu/types"], skipLibCheck: true },
};

for (const [name, options] of Object.entries(WEBGPU_TYPES)) {
  test(`with ${name} types for WebGPU, tsc refuses the bad uses and no others`, async () => {
    const compilerOptions = { strict: true, noEmit: true, module: "preserve", ...options };
    compilerOptions.types = [...compilerOptions.types, "spirant/client"];
    const lines = [...PRELUDE.split("\n"), ...GOOD, ...BAD];
    const workspace = new Workspace({
      ...SHADERS,
      "main.ts": lines.join("\n"),
      "tsconfig.json": JSON.stringify({ compilerOptions, include: ["."] }),
    });
    mkdirSync(workspace.path("node_modules"));
    symlinkSync(ROOT, workspace.path("node_modules/spirant"), "junction");
    symlinkSync(
      join(ROOT, "node_modules/@webgpu"),
      workspace.path("node_modules/@webgpu"),
      "junction",
    );
    const loader = new Loader({ keepConventions: "canvas" });
    for (const shader of [...Object.keys(SHADERS), ...WITH_QUERIES]) {
      const [name, query = ""] = shader.split("?");
      const { diagnostics } = await loader.load(
        { fileName: workspace.path(name), query },
        async () => undefined,
      );
      assert.deepEqual(diagnostics, []);
    }
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const { stdout } = workspace.run(process.execPath, [tsc, "--skipDefaultLibCheck"]);
    const refused = Array.from(stdout.matchAll(/^(\S+)\((\d+),\d+\): error.*/gm), (match) =>
      match[1] === "main.ts" ? lines[Number(match[2]) - 1] : match[0],
    );
    assert.deepEqual([...new Set(refused)], BAD, stdout);
  });
}
