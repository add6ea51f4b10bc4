// Draws one program with both APIs: from its source with one, and from our output with the other.
import { link } from "../../../dist/index.js";
import { SIZE } from "./scene.js";
import { drawWithWebGl } from "./webgl.js";
import { bytesOf, drawWithWebGpu } from "./webgpu.js";

/** Of 255, in any channel. */
const TOLERANCE = 3;
/** `face` is the same at all three corners, which only the way of drawing shows. */
const approximate = ["flat-vertex"];

/** A canvas shows WebGL's first row at the bottom, and WebGPU's at the top. */
function compare(gl, gpu, surface) {
  const colors = new Set();
  let different = 0;
  for (let y = 0; y < SIZE; y++) {
    for (let x = 0; x < SIZE; x++) {
      const pixel = (pixels, row) => pixels.subarray(4 * (row * SIZE + x)).slice(0, 4);
      const [a, b] = [pixel(gl, y), pixel(gpu, surface === "canvas" ? SIZE - 1 - y : y)];
      colors.add(a.join());
      if (a.some((channel, i) => Math.abs(channel - b[i]) > TOLERANCE)) different++;
    }
  }
  return { different: different / SIZE ** 2, colors: colors.size };
}

const blocksOf = (resources, values) =>
  Object.fromEntries(
    resources
      .filter(({ kind, usedBy }) => kind === "uniform-buffer" && usedBy.length > 0)
      .map((block) => [block.name, bytesOf(block, values)]),
  );

export async function fromWebGl(sources, given, surface) {
  const values = { ...given, height: SIZE };
  const program = link(sources, {
    from: "glsl",
    to: "wgsl",
    keepConventions: surface,
    approximate,
  });
  const own = link(sources, { from: "glsl", to: "spirv", approximate }).reflection.resources.filter(
    ({ name }) => name !== "Uniforms",
  );
  const gl = drawWithWebGl(sources, { values, blocks: blocksOf(own, values), near: -1 });
  const gpu = await drawWithWebGpu(program, {
    values,
    near: -1,
    frontFace: surface === "texture" ? "cw" : "ccw",
  });
  return compare(gl, gpu, surface);
}

export async function fromWebGpu(source, given, surface) {
  const values = { ...given, height: SIZE };
  const stages = { vertex: source, fragment: source };
  const { vertex, fragment, reflection } = link(stages, {
    from: "wgsl",
    to: "essl",
    keepConventions: surface,
    approximate,
  });
  const gl = drawWithWebGl(
    { vertex: vertex.code, fragment: fragment.code },
    { values, blocks: blocksOf(reflection.resources, values), near: 0 },
  );
  const original = {
    vertex: { code: source },
    fragment: { code: source },
    reflection: link(stages, { from: "wgsl", to: "spirv" }).reflection,
  };
  return compare(gl, await drawWithWebGpu(original, { values, near: 0 }), surface);
}
