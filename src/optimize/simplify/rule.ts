import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";

/**
 * What a rule makes of an instruction: a value that equals it, itself if the rule changed it, or
 * undefined. No rule adds an instruction, so none can make code longer.
 */
export type Outcome = Instruction | undefined;

function isSameList(a: readonly Instruction[], b: readonly Instruction[]): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Changes how an instruction computes its result. It gives undefined if that is no change. */
export function become(instruction: Instruction, op: Opcode, operands: Instruction[]): Outcome {
  if (op === instruction.op && isSameList(instruction.operands, operands)) return undefined;
  instruction.op = op;
  instruction.operands = operands;
  return instruction;
}
