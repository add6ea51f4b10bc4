import type { Builder } from "../../../ir/builder.js";
import { castTo, withSign } from "../../../ir/emit/casts.js";
import type { Instruction } from "../../../ir/instruction.js";
import { BOOL, withScalar } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

/**
 * For the operations that give a low and a high word, in a target that has none of them.
 * `multiplyHigh` gives the high word of an unsigned product.
 */
export function lowerExtended(
  builder: Builder,
  { op, type, operands }: Instruction,
  multiplyHigh: (a: Instruction, b: Instruction) => Instruction,
): Instruction {
  const [a, b] = operands.map((operand) => withSign(builder, operand, false));
  const word = a.type;
  const { module } = builder;
  const where = (test: Op, x: Instruction, y: Instruction, value: Instruction): Instruction => {
    const holds = builder.emit(test, withScalar(word, BOOL), [x, y]);
    return builder.emit(Op.Select, word, [holds, value, module.filled(word, 0)]);
  };
  const low = builder.emit(
    op === Op.IAddCarry ? Op.IAdd : op === Op.ISubBorrow ? Op.ISub : Op.IMul,
    word,
    [a, b],
  );
  let high: Instruction;
  if (op === Op.IAddCarry) high = where(Op.ULessThan, low, a, module.filled(word, 1));
  else if (op === Op.ISubBorrow) high = where(Op.ULessThan, a, b, module.filled(word, 1));
  else high = multiplyHigh(a, b);
  if (op === Op.SMulExtended) {
    // A negative factor was taken for 2^32 more than it is.
    const signBit = module.filled(word, 2 ** 31);
    high = builder.emit(Op.ISub, word, [high, where(Op.UGreaterThanEqual, a, signBit, b)]);
    high = builder.emit(Op.ISub, word, [high, where(Op.UGreaterThanEqual, b, signBit, a)]);
  }
  return builder.construct(
    type,
    [low, high].map((part) => castTo(builder, part, type.members[0].type)),
  );
}
