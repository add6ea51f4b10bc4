// In GLSL a block is no value, so it is copied part by part.
import type { Instruction } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import { TypeKind, withoutArrays } from "../../ir/types.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { BLOCK_STORAGE } from "./buffers.js";
import type { GlslContext } from "./context.js";
import { isSizedByStage } from "./varyings.js";

/** Nothing can be stored through an address that is a constant expression. */
export function nameConstantAddress(address: Instruction): undefined {
  const { op, type, operands } = address;
  const isAddress =
    type.kind === TypeKind.Pointer && (op === Op.Bitcast || op === Op.ConvertUToPtr);
  if (isAddress && operands[0].op === Op.Constant) address.name ||= "address";
}

/** Whether a pointer leads to a whole block that is declared as one, or to an array of them. */
export function isWholeBlock(context: GlslContext, pointer: Instruction): boolean {
  const { storage, element } = pointer.type;
  const root = rootOf(pointer).type.element;
  const block = withoutArrays(root);
  if (element === root && isSizedByStage(context, rootOf(pointer))) return true;
  if (block.kind !== TypeKind.Struct || withoutArrays(element) !== block) return false;
  if (storage === StorageClass.Input || storage === StorageClass.Output) return block.isBlock;
  return BLOCK_STORAGE.includes(storage);
}
