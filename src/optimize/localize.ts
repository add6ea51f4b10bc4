// A private global that only entry points use is a local of each, where the other passes see it.
import { type Block, bodyOf, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { rootOf } from "../ir/pointers.js";
import { isFloating } from "../ir/traits.js";
import { pointerTo, TypeKind } from "../ir/types.js";
import { walk } from "../ir/walk.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { isPlainAccess } from "./shared/memory.js";

const isPrivatePointer = ({ type }: Instruction): boolean =>
  type.kind === TypeKind.Pointer && type.storage === StorageClass.Private;

function findMovable(module: Module, entries: Set<Instruction>): Set<Instruction> {
  const movable = new Set(module.globals.filter(isPrivatePointer));
  for (const variable of module.globals) {
    const initializer = variable.operands.at(0);
    if (!initializer || isFloating(initializer.op)) continue;
    movable.delete(variable);
    movable.delete(initializer);
  }
  for (const fn of module.functions) {
    if (movable.size === 0) break;
    const isEntry = entries.has(fn);
    walk(bodyOf(fn), (instruction) => {
      instruction.operands.forEach((operand, i) => {
        // An entry point that is also called runs more than once.
        if (entries.has(operand)) movable.clear();
        if (!isPrivatePointer(operand)) return;
        if (!isEntry || i > 0 || !isPlainAccess(instruction)) movable.delete(rootOf(operand));
      });
    });
  }
  return movable;
}

function moveInto(module: Module, fn: Instruction, movable: Set<Instruction>): void {
  const locals = new Map<Instruction, Instruction>();
  function localFor(global: Instruction): Instruction {
    const type = pointerTo(global.type.element, StorageClass.Function);
    const local = module.create(Op.Variable, type, [...global.operands], global.position);
    local.name = global.name;
    local.flags = global.flags;
    local.annotations = global.annotations;
    locals.set(global, local);
    return local;
  }

  walk(bodyOf(fn), (instruction) => {
    const { op, operands } = instruction;
    if (operands.length === 0) return;
    if (movable.has(operands[0])) operands[0] = locals.get(operands[0]) ?? localFor(operands[0]);
    if (op === Op.Load || !isPrivatePointer(instruction) || !isPlainAccess(instruction)) return;
    instruction.type = pointerTo(instruction.type.element, operands[0].type.storage);
  });
  const declarations: Block = [...locals.values()];
  fn.blocks[0] = declarations.concat(bodyOf(fn));
}

export function localizePrivateVariables(module: Module): void {
  if (!module.globals.some(isPrivatePointer)) return;
  const entries = new Set(module.entryPoints.map(({ fn }) => fn));
  const movable = findMovable(module, entries);
  if (movable.size === 0) return;
  for (const fn of entries) moveInto(module, fn, movable);
  module.globals = module.globals.filter((variable) => !movable.has(variable));
}
