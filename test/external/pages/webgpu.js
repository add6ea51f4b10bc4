import { bindGroupLayouts, vertexBufferLayouts, writeBlock } from "../../../dist/index.js";
import { LEVELS, SIZE, TEXTURE_SIZE, vertices } from "./scene.js";

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice();

function bufferOf(bytes, usage) {
  const buffer = device.createBuffer({
    size: bytes.byteLength,
    usage: usage | GPUBufferUsage.COPY_DST,
  });
  device.queue.writeBuffer(buffer, 0, bytes);
  return buffer;
}

/** The bytes of a block, from the values that it has members for. */
export function bytesOf(block, values) {
  return writeBlock(
    block,
    Object.fromEntries(block.type.members.map(({ name }) => [name, values[name]])),
  );
}

function supply(resource, values) {
  if (resource.kind === "uniform-buffer")
    return { buffer: bufferOf(bytesOf(resource, values), GPUBufferUsage.UNIFORM) };
  if (resource.kind === "sampler") {
    return device.createSampler({
      magFilter: "linear",
      minFilter: "linear",
      mipmapFilter: "linear",
      addressModeU: "repeat",
      addressModeV: "repeat",
    });
  }
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({
    size: [TEXTURE_SIZE, TEXTURE_SIZE],
    format: "rgba8unorm",
    mipLevelCount: LEVELS.length,
    usage,
  });
  LEVELS.forEach(({ size, bytes }, mipLevel) =>
    device.queue.writeTexture({ texture, mipLevel }, bytes, { bytesPerRow: 4 * size }, [
      size,
      size,
    ]),
  );
  return texture.createView();
}

/** All of it comes from the reflection. It is rejected if WebGPU finds it invalid. */
export function pipelineOf({ vertex, fragment, reflection }, { frontFace, buffers } = {}) {
  const groups = bindGroupLayouts(reflection).map((group) => device.createBindGroupLayout(group));
  return device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: groups }),
    vertex: {
      module: device.createShaderModule({ code: vertex.code }),
      buffers: buffers ?? vertexBufferLayouts(reflection),
    },
    fragment: {
      module: device.createShaderModule({ code: fragment.code }),
      targets: [{ format: "rgba8unorm" }],
    },
    primitive: { frontFace },
    depthStencil: { format: "depth24plus", depthWriteEnabled: true, depthCompare: "less" },
  });
}

/** Gives the rows from the first in memory on. */
export async function drawWithWebGpu(program, { values, near, frontFace }) {
  const attributes = [
    { shaderLocation: 0, offset: 0, format: "float32x3" },
    { shaderLocation: 1, offset: 12, format: "float32x2" },
  ];
  const pipeline = await pipelineOf(program, {
    frontFace,
    buffers: [{ arrayStride: 20, attributes }],
  });
  device.pushErrorScope("validation");
  const [color, depth] = ["rgba8unorm", "depth24plus"].map((format) =>
    device.createTexture({
      size: [SIZE, SIZE],
      format,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
    }),
  );
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: color.createView(), loadOp: "clear", storeOp: "store" }],
    depthStencilAttachment: {
      view: depth.createView(),
      depthClearValue: 1,
      depthLoadOp: "clear",
      depthStoreOp: "store",
    },
  });
  pass.setPipeline(pipeline);
  const used = program.reflection.resources.filter(({ usedBy }) => usedBy.length > 0);
  const entries = used.map((resource) => ({
    binding: resource.binding,
    resource: supply(resource, values),
  }));
  if (entries.length > 0)
    pass.setBindGroup(
      0,
      device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    );
  pass.setVertexBuffer(0, bufferOf(vertices(near), GPUBufferUsage.VERTEX));
  pass.draw(6);
  pass.end();

  const pixels = bufferOf(new Uint8Array(SIZE * SIZE * 4), GPUBufferUsage.MAP_READ);
  encoder.copyTextureToBuffer({ texture: color }, { buffer: pixels, bytesPerRow: SIZE * 4 }, [
    SIZE,
    SIZE,
  ]);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await pixels.mapAsync(GPUMapMode.READ);
  return new Uint8Array(pixels.getMappedRange());
}
