// Pointers as a variable and a list of indices, and the same selections on values.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import type { Instruction } from "../instruction.js";
import { Ir } from "../opcodes.js";
import { fixedIndex } from "../pointers.js";
import { childType, TypeKind } from "../types.js";
import { opaque } from "./names.js";

export const accessPath = (
  builder: Builder,
  base: Instruction,
  indices: readonly Instruction[],
): Instruction => (indices.length === 0 ? base : builder.access(base, indices));

/** The part of a value that an access chain with these indices would point to. */
export function extractPath(
  builder: Builder,
  value: Instruction,
  indices: readonly Instruction[],
): Instruction {
  for (const index of indices) {
    const { kind, count, element } = value.type;
    const fixed = fixedIndex(index, kind === TypeKind.Struct ? Infinity : count);
    const op = kind === TypeKind.Vector ? Op.VectorExtractDynamic : Ir.ExtractDynamic;
    value =
      fixed === undefined
        ? builder.emit(op, element, [value, index])
        : builder.extract(value, fixed);
  }
  return value;
}

/** Text compilers refuse a constant index that is out of range, even in code that never runs. */
export function hideBadIndices({ op, operands }: Instruction, builder: Builder): undefined {
  const isValue = op === Op.VectorExtractDynamic || op === Ir.ExtractDynamic;
  if (!isValue && op !== Op.AccessChain) return;
  let type = isValue ? operands[0].type : operands[0].type.element;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i].value as number | undefined;
    const count = type.kind === TypeKind.Struct ? Infinity : type.count || Infinity;
    if (index !== undefined && (index < 0 || index >= count))
      operands[i] = opaque(builder, operands[i], "index");
    type = childType(type, index ?? 0);
  }
}
