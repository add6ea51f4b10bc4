// A stand-in for a device, whose objects remember their descriptors.
import { link } from "../../src/api/index.js";

export class FakeBuffer {
  mapAsync = undefined;
  bytes = new ArrayBuffer(0);
  constructor(readonly descriptor = {}) {}
}

export class FakeTexture {
  constructor(readonly format = "rgba8unorm") {}
  createView(descriptor) {
    return { of: this, ...descriptor };
  }
}

/** A sampler or a view. */
export class FakeHandle {
  constructor(readonly label: string) {}
}

const same = (descriptor) => descriptor;

export const device = {
  createShaderModule: same,
  createBindGroupLayout: same,
  createPipelineLayout: same,
  createBindGroup: same,
  createBuffer: (descriptor) => new FakeBuffer(descriptor),
  queue: { writeBuffer: (buffer, _, bytes) => (buffer.bytes = bytes.slice(0)) },
};

export const pipeline = { getBindGroupLayout: (index) => index };

/** A WebGL 2 program whose fragment shader has these declarations and this colour. */
export const webGlProgram = (declarations: string, colour: string, options = {}) =>
  link(
    {
      vertex:
        "#version 300 es\nin vec3 position; in vec2 uv; void main() { gl_Position = position.xyzz; }",
      fragment: `#version 300 es\nprecision highp float; ${declarations} out vec4 color; void main() { color = ${colour}; }`,
    },
    { from: "glsl", to: "wgsl", ...options },
  );
