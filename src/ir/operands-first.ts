import type { Instruction } from "./instruction.js";

/**
 * Visits the pending part of an expression, each value after its operands. A visit must end the
 * value's wait. There is no recursion, as specialization constants form chains of any length.
 */
export function visitOperandsFirst(
  root: Instruction,
  isPending: (value: Instruction) => boolean,
  visit: (value: Instruction) => unknown,
): void {
  const stack = [root];
  for (let value = stack.pop(); value; value = stack.pop()) {
    if (!isPending(value)) continue;
    const waiting = value.operands.filter(isPending);
    if (waiting.length === 0) visit(value);
    else for (const each of [value, ...waiting.reverse()]) stack.push(each);
  }
}
