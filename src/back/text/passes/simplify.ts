// Removes the steps that lowerings and other compilers leave, and that no person would write.
// It leaves arithmetic as it is, and looks through no value that the user has named.
import type { Builder } from "../../../ir/builder.js";
import { copyAs } from "../../../ir/emit/composites.js";
import { gather, laneOf, shuffledLane } from "../../../ir/emit/lanes.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Ir } from "../../../ir/opcodes.js";
import { childCount, childType, TypeKind } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

const isUnnamed = (value: Instruction, op: Op | Ir): boolean =>
  value.op === op && value.name === "";

/** A part of a composite that is at hand without extracting it. */
function knownPart(builder: Builder, whole: Instruction, index: number): Instruction | undefined {
  const { op, type, operands } = whole;
  if (op === Op.ConstantNull || op === Op.Undef) return builder.module.null(childType(type, index));
  if (type.kind === TypeKind.Vector) {
    const lane = laneOf(whole, index);
    return lane.source === whole ? undefined : gather(builder, [lane]);
  }
  if (isUnnamed(whole, Op.CopyLogical)) {
    const part = knownPart(builder, operands[0], index) ?? builder.extract(operands[0], index);
    return copyAs(builder, part, childType(type, index));
  }
  const isSpelledOut = isUnnamed(whole, Op.CompositeConstruct) || isUnnamed(whole, Op.Constant);
  return isSpelledOut ? operands[index] : undefined;
}

function simplifyExtract(builder: Builder, operands: Instruction[]): Instruction | undefined {
  if (operands.length === 2) return knownPart(builder, operands[0], numberOf(operands[1]));
  let value = operands[0];
  for (const index of operands.slice(1).map(numberOf)) {
    value = knownPart(builder, value, index) ?? builder.extract(value, index);
  }
  return value;
}

function simplifyShuffle(builder: Builder, shuffle: Instruction): Instruction | undefined {
  const { type, operands } = shuffle;
  const [vector] = operands;
  const isSwizzle =
    vector === operands[1] &&
    operands.every((index, i) => i < 2 || numberOf(index) < vector.type.count);
  const isPlain = isSwizzle && type !== vector.type && !isUnnamed(vector, Op.VectorShuffle);
  if (isPlain) return undefined;
  return gather(
    builder,
    Array.from({ length: type.count }, (_, i) => shuffledLane(shuffle, i)),
  );
}

const isExtract = (part: Instruction): boolean =>
  isUnnamed(part, Op.CompositeExtract) && part.operands.length === 2;

const isComponent = (part: Instruction | undefined): boolean =>
  part !== undefined && isExtract(part) && part.operands[0].type.kind === TypeKind.Vector;

/** `vec3(a.x, a.y, b)` is `vec3(a.xy, b)`, and `S(s.a, s.b)` is `s`. */
function simplifyConstruct(
  builder: Builder,
  { type, operands }: Instruction,
): Instruction | undefined {
  const [first] = operands;
  if (type.kind !== TypeKind.Vector) {
    const whole = first?.operands[0];
    const isCopy =
      whole?.type === type &&
      childCount(type) === operands.length &&
      operands.every(
        (part, i) =>
          isExtract(part) && part.operands[0] === whole && numberOf(part.operands[1]) === i,
      );
    return isCopy ? whole : undefined;
  }
  if (first.type.count === 1 && operands.every((part) => part === first)) {
    return first.op === Op.Constant ? undefined : builder.splat(first, type.count);
  }
  const hasRun = operands.some(
    (part, i) =>
      isComponent(part) &&
      isComponent(operands[i + 1]) &&
      part.operands[0] === operands[i + 1].operands[0],
  );
  if (!hasRun) return undefined;
  const lanes = operands.flatMap((part) =>
    isComponent(part)
      ? laneOf(part.operands[0], numberOf(part.operands[1]))
      : Array.from({ length: part.type.count }, (_, index) => ({ source: part, index })),
  );
  return gather(builder, lanes);
}

/** A simpler value that is equal to the instruction, if there is one. */
export function simplify(instruction: Instruction, builder: Builder): Instruction | undefined {
  const { op, type, operands, name } = instruction;
  const first = operands[0];
  switch (op) {
    case Op.CopyObject:
      return name === "" || type.kind === TypeKind.Pointer ? first : undefined;
    case Op.CopyLogical:
      return isUnnamed(first, Op.CopyLogical)
        ? copyAs(builder, first.operands[0], type)
        : undefined;
    case Op.AccessChain:
      return operands.length === 1 ? first : undefined;
    case Op.CompositeExtract:
      return simplifyExtract(builder, operands);
    case Op.VectorShuffle:
      return simplifyShuffle(builder, instruction);
    case Op.CompositeConstruct:
      return simplifyConstruct(builder, instruction);
    case Op.Bitcast:
      if (first.type === type) return first;
      return isUnnamed(first, Op.Bitcast) && first.operands[0].type === type
        ? first.operands[0]
        : undefined;
    case Op.LogicalNot:
      return isUnnamed(first, Op.LogicalNot) ? first.operands[0] : undefined;
    default:
      return undefined;
  }
}
