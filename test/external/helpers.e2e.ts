// Pipelines and bind groups from the helpers, run on Dawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bindGroups,
  blockBuffer,
  compile,
  computePipeline,
  link,
  renderPipeline,
} from "../../src/api/index.js";
import { readBuffer, validated } from "../support/dawn.js";

/** `resourcesFor` gives all but `results`, a buffer of floats whose contents come back. */
async function run(shader, count: number, options, resourcesFor) {
  const buffer = await validated((device) => {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    const results = device.createBuffer({ size: 4 * count, usage });
    const pipeline = device.createComputePipeline(computePipeline(device, shader, options));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    bindGroups(device, pipeline, shader, { results, ...resourcesFor(device) }).forEach((group, i) =>
      pass.setBindGroup(i, group),
    );
    pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return results;
  });
  return [...new Float32Array(await readBuffer(buffer))];
}

/** Of one texel a layer. */
function textureOf(device: GPUDevice, ...reds: number[]) {
  const size = [1, 1, reds.length];
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size, format: "r32float", usage });
  device.queue.writeTexture(
    { texture },
    Float32Array.from(reds),
    { bytesPerRow: 4, rowsPerImage: 1 },
    size,
  );
  return texture;
}

test("each of Vulkan's kinds of resource arrives under its own name", async () => {
  const shader = compile(
    `#version 450
     struct Light { vec3 color; };
     layout(constant_id = 5) const float type = 0;
     layout(push_constant) uniform Pushed { float first; vec2 second; } pushed;
     layout(binding = 0) buffer Results { float at[]; } results;
     layout(binding = 1) uniform Scene { mat2 turn; Light lights[2]; float weights[3]; };
     layout(binding = 2) readonly buffer List { float list[]; };
     layout(set = 2, binding = 0) uniform sampler2D maps[2];
     layout(set = 2, binding = 1) uniform samplerCube sky;
     void main() {
       float all[] = {type, pushed.second.y, turn[1].x, lights[1].color.z, weights[2], list.length(),
         textureLod(maps[0], vec2(0), 0).x, textureLod(maps[1], vec2(0), 0).x, textureLod(sky, vec3(0, -1, 0), 0).x};
       for (int i = 0; i < all.length(); i++) results.at[i] = all[i];
     }`,
    { from: "glsl", to: "wgsl", stage: "compute" },
  );
  const options = { constants: { type: 1 }, unfilterable: ["maps", "sky"] };
  const results = await run(shader, 9, options, (device) => {
    const sampled = (...reds) => ({
      texture: textureOf(device, ...reds),
      sampler: device.createSampler(),
    });
    const Scene = blockBuffer(device, shader, "Scene", { turn: [0, 0, 3, 0] });
    Scene.set({ "lights[1].color": [0, 0, 4], "weights[0]": [0, 0, 5] });
    return {
      pushed: { second: [0, 2] },
      Scene,
      List: { list: new Float32Array(6) },
      maps: [sampled(7), sampled(8)],
      sky: sampled(0, 0, 0, 9, 0, 0),
    };
  });
  assert.deepEqual(results, [1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test("so do HLSL's globals, and a sampler that was moved", async () => {
  const shader = compile(
    `float gain; Texture2D map : register(t1); SamplerState nearest : register(s1);
     RWStructuredBuffer<float> results : register(u2);
     [numthreads(1, 1, 1)] void main() { results[0] = gain * map.SampleLevel(nearest, 0, 0).x; }`,
    { from: "hlsl", to: "wgsl", stage: "compute" },
  );
  const results = await run(shader, 1, { unfilterable: ["map"] }, (device) => ({
    $Globals: { gain: 3 },
    map: textureOf(device, 5),
    nearest: device.createSampler(),
  }));
  assert.deepEqual(results, [15]);
});

test("so do views of one buffer, texel buffers, and integers of other widths", async () => {
  const shader = compile(
    `#version 450
     #extension GL_EXT_shader_explicit_arithmetic_types : require
     layout(binding = 0) buffer Results { float at[]; } results;
     layout(binding = 1) uniform Wide { vec4 wide[4]; };
     layout(binding = 1) uniform Short { float first; } brief;
     layout(binding = 2) readonly buffer Odd { int64_t large; uint8_t small[]; };
     layout(binding = 3) uniform samplerBuffer texels;
     void main() {
       float all[] = {wide[0].x + wide[3].w, brief.first, float(large >> 40), small[2], texelFetch(texels, 1).y};
       for (int i = 0; i < all.length(); i++) results.at[i] = all[i];
     }`,
    { from: "glsl", to: "wgsl", stage: "compute", storageFormats: { texels: "rgba32float" } },
  );
  const results = await run(shader, 5, {}, () => ({
    brief: { first: 1 },
    Odd: { large: -2n << 40n, small: [0, 0, 3] },
    texels: Float32Array.of(0, 0, 0, 0, 0, 4, 0, 0),
  }));
  assert.deepEqual(results, [1, 1, -2, 3, 4]);
});

test("WebGL's points are drawn with their size, from its own vertex data", async () => {
  const program = link(
    {
      vertex:
        "attribute float x; void main() { gl_Position = vec4(x, 0, 0, 1); gl_PointSize = 2.0; }",
      fragment: "void main() { gl_FragColor = vec4(gl_PointCoord.x); }",
    },
    { from: "glsl", to: "wgsl", points: true, keepConventions: "texture" },
  );
  const pixels = await validated((device) => {
    const primitive = { topology: "point-list", cullMode: "front" };
    const pipeline = device.createRenderPipeline(
      renderPipeline(device, program, { targets: ["r32float"], primitive }),
    );
    const { COPY_DST, COPY_SRC, VERTEX } = GPUBufferUsage;
    const buffer = device.createBuffer({ size: 32, usage: COPY_DST | COPY_SRC | VERTEX });
    device.queue.writeBuffer(buffer, 0, Float32Array.of(-0.75, 0.5));
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size: [8, 1], format: "r32float", usage });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroups(device, pipeline, program, { draw: { viewport: [8, 1] } })[0]);
    pass.setVertexBuffer(0, buffer);
    pass.draw(6, 2);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer }, [8, 1]);
    device.queue.submit([encoder.finish()]);
    return buffer;
  });
  assert.deepEqual(
    [...new Float32Array(await readBuffer(pixels))],
    [0.25, 0.75, 0, 0, 0, 0.25, 0.75, 0],
  );
});
