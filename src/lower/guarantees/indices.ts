// Keeps every index in range. An index is read as unsigned, so a negative one goes to the last element.
import type { Builder } from "../../ir/builder.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { rootOf } from "../../ir/pointers.js";
import { isRuntimeArray, type Type, TypeKind, U32, withScalar } from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";

export function unsigned(builder: Builder, value: Instruction): Instruction {
  const { op, type } = value;
  if (!type.scalar.signed) return value;
  if (op === Op.Constant && type.count === 1) return builder.module.uint(numberOf(value) >>> 0);
  return builder.emit(Op.Bitcast, withScalar(type, U32), [value]);
}

/** The smaller of `index` and `count - 1`, for scalars or vectors. */
export function below(builder: Builder, index: Instruction, count: Instruction): Instruction {
  const { type } = count;
  const last =
    count.op === Op.Constant
      ? builder.module.uint(numberOf(count) - 1)
      : builder.emit(Op.ISub, type, [count, builder.module.filled(type, 1)]);
  return builder.emit(Std.UMin, type, [unsigned(builder, index), last]);
}

/** An array without a size is always the last member of its buffer. */
export function arrayLength(builder: Builder, pointer: Instruction): Instruction {
  const buffer = rootOf(pointer);
  const member = builder.module.literal(buffer.type.element.members.length - 1);
  return builder.emit(Op.ArrayLength, U32, [buffer, member]);
}

function clamped(
  builder: Builder,
  index: Instruction,
  indexed: Type,
  base: Instruction,
): Instruction {
  // Nothing is empty, so element 0 is always there.
  const known = indexed.countValue ? 1 : Math.max(indexed.count, 1);
  if (index.op === Op.Constant && numberOf(index) >>> 0 < known) return index;
  if (isRuntimeArray(indexed)) return below(builder, index, arrayLength(builder, base));
  return below(
    builder,
    index,
    unsigned(builder, indexed.countValue ?? builder.module.uint(indexed.count)),
  );
}

export function clampIndices({ op, operands }: Instruction, builder: Builder): void {
  if (op === Op.VectorExtractDynamic || op === Ir.ExtractDynamic) {
    operands[1] = clamped(builder, operands[1], operands[0].type, operands[0]);
  } else if (op === Op.AccessChain) {
    let type = operands[0].type.element;
    for (let i = 1; i < operands.length; i++) {
      if (type.kind === TypeKind.Struct) {
        type = type.members[numberOf(operands[i])].type;
      } else {
        operands[i] = clamped(builder, operands[i], type, operands[0]);
        type = type.element;
      }
    }
  }
}
