// Pointers as a variable and a list of indices.
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Instruction, numberOf } from "./instruction.js";
import { TypeKind } from "./types.js";

export const isAccessChain = ({ op }: Instruction): boolean =>
  op === Op.AccessChain || op === Op.InBoundsAccessChain;

/** Whether it names some memory. A buffer's address is a pointer too, but is plain data. */
export const isPlace = (value: Instruction): boolean =>
  value.type.kind === TypeKind.Pointer &&
  (value.type.storage !== StorageClass.PhysicalStorageBuffer || isAccessChain(value));

/** The variable, parameter or address that a pointer is derived from. */
export function rootOf(pointer: Instruction): Instruction {
  while (isAccessChain(pointer) || pointer.op === Op.CopyObject) pointer = pointer.operands[0];
  return pointer;
}

/** The indices that lead from a pointer's root to what it points to. */
export function indicesOf(pointer: Instruction): Instruction[] {
  if (pointer.op === Op.CopyObject) return indicesOf(pointer.operands[0]);
  if (!isAccessChain(pointer)) return [];
  const [base] = pointer.operands;
  const own = pointer.operands.slice(1);
  return base.op === Op.Variable ? own : indicesOf(base).concat(own);
}

export const isLocalPointer = ({ type }: Instruction): boolean =>
  type.kind === TypeKind.Pointer && type.storage === StorageClass.Function;

/** The number in an index that is constant and in range. */
export function fixedIndex(index: Instruction, count: number): number | undefined {
  if (index.op === Op.ConstantNull) return 0;
  if (index.op !== Op.Constant) return undefined;
  const number = numberOf(index);
  return number >= 0 && number < count ? number : undefined;
}
