// Buffer types, their variables, and the sizes that pointers to them carry. A pointer can only be
// passed on as a smaller buffer, so a type's size is always the least that was met on the way.
import type { Position } from "../../../base/sources.js";
import { type Type, TypeKind, U32, vectorOf } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { ADD, componentWise, convert, DIVIDE, MULTIPLY } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Checker } from "../state/index.js";
import type { Binding, Operand } from "../state/model.js";
import { isBuffer, isRuntimeBuffer, WORDS } from "../types/buffers.js";
import { Space } from "../types/spaces.js";

export const WORD_BYTES = 4;
const ROW_BYTES = 16;

const fixedSize = (tree: TreeBuilder, { count, countValue }: Type): Expression =>
  countValue ? convert(tree, tree.specialized(countValue), U32) : tree.uint(count);

/** The array that a buffer variable's bytes are kept in. */
export function wordsOf(cx: Checker, buffer: Type, space: Space, position: Position): Type {
  const { module } = cx;
  if (buffer.countValue) {
    const tree = cx.at(position);
    const rounded = componentWise(tree, ADD, fixedSize(tree, buffer), tree.uint(WORD_BYTES - 1));
    const count = componentWise(tree, DIVIDE, rounded, tree.uint(WORD_BYTES));
    return module.arrayOf(U32, lowerConstant(module, count));
  }
  // Not every target has uniform arrays of scalars. Reflection alone keeps the exact size.
  if (space === Space.Uniform && cx.settings.hasOutput)
    return module.arrayOf(vectorOf(U32, 4), Math.ceil(buffer.count / ROW_BYTES));
  return module.arrayOf(U32, Math.ceil(buffer.count / WORD_BYTES));
}

/** In bytes, of the buffer that a pointer points to. */
export function lengthOf(cx: Checker, { type, node, root, position }: Operand): Expression {
  const tree = cx.at(position);
  if (!isRuntimeBuffer(type.element)) return fixedSize(tree, type.element);
  const { bufferLength } = root as Binding;
  if (bufferLength) return tree.variable(bufferLength);
  const words = tree.operation(Op.ArrayLength, U32, [tree.address(node), tree.literal(WORDS)]);
  return componentWise(tree, MULTIPLY, words, tree.uint(WORD_BYTES));
}

/** Whether a pointer to a buffer may be passed as one to a smaller buffer, or to one of any size. */
export function narrows(cx: Checker, from: Type, to: Type): boolean {
  if (from.kind !== TypeKind.Pointer || to.kind !== TypeKind.Pointer) return false;
  if (!isBuffer(from.element) || !isBuffer(to.element)) return false;
  if (cx.types.spaceOf(from) !== cx.types.spaceOf(to)) return false;
  return (
    !to.element.countValue && (to.element.count === 0 || to.element.count < from.element.count)
  );
}
