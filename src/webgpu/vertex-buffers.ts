// WebGPU vertex buffer layouts from a reflection.
import { roundUp } from "../ir/layout.js";
import type {
  DataType,
  EntryPointInfo,
  Reflection,
  ScalarName,
  Varying,
} from "../reflect/reflection.js";

/** A `GPUVertexFormat`. */
export type VertexFormat =
  | `${`${"uint" | "sint" | "unorm" | "snorm"}${8 | 16}` | "float16"}${"" | "x2" | "x4"}`
  | `${"uint" | "sint" | "float"}32${"" | "x2" | "x3" | "x4"}`
  | "unorm10-10-10-2"
  | "unorm8x4-bgra";

/** A `GPUVertexBufferLayout`. */
export interface VertexBufferLayout {
  arrayStride: number;
  stepMode: "vertex" | "instance";
  attributes: { shaderLocation: number; offset: number; format: VertexFormat }[];
}

export interface VertexBufferOptions<Input extends string | number = string | number> {
  /** Needed if there are several vertex entry points. */
  entryPoint?: string;
  /**
   * One buffer for all inputs (the default), one for each, or the inputs of each buffer by name or
   * by location, in the order in which they are interleaved.
   */
  buffers?: "interleaved" | "separate" | readonly VertexBufferContents<Input>[];
  /** By name or location, where the data is not stored as the input's own type. */
  formats?: { readonly [Name in Input]?: VertexFormat };
}

export interface VertexBufferContents<Input extends string | number = string | number> {
  inputs: readonly Input[];
  stepMode?: "vertex" | "instance";
  /** In bytes. Default: just enough for the inputs. */
  arrayStride?: number;
  /** In bytes. An input that has none follows the one before it. */
  offsets?: { readonly [Name in Input]?: number };
}

const COMPONENT_FORMATS: Partial<Record<ScalarName, string>> = {
  f16: "float16",
  f32: "float32",
  i32: "sint32",
  u32: "uint32",
};

const PACKED_FORMATS = ["unorm10-10-10-2", "unorm8x4-bgra"];
const PLAIN_FORMAT =
  /^(?:(?:[us](?:int|norm)(?=8|16)|float(?=16))(8|16)(?:x([24]))?|(?:[us]int|float)(32)(?:x([234]))?)$/;
/** Of a stride, and the most that an attribute needs. */
const WORD = 4;

function formatSize(format: string): number {
  if (PACKED_FORMATS.includes(format)) return WORD;
  const parts = PLAIN_FORMAT.exec(format);
  if (!parts) throw new TypeError(`"${format}" is not a vertex format`);
  return (Number(parts[1] ?? parts[3]) / 8) * Number(parts[2] ?? parts[4] ?? 1);
}

/** One for each location that the input takes. */
function naturalFormats(type: DataType, name: string): string[] {
  if (type.kind === "array" && type.count !== undefined) {
    return new Array<string[]>(type.count).fill(naturalFormats(type.element, name)).flat();
  }
  const component = "scalar" in type && COMPONENT_FORMATS[type.scalar];
  if (!component) throw new TypeError(`WebGPU has no vertex format for the type of '${name}'`);
  const count = type.kind === "matrix" ? type.rows : type.kind === "vector" ? type.count : 1;
  const stored = count === 3 && type.scalar === "f16" ? 4 : count;
  const format = count === 1 ? component : `${component}x${stored}`;
  return new Array<string>(type.kind === "matrix" ? type.columns : 1).fill(format);
}

function vertexEntryPoint({ entryPoints }: Reflection, name: string | undefined): EntryPointInfo {
  const all = entryPoints.filter(({ stage }) => stage === "vertex");
  const chosen = all.filter((entry) => name === undefined || entry.name === name);
  if (chosen.length === 1) return chosen[0];
  if (all.length === 0) throw new TypeError("the reflection has no vertex entry point");
  const names = all.map((entry) => `"${entry.name}"`).join(", ");
  throw new TypeError(`option "entryPoint" must be one of ${names}`);
}

/** A name of the source's can stand for several inputs, such as the columns of a matrix. */
function findInputs(inputs: readonly Varying[], key: string | number): Varying[] {
  const bySource = inputs.filter(({ name, sourceName = name }) => sourceName === key);
  const found =
    bySource.length > 0
      ? bySource
      : inputs.filter(({ name, location }) => name === key || `${location}` === `${key}`);
  if (found.length > 0) return found;
  const names = inputs
    .map(({ name, sourceName = name, location }) => `${sourceName} (${location})`)
    .join(", ");
  throw new TypeError(`there is no vertex input '${key}'; there are ${names}`);
}

/** One list for each input of the source. */
function bySourceInput(inputs: readonly Varying[]): Varying[][] {
  const lists: Varying[][] = [];
  inputs.forEach((input, i) => {
    if (input.sourceName && input.sourceName === inputs[i - 1]?.sourceName)
      lists[lists.length - 1].push(input);
    else lists.push([input]);
  });
  return lists;
}

function interleave(
  inputs: readonly Varying[],
  formats: Map<Varying, VertexFormat | undefined>,
  { stepMode = "vertex", arrayStride, offsets = {} }: Partial<VertexBufferContents> = {},
): VertexBufferLayout {
  const starts = new Map(
    Object.entries(offsets).map(([key, offset]) => [findInputs(inputs, key)[0], offset]),
  );
  if (arrayStride && arrayStride % WORD !== 0)
    throw new RangeError(`WebGPU needs a stride that is a multiple of 4, not ${arrayStride}`);
  const attributes: VertexBufferLayout["attributes"] = [];
  let end = 0;
  let furthest = 0;
  for (const input of inputs) {
    const refuse = (problem: string): never => {
      throw new RangeError(`the vertex input '${input.sourceName ?? input.name}' ${problem}`);
    };
    naturalFormats(input.type, input.name).forEach((natural, i) => {
      const format = formats.get(input) ?? (natural as VertexFormat);
      const size = formatSize(format);
      const alignment = Math.min(size, WORD);
      const offset = (i === 0 ? starts.get(input) : undefined) ?? roundUp(end, alignment);
      if (offset % alignment !== 0)
        refuse(`needs an offset that is a multiple of ${alignment}, not ${offset}`);
      attributes.push({ shaderLocation: (input.location as number) + i, offset, format });
      end = offset + size;
      furthest = Math.max(furthest, end);
      // With a stride of 0, every vertex reads the same bytes.
      if (arrayStride && end > arrayStride)
        refuse(`ends at byte ${end}, past the stride of ${arrayStride}`);
    });
  }
  return { arrayStride: arrayStride ?? roundUp(furthest, WORD), stepMode, attributes };
}

function layOut(
  entry: EntryPointInfo,
  { buffers = "interleaved", formats = {} }: VertexBufferOptions,
): VertexBufferLayout[] {
  const inputs = entry.inputs
    .filter(({ location }) => location !== undefined)
    .sort((a, b) => (a.location as number) - (b.location as number));
  const chosen = new Map(
    Object.entries(formats).flatMap(([key, format]) =>
      findInputs(inputs, key).map((input): [Varying, VertexFormat | undefined] => [input, format]),
    ),
  );
  if (buffers === "separate") return bySourceInput(inputs).map((list) => interleave(list, chosen));
  if (buffers === "interleaved") return inputs.length > 0 ? [interleave(inputs, chosen)] : [];

  const lists = buffers.map((buffer) => buffer.inputs.flatMap((key) => findInputs(inputs, key)));
  for (const input of inputs) {
    const count = lists.flat().filter((each) => each === input).length;
    if (count === 1 || (count === 0 && !input.used)) continue;
    throw new TypeError(
      `the vertex input '${input.sourceName ?? input.name}' must be in one buffer, and is in ${count}`,
    );
  }
  return lists.map((list, i) => interleave(list, chosen, buffers[i]));
}

export function makeVertexBufferLayouts(
  reflection: Reflection,
  options: VertexBufferOptions,
): VertexBufferLayout[] {
  const entry = vertexEntryPoint(reflection, options.entryPoint);
  const { points } = entry;
  const layouts = layOut(entry, options);
  if (!points) return layouts;
  if (layouts.some(({ stepMode }) => stepMode === "instance"))
    throw new TypeError(
      "each point is drawn as an instance, so no buffer can step by the source's instances; leave stepMode out",
    );
  return layouts.map((layout) => ({ ...layout, stepMode: points.stepMode }));
}
