// A local array that only ever holds one constant is a table. Inlining, unrolling and some front
// ends fill a copy at each lookup. This leaves one for each function, filled on entry.
import { bodyOf, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isLocalPointer, rootOf } from "../ir/pointers.js";
import { isScalarOrVector } from "../ir/types.js";
import { rewrite, walk } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { findLocals, isStore } from "./shared/memory.js";

/** A load before the store could give anything, and so may give the constant. */
function findTables(fn: Instruction): Map<Instruction, Instruction> {
  const contents = new Map<Instruction, Instruction>();
  const changing = new Set<Instruction>();
  walk(bodyOf(fn), (instruction) => {
    const { op, operands } = instruction;
    const isInitialized = op === Op.Variable && operands.length > 0;
    if (!isInitialized && !(isStore(op) && isLocalPointer(operands[0]))) return;
    const pointer = isInitialized ? instruction : operands[0];
    const variable = rootOf(pointer);
    if (isScalarOrVector(variable.type.element)) return;
    const value = operands[isInitialized ? 0 : 1];
    const isSame = value === (contents.get(variable) ?? value);
    if (pointer === variable && value.op === Op.Constant && isSame) contents.set(variable, value);
    else changing.add(variable);
  });
  if (contents.size === 0) return contents;
  const locals = findLocals(fn);
  for (const variable of contents.keys()) {
    if (changing.has(variable) || !locals.has(variable)) contents.delete(variable);
  }
  return contents;
}

export function shareConstantTables(module: Module): boolean {
  let isMerged = false;
  for (const fn of module.functions) {
    const contents = findTables(fn);
    if (contents.size === 0) continue;
    const tables = new Map<Instruction, Instruction>();
    rewrite(module, fn, (instruction) => {
      const { op, operands } = instruction;
      if (op === Op.Store && contents.has(operands[0])) return null;
      const constant = op === Op.Variable && contents.get(instruction);
      if (!constant) return undefined;
      const table = tables.get(constant);
      if (table) {
        table.flags &= instruction.flags;
        isMerged = true;
        return table;
      }
      instruction.operands = [constant];
      tables.set(constant, instruction);
      return null;
    });
    fn.blocks[0] = [...tables.values(), ...bodyOf(fn)];
  }
  return isMerged;
}
