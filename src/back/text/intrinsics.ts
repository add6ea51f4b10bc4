// Calls of the target language's own functions, where no opcode has the same arguments.
import type { Builder } from "../../ir/builder.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { Effect, effectOf } from "../../ir/traits.js";
import type { Type } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

/** Where an intrinsic's arguments start among its operands. */
export const FIRST_ARGUMENT = 2;

/**
 * `effect` is about memory that other invocations see, and about what pointer arguments point to.
 */
export function intrinsic(
  builder: Builder,
  name: string,
  type: Type,
  args: readonly Instruction[],
  effect: Effect = Effect.Pure,
): Instruction {
  const { module } = builder;
  const operands = [module.text(Op.String, name), module.literal(effect), ...args];
  return builder.emit(Ir.Intrinsic, type, operands);
}

export const intrinsicName = ({ operands }: Instruction): string => operands[0].name;

export function effectOfInstruction({ op, operands }: Instruction): Effect {
  if (op === Ir.Intrinsic) return operands[1].value as Effect;
  return op === Op.FunctionCall && operands[0].flags & Flag.Pure ? Effect.Pure : effectOf(op);
}
