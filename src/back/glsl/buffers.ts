// Finds the layout under which GLSL puts a buffer's bytes where the source has them.
import type { Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import { Layout, type LayoutRules, roundUp, SCALAR, STD140, STD430 } from "../../ir/layout.js";
import { containsType, type Member, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { storeAsWords } from "../text/passes/word-buffers.js";
import type { BlockLayout, GlslContext } from "./context.js";

export const BLOCK_STORAGE: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PushConstant,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.PhysicalStorageBuffer,
];

const RULES = new Map([
  ["std140", STD140],
  ["std430", STD430],
  ["scalar", SCALAR],
]);

/** The stem of the names of members that only fill a gap. */
export const PADDING = "padding_at_";
const MAX_PADDING = 256;

const isMatrices = (type: Type): boolean => withoutArrays(type).kind === TypeKind.Matrix;

/** GLSL orients all the matrices in a member of a block alike, so the first one decides. */
function isRowMajor({ type, rowMajor }: Member): boolean | undefined {
  if (isMatrices(type)) return rowMajor;
  return withoutArrays(type)
    .members.map(isRowMajor)
    .find((answer) => answer !== undefined);
}

function isLaidOutAlike(a: Type, b: Type): boolean {
  if (a.kind === TypeKind.Array)
    return a.stride === b.stride && isLaidOutAlike(a.element, b.element);
  return a.members.every((member, i) => {
    const other = b.members[i];
    const hasSameMatrices =
      !isMatrices(member.type) ||
      (member.matrixStride === other.matrixStride && member.rowMajor === other.rowMajor);
    return (
      member.offset === other.offset && hasSameMatrices && isLaidOutAlike(member.type, other.type)
    );
  });
}

function layoutUnder(context: GlslContext, block: Type, rules: string): BlockLayout | undefined {
  const layout = new Layout(context.module, RULES.get(rules) as LayoutRules);
  const members: string[][] = [];
  const gaps: number[] = [];
  let next = 0;
  for (const member of block.members) {
    const { type, offset, matrixStride } = member;
    const rowMajor = isRowMajor(member) ?? false;
    const placed = layout.place(type, rowMajor);
    const isNatural = offset === roundUp(next, placed.alignment);
    const isPadded = !isNatural && !context.has("offsets of members");
    if (!isNatural && (offset < next || offset % placed.alignment !== 0)) return undefined;
    if (
      isPadded &&
      (offset - next > MAX_PADDING || block.members.some(({ name }) => name.startsWith(PADDING)))
    )
      return undefined;
    gaps.push(isPadded ? (offset - next) / 4 : 0);
    if (
      !isLaidOutAlike(type, placed.type) ||
      (isMatrices(type) && matrixStride !== placed.matrixStride)
    )
      return undefined;
    members.push([
      ...(rowMajor ? ["row_major"] : []),
      ...(isNatural || isPadded ? [] : [`offset = ${offset}`]),
    ]);
    next = offset + placed.size;
  }
  return { rules, members, gaps };
}

function findLayout(
  context: GlslContext,
  block: Type,
  storage: StorageClass,
): BlockLayout | undefined {
  // An empty struct would be given a member.
  if (containsType(block, ({ kind, members }) => kind === TypeKind.Struct && members.length === 0))
    return undefined;
  const isUniform = storage === StorageClass.Uniform;
  const plain =
    isUniform ||
    !context.has("storage buffers") ||
    (storage === StorageClass.PushConstant && !context.has("descriptor sets"))
      ? ["std140"]
      : ["std430", "std140"];
  const choices = context.has("scalar layout")
    ? [...new Set([...plain, "std430", "scalar"])]
    : plain;
  for (const rules of choices) {
    const layout = layoutUnder(context, block, rules);
    if (!layout) continue;
    if (rules === "scalar" || (rules === "std430" && isUniform))
      context.extensions.add("EXT_scalar_block_layout");
    return layout;
  }
  return undefined;
}

/** For the struct that a buffer address points to. */
export function addressedLayout(
  context: GlslContext,
  block: Type,
  position: Position,
): BlockLayout {
  if (block.kind !== TypeKind.Struct) context.refuse("address of anything but a block", position);
  return (
    findLayout(context, block, StorageClass.PhysicalStorageBuffer) ??
    context.refuse("address of a block with this layout", position)
  );
}

export function layOutBuffers(context: GlslContext): void {
  const { layouts } = context;
  const irregular: Instruction[] = [];
  for (const variable of context.usedGlobals()) {
    const { storage, element } = variable.type;
    if (!BLOCK_STORAGE.includes(storage) || context.loosened.has(variable)) continue;
    if (storage === StorageClass.StorageBuffer) context.need("storage buffers", variable.position);
    const block = withoutArrays(element);
    if (block.kind !== TypeKind.Struct)
      context.refuse("buffer that is no block", variable.position);
    const layout = findLayout(context, block, storage);
    if (layout) layouts.set(variable, layout);
    else irregular.push(variable);
  }
  const isInRows = ({ type }: Instruction): boolean =>
    type.storage === StorageClass.Uniform ||
    (type.storage === StorageClass.PushConstant && !context.has("descriptor sets"));
  for (const variable of irregular)
    layouts.set(variable, { rules: isInRows(variable) ? "std140" : "std430", members: [[]] });
  if (irregular.length > 0)
    storeAsWords(
      context,
      irregular.map((each) => [each]),
      isInRows,
    );
}
