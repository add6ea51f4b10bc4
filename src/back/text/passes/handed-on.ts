// For a target in which some globals belong to the entry point, and are parameters elsewhere.

import { bodyOf, Instruction } from "../../../ir/instruction.js";
import { Module } from "../../../ir/module.js";
import { isLocalPointer } from "../../../ir/pointers.js";
import { TypeKind } from "../../../ir/types.js";
import { reachableFrom, walk } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

/**
 * The globals that each function needs, for itself or for those that it calls. `noteUse` is told of
 * each instruction that has a pointer into one.
 */
export function globalsByFunction(
  module: Module,
  roots: readonly Instruction[],
  noteUse?: (user: Instruction, pointer: Instruction) => void,
): Map<Instruction, Set<Instruction>> {
  const used = new Map<Instruction, Set<Instruction>>();
  for (const fn of reachableFrom(module, roots).functions) {
    const own = new Set<Instruction>();
    walk(bodyOf(fn), (instruction) => {
      const { op, operands } = instruction;
      if (op === Op.FunctionCall) for (const global of used.get(operands[0]) ?? []) own.add(global);
      for (const operand of operands) {
        if (operand.type.kind !== TypeKind.Pointer || isLocalPointer(operand)) continue;
        if (operand.op === Op.Variable) own.add(operand);
        noteUse?.(instruction, operand);
      }
    });
    used.set(fn, own);
  }
  return used;
}
