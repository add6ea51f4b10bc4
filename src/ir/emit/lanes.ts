// Vectors component by component. Lowerings take vectors apart and put them together, and this
// keeps that out of the text: `vec3(uv, layer).xy` is `uv`.
import { mapped } from "../../base/lists.js";
import type { Builder } from "../builder.js";
import { type Instruction, numberOf, type Value } from "../instruction.js";
import { Ir } from "../opcodes.js";
import { TypeKind, vectorOf } from "../types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

/** One component of a vector, or a scalar with the index 0. */
export interface Lane {
  readonly source: Instruction;
  readonly index: number;
}

/** Where a component comes from. It looks through nothing that the user has named. */
export function laneOf(source: Instruction, index: number): Lane {
  const { op, type, operands, name } = source;
  if (name !== "" || type.kind !== TypeKind.Vector) return { source, index };
  switch (op) {
    case Op.Constant:
      return { source: operands[index], index: 0 };
    case Ir.Splat:
      return { source: operands[0], index: 0 };
    case Op.VectorShuffle:
      return shuffledLane(source, index);
    case Op.CompositeConstruct:
      for (const part of operands) {
        if (index < part.type.count) return laneOf(part, index);
        index -= part.type.count;
      }
  }
  return { source, index };
}

export function shuffledLane({ operands }: Instruction, index: number): Lane {
  const [first, second] = operands;
  const chosen = numberOf(operands[2 + index]);
  const offset = chosen - first.type.count;
  // An index beyond both vectors means any value.
  return offset < 0
    ? laneOf(first, chosen)
    : laneOf(second, offset < second.type.count ? offset : 0);
}

export const lanesOf = (vector: Instruction): Lane[] =>
  Array.from({ length: vector.type.count }, (_, i) => laneOf(vector, i));

function select(builder: Builder, source: Instruction, indices: number[]): Instruction {
  const { count } = source.type;
  if (count === 1) return source;
  const isWhole = indices.length === count && indices.every((index, i) => index === i);
  return isWhole ? source : builder.swizzle(source, indices);
}

/** The scalar or vector of these lanes, with neighbours from one source as one swizzle. */
export function gather(builder: Builder, lanes: readonly Lane[]): Instruction {
  const type = vectorOf(lanes[0].source.type.scalar, lanes.length);
  if (lanes.length > 1 && lanes.every(({ source }) => source.op === Op.Constant && !source.name)) {
    return builder.module.constant(
      type,
      lanes.map(({ source }) => source.value as Value),
    );
  }
  const parts: Instruction[] = [];
  for (let start = 0, end = 1; start < lanes.length; start = end++) {
    const { source } = lanes[start];
    while (source.type.count > 1 && lanes[end]?.source === source) end++;
    parts.push(
      select(
        builder,
        source,
        mapped(lanes.slice(start, end), ({ index }) => index),
      ),
    );
  }
  return parts.length === 1 ? parts[0] : builder.construct(type, parts);
}

/** `count` components from `first` on. */
export function slice(
  builder: Builder,
  vector: Instruction,
  first: number,
  count: number,
): Instruction {
  if (count === vector.type.count) return vector;
  return gather(builder, lanesOf(vector).slice(first, first + count));
}

/** Four components, with zeros after those of the value. */
export function paddedTexel(builder: Builder, value: Instruction): Instruction {
  const zeros = builder.module.filled(vectorOf(value.type.scalar, 4), 0);
  return gather(builder, [...lanesOf(value), ...lanesOf(zeros)].slice(0, 4));
}

/** The scalar of which a vector is only copies. */
export function splatted({ op, type, operands, name }: Instruction): Instruction | undefined {
  if (name !== "" || type.kind !== TypeKind.Vector) return undefined;
  if (op === Ir.Splat) return operands[0];
  if (op !== Op.Constant) return undefined;
  return operands.every((part) => part === operands[0]) ? operands[0] : undefined;
}

/** A scalar or a vector, from a function of each component of the operands. */
export function byLanes(
  builder: Builder,
  operands: readonly Instruction[],
  compute: (...lanes: Instruction[]) => Instruction,
): Instruction {
  const { count } = operands[0].type;
  const lanes = Array.from({ length: count }, (_, i) =>
    compute(...operands.map((operand) => slice(builder, operand, i, 1))),
  );
  return count === 1 ? lanes[0] : builder.construct(vectorOf(lanes[0].type, count), lanes);
}
