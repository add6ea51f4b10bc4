// Plays a Shadertoy shader whose Buffer A reads its own last frame.
import { bindGroups, blockBuffer, renderPipeline } from "spirant/reflection";
import { linkShadertoy } from "spirant/shadertoy";

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const canvas = document.querySelector("canvas");
const context = canvas.getContext("webgpu");
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const tab = async (name) => (await fetch(new URL(`${name}.glsl`, import.meta.url))).text();
const common = await tab("common");
const buffer = linkShadertoy(await tab("buffer"), { pass: "buffer", common });
const image = linkShadertoy(await tab("image"), { pass: "image", common });

// A pass cannot read what it draws to, so Buffer A is two textures that take turns.
const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
const textures = [0, 1].map(() =>
  device.createTexture({ size: canvas, format: "rgba16float", usage }),
);
const sampler = device.createSampler({ minFilter: "linear", magFilter: "linear" });
const { width, height } = canvas;
const Uniforms = blockBuffer(device, image, "Uniforms", { iResolution: [width, height, 1] });

/** Gives a function that draws the pass with one of the textures as its channel. */
function drawerFor(program, target, others) {
  const pipeline = device.createRenderPipeline(
    renderPipeline(device, program, { targets: [target] }),
  );
  const groups = textures.map((texture) =>
    bindGroups(device, pipeline, program, { Uniforms, iChannel0: { texture, sampler }, ...others }),
  );
  return (encoder, from, to) => {
    const attachment = { view: to.createView(), loadOp: "clear", storeOp: "store" };
    const pass = encoder.beginRenderPass({ colorAttachments: [attachment] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, groups[from][0]);
    pass.draw(3);
    pass.end();
  };
}

const drawBuffer = drawerFor(buffer, "rgba16float");
const drawImage = drawerFor(image, format, { canvas: { height } });
let frame = 0;

export function draw() {
  const [last, next] = [frame % 2, (frame + 1) % 2];
  Uniforms.set({ iFrame: frame++, iTime: performance.now() / 1000 });
  const encoder = device.createCommandEncoder();
  drawBuffer(encoder, last, textures[next]);
  drawImage(encoder, next, context.getCurrentTexture());
  device.queue.submit([encoder.finish()]);
}
