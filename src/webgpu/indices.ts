// WebGL takes a flat varying from the last vertex of a primitive, and WebGPU from the first. This
// turns a WebGL draw into a list in which each primitive starts at that vertex and keeps its winding.

/** In the order of WebGL's numbers, from `gl.POINTS` to `gl.TRIANGLE_FAN`. */
export const DRAW_MODES = [
  "points",
  "lines",
  "line-loop",
  "line-strip",
  "triangles",
  "triangle-strip",
  "triangle-fan",
] as const;
export type DrawMode = (typeof DRAW_MODES)[number];

export type Indices = Uint8Array | Uint16Array | Uint32Array | readonly number[];

export interface ReorderedIndices {
  topology: "point-list" | "line-list" | "triangle-list";
  format: "uint16" | "uint32";
  /** It may end in one more than `count`, since WebGPU copies whole words. */
  indices: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
  count: number;
}

const TOPOLOGIES = ["point-list", "line-list", "triangle-list"] as const;

interface Assembly {
  /** Of a primitive. */
  readonly corners: number;
  /** How many primitives a run of vertices makes. It may be negative or have a fraction. */
  primitives(length: number): number;
  /** Where in the run a corner of a primitive is, with WebGL's last vertex as corner 0. */
  vertex(primitive: number, corner: number, length: number): number;
}

const ASSEMBLIES: Record<DrawMode, Assembly> = {
  points: { corners: 1, primitives: (n) => n, vertex: (i) => i },
  lines: { corners: 2, primitives: (n) => n / 2, vertex: (i, corner) => 2 * i + 1 - corner },
  "line-loop": {
    corners: 2,
    primitives: (n) => (n > 1 ? n : 0),
    vertex: (i, corner, n) => (i + 1 - corner) % n,
  },
  "line-strip": { corners: 2, primitives: (n) => n - 1, vertex: (i, corner) => i + 1 - corner },
  triangles: {
    corners: 3,
    primitives: (n) => n / 3,
    vertex: (i, corner) => 3 * i + ((corner + 2) % 3),
  },
  // Every other triangle of a strip has its first two vertices swapped.
  "triangle-strip": {
    corners: 3,
    primitives: (n) => n - 2,
    vertex: (i, corner) => i + (corner === 0 ? 2 : (corner - 1) ^ (i & 1)),
  },
  "triangle-fan": {
    corners: 3,
    primitives: (n) => n - 2,
    vertex: (i, corner) => (corner === 0 ? i + 2 : corner === 1 ? 0 : i + 1),
  },
};

interface Run {
  readonly start: number;
  readonly length: number;
}

/** The stretches between restarts, and the highest index in them. */
function scan(indices: Indices, restarts: boolean): { runs: Run[]; highest: number } {
  const width = "BYTES_PER_ELEMENT" in indices ? indices.BYTES_PER_ELEMENT : 4;
  const restart = restarts ? 256 ** width - 1 : undefined;
  const runs: Run[] = [];
  let highest = 0;
  let start = 0;
  for (let i = 0; i <= indices.length; i++) {
    if (i === indices.length || (restarts && indices[i] === restart)) {
      runs.push({ start, length: i - start });
      start = i + 1;
    } else if (indices[i] >>> 0 !== indices[i]) {
      throw new RangeError(`index ${i} is ${indices[i]}, which is not a vertex's number`);
    } else if (indices[i] > highest) {
      highest = indices[i];
    }
  }
  return { runs, highest };
}

/** A number stands for that many vertices with no indices. */
export function makeIndices(
  mode: DrawMode,
  given: Indices | number,
  restarts: boolean,
): ReorderedIndices {
  const { corners, primitives, vertex } = ASSEMBLIES[mode];
  const source = typeof given === "number" ? undefined : given;
  const { runs, highest } = source
    ? scan(source, restarts)
    : { runs: [{ start: 0, length: Number(given) }], highest: Number(given) - 1 };
  const primitivesIn = ({ length }: Run): number => Math.max(Math.floor(primitives(length)), 0);
  const count = corners * runs.reduce((sum, run) => sum + primitivesIn(run), 0);
  // Some drivers restart at 65535 even in a list.
  const isShort = highest < 0xffff;
  const indices = isShort ? new Uint16Array(count + (count % 2)) : new Uint32Array(count);
  let next = 0;
  for (const run of runs) {
    for (let i = 0, end = primitivesIn(run); i < end; i++) {
      for (let corner = 0; corner < corners; corner++) {
        const at = run.start + vertex(i, corner, run.length);
        indices[next++] = source ? source[at] : at;
      }
    }
  }
  return {
    topology: TOPOLOGIES[corners - 1],
    format: isShort ? "uint16" : "uint32",
    indices,
    count,
  };
}
