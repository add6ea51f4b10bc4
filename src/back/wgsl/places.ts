// Reads and writes a value of the source's type in memory that has some other shape.
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { buildByParts, forEachPart } from "../../ir/emit/composites.js";
import { slice } from "../../ir/emit/lanes.js";
import { accessPath, extractPath } from "../../ir/emit/paths.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import { fixedIndex } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { childType, type Type, TypeKind, VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { SAME, type Shape, ShapeKind, transposedType } from "./shapes.js";

export interface Place {
  readonly type: Type;
  child(index: Instruction): Place;
  load(): Instruction;
  store(value: Instruction): void;
  /** To what is stored. Places that are not all in one spot have none. */
  pointer?(): Instruction;
}

const typeAt = (type: Type, index: Instruction): Type =>
  type.kind === TypeKind.Struct ? childType(type, numberOf(index) || 0) : type.element;

/** A place that is loaded and stored child by child. */
function composed(builder: Builder, type: Type, child: (index: Instruction) => Place): Place {
  return {
    type,
    child,
    load: () => buildByParts(builder, type, (index) => child(index).load()),
    store: (value) =>
      forEachPart(builder, type, (index) =>
        child(index).store(extractPath(builder, value, [index])),
      ),
  };
}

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
  shape: Shape,
  base: Instruction,
  path: Instruction[],
): Place {
  const { module } = builder;
  const pointer = (): Instruction => accessPath(builder, base, path);
  const step = (index: Instruction, inner: Shape): Place =>
    placeOf(builder, typeAt(type, index), inner, base, [...path, index]);

  switch (shape.kind) {
    case ShapeKind.Same:
      return {
        type,
        pointer,
        child: (index) => step(index, SAME),
        load: () => builder.emit(Op.Load, type, [pointer()]),
        store: (value) => void builder.store(pointer(), value),
      };
    case ShapeKind.Atomic:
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
    case ShapeKind.Field:
      return placeOf(builder, type, shape.inner, base, [...path, module.int(shape.index)]);
    case ShapeKind.Elements:
      return { ...composed(builder, type, (index) => step(index, shape.inner)), pointer };
    case ShapeKind.Prefix:
      return {
        ...composed(builder, type, (index) => step(index, SAME)),
        load: () => slice(builder, builder.load(pointer()), 0, type.count),
      };
    case ShapeKind.Transposed:
      return transposed(
        builder,
        type,
        placeOf(builder, transposedType(type), shape.inner, base, path),
      );
    case ShapeKind.Parts: {
      const whole: Place = composed(builder, type, (index) => {
        const fixed = fixedIndex(index, shape.parts.length);
        if (fixed === undefined) return within(builder, whole, [index]);
        return placeOf(builder, childType(type, fixed), shape.parts[fixed], base, path);
      });
      // A loop over the parts would index them, which is what loading the whole is for.
      const children = (): Place[] => shape.parts.map((_, i) => whole.child(module.int(i)));
      return Object.assign<Place, Partial<Place>>(whole, {
        load: () =>
          builder.construct(
            type,
            children().map((child) => child.load()),
          ),
        store: (value) => children().forEach((child, i) => child.store(builder.extract(value, i))),
      });
    }
    case ShapeKind.Packed: {
      const width = type.element.count;
      const compute = (op: Op, a: Instruction, b: Instruction | number): Instruction =>
        builder.emit(op, a.type, [
          a,
          typeof b === "number" ? module.constant(a.type, b) : castTo(builder, b, a.type),
        ]);
      return composed(builder, type, (index) => {
        const [divide, remainder] = index.type.signed ? [Op.SDiv, Op.SRem] : [Op.UDiv, Op.UMod];
        const vector = compute(divide, index, 4 / width);
        const first = compute(remainder, index, 4 / width);
        const at = (lane: Instruction): Place =>
          placeOf(builder, type.element.scalar, SAME, base, [...path, vector, lane]);
        if (width === 1) return at(first);
        return composed(builder, type.element, (lane) =>
          at(compute(Op.IAdd, compute(Op.IMul, first, width), lane)),
        );
      });
    }
  }
}
