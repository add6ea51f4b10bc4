// WebGPU in Node: Dawn, on lavapipe. Importing this file closes the device after the last test.
import assert from "node:assert/strict";
import { after } from "node:test";
import { create, globals } from "webgpu";
import { useLavapipe } from "./references.js";

async function open() {
  useLavapipe();
  Object.assign(globalThis, globals);
  const gpu = create(["backend=vulkan"]);
  const adapter = await gpu.requestAdapter();
  assert.ok(adapter, "Dawn found no adapter");
  const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
  // Dawn shuts down once `gpu` is collected, so it is kept for as long as the device.
  return { gpu, device };
}

let opened: ReturnType<typeof open> | undefined;

after(async () => {
  (await opened)?.device.destroy();
  opened = undefined;
});

/** One device for the whole test file, with every feature that the adapter has. */
export const dawnDevice = async () => (await (opened ??= open())).device;

/** Runs `work`, and fails if the device finds any of it invalid. */
export async function validated<T>(work: (device: GPUDevice) => T): Promise<T> {
  const device = await dawnDevice();
  device.pushErrorScope("validation");
  const result = work(device);
  const error = await device.popErrorScope();
  if (error) assert.fail(`Dawn: ${error.message}`);
  return result;
}

/** Fails with Tint's message unless it accepts the WGSL. */
export const shaderModule = (code: string) =>
  validated((device) => device.createShaderModule({ code }));

/** What a buffer with COPY_SRC usage holds once the work submitted so far is done. */
export async function readBuffer(buffer: GPUBuffer): Promise<ArrayBuffer> {
  const copy = await validated((device) => {
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    const target = device.createBuffer({ size: buffer.size, usage });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, target, 0, buffer.size);
    device.queue.submit([encoder.finish()]);
    return target;
  });
  await copy.mapAsync(GPUMapMode.READ);
  const bytes = copy.getMappedRange().slice(0);
  copy.destroy();
  return bytes;
}

export interface Binding {
  data: ArrayBuffer | ArrayBufferView;
  /** Default: "storage". */
  type?: GPUBufferBindingType;
}

/**
 * Dispatches a compute shader over buffers at group 0, each at the binding that is its index, and
 * gives what they then hold. The shader need not use them all.
 */
export async function dispatch(
  code: string,
  bindings: Binding[],
  { entryPoint = undefined, constants = {}, workgroups = 1 } = {},
): Promise<ArrayBuffer[]> {
  const module = await shaderModule(code);
  const buffers = await validated((device) => {
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffers = bindings.map(({ data }) => {
      const usage = STORAGE | UNIFORM | COPY_SRC | COPY_DST;
      const buffer = device.createBuffer({ size: data.byteLength, usage });
      device.queue.writeBuffer(buffer, 0, data);
      return buffer;
    });
    const layout = device.createBindGroupLayout({
      entries: bindings.map(({ type = "storage" }, binding) => ({
        binding,
        visibility: GPUShaderStage.COMPUTE,
        buffer: { type },
      })),
    });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint, constants },
    });
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(workgroups);
    pass.end();
    device.queue.submit([encoder.finish()]);
    return buffers;
  });
  const contents: ArrayBuffer[] = [];
  for (const buffer of buffers) {
    contents.push(await readBuffer(buffer));
    buffer.destroy();
  }
  return contents;
}

const COVER = `@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i / 2) * 4 - 1, f32(i % 2) * 4 - 1, 0, 1);
}`;

/**
 * Runs a fragment shader over a row of pixels, and gives the four floats of each in the last of its
 * targets. `resources` are those of group 0, by binding.
 */
export async function shade(code: string, { resources = {}, width = 1, targets = 1 } = {}) {
  const [vertex, fragment] = [await shaderModule(COVER), await shaderModule(code)];
  const buffer = await validated((device) => {
    const format = "rgba32float";
    const pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: { module: vertex },
      fragment: { module: fragment, targets: new Array(targets).fill({ format }) },
    });
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const textures = Array.from({ length: targets }, () =>
      device.createTexture({ size: [width, 1], format, usage }),
    );
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: textures.map((texture) => ({
        view: texture.createView(),
        loadOp: "clear",
        storeOp: "store",
      })),
    });
    pass.setPipeline(pipeline);
    const entries = Object.entries(resources).map(([at, resource]) => ({ binding: +at, resource }));
    if (entries.length > 0)
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
    pass.draw(3);
    pass.end();
    const { COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = device.createBuffer({ size: 16 * width, usage: COPY_SRC | COPY_DST });
    encoder.copyTextureToBuffer({ texture: textures.at(-1) }, { buffer }, [width, 1]);
    device.queue.submit([encoder.finish()]);
    return buffer;
  });
  return [...new Float32Array(await readBuffer(buffer))];
}

/** A square texture of one byte a channel. Each level is a list of its red values, row by row. */
export async function textureOf(format: GPUTextureFormat, levels: number[][]) {
  return validated((device) => {
    const side = Math.sqrt(levels[0].length);
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const mipLevelCount = levels.length;
    const texture = device.createTexture({ size: [side, side], format, usage, mipLevelCount });
    levels.forEach((reds, mipLevel) => {
      const size = side >> mipLevel;
      const bytes = new Uint8Array(reds.flatMap((red) => [red, 0, 0, 1]));
      device.queue.writeTexture({ texture, mipLevel }, bytes, { bytesPerRow: 4 * size }, [
        size,
        size,
      ]);
    });
    return texture.createView();
  });
}
