// `(T)x` as the user writes it. In DXC, a cast that only leaves parts of a place out is a place too.
import type { Context } from "../state/context.js";
import { placeOf, Typed } from "../state/typed.js";
import { Form, hasRows, type HlslType } from "../state/types.js";
import { cast, toNumeric } from "./conversions.js";
import { derivesFrom } from "./costs.js";
import { type Cell, cellsOfMatrix, element, swizzle, viewOf } from "./parts.js";
import { openPlace, pinned, upTo } from "./places.js";
import { joined } from "./stored-matrices.js";

function isShortened(from: HlslType, to: HlslType): boolean {
  if (from.form === Form.Array)
    return to.form === Form.Array && from.element === to.element && to.count < from.count;
  const keepsForm = from.form === to.form || (from.form === Form.Vector && to.form === Form.Scalar);
  return keepsForm && from.scalar === to.scalar && to.size < from.size;
}

function shortened(c: Context, whole: Typed, to: HlslType, value: Typed): Typed {
  if (to.form === Form.Array) {
    return joined(c, to, undefined, (steps) => {
      const array = whole.ways?.open ? whole : placeOf(whole.type, pinned(steps, whole.node));
      return upTo(to.count).map((i) => element(c, array, c.tree.int(i)));
    });
  }
  if (!hasRows(whole.type)) return viewOf(swizzle(c, whole, upTo(to.size)), to);
  return placeOf(to, value.node).with({
    open: (steps) => {
      const cells = upTo(to.rows).flatMap((row) => upTo(to.columns).map((i): Cell => [row, i]));
      return cellsOfMatrix(c, whole, cells, steps, (matrix) =>
        toNumeric(c, new Typed(whole.type, matrix), to),
      );
    },
  });
}

const isRenamed = (from: HlslType, to: HlslType): boolean =>
  from.form === Form.Struct &&
  to.form === Form.Struct &&
  from.size === to.size &&
  from !== to &&
  !derivesFrom(from, to);

/** A struct that is cast to another of its size can be an output argument, but not be assigned to. */
function renamed(c: Context, place: Typed, value: Typed): Typed {
  const [from, to] = [place.type, value.type];
  const asOutput = placeOf(to, value.node).with({
    open: (steps) => {
      const whole = openPlace(c, place, steps);
      return {
        read: () => cast(c, new Typed(from, whole.read()), to).node,
        write: (result) => whole.write(cast(c, new Typed(to, result), from).node),
      };
    },
  });
  return value.with({ asOutput });
}

export function writtenCast(c: Context, operand: Typed, to: HlslType): Typed {
  const value = cast(c, operand, to);
  if (operand.readOnly !== undefined) return value;
  if (isShortened(operand.type, to)) return shortened(c, operand, to, value);

  return isRenamed(operand.type, to) ? renamed(c, operand, value) : value;
}
