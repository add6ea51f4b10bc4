// SPIR-V lets a module read what it calls NonReadable, and write what it calls NonWritable. Text
// refuses both, so the promises that a module breaks are taken back.
import { undecorate } from "../../../ir/annotations.js";
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { isLocalPointer, rootOf } from "../../../ir/pointers.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { TypeKind, withoutArrays } from "../../../ir/types.js";
import { walk, walkModule } from "../../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

export function withdraw(root: Instruction, promise: Decoration): void {
  undecorate(root, promise);
  for (const member of withoutArrays(root.type.element).members) undecorate(member, promise);
}

const READS: readonly Opcode[] = [Op.Load, Op.ImageRead, Op.ImageSparseRead];
const WRITES: readonly Opcode[] = [Op.Store, Ir.StoreSwizzle, Op.ImageWrite];

/** It needs handles to be names. */
export function withdrawBrokenPromises({ module }: TextContext): false {
  const [read, written] = [new Set<Instruction>(), new Set<Instruction>()];
  walkModule(module, ({ op, operands: [target] }) => {
    const isAtomic = has(op, OpTrait.Atomic);
    const reads = isAtomic || READS.includes(op);
    const writes = isAtomic || WRITES.includes(op);
    if ((!reads && !writes) || isLocalPointer(target)) return;
    const pointer = target.op === Op.ImageTexelPointer ? target.operands[0] : target;
    if (reads) read.add(rootOf(pointer));
    if (writes) written.add(rootOf(pointer));
  });
  for (const root of read) withdraw(root, Decoration.NonReadable);
  for (const root of written) withdraw(root, Decoration.NonWritable);
  return false;
}

/** The storage buffers that these functions write, each with one instruction that does. */
export function writtenBuffers(functions: readonly Instruction[]): Map<Instruction, Instruction> {
  const written = new Map<Instruction, Instruction>();
  for (const fn of functions) {
    walk(bodyOf(fn), (instruction) => {
      const { op, type, operands } = instruction;
      if (op === Op.Load || op === Op.ArrayLength || type.kind === TypeKind.Pointer) return;

      for (const operand of operands) {
        if (operand.type.storage === StorageClass.StorageBuffer)
          written.set(rootOf(operand), instruction);
      }
    });
  }
  return written;
}
