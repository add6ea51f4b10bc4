import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";

/**
 * What a rule makes of an instruction: a value that equals it, itself if the rule changed it, or
 * undefined. No rule adds an instruction, so none can make code longer.
 */
export type Outcome = Instruction | undefined;

/** Changes how an instruction computes its result. It gives undefined if that is no change. */
export function become(instruction: Instruction, op: Opcode, operands: Instruction[]): Outcome {
  const old = instruction.operands;
  const isSame = old.length === operands.length && old.every((x, i) => x === operands[i]);
  if (isSame && op === instruction.op) return undefined;
  instruction.op = op;
  instruction.operands = operands;
  return instruction;
}
