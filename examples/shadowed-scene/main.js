// Draws the scene with WebGPU, from its WebGL shaders as they are.
import { link } from "spirant/glsl-to-wgsl";
import { bindGroups, blockBuffer, renderPipeline } from "spirant/reflection";
import { image, objects, sourcesOf, sunView, uniformsFor, vertices } from "./scene.js";

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const canvas = document.querySelector("canvas");
const context = canvas.getContext("webgpu");
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const { COPY_DST, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
const usage = COPY_DST | RENDER_ATTACHMENT | TEXTURE_BINDING;
const map = device.createTexture({ size: image, format: "rgba8unorm", usage });
const shadowMap = device.createTexture({ size: [1024, 1024], format: "depth16unorm", usage });
const depth = device.createTexture({ size: canvas, format: "depth16unorm", usage });
device.queue.writeTexture({ texture: map }, image.data, { bytesPerRow: 4 * image.width }, image);
const meshUsage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
const mesh = device.createBuffer({ size: vertices.byteLength, usage: meshUsage });
device.queue.writeBuffer(mesh, 0, vertices);

/** Gives a function that draws every object with one program. */
function drawerFor(program, options, values, resources) {
  const state = { depthStencil: "depth16unorm", primitive: { cullMode: "back" }, ...options };
  const pipeline = device.createRenderPipeline(renderPipeline(device, program, state));
  const draws = objects.map((object) => {
    const Uniforms = blockBuffer(device, program, "Uniforms", values(object));
    const [group] = bindGroups(device, pipeline, program, { Uniforms, ...resources });
    return { ...object, Uniforms, group };
  });
  return (pass, time) => {
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, mesh);
    for (const { Uniforms, group, modelAt, count } of draws) {
      Uniforms.set("model", modelAt(time));
      pass.setBindGroup(0, group);
      pass.draw(count);
    }
    pass.end();
  };
}

const drawShadows = drawerFor(
  link(await sourcesOf("depth"), { keepConventions: "texture" }),
  { buffers: [{ inputs: ["position"], arrayStride: 32 }] },
  () => ({ sunView }),
);
const drawLit = drawerFor(
  link(await sourcesOf("lit"), { keepConventions: "canvas" }),
  { targets: [format] },
  ({ tint }) => ({ ...uniformsFor(canvas), tint }),
  {
    map: { texture: map, sampler: device.createSampler() },
    shadowMap: { texture: shadowMap, sampler: device.createSampler({ compare: "less-equal" }) },
    canvas: { height: canvas.height },
  },
);

export function draw(time) {
  const encoder = device.createCommandEncoder();
  const clearDepth = { depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "store" };
  const begin = (view, ...colorAttachments) =>
    encoder.beginRenderPass({ colorAttachments, depthStencilAttachment: { view, ...clearDepth } });
  const view = context.getCurrentTexture().createView();
  drawShadows(begin(shadowMap.createView()), time);
  drawLit(begin(depth.createView(), { view, loadOp: "clear", storeOp: "store" }), time);
  device.queue.submit([encoder.finish()]);
}
