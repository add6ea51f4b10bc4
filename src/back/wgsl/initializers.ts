// WGSL initializes only private variables, and only with finite constants and overrides. The entry
// points assign any other initial value.
import type { Instruction, Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { moveInitializers } from "../../lower/initializers.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

export const isFiniteValue = (value: Value | undefined): boolean =>
  typeof value === "object"
    ? value.every(isFiniteValue)
    : typeof value !== "number" || Number.isFinite(value);

function needsStore({ type, operands }: Instruction): boolean {
  const [{ op, value }] = operands;
  if (type.storage !== StorageClass.Private || !isFiniteValue(value)) return true;
  return op !== Op.Constant && op !== Op.SpecConstant;
}

export function settleInitializers(module: Module): void {
  const moved: Instruction[] = [];
  for (const variable of module.globals) {
    if (variable.operands.length === 0) continue;
    const [{ op }] = variable.operands;
    // Everything starts as zero.
    if (op === Op.ConstantNull || op === Op.Undef) variable.operands = [];
    else if (needsStore(variable)) moved.push(variable);
  }
  moveInitializers(module, moved);
}
