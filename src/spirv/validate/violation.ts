import type { OperandKind } from "../grammar/enums.generated.js";
import { enumerantTable, instructionTable } from "../grammar/grammar.js";
import type { Instruction } from "./module.js";
import type { Limit } from "./settings.js";

/** A broken rule. The step that was running gives it its diagnostic code. */
export class Violation extends Error {
  constructor(
    readonly instruction: Instruction,
    message: string,
  ) {
    super(message);
  }
}

export function reject(instruction: Instruction, message: string): never {
  throw new Violation(instruction, message);
}

/** `rule` ends the rule's name among Vulkan's standalone rules, such as "None-04633". */
export function rejectInVulkan(instruction: Instruction, rule: string, message: string): never {
  reject(instruction, `in Vulkan, ${message} [VUID-StandaloneSpirv-${rule}]`);
}

export const opName = ({ op }: { readonly op: number }): string =>
  `Op${instructionTable().get(op)?.name}`;

export const nameOf = (kind: OperandKind, value: number): string =>
  enumerantTable(kind).get(value)?.name ?? String(value);

export function either(names: readonly string[]): string {
  return names.length < 2 ? names.join() : `${names.slice(0, -1).join(", ")} or ${names.at(-1)}`;
}

export const eitherOf = (kind: OperandKind, values: readonly number[]): string =>
  either(values.map((value) => nameOf(kind, value)));

/** Rejects the value in a word. `expected` completes "must be". */
export function rejectOperand(
  instruction: Instruction,
  index: number,
  role: string,
  expected: string,
): never {
  const operand = instruction.operand(index);
  reject(instruction, `the ${role} must be ${expected}, but ${operand} has type ${operand.type}`);
}

export function rejectResult(instruction: Instruction, expected: string): never {
  reject(instruction, `the result type must be ${expected}, not ${instruction.type}`);
}

/** One of the specification's universal limits. */
export function checkLimit(
  at: Instruction,
  count: number,
  limit: Limit | number,
  what: string,
): void {
  const most = typeof limit === "number" ? limit : at.module.limits[limit];
  if (count > most) reject(at, `${count} ${what} are more than the limit of ${most}`);
}
