// Makes every access to a local vector or matrix one to the whole, with an extract or an insert for
// the component. It is then a plain value to forwarding and to phis.
import type { Builder } from "../ir/builder.js";
import { bodyOf, Flag, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { indicesOf, isAccessChain, isLocalPointer, rootOf } from "../ir/pointers.js";
import { TypeKind } from "../ir/types.js";
import { rewrite, walk } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { constantIndex, constantValue } from "./shared/constants.js";
import { findLocals, isStore } from "./shared/memory.js";

/** Whether an instruction can take this part of a value: SPIR-V cannot index a matrix at run time. */
function canExtract({ operands }: Instruction): boolean {
  let type = operands[0].type.element;
  for (const index of operands.slice(1)) {
    const isDynamic = type.kind === TypeKind.Vector && constantValue(index) === undefined;
    if (!isDynamic && constantIndex(index, type) < 0) return false;
    type = type.element;
  }
  return true;
}

function findVariables(fn: Instruction): Set<Instruction> {
  const variables = new Set<Instruction>();
  const refused: Instruction[] = [];
  walk(bodyOf(fn), (instruction) => {
    const isChain = isAccessChain(instruction);
    if (!isChain && instruction.op !== Ir.StoreSwizzle) return;
    if (!isLocalPointer(instruction.operands[0])) return;
    const root = rootOf(instruction.operands[0]);
    const { kind } = root.type.element;
    if (kind !== TypeKind.Vector && kind !== TypeKind.Matrix) return;
    if (isChain && !canExtract(instruction)) refused.push(root);
    else variables.add(root);
  });
  for (const variable of refused) variables.delete(variable);
  if (variables.size === 0) return variables;
  const locals = findLocals(fn);
  for (const variable of variables) if (!locals.has(variable)) variables.delete(variable);
  return variables;
}

function extract(builder: Builder, whole: Instruction, index: Instruction): Instruction {
  const at = constantIndex(index, whole.type);
  if (at >= 0) return builder.extract(whole, at);
  return builder.emit(Op.VectorExtractDynamic, whole.type.element, [whole, index]);
}

/** `whole` as it is after `store` writes the part at `indices`. */
function afterStore(
  builder: Builder,
  whole: Instruction,
  indices: readonly Instruction[],
  store: Instruction,
): Instruction {
  const { module } = builder;
  const { type } = whole;
  const [, value] = store.operands;
  if (indices.length === 0) {
    const lanes = store.operands.slice(2).map(numberOf);
    const operands = [whole, value];
    for (let lane = 0; lane < type.count; lane++) {
      operands.push(module.literal(lanes.includes(lane) ? type.count + lanes.indexOf(lane) : lane));
    }
    return builder.emit(Op.VectorShuffle, type, operands);
  }
  const [index] = indices;
  const rest = indices.slice(1);
  const part =
    rest.length === 0 && store.op === Op.Store
      ? value
      : afterStore(builder, extract(builder, whole, index), rest, store);
  const at = constantIndex(index, type);
  if (at < 0) return builder.emit(Op.VectorInsertDynamic, type, [whole, part, index]);
  return builder.emit(Op.CompositeInsert, type, [part, whole, module.literal(at)]);
}

function accessWhole(builder: Builder, access: Instruction, root: Instruction): Instruction | null {
  const indices = indicesOf(access.operands[0]);
  const start = builder.block.length;
  let value = builder.load(root);
  if (access.op === Op.Load) for (const index of indices) value = extract(builder, value, index);
  else value = afterStore(builder, value, indices, access);
  for (let i = start; i < builder.block.length; i++) {
    builder.block[i].flags = root.flags & Flag.Relaxed;
  }
  value.flags |= access.flags;
  if (access.op === Op.Load) return value;
  builder.store(root, value);
  return null;
}

export function accessWholeVectors(module: Module): boolean {
  let isChanged = false;
  for (const fn of module.functions) {
    const variables = findVariables(fn);
    if (variables.size === 0) continue;
    isChanged = true;
    rewrite(module, fn, (instruction, builder) => {
      const { op, operands } = instruction;
      const isAccess = op === Op.Load || isStore(op);
      if (!isAccess && !isAccessChain(instruction) && op !== Op.CopyObject) return undefined;
      if (!isLocalPointer(operands[0])) return undefined;
      const root = rootOf(operands[0]);
      if (!variables.has(root)) return undefined;
      if (!isAccess) return null;
      if (op === Ir.StoreSwizzle || indicesOf(operands[0]).length > 0) {
        return accessWhole(builder, instruction, root);
      }
      operands[0] = root;
      return undefined;
    });
  }
  return isChanged;
}
