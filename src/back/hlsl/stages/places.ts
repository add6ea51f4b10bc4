// Reads and writes a varying where a signature keeps it.

import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { copyAs } from "../../../ir/emit/composites.js";
import { slice } from "../../../ir/emit/lanes.js";
import { accessPath, extractPath } from "../../../ir/emit/paths.js";
import { composed, type Place, typeAt } from "../../../ir/emit/places.js";
import { term } from "../../../ir/emit/term.js";
import { Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { fixedIndex } from "../../../ir/pointers.js";
import { BOOL, childCount, isBasic, Type, VOID, withScalar } from "../../../ir/types.js";

/** Runs `emit` in a branch for each value that the index can have. */
export function forChosen(
  builder: Builder,
  index: Instruction,
  count: number,
  emit: (i: number) => void,
): void {
  const { block } = builder;
  for (let i = 0; i < count; i++) {
    const [then, otherwise] = builder.if(term(builder, index).eq(i).value).blocks;
    builder.within(then, () => emit(i));
    builder.block = otherwise;
  }
  builder.block = block;
}

/** One of several places, by an index that is not constant. */
function chosen(builder: Builder, index: Instruction, places: readonly Place[]): Place {
  return {
    type: places[0].type,
    child: (inner) =>
      chosen(
        builder,
        index,
        places.map((place) => place.child(inner)),
      ),
    load: () =>
      places
        .map((place) => term(builder, place.load()))
        .reduce((others, value, i) => value.where(term(builder, index).eq(i), others)).value,
    store: (value) => forChosen(builder, index, places.length, (i) => places[i].store(value)),
  };
}

/** A composite whose children lie apart. */
export function scattered(builder: Builder, type: Type, childOf: (i: number) => Place): Place {
  const count = childCount(type);
  return composed(builder, type, (index) => {
    const fixed = fixedIndex(index, count);
    return fixed === undefined
      ? chosen(
          builder,
          index,
          Array.from({ length: count }, (_, i) => childOf(i)),
        )
      : childOf(fixed);
  });
}

/** It has no memory, so what is stored there is lost. */
export const computed = (
  builder: Builder,
  type: Type,
  load: () => Instruction,
  store: Place["store"] = () => undefined,
): Place => ({
  type,
  load,
  store,
  child: (index) =>
    computed(builder, typeAt(type, index), () => extractPath(builder, load(), [index])),
});

export const nowhere = (builder: Builder, type: Type): Place =>
  computed(builder, type, () => builder.module.null(type));

function recast(builder: Builder, value: Instruction, type: Type): Instruction {
  if (value.type === type) return value;
  if (!isBasic(type)) return copyAs(builder, value, type);
  return type === BOOL ? term(builder, value).ne(0).value : castTo(builder, value, type);
}

/** What `path` leads to, or some components of that from `first` on. It may differ in sign. */
export function storedAt(
  builder: Builder,
  type: Type,
  base: Instruction,
  path: readonly Instruction[],
  first = 0,
): Place {
  const { module } = builder;
  const stored = path.reduce(typeAt, base.type.element);
  const pointer = (): Instruction => accessPath(builder, base, path);
  const child = (index: Instruction): Place =>
    storedAt(builder, typeAt(type, index), base, [
      ...path,
      first ? term(builder, index).plus(first).value : index,
    ]);
  if (stored.count === type.count) {
    return {
      type,
      child,
      pointer,
      load: () => recast(builder, builder.load(pointer()), type),
      store: (value) => builder.store(pointer(), recast(builder, value, stored)),
    };
  }
  if (type.count === 1) return storedAt(builder, type, base, [...path, module.int(first)]);
  const lanes = Array.from({ length: type.count }, (_, i) => module.literal(first + i));
  return {
    type,
    child,
    load: () => castTo(builder, slice(builder, builder.load(pointer()), first, type.count), type),
    store: (value) =>
      builder.emit(Ir.StoreSwizzle, VOID, [
        pointer(),
        castTo(builder, value, withScalar(type, stored.scalar)),
        ...lanes,
      ]),
  };
}
