// Makes an array of words of each buffer whose layout the target cannot declare.
import { type Annotated, decorate, hasDecoration, undecorate } from "../../../ir/annotations.js";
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
function keepMemoryQualifiers(views: readonly Instruction[], words: Member): void {
  const holders = views.flatMap((view) =>
    withoutArrays(view.type.element).members.map((member) => [view, member]),
  );
  const saying = (decoration: Decoration) => (pair: Annotated[]) =>
    pair.some((holder) => hasDecoration(holder, decoration));
  for (const promise of [Decoration.NonWritable, Decoration.NonReadable]) {
    if (!holders.every(saying(promise))) undecorate(views[0], promise);
    else if (!hasDecoration(views[0], promise)) decorate(words, promise);
  }
  for (const demand of [Decoration.Coherent, Decoration.Volatile])
    if (holders.some(saying(demand)) && !hasDecoration(views[0], demand)) decorate(words, demand);
}

function retype(context: TextContext, views: readonly Instruction[], isInRows: boolean): void {
  const { module, changes } = context;
  const [variable] = views;
  const blocks = views.map(({ type }) => withoutArrays(type.element));
  const holds = (test: (part: Type) => boolean): boolean =>
    blocks.some((each) => containsType(each, test));
  const { storage, element: declared } = variable.type;
  const [block] = blocks;
  const element = isInRows ? vectorOf(U32, 4) : U32;
  const stride = WORD_BYTES * element.count;
  const canGrow = holds(({ countValue }) => countValue?.op === Op.SpecConstant);
  if (canGrow && storage !== StorageClass.StorageBuffer) {
    const what = "such layout for a block whose size depends on a specialization constant";
    context.refuse(what, variable.position, LAYOUT_HINT);
  }
  const isOpen = canGrow || holds(isRuntimeArray);
  const count = isOpen ? 0 : Math.ceil(Math.max(...blocks.map((each) => extentOf(each))) / stride);
  const member = new Member("words", module.arrayOf(element, count, stride), variable.position);
  member.offset = 0;
  keepMemoryQualifiers(views, member);
  for (const view of views) changes.declaredTypes.set(view, view.type.element);
  const flat = structOf(block.name, [member]);
  flat.isBlock = true;
  const around = (type: Type): Type =>
    type === block ? flat : module.arrayLike(type, around(type.element));
  variable.type = pointerTo(around(declared), storage);
}

/**
 * Each list has the views of one buffer, and the first of them gets the words. A buffer that
 * `isInRows` has rows of four, as the arrays of a uniform buffer must.
 */
export function storeAsWords(
  context: TextContext,
  buffers: readonly (readonly Instruction[])[],
  isInRows: (variable: Instruction) => boolean,
): void {
  const { module, changes } = context;
  for (const views of buffers) retype(context, views, isInRows(views[0]));
  const owners = new Map(buffers.flatMap((views) => views.map((view) => [view, views[0]])));
  redirectAccesses(
    module,
    (variable) => owners.has(variable),
    (builder, variable, path) => {
      const declared = changes.declaredTypes.get(variable) as Type;
      const block = withoutArrays(declared);
      const toBlock = path.splice(0, declared.depth - block.depth);
      const words = new Words(builder, owners.get(variable) as Instruction, [
        ...toBlock,
        module.int(0),
      ]);
      return descend(words.place(block, arranged(block), new Address(builder)), path);
    },
    ({ operands, position }, { type, pointer }) => {
      if (!pointer || type.kind !== TypeKind.Int)
        context.refuse(
          `atomics on ${pointer ? "floats" : `${type.width} bits`} in this buffer`,
          position,
        );
      operands[0] = pointer();
      return undefined;
    },
  );
}
