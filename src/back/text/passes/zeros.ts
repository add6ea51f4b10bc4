// For a target that has no zero of an array or a struct.

import { Builder } from "../../../ir/builder.js";
import { buildByParts } from "../../../ir/emit/composites.js";
import { Instruction } from "../../../ir/instruction.js";
import { isBasic, Type, TypeKind, U64 } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

const isBlank = ({ op }: Instruction): boolean => op === Op.ConstantNull || op === Op.Undef;

function zeroValue(builder: Builder, type: Type): Instruction {
  const { module } = builder;
  if (isBasic(type)) return module.filled(type, 0);
  if (type.kind === TypeKind.Pointer)
    return builder.emit(Op.Bitcast, type, [module.filled(U64, 0)]);
  return buildByParts(builder, type, (_, part) => zeroValue(builder, part));
}

export function spellOutZeros(instruction: Instruction, builder: Builder): undefined {
  const { op, operands } = instruction;
  if (op === Op.Variable && operands[0]?.op === Op.Undef) operands.pop();
  operands.forEach((operand, i) => {
    if (isBlank(operand)) operands[i] = zeroValue(builder, operand.type);
  });
}
