// Draws the example's scene with WebGL 2, as the application did before it was ported.
import * as scene from "../../../examples/shadowed-scene/scene.js";

const SHADOW_SIZE = 1024;
const ATTRIBUTES = { position: [3, 0], normal: [3, 12], uv: [2, 24] };

async function programOf(gl, name) {
  const { vertex, fragment } = await scene.sourcesOf(name);
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(gl.getProgramInfoLog(program));
  return program;
}

function newTexture(gl, unit, format, size) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, size, size);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  return texture;
}

function drawObjects(gl, program, time) {
  gl.useProgram(program);
  for (const [name, [size, offset]] of Object.entries(ATTRIBUTES)) {
    const location = gl.getAttribLocation(program, name);
    if (location < 0) continue;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 32, offset);
  }
  gl.uniform1i(gl.getUniformLocation(program, "shadowMap"), 1);
  for (const { count, tint, modelAt } of scene.objects) {
    const values = { ...scene.uniformsFor(gl.canvas), tint, model: modelAt(time) };
    for (const [name, value] of Object.entries(values)) {
      const location = gl.getUniformLocation(program, name);
      if (value.length === 16) gl.uniformMatrix4fv(location, false, value);
      else gl[`uniform${value.length}fv`](location, value);
    }
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }
}

async function drawWithWebGl({ width, height }, time, castsShadows) {
  const gl = new OffscreenCanvas(width, height).getContext("webgl2", { antialias: false });
  const [depth, lit] = [await programOf(gl, "depth"), await programOf(gl, "lit")];
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, scene.vertices, gl.STATIC_DRAW);
  newTexture(gl, 0, gl.RGBA8, scene.image.width);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, scene.image);
  const shadowMap = newTexture(gl, 1, gl.DEPTH_COMPONENT16, SHADOW_SIZE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.CULL_FACE);

  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, shadowMap, 0);
  gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
  gl.clear(gl.DEPTH_BUFFER_BIT);
  if (castsShadows) drawObjects(gl, depth, time);

  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.viewport(0, 0, width, height);
  gl.clearColor(0, 0, 0, 1);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  drawObjects(gl, lit, time);
  return pixelsOf(gl.canvas);
}

/** As the page shows them, from the top. */
function pixelsOf(canvas) {
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height).data;
}

/** The share of the pixels in which a channel differs by more than 3 of 255. */
function difference(a, b) {
  let count = 0;
  for (let i = 0; i < a.length; i += 4)
    if ([0, 1, 2].some((channel) => Math.abs(a[i + channel] - b[i + channel]) > 3)) count++;
  return (4 * count) / a.length;
}

/** Runs in the example's own page. */
export async function compare(time) {
  const { draw } = await import("../../../examples/shadowed-scene/main.js");
  const canvas = document.querySelector("canvas");
  draw(time);
  const ported = pixelsOf(canvas);
  return {
    fromWebGl: difference(ported, await drawWithWebGl(canvas, time, true)),
    fromUnshadowed: difference(ported, await drawWithWebGl(canvas, time, false)),
  };
}
