// Makes up a dispatch for a kernel, from its reflection. Most kernels return at once unless their
// parameters describe some work, so there are several guesses at what those mean.
import type {
  DataType,
  Reflection,
  Resource,
  TextureType,
} from "../../../src/reflect/reflection.js";
import { seeded } from "../../support/random.js";
import { isFloat, type Scalar, scalarsOf, sizeOf, writeScalar } from "./scalars.js";

export interface Bound {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  /** Vulkan's numbers. */
  readonly descriptor: number;
  readonly format: number;
  /** The type of view, the width, height and depth, and the layers, of which a buffer has none. */
  readonly shape: readonly number[];
  readonly scalars: readonly Scalar[];
  readonly bytes: Buffer;
}

export interface Dispatch {
  readonly groups: readonly number[];
  readonly push: Buffer;
  readonly constants: readonly { id: number; size: number; bits: number }[];
  readonly resources: readonly Bound[];
}

/** The kernel needs something that cannot be made up. */
export class Unsupported extends Error {}

type Below = ReturnType<typeof seeded>;

interface Guess {
  /** An integer in push constants or in a uniform buffer. */
  readonly parameter: (name: string, below: Below) => number;
  /** Whether integers in other memory are small enough to be indices. Else they have any bits. */
  readonly hasIndices?: boolean;
  /** Whether it sets the specialization constants that are 0 or false, which often choose code. */
  readonly specializes?: boolean;
}

const STARTS = /offset|base|start|begin|first|pad|shift|origin|min/i;
const orStart =
  (size: Guess["parameter"]): Guess["parameter"] =>
  (name, below) =>
    STARTS.test(name) ? 0 : size(name, below);

export const GUESSES: readonly Guess[] = [
  { parameter: orStart(() => 4), hasIndices: true },
  { parameter: orStart((_, below) => 2 << below(4)) },
  { parameter: orStart(() => 256) },
  { parameter: (_, below) => 1 + below(4), hasIndices: true, specializes: true },
  { parameter: orStart(() => 32), hasIndices: true },
  { parameter: orStart(() => 1) },
  { parameter: (_, below) => below(2 ** 16), specializes: true },
  { parameter: (_, below) => below(9), hasIndices: true },
];

const DESCRIPTORS = {
  sampler: 0,
  "combined-sampler": 1,
  texture: 2,
  "storage-texture": 3,
  "texel-buffer": 4,
  "storage-texel-buffer": 5,
  "uniform-buffer": 6,
  "storage-buffer": 7,
};

const NO_SHAPE = [0, 0, 0, 0, 0];
const SHAPES = {
  "1d": [0, 64, 1, 1, 1],
  "2d": [1, 32, 32, 1, 1],
  "3d": [2, 16, 16, 8, 1],
  "1d-array": [4, 64, 1, 1, 4],
  "2d-array": [5, 16, 16, 1, 4],
  buffer: NO_SHAPE,
};

/** The VkFormat for one channel, two and four. */
const FORMATS = {
  "8unorm": [9, 16, 37],
  "8snorm": [10, 17, 38],
  "8uint": [13, 20, 41],
  "8sint": [14, 21, 42],
  "16unorm": [70, 77, 91],
  "16snorm": [71, 78, 92],
  "16uint": [74, 81, 95],
  "16sint": [75, 82, 96],
  "16float": [76, 83, 97],
  "32uint": [98, 101, 107],
  "32sint": [99, 102, 108],
  "32float": [100, 103, 109],
};

const BUFFER_BYTES = 1 << 16;
/** For an array of descriptors that has no count. */
const DESCRIPTOR_COUNT = 4;
/** For the axes of a workgroup that the application sets. */
const WORKGROUP = [8, 2, 2];

function textureLayout({
  dimension,
  sampleType,
  multisampled,
  format = `rgba32${sampleType}`,
}: TextureType) {
  const [, channels = "", width, kind] = /^(r|rg|rgba)(\d+)(\w+)$/.exec(format) ?? [];
  const number = FORMATS[width + kind]?.[channels.length >> 1];
  const shape = SHAPES[dimension];
  if (!number || !shape || multisampled) throw new Unsupported("a kind of image");
  const type = `${kind === "float" ? "f" : "u"}${width}`;
  const texels = shape === NO_SHAPE ? BUFFER_BYTES / 16 : shape.slice(1).reduce((a, b) => a * b);
  const scalars = Array.from({ length: texels * channels.length }, (_, i) => ({
    offset: i * sizeOf(type),
    type,
    name: "",
  }));
  return { format: number, shape, scalars, size: scalars.length * sizeOf(type) };
}

function layoutOf(type: DataType, isParameter: boolean) {
  if (type.kind === "texture") return textureLayout(type);
  if (type.kind === "sampler") return { format: 0, shape: NO_SHAPE, scalars: [], size: 4 };
  if (type.kind !== "struct") throw new Unsupported("a kind of resource");
  if (JSON.stringify(type).includes('"kind":"address"')) throw new Unsupported("device addresses");
  const size = Math.max(type.size, 4) + (isParameter ? 0 : BUFFER_BYTES);
  return { format: 0, shape: NO_SHAPE, scalars: scalarsOf(type, size), size };
}

function filled(
  { kind, name, group, binding }: Resource,
  type: DataType,
  guess: Guess,
  below: Below,
): Bound {
  const isParameter = kind === "uniform-buffer" || kind === "push-constants";
  const { size, ...layout } = layoutOf(type, isParameter);
  const bytes = Buffer.alloc(size);
  function valueOf({ type, name }: Scalar) {
    // Sixteenths, whose sums are exact in any order.
    if (isFloat(type)) return (isParameter ? 1 + below(32) : below(64) - 24) / 16;
    if (isParameter) return guess.parameter(name, below);
    return below(guess.hasIndices ? 8 : 2 ** 32);
  }
  for (const scalar of layout.scalars) writeScalar(bytes, scalar, valueOf(scalar));
  return { name, group, binding, descriptor: DESCRIPTORS[kind], bytes, ...layout };
}

function constantsOf({ overrides, entryPoints }: Reflection, guess: Guess, below: Below) {
  const axes = entryPoints[0].workgroupSizeOverrides ?? [];
  const isAlone = (id: number) => overrides.filter((other) => other.id === id).length === 1;
  // Sizes often have no names, but their order is that of the axes.
  const sizes = overrides.filter(({ name }) => axes.includes(name));
  return overrides.flatMap((override) => {
    const { id, type } = override;
    if (id === undefined || type.kind !== "scalar" || isFloat(type.scalar)) return [];
    const size = sizeOf(type.scalar);
    const axis = sizes.indexOf(override);
    if (axis < 0 || override.default !== 1)
      return guess.specializes && !override.default ? { id, size, bits: below(2) } : [];
    // A named constant with the same id has the default that the code expects.
    const twin = overrides.find((other) => other.id === id && other !== override);
    return { id, size, bits: isAlone(id) ? (WORKGROUP[axis] ?? 1) : Number(twin.default) };
  });
}

/** The same for the same reflection and the same index in `GUESSES`. */
export function madeUpDispatch(reflection: Reflection, index: number): Dispatch {
  const guess = GUESSES[index];
  const below = seeded(index + 1);
  const used = reflection.resources.filter(({ usedBy }) => usedBy.length > 0);
  let push: Buffer = Buffer.alloc(0);
  const bound = new Map<string, Bound[]>();
  for (const resource of used) {
    const { kind, type, group, binding } = resource;
    if (kind === "push-constants") push = filled(resource, type, guess, below).bytes;
    else if (!(kind in DESCRIPTORS)) throw new Unsupported("a kind of resource");
    // Of several views of one buffer, the first decides what it holds.
    else if (!bound.has(`${group} ${binding}`)) {
      const [element, length] =
        type.kind === "array" ? [type.element, type.count ?? DESCRIPTOR_COUNT] : [type, 1];
      bound.set(
        `${group} ${binding}`,
        Array.from({ length }, () => filled(resource, element, guess, below)),
      );
    }
  }
  const constants = constantsOf(reflection, guess, below);
  return { groups: [2, 2, 2], push, constants, resources: [...bound.values()].flat() };
}
