// What a hover says of values, layouts and bindings, which is alike in every language.
import type { Position } from "../../base/sources.js";
import type { Variable } from "../../front/shared/tree.js";
import { decorationValue } from "../../ir/annotations.js";
import type { Value } from "../../ir/instruction.js";
import {
  childType,
  type Member,
  NO_OFFSET,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { Decoration } from "../../spirv/grammar/enums.generated.js";

const MAX_PARTS_SHOWN = 16;

/** With the fewest digits that give the same number back. */
function floatText(value: number, width: number): string {
  let text = String(value);
  for (let digits = 9; width <= 32 && digits > 0; digits--) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) text = String(shorter);
  }
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

/** `construct` spells a composite from its parts. */
export function valueText(
  value: Value,
  type: Type,
  construct: (type: Type, parts: string) => string,
): string {
  if (typeof value !== "object")
    return type.kind === TypeKind.Float ? floatText(Number(value), type.width) : String(value);
  const parts = value
    .slice(0, MAX_PARTS_SHOWN)
    .map((part, i) => valueText(part, childType(type, i), construct));
  if (value.length > MAX_PARTS_SHOWN) parts.push("…");
  return construct(type, parts.join(", "));
}

const bytes = (count: number): string => `${count} byte${count === 1 ? "" : "s"}`;

function sizeOf({ type, matrixStride, rowMajor }: Member): number {
  if (type.kind === TypeKind.Array) return type.stride * type.count;
  if (type.kind === TypeKind.Matrix)
    return matrixStride * (rowMajor ? type.element.count : type.count);
  if (type.kind === TypeKind.Pointer) return 8;
  return type.size || (type.count * type.scalar.width) / 8;
}

export function placeText(member: Member): string {
  const { type, offset } = member;
  const size = sizeOf(member);
  const stride = type.kind === TypeKind.Array ? `, stride ${type.stride}` : "";
  return `offset ${offset}${size ? `, size ${bytes(size)}` : ""}${stride}`;
}

/** Where the member that is declared at a position lies, in each buffer that holds it. */
export function layoutFacts(
  globals: readonly Variable[],
  name: string,
  position: Position,
): string[] {
  const buffers = new Map<string, string>();
  const seen = new Set<Type>();
  function search(outer: Type, buffer: string): void {
    const type = withoutArrays(outer.kind === TypeKind.Pointer ? outer.element : outer);
    if (seen.has(type)) return;
    seen.add(type);
    for (const member of type.members) {
      const isWanted =
        member.position === position && member.name === name && member.offset !== NO_OFFSET;
      if (isWanted && !buffers.has(placeText(member))) buffers.set(placeText(member), buffer);
      search(member.type, buffer);
    }
  }
  for (const each of globals) search(each.storedType ?? each.type, each.name || each.type.name);
  return Array.from(buffers, ([place, buffer]) =>
    buffers.size > 1 ? `${place} in ${buffer}` : place,
  );
}

/** A variable's binding or location, and the size of its buffer. */
export function variableFacts(variable: Variable | undefined, groupWord: string): string[] {
  if (!variable) return [];
  const labelled = (word: string, decoration: Decoration): string[] => {
    const value = decorationValue(variable, decoration);
    return value === undefined ? [] : [`${word} ${value}`];
  };
  const parts = [
    ...labelled(groupWord, Decoration.DescriptorSet),
    ...labelled("binding", Decoration.Binding),
    ...labelled("location", Decoration.Location),
  ];
  const { size } = withoutArrays(variable.storedType ?? variable.type);
  if (size > 0) parts.push(`size ${bytes(size)}`);
  return parts.length > 0 ? [parts.join(", ")] : [];
}

export const structSizeFact = (size: number, alignment: number): string =>
  `size ${bytes(size)}, alignment ${alignment}`;
