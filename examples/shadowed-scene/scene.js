// What the WebGL application already had: a mesh, an image, matrices and uniforms. Nothing here knows
// of WebGPU, so depth runs from -1 to 1.
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const unit = (vector) => vector.map((each) => each / Math.hypot(...vector));

const multiply = (a, b) =>
  a.map((_, i) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + a[4 * k + (i % 4)] * b[i - (i % 4) + k], 0),
  );

function lookFrom(eye) {
  const back = unit(eye);
  const right = unit(cross([0, 1, 0], back));
  const axes = [right, cross(back, right), back];
  const columns = [0, 1, 2].flatMap((i) => [...axes.map((axis) => axis[i]), 0]);
  return [...columns, ...axes.map((axis) => -dot(axis, eye)), 1];
}

function perspective(zoom, aspect, near, far) {
  const [scale, shift] = [(near + far) / (near - far), (2 * near * far) / (near - far)];
  return [zoom / aspect, 0, 0, 0, 0, zoom, 0, 0, 0, 0, scale, -1, 0, 0, shift, 0];
}

function placed([x, y, z], size, angle) {
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  return [cos, 0, -sin, 0, 0, size, 0, 0, sin, 0, cos, 0, x, y, z, 1];
}

/** Two counter-clockwise triangles. Each vertex has a position, a normal and a place in the image. */
function face(normal) {
  const across = [normal[1], normal[2], normal[0]];
  const up = cross(normal, across);
  return [0, 1, 3, 0, 3, 2].flatMap((corner) => {
    const [u, v] = [corner & 1, corner >> 1];
    const position = normal.map((n, i) => n + across[i] * (2 * u - 1) + up[i] * (2 * v - 1));
    return [...position, ...normal, u, v];
  });
}

/** A cube. Its first face is the top, which also serves as a flat sheet. */
export const vertices = new Float32Array(
  [1, -1].flatMap((s) => [face([0, s, 0]), face([s, 0, 0]), face([0, 0, s])]).flat(),
);

export const image = new ImageData(8, 8);
for (let i = 0; i < 64; i++) {
  const shade = (i + (i >> 3)) % 2 ? 255 : 150;
  image.data.set([shade, shade - 10 * (i >> 3), shade - 10 * (i % 8), 255], 4 * i);
}

export const objects = [
  { count: 6, tint: [0.9, 0.9, 0.9], modelAt: () => placed([0, -3, 0], 3, 0) },
  { count: 36, tint: [1, 0.6, 0.3], modelAt: (time) => placed([-0.8, 0.7, 0], 0.7, time) },
  { count: 6, tint: [0.3, 0.7, 1], modelAt: (time) => placed([1.6, 0.8, 0.6], 0.6, -time) },
];

const SUN = [3, 8, -2];
export const sunView = multiply(perspective(2, 1, 4, 14), lookFrom(SUN));

/** By the names that `getUniformLocation` takes. */
export const uniformsFor = ({ width, height }) => ({
  view: multiply(perspective(2.4, width / height, 1, 20), lookFrom([2, 4.5, 6.5])),
  sunView,
  sunDirection: unit(SUN),
  resolution: [width, height],
  "lamps[0].position": [-2, 1, 2],
  "lamps[0].color": [1.2, 0.3, 0.2],
  "lamps[1].position": [1, 0.8, 2.2],
  "lamps[1].color": [0.1, 0.3, 0.6],
});

export const sourcesOf = async (name) => ({
  vertex: await (await fetch(new URL(`${name}.vert`, import.meta.url))).text(),
  fragment: await (await fetch(new URL(`${name}.frag`, import.meta.url))).text(),
});
