import { LEVELS, SIZE, vertices } from "./scene.js";

function linkProgram(gl, sources) {
  const program = gl.createProgram();
  for (const [type, source] of [
    [gl.VERTEX_SHADER, sources.vertex],
    [gl.FRAGMENT_SHADER, sources.fragment],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
      throw new Error(`${gl.getShaderInfoLog(shader)}\n${source}`);
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, "position");
  gl.bindAttribLocation(program, 1, "coord");
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(gl.getProgramInfoLog(program));
  return program;
}

function setUniforms(gl, program, values) {
  const setters = {
    [gl.INT]: (at, list) => gl.uniform1iv(at, list),
    [gl.BOOL]: (at, list) => gl.uniform1iv(at, list),
    [gl.FLOAT]: (at, list) => gl.uniform1fv(at, list),
    [gl.FLOAT_VEC2]: (at, list) => gl.uniform2fv(at, list),
    [gl.FLOAT_VEC3]: (at, list) => gl.uniform3fv(at, list),
    [gl.FLOAT_MAT2]: (at, list) => gl.uniformMatrix2fv(at, false, list),
    [gl.FLOAT_MAT3]: (at, list) => gl.uniformMatrix3fv(at, false, list),
  };
  for (let i = 0; i < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i++) {
    const { name, type } = gl.getActiveUniform(program, i);
    const location = gl.getUniformLocation(program, name);
    if (!location || !setters[type]) continue;
    const value = name
      .replace(/\[0\]$/, "")
      .match(/\w+/g)
      .reduce((whole, key) => whole[key], values);
    setters[type](location, [value].flat(2).map(Number));
  }
}

/** `blocks` has the bytes of uniform blocks by name. Gives the rows from the first in memory on. */
export function drawWithWebGl(sources, { values, blocks, near }) {
  const gl = new OffscreenCanvas(SIZE, SIZE).getContext("webgl2", { antialias: false });
  const program = linkProgram(gl, sources);
  gl.useProgram(program);
  setUniforms(gl, program, values);
  Object.entries(blocks).forEach(([name, bytes], binding) => {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.STATIC_DRAW);
    gl.uniformBlockBinding(program, gl.getUniformBlockIndex(program, name), binding);
  });

  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  LEVELS.forEach(({ size, bytes }, level) =>
    gl.texImage2D(gl.TEXTURE_2D, level, gl.RGBA8, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes),
  );
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);

  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, vertices(near), gl.STATIC_DRAW);
  [3, 2].forEach((count, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, count, gl.FLOAT, false, 20, 12 * location);
  });
  gl.enable(gl.DEPTH_TEST);
  gl.drawArrays(gl.TRIANGLES, 0, 6);

  const pixels = new Uint8Array(SIZE * SIZE * 4);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (gl.getError()) throw new Error("WebGL found an error");
  gl.getExtension("WEBGL_lose_context").loseContext();
  return pixels;
}
