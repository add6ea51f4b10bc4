// Finds values for a shader's uniforms by their names: the frame's own, or a guess to start from.
import type { DataType, Resource } from "../../src/api/index.js";

/** Places are in pixels, from the corner where the shader's own API starts to count. */
export interface Frame {
  readonly width: number;
  readonly height: number;
  readonly seconds: number;
  readonly secondsSinceLast: number;
  readonly number: number;
  readonly pointer: readonly number[];
  /** Shadertoy's `iMouse`. */
  readonly drag: readonly number[];
  readonly textureSize: readonly number[];
}

/** A scalar, vector or matrix in a block. */
export interface Uniform {
  /** Such as `lighting.lights[0].color`. */
  readonly path: string;
  readonly offset: number;
  readonly type: DataType & { scalar: string };
  /** For one that the preview keeps up to date. */
  readonly live: ((frame: Frame) => readonly number[]) | undefined;
  readonly initial: readonly number[];
}

function date(): number[] {
  const now = new Date();
  const seconds = (now.getTime() - new Date(now).setHours(0, 0, 0, 0)) / 1000;
  return [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
}

/** Tried on a name without its prefix and its underscores, so `time` stands for `u_time` too. */
const LIVE: [RegExp, (frame: Frame) => readonly number[]][] = [
  [
    /^(resolution|res|(screen|viewport|canvas|window)(size|resolution))$/,
    (f) => [f.width, f.height, 1],
  ],
  [/^aspect(ratio)?$/, (f) => [f.width / f.height]],
  [/^((global|channel|elapsed)?time|seconds)$/, (f) => [f.seconds]],
  [/^(timedelta|deltatime|delta|dt)$/, (f) => [f.secondsSinceLast]],
  [/^frame(count|index|number)?$/, (f) => [f.number]],
  [/^framerate$/, (f) => [1 / (f.secondsSinceLast || 1 / 60)]],
  [/^samplerate$/, () => [44100]],
  [/^channelresolution$/, (f) => [...f.textureSize, 1]],
  [/^date$/, date],
  [/^(mouse|pointer)(pos|position)?$/, (f) => f.pointer],
];

const DIAGONAL = Math.sqrt(1 / 3);

/** Tried on the whole path. The first that matches counts. */
const GUESSES: [RegExp, number[]][] = [
  [/ambient\w*$/i, [0.1, 0.1, 0.1, 1]],
  [/(cutoff|threshold|bias|offset|emissi\w+|fog\w*)$/i, [0, 0, 0, 0]],
  [/(colou?r|tint|albedo|diffuse|specular)\w*$/i, [1, 1, 1, 1]],
  [/dir(ection)?$/i, [DIAGONAL, DIAGONAL, DIAGONAL, 0]],
  [/(cam|eye|view).*pos(ition)?$|eye$/i, [0, 0, 3, 1]],
  [/light.*pos(ition)?$/i, [2, 2, 3, 1]],
  [/(range|far|shininess)$/i, [16, 16, 16, 16]],
  [/gamma$/i, [2.2]],
  [/(scale|zoom|speed|exposure|intensity|opacity|alpha|gain|strength)$/i, [1, 1, 1, 1]],
];

export const countOf = (type: DataType): number =>
  type.kind === "matrix" ? type.columns * type.rows : type.kind === "vector" ? type.count : 1;

export const isFloat = ({ scalar }: { scalar: string }): boolean => scalar.startsWith("f");

/** Exactly as many numbers as the type has. */
export const fitted = (numbers: readonly number[], type: DataType): number[] =>
  Array.from({ length: countOf(type) }, (_, i) => numbers[i] ?? 0);

function guess(path: string, type: Uniform["type"]): number[] {
  if (type.kind === "matrix")
    return fitted([], type).map((_, i) => Number(i % type.rows === Math.floor(i / type.rows)));
  if (!isFloat(type)) return fitted(type.scalar === "bool" ? [] : [1, 1, 1, 1], type);
  return fitted(GUESSES.find(([name]) => name.test(path))?.[1] ?? [0.5, 0.5, 0.5, 1], type);
}

function liveValueOf(path: string, type: DataType): Uniform["live"] {
  const name = path.replace(/\[\d+\]$/, "").replace(/.*\./, "");
  if (/^i_?mouse$/i.test(name) && countOf(type) === 4) return (frame) => frame.drag;
  const word = name.replaceAll("_", "").toLowerCase();
  return LIVE.find(([known]) => known.test(word) || known.test(word.replace(/^[iug]/, "")))?.[1];
}

function leavesOf(type: DataType, path: string, offset: number, given: unknown): Uniform[] {
  const part = (i: number): unknown => (given as unknown[] | undefined)?.[i];
  if (type.kind === "struct") {
    return type.members.flatMap((member, i) => {
      // A variable of WGSL that is no struct is the one member of its block, with no name.
      const name = [path, member.name].filter(Boolean).join(".");
      return leavesOf(member.type, name, offset + member.offset, member.default ?? part(i));
    });
  }
  if (type.kind === "array") {
    return Array.from({ length: type.count ?? 0 }, (_, i) =>
      leavesOf(type.element, `${path}[${i}]`, offset + i * type.stride, part(i)),
    ).flat();
  }
  if (!("scalar" in type)) return [];
  const initial = given === undefined ? guess(path, type) : [given].flat(2).map(Number);
  return [{ path, offset, type, live: liveValueOf(path, type), initial }];
}

/** `keepConventions` adds this block, for a shader that counts rows upwards. */
const CANVAS_BINDING = 254;

export function uniformsOf({ name, source, type, binding }: Resource): Uniform[] {
  const own = source?.name ?? name;
  const isLoose = type.kind === "struct" && /^(Uniforms|\$Globals)$/.test(own);
  const leaves = leavesOf(type, isLoose ? "" : own, 0, undefined);
  if (binding !== CANVAS_BINDING) return leaves;
  return leaves.map((leaf) => ({ ...leaf, live: ({ height }) => [height] }));
}
