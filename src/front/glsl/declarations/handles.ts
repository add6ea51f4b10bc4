// Structs that hold samplers. No target can have them, so such a variable is really several: one
// for the data, and one for each handle. While the parser selects from it, it is a "bundle" of
// their expressions; nothing else can be done with it but passing it to a function.
import { fail } from "../../../base/diagnostics.js";
import type { Module } from "../../../ir/module.js";
import { structOf, type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { Expression, Kind, Trait } from "../../shared/tree.js";
import type { Unit } from "../state/unit.js";

/** A struct that holds a handle, or an array of such. */
export const isMixed = (type: Type): boolean =>
  type.holdsHandle && withoutArrays(type).kind === TypeKind.Struct;

const dataStructs = new WeakMap<Type, Type | undefined>();

/** The type without its handles, if anything is left. */
export function dataOf(module: Module, type: Type): Type | undefined {
  if (!type.holdsHandle) return type;
  if (type.kind === TypeKind.Array) {
    const element = dataOf(module, type.element);
    return element && module.arrayLike(type, element);
  }
  if (type.kind === TypeKind.Struct && !dataStructs.has(type)) {
    const members = type.members.flatMap((member) => {
      const data = dataOf(module, member.type);
      return data ? [member.withType(data)] : [];
    });
    dataStructs.set(type, members.length > 0 ? structOf(type.name, members) : undefined);
  }
  return dataStructs.get(type);
}

export interface Handle {
  /** Such as ".normal.map". */
  readonly path: string;
  /** In an array for each array that it was in. */
  readonly type: Type;
}

const MAX_HANDLES = 4096;

export function handlesOf(unit: Unit, type: Type): Handle[] {
  if (!type.holdsHandle) return [];
  if (type.kind === TypeKind.Array) {
    return handlesOf(unit, type.element).map(({ path, type: element }) => ({
      path,
      type: unit.module.arrayLike(type, element),
    }));
  }
  if (type.kind !== TypeKind.Struct) return [{ path: "", type }];
  const handles = type.members.flatMap(({ name, type: part }) =>
    handlesOf(unit, part).map((handle) => ({ ...handle, path: `.${name}${handle.path}` })),
  );
  if (handles.length <= MAX_HANDLES) return handles;
  const message = `a struct holds more than ${MAX_HANDLES} samplers`;
  return fail("limit-exceeded", message, unit.cursor.position);
}

/** `parts` are the data, if there is any, and then each handle. */
export function bundle(tree: TreeBuilder, type: Type, parts: readonly Expression[]): Expression {
  return isMixed(type) ? new Expression(Kind.Sequence, type, parts, tree.position) : parts[0];
}

export const isBundle = ({ kind, type }: Expression): boolean =>
  kind === Kind.Sequence && type.holdsHandle;

export function bundleMember(
  unit: Unit,
  { type, operands }: Expression,
  index: number,
): Expression {
  const { module, tree } = unit;
  let dataIndex = 0;
  let firstHandle = dataOf(module, type) ? 1 : 0;
  for (const earlier of type.members.slice(0, index)) {
    if (dataOf(module, earlier.type)) dataIndex++;
    firstHandle += handlesOf(unit, earlier.type).length;
  }
  const chosen = type.members[index].type;
  return bundle(tree, chosen, [
    ...(dataOf(module, chosen) ? [tree.member(operands[0], dataIndex)] : []),
    ...operands.slice(firstHandle, firstHandle + handlesOf(unit, chosen).length),
  ]);
}

export function bundleElement({ tree }: Unit, array: Expression, index: Expression): Expression {
  if (index.traits & Trait.HasEffects) {
    const message = "an index with side effects into structs that hold samplers is not supported";
    fail("unsupported-feature", message, index.position);
  }
  const parts = array.operands.map((part) => tree.index(part, index));
  return bundle(tree, array.type.element, parts);
}
