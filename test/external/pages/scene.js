// What both APIs draw: two triangles that cut through each other, with a texture that has levels.
export const SIZE = 64;

/** A position and a texture coordinate for each vertex, with depth from `near` to 1. */
export function vertices(near) {
  const corners = [
    [-1, -1, 0.9],
    [3, -1, 0.1],
    [-1, 3, 0.5],
    [-0.9, -0.7, 0.1],
    [0.9, -0.2, 0.95],
    [-0.3, 0.9, 0.4],
  ];
  return new Float32Array(
    corners.flatMap(([x, y, depth], i) => [
      x,
      y,
      near + depth * (1 - near),
      x / 2 + 0.5 + (i > 2 ? 0.3 : 0),
      y / 2 + 0.5,
    ]),
  );
}

export const TEXTURE_SIZE = 8;

export const LEVELS = [0, 1, 2, 3].map((level) => {
  const size = TEXTURE_SIZE >> level;
  const texel = (i) => [
    (i % size) * 32 + level * 50,
    Math.floor(i / size) * 32,
    (i * 37 + level * 90) % 256,
    255,
  ];
  return {
    size,
    bytes: new Uint8Array(Array.from({ length: size * size }, (_, i) => texel(i)).flat()),
  };
});
