// Past the end of a buffer, Direct3D reads zeros and drops writes. WebGPU may reach any other
// element in their place, which a dispatch that is rounded up to whole groups would then spoil.
import type { Builder } from "../../ir/builder.js";
import { choose } from "../../ir/emit/control.js";
import { keepingNames } from "../../ir/emit/names.js";
import { accessPath } from "../../ir/emit/paths.js";
import { type Term, term } from "../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { has, OpTrait } from "../../ir/traits.js";
import { isRuntimeArray, isScalarOrVector, U32, VOID, withoutArrays } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** Undefined if the pointer is not into an array without a size, or is to the element that all have. */
function isInside(builder: Builder, pointer: Instruction): Term | undefined {
  const buffer = rootOf(pointer);
  const block = withoutArrays(buffer.type.element);
  const indices = indicesOf(pointer);
  const toBlock = indices.splice(0, buffer.type.element.depth - block.depth);
  const [member, index] = indices;
  if (!index || !isRuntimeArray(block.members[numberOf(member)].type)) return undefined;
  if (index.op === Op.Constant && index.value === 0) return undefined;
  const length = builder.emit(Op.ArrayLength, U32, [
    accessPath(builder, buffer, toBlock),
    builder.module.literal(numberOf(member)),
  ]);
  return term(builder, index).to(U32).lt(length);
}

export function guardElements(
  module: Module,
  isGuarded: (buffer: Instruction) => boolean,
  accesses: "all" | "writes",
  /** Whether a read past the end could fault, as it cannot in WebGPU. */
  canFault = false,
): void {
  const rewriter = keepingNames(({ op, type, operands }, builder) => {
    const writes = op === Op.Store || op === Ir.StoreSwizzle || has(op, OpTrait.Atomic);
    if (!writes && (op !== Op.Load || accesses === "writes")) return undefined;
    const [pointer] = operands;
    if (pointer.type.storage !== StorageClass.StorageBuffer) return undefined;
    const inside = isGuarded(rootOf(pointer)) && isInside(builder, pointer);
    if (!inside) return undefined;
    const access = (): Instruction => builder.emit(op, type, operands);
    if (type === VOID) {
      builder.within(builder.if(inside.value).blocks[0], access);
      return null;
    }
    // A harmless read may run, and only its result is wrong.
    if (!writes && !canFault && isScalarOrVector(type))
      return term(builder, access()).where(inside, 0).value;
    return choose(builder, inside.value, type, [access, () => module.null(type)]);
  });
  rewriteModule(module, rewriter);
}
