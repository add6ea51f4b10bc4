// Draws primitives whose flat colour is their vertex's number: with WebGL, and with WebGPU and the helpers.
import { link, renderPipeline, reorderIndices } from "../../../dist/index.js";

const SIZE = 64;
const SOURCES = {
  vertex: `#version 300 es
    flat out int number;
    void main() {
      number = gl_VertexID;
      vec2 zigzag = vec2(gl_VertexID / 2, gl_VertexID % 2);
      gl_Position = vec4(zigzag * vec2(0.4, -1.51) + vec2(0.09 * zigzag.y - 0.86, 0.77), 0, 1);
    }`,
  fragment: `#version 300 es
    precision highp float;
    flat in int number;
    out vec4 color;
    void main() { color = vec4(number + 1, gl_FrontFacing, 0, 255) / 255.0; }`,
};

const device = await (await navigator.gpu.requestAdapter()).requestDevice();

function drawWithWebGl(mode, indices) {
  const gl = new OffscreenCanvas(SIZE, SIZE).getContext("webgl2", { antialias: false });
  const program = gl.createProgram();
  for (const [stage, source] of Object.entries(SOURCES)) {
    const shader = gl.createShader(gl[`${stage.toUpperCase()}_SHADER`]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  if (typeof indices === "number") {
    gl.drawArrays(mode, 0, indices);
  } else {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.drawElements(mode, indices.length, gl.UNSIGNED_BYTE, 0);
  }
  const pixels = new Uint8Array(4 * SIZE * SIZE);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return new Uint32Array(pixels.buffer);
}

async function drawWithWebGpu(mode, given) {
  const options = {
    from: "glsl",
    to: "wgsl",
    keepConventions: "texture",
    approximate: ["flat-vertex"],
  };
  const { topology, format, indices, count } = reorderIndices(mode, given);
  const state = { targets: ["rgba8unorm"], primitive: { topology } };
  const pipeline = device.createRenderPipeline(
    renderPipeline(device, link(SOURCES, options), state),
  );
  const { COPY_DST, INDEX, MAP_READ } = GPUBufferUsage;
  const indexBuffer = device.createBuffer({ size: indices.byteLength, usage: INDEX | COPY_DST });
  device.queue.writeBuffer(indexBuffer, 0, indices);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const texture = device.createTexture({ size: [SIZE, SIZE], format: "rgba8unorm", usage });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
  });
  pass.setPipeline(pipeline);
  pass.setIndexBuffer(indexBuffer, format);
  pass.drawIndexed(count);
  pass.end();
  const buffer = device.createBuffer({ size: 4 * SIZE * SIZE, usage: MAP_READ | COPY_DST });
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint32Array(buffer.getMappedRange());
}

/** Counts the pixels that WebGL covers, and those where WebGPU has something else. */
export async function compare(mode, given) {
  const indices = typeof given === "number" ? given : Uint8Array.from(given);
  const [gl, gpu] = [drawWithWebGl(mode, indices), await drawWithWebGpu(mode, indices)];
  return {
    covered: gl.filter(Boolean).length,
    different: gl.filter((pixel, i) => pixel !== gpu[i]).length,
  };
}
