// Makes an array of words of each buffer whose layout the target cannot declare.
import { decorate, hasDecoration } from "../../../ir/annotations.js";
import { descend, redirectAccesses } from "../../../ir/emit/places.js";
import type { Instruction } from "../../../ir/instruction.js";
import {
  containsType,
  isRuntimeArray,
  Member,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import { Address, arranged, Words } from "../../../lower/shared/words.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const WORD_BYTES = 4;
const LAYOUT_HINT = "use std140, std430 or scalar layout";

/** Where the last byte of a type ends. */
function extentOf(type: Type, member?: Member): number {
  switch (type.kind) {
    case TypeKind.Struct:
      return Math.max(0, ...type.members.map((each) => each.offset + extentOf(each.type, each)));
    case TypeKind.Array:
      return type.stride * (type.count - 1) + extentOf(type.element, member);
    case TypeKind.Matrix: {
      const [lines, length] = member?.rowMajor
        ? [type.element.count, type.count]
        : [type.count, type.element.count];
      return (member?.matrixStride ?? 0) * (lines - 1) + (length * type.scalar.width) / 8;
    }
    default:
      return (type.count * type.scalar.width) / 8;
  }
}

/** One member stands for all, so it promises what all did and demands what any did. */
function keepMemoryQualifiers({ members }: Type, words: Member): void {
  for (const promise of [Decoration.NonWritable, Decoration.NonReadable])
    if (members.every((member) => hasDecoration(member, promise))) decorate(words, promise);
  for (const demand of [Decoration.Coherent, Decoration.Volatile])
    if (members.some((member) => hasDecoration(member, demand))) decorate(words, demand);
}

function retype(context: TextContext, variable: Instruction, isInRows: boolean): void {
  const { module, changes } = context;
  const { storage, element: declared } = variable.type;
  const block = withoutArrays(declared);
  const element = isInRows ? vectorOf(U32, 4) : U32;
  const stride = WORD_BYTES * element.count;
  const canGrow = containsType(block, ({ countValue }) => countValue?.op === Op.SpecConstant);
  if (canGrow && storage !== StorageClass.StorageBuffer) {
    const what = "such layout for a block whose size depends on a specialization constant";
    context.refuse(what, variable.position, LAYOUT_HINT);
  }
  const isOpen = canGrow || containsType(block, isRuntimeArray);
  const count = isOpen ? 0 : Math.ceil(extentOf(block) / stride);
  const member = new Member("words", module.arrayOf(element, count, stride), variable.position);
  member.offset = 0;
  keepMemoryQualifiers(block, member);
  const flat = structOf(block.name, [member]);
  flat.isBlock = true;
  const around = (type: Type): Type =>
    type === block ? flat : module.arrayLike(type, around(type.element));
  variable.type = pointerTo(around(declared), storage);
  changes.declaredTypes.set(variable, declared);
}

/** A buffer that `isInRows` has rows of four words, as the arrays of a uniform buffer must. */
export function storeAsWords(
  context: TextContext,
  variables: readonly Instruction[],
  isInRows: (variable: Instruction) => boolean,
): void {
  const { module, changes } = context;
  for (const variable of variables) retype(context, variable, isInRows(variable));
  redirectAccesses(
    module,
    (variable) => variables.includes(variable),
    (builder, variable, path) => {
      const declared = changes.declaredTypes.get(variable) as Type;
      const block = withoutArrays(declared);
      const toBlock = path.splice(0, declared.depth - block.depth);
      const words = new Words(builder, variable, [...toBlock, module.int(0)]);
      return descend(words.place(block, arranged(block), new Address(builder)), path);
    },
    ({ operands, position }, { type, pointer }) => {
      if (!pointer || type.kind !== TypeKind.Int)
        context.refuse(
          `atomics on ${pointer ? "floats" : "64 bits"} in this layout`,
          position,
          LAYOUT_HINT,
        );
      operands[0] = pointer();
      return undefined;
    },
  );
}
