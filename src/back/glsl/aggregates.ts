// In GLSL a block is no value, so it is copied part by part.
import type { Builder } from "../../ir/builder.js";
import { buildByParts, forEachPart } from "../../ir/emit/composites.js";
import { extractPath } from "../../ir/emit/paths.js";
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
function isWholeBlock(context: GlslContext, pointer: Instruction): boolean {
  const { storage, element } = pointer.type;
  const root = rootOf(pointer).type.element;
  const block = withoutArrays(root);
  if (element === root && isSizedByStage(context, rootOf(pointer))) return true;
  if (block.kind !== TypeKind.Struct || withoutArrays(element) !== block) return false;
  if (storage === StorageClass.Input || storage === StorageClass.Output) return block.isBlock;
  return BLOCK_STORAGE.includes(storage);
}

export function accessBlocksByMembers(
  context: GlslContext,
  builder: Builder,
  { op, operands }: Instruction,
): Instruction | null | undefined {
  if ((op !== Op.Load && op !== Op.Store) || !isWholeBlock(context, operands[0])) return undefined;
  const load = (pointer: Instruction): Instruction =>
    isWholeBlock(context, pointer)
      ? buildByParts(builder, pointer.type.element, (index) =>
          load(builder.access(pointer, [index])),
        )
      : builder.load(pointer);
  const store = (pointer: Instruction, value: Instruction): void => {
    if (!isWholeBlock(context, pointer)) return void builder.store(pointer, value);
    forEachPart(builder, value.type, (index) =>
      store(builder.access(pointer, [index]), extractPath(builder, value, [index])),
    );
  };
  if (op === Op.Load) return load(operands[0]);
  store(operands[0], operands[1]);
  return null;
}
