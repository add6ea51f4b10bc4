// WGSL initializes only private variables, and only with finite constants and overrides. The entry
// points assign any other initial value.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction, type Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { reachableFrom } from "../../ir/walk.js";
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

/** Tells whether it added anything to a function. */
export function moveInitializers(module: Module): boolean {
  const moved: Instruction[] = [];
  for (const variable of module.globals) {
    if (variable.operands.length === 0) continue;
    const [{ op }] = variable.operands;
    // Everything starts as zero.
    if (op === Op.ConstantNull || op === Op.Undef) variable.operands = [];
    else if (needsStore(variable)) moved.push(variable);
  }
  if (moved.length === 0) return false;
  for (const { fn, varyings } of module.entryPoints) {
    const used = [...reachableFrom(module, [fn]).globals, ...varyings];
    const builder = new Builder(module);
    for (const variable of moved.filter((each) => used.includes(each))) {
      builder.position = variable.position;
      builder.store(variable, variable.operands[0]);
    }
    fn.blocks[0] = [...builder.block, ...bodyOf(fn)];
  }
  for (const variable of moved) variable.operands = [];
  return true;
}
