import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { type Accessor, placeOf, type Steps, type Typed } from "../state/typed.js";
import { Form, hasRows, type HlslType } from "../state/types.js";
import type { Unit } from "../state/unit.js";
import { checkSize, pinned, store, upTo } from "./places.js";

/** The value for memory, from one of `type`. */
export function toStored(c: Unit, value: Expression, type: HlslType, stored: HlslType): Expression {
  const { tree } = c;
  return tree.bind(value, (whole) => {
    const line = (i: number): Expression => {
      if (type.form === Form.Array)
        return toStored(c, tree.part(whole, i), type.element, stored.element);
      if (!hasRows(type)) return tree.part(whole, i);
      const cells = upTo(type.rows).map((row) => tree.part(tree.part(whole, row), i));
      return tree.construct(stored.element.ir, cells);
    };
    return tree.construct(stored.ir, upTo(stored.count).map(line));
  });
}

/** A place whose parts are places of their own, so that a write to one leaves the others alone. */
export function joined(
  c: Context,
  type: HlslType,
  readOnly: string | undefined,
  parts: (steps: Steps) => Typed[],
  part?: (index: Expression) => Typed,
): Typed {
  const { tree } = c;
  const open = (steps: Steps): Accessor => {
    const list = parts(steps);
    const put = (value: Expression): Expression =>
      tree.discarded(list.map((each, i) => store(c, each, tree.part(value, i))));
    return {
      read: () =>
        tree.construct(
          type.ir,
          list.map(({ node }) => node),
        ),
      write: (value) => tree.bind(value, put),
    };
  };
  const steps = c.steps();
  return placeOf(type, steps.finish(open(steps).read()), readOnly).with({ open, parts, part });
}

/** Sees a place, or a value, of `type`'s stored form as `type`. */
export function storedView(c: Context, stored: Typed, type: HlslType): Typed {
  const { tree, types } = c;
  const readOnly = stored.ways?.open ? "it is not a variable" : stored.readOnly;
  const at = (whole: Expression, index: Expression): Typed =>
    placeOf(stored.type.element, tree.index(whole, index), readOnly);
  const cell = (whole: Expression, row: Expression, column: Expression): Typed =>
    placeOf(type.scalar, tree.index(tree.index(whole, column), row), readOnly);

  function part(whole: Expression, index: Expression): Typed {
    if (type.form === Form.Array) return storedView(c, at(whole, index), type.element);
    if (!hasRows(type)) return at(whole, index);
    const cells = (steps: Steps): Typed[] => {
      const [matrix, row] = [pinned(steps, whole), steps.hold(index)];
      return upTo(type.columns).map((i) => cell(matrix, row, tree.int(i)));
    };
    const row = types.vector(type.scalar, type.columns);
    return joined(c, row, readOnly, cells, (column) => cell(whole, index, column));
  }

  const parts = (steps: Steps): Typed[] => {
    const whole = pinned(steps, stored.node);
    return upTo(type.ir.count).map((i) => part(whole, tree.int(i)));
  };
  checkSize(c, type);
  return joined(c, type, readOnly, parts, (index) => part(stored.node, index));
}

/** A member of a buffer as the shader sees it. */
export function memberPlace(
  c: Context,
  node: Expression,
  type: HlslType,
  stored: HlslType | undefined,
  readOnly?: string,
): Typed {
  const place = placeOf(stored ?? type, node, readOnly);
  return stored ? storedView(c, place, type) : place;
}
