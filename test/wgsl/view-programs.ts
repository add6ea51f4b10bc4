// Random programs that copy a part of a random type from one view of a buffer to another. The
// layout is worked out here from the specification, so the expected bytes owe nothing to the compiler.
import { seeded } from "../support/random.js";

type Shape = {
  name: string;
  size: number;
  alignment: number;
  /** `step` is a member's name or an index. A scalar has no parts. */
  parts: { step: string | number; offset: number; shape: Shape }[];
};

const roundUp = (size, alignment) => Math.ceil(size / alignment) * alignment;

function repeated(name, shape: Shape, count, alignment = shape.alignment): Shape {
  const stride = roundUp(shape.size, shape.alignment);
  const parts = Array.from({ length: count }, (_, step) => ({
    step,
    offset: step * stride,
    shape,
  }));
  return { name, size: stride * count, alignment, parts };
}

function randomShape(below, scalars: string[], structs: string[], depth: number): Shape {
  const name = scalars[below(scalars.length)];
  const size = name === "f16" ? 2 : 4;
  const scalar = { name, size, alignment: size, parts: [] };
  const [rows, columns] = [2 + below(3), 2 + below(3)];
  const vector = repeated(`vec${rows}<${name}>`, scalar, rows, size * (rows === 2 ? 2 : 4));
  const inner = () => randomShape(below, scalars, structs, depth - 1);
  const roll = below(depth > 0 ? 9 : 3);
  if (roll === 0) return scalar;
  if (roll === 2 && name[0] === "f")
    return repeated(`mat${columns}x${rows}<${name}>`, vector, columns);
  if (roll < 3) return vector;
  if (roll < 6) {
    // A long array is copied in a loop.
    const [element, count] = [inner(), depth === 1 && roll === 3 ? 9 : 1 + below(3)];
    return repeated(`array<${element.name}, ${count}>`, element, count);
  }
  let [end, alignment, members] = [0, 1, ""];
  const parts = Array.from({ length: 1 + below(3) }, (_, i) => {
    const shape = inner();
    const [own, room] = [shape.alignment << below(2), shape.size + 4 * below(2)];
    const offset = roundUp(end, own);
    [end, alignment] = [offset + room, Math.max(alignment, own)];
    members += `@align(${own}) @size(${room}) m${i}: ${shape.name}, `;
    return { step: `m${i}`, offset, shape };
  });
  const struct = `S${structs.length}`;
  structs.push(`struct ${struct} { ${members}}`);
  return { name: struct, size: roundUp(end, alignment), alignment, parts };
}

/** The offset of every two bytes that are not padding. */
const halvesOf = ({ parts, size }: Shape, at = 0): number[] =>
  parts.length > 0
    ? parts.flatMap(({ shape, offset }) => halvesOf(shape, at + offset))
    : [at, at + 2].slice(0, size / 2);

/**
 * The buffer's first word is 0, which makes offsets and indices unknown to the compiler. `isPlain`
 * leaves out f16 and buffers without a size, which the IR's interpreter cannot run.
 */
export function viewProgram(seed: number, isPlain: boolean) {
  const below = seeded(seed);
  const structs = [];
  const scalars = ["u32", "i32", "f32", ...(isPlain ? [] : ["f16", "f16"])];
  const whole = randomShape(below, scalars, structs, 2);
  const spelled = (number) => (below(2) ? `${number}` : `zero + ${number}`);

  let [part, path, at, parameter] = [whole, "", 0, { shape: whole, path: "" }];
  while (part.parts.length > 0 && below(3) > 0) {
    const { step, offset, shape } = part.parts[below(part.parts.length)];
    path += typeof step === "string" ? `.${step}` : `[${spelled(step)}]`;
    // A component has no address.
    if (!part.name.startsWith("vec") && below(2)) parameter = { shape, path };
    [part, at] = [shape, at + offset];
  }

  const stride = roundUp(whole.size, whole.alignment);
  const from = roundUp(4, whole.alignment) + below(3) * whole.alignment;
  const to = from + stride + below(3) * whole.alignment;
  const size = roundUp(to + 2 * stride, 4);
  const target = [
    () => `(*bufferView<${whole.name}>(p, ${spelled(to + stride)}))`,
    () => `bufferView<array<${whole.name}>>(p, ${spelled(to)})[${spelled(1)}]`,
    () => `bufferArrayView<array<${whole.name}>>(p, ${spelled(to)}, ${spelled(2 * stride)})[1]`,
  ][below(3)]();
  const source = `${isPlain ? "" : "enable f16;"}
    ${structs.join("\n")}
    @group(0) @binding(0) var<storage, read_write> data: buffer${isPlain || below(2) ? `<${size}>` : ""};
    fn read(p: ptr<storage, ${parameter.shape.name}, read_write>, zero: i32) -> ${part.name} {
      return (*p)${path.slice(parameter.path.length)};
    }
    fn write(p: ptr<storage, buffer, read_write>, zero: i32, value: ${part.name}) {
      ${target}${path} = value;
    }
    @compute @workgroup_size(1) fn main() {
      let zero = *bufferView<i32>(&data, 0);
      let view = bufferView<${whole.name}>(&data, ${spelled(from)});
      write(&data, zero, read(&(*view)${parameter.path}, zero));
    }`;

  // Each half is a normal f16, and each pair a normal f32.
  const input = Uint16Array.from({ length: size / 2 }, (_, i) => (i < 2 ? 0 : 0x2000 + i));
  const expected = input.slice();
  for (const half of halvesOf(part, at))
    expected[(to + stride + half) / 2] = input[(from + half) / 2];
  const words = (halves) => [...new Uint32Array(halves.buffer)];
  return { source, input: words(input), expected: words(expected) };
}
