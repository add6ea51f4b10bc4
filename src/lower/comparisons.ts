import { Builder } from "../ir/builder.js";
import { Instruction } from "../ir/instruction.js";
import type { Opcode } from "../ir/opcodes.js";
import { Op } from "../spirv/grammar/enums.generated.js";

/** A comparison that holds for NaN is the negation of one that does not. */
const UNORDERED: Partial<Record<Opcode, Op>> = {
  [Op.FUnordLessThan]: Op.FOrdGreaterThanEqual,
  [Op.FUnordGreaterThan]: Op.FOrdLessThanEqual,
  [Op.FUnordLessThanEqual]: Op.FOrdGreaterThan,
  [Op.FUnordGreaterThanEqual]: Op.FOrdLessThan,
};

/** Leaves only the comparisons of floats that text has operators for. */
export function lowerComparison(
  builder: Builder,
  { op, type, operands }: Instruction,
): Instruction | undefined {
  if (op === Op.FOrdNotEqual) return builder.emit(Op.FUnordNotEqual, type, operands);
  if (op === Op.FUnordEqual) return builder.emit(Op.FOrdEqual, type, operands);
  const opposite = UNORDERED[op];
  if (opposite === undefined) return undefined;
  return builder.emit(Op.LogicalNot, type, [builder.emit(opposite, type, operands)]);
}
