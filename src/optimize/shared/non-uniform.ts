import { type Block, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isFloating } from "../../ir/traits.js";
import { isBasic } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

/** What takes the place of `old` when `value` equals it: a mark of non-uniformity must survive. */
export function standIn(
  module: Module,
  old: Instruction,
  value: Instruction,
  out: Block,
): Instruction {
  const losesMark = old.flags & ~value.flags & Flag.NonUniform;
  if (!losesMark || isFloating(value.op) || value.op === Op.Variable) return value;
  if (!isBasic(value.type)) {
    value.flags |= Flag.NonUniform;
    return value;
  }
  // A number's other uses may be uniform, and marking them would ask more of the device.
  const copy = module.create(Op.CopyObject, value.type, [value], old.position);
  copy.flags = Flag.NonUniform;
  out.push(copy);
  return copy;
}
