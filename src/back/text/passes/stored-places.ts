// Reads and writes a value of the source's type in memory that has some other `StoredForm`.
import type { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { copyAs } from "../../../ir/emit/composites.js";
import { slice } from "../../../ir/emit/lanes.js";
import { accessPath, extractPath } from "../../../ir/emit/paths.js";
import { composed, type Place, typeAt } from "../../../ir/emit/places.js";
import { term } from "../../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { fixedIndex } from "../../../ir/pointers.js";
import { Effect } from "../../../ir/traits.js";
import { childType, type Type, U32, VOID } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../intrinsics.js";
import { SAME, StoredAs, type StoredForm, transposedType } from "./stored-forms.js";

/** A part that no pointer leads to: the whole is loaded, and stored again. */
function within(builder: Builder, whole: Place, path: Instruction[]): Place {
  return {
    type: path.reduce(typeAt, whole.type),
    child: (index) => within(builder, whole, [...path, index]),
    load: () => extractPath(builder, whole.load(), path),
    store(value) {
      const copy = builder.variable("copy", whole.type, whole.load());
      builder.store(builder.access(copy, path), value);
      whole.store(builder.load(copy));
    },
  };
}

function transposed(builder: Builder, type: Type, rows: Place): Place {
  return {
    type,
    child: (column) => composed(builder, type.element, (row) => rows.child(row).child(column)),
    load: () => builder.emit(Op.Transpose, type, [rows.load()]),
    store: (value) => rows.store(builder.emit(Op.Transpose, rows.type, [value])),
  };
}

/** `base` and `path` lead to what is stored. */
export function placeOf(
  builder: Builder,
  type: Type,
  form: StoredForm,
  base: Instruction,
  path: Instruction[],
): Place {
  const { module } = builder;
  const pointer = (): Instruction => accessPath(builder, base, path);
  const length = (): Instruction =>
    builder.emit(Op.ArrayLength, U32, [base, module.literal(numberOf(path[0]))]);
  const step = (index: Instruction, inner: StoredForm): Place =>
    placeOf(builder, typeAt(type, index), inner, base, [...path, index]);

  switch (form.kind) {
    case StoredAs.Same:
      return {
        type,
        pointer,
        length,
        child: (index) => step(index, SAME),
        load: () => copyAs(builder, builder.load(pointer()), type),
        store(value) {
          const target = pointer();
          builder.store(target, copyAs(builder, value, target.type.element));
        },
      };
    case StoredAs.Atomic:
      return {
        ...placeOf(builder, type, SAME, base, path),
        load() {
          const atomic = pointer();
          return castTo(
            builder,
            intrinsic(builder, "atomicLoad", atomic.type.element.element, [atomic], Effect.Reads),
            type,
          );
        },
        store(value) {
          const atomic = pointer();
          intrinsic(
            builder,
            "atomicStore",
            VOID,
            [atomic, castTo(builder, value, atomic.type.element.element)],
            Effect.Writes,
          );
        },
      };
    case StoredAs.Field:
      return placeOf(builder, type, form.inner, base, [...path, module.int(form.index)]);
    case StoredAs.Elements:
      return { ...composed(builder, type, (index) => step(index, form.inner)), pointer, length };
    case StoredAs.Prefix:
      return {
        ...composed(builder, type, (index) => step(index, SAME)),
        load: () => slice(builder, builder.load(pointer()), 0, type.count),
      };
    case StoredAs.Transposed:
      return transposed(
        builder,
        type,
        placeOf(builder, transposedType(type), form.inner, base, path),
      );
    case StoredAs.Parts: {
      const whole: Place = composed(builder, type, (index) => {
        const fixed = fixedIndex(index, form.parts.length);
        if (fixed === undefined) return within(builder, whole, [index]);
        return placeOf(builder, childType(type, fixed), form.parts[fixed], base, path);
      });
      // A loop over the parts would index them, which is what loading the whole is for.
      const children = (): Place[] => form.parts.map((_, i) => whole.child(module.int(i)));
      return Object.assign<Place, Partial<Place>>(whole, {
        load: () =>
          builder.construct(
            type,
            children().map((child) => child.load()),
          ),
        store: (value) => children().forEach((child, i) => child.store(builder.extract(value, i))),
      });
    }
    case StoredAs.Packed: {
      const width = type.element.count;
      return composed(builder, type, (index) => {
        const vector = term(builder, index).over(4 / width).value;
        const first = term(builder, index).rem(4 / width);
        const at = (lane: Instruction): Place =>
          placeOf(builder, type.element.scalar, SAME, base, [...path, vector, lane]);
        if (width === 1) return at(first.value);
        return composed(builder, type.element, (lane) =>
          at(first.times(width).plus(castTo(builder, lane, first.type)).value),
        );
      });
    }
  }
}
