// The parts of a value: fields, elements and swizzles.
import { lazy } from "../../../base/lazy.js";
import { TypeKind } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { Expression, Trait } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { type Accessor, placeOf, type Steps, type Typed, type Ways } from "../state/typed.js";
import { type Bits, type Field, Form, hasRows, type HlslType } from "../state/types.js";
import { extractBits, insertBits, openPlace, pinned, store, withSelection } from "./places.js";
import { joined, storedView } from "./stored-matrices.js";
import { tableElement } from "./tickets.js";

/** Takes a part from a whole, by a member's number, by lanes or by an index. */
type Select<Key> = (tree: TreeBuilder, whole: Expression, key: Key) => Expression;

const byMember: Select<number> = (tree, struct, member) => tree.member(struct, member);
const byLanes: Select<readonly number[]> = (tree, vector, lanes) => tree.swizzle(vector, lanes);
const byIndex: Select<Expression> = (tree, whole, index) => tree.index(whole, index);

const NO_WAYS: Ways = {};

/** A part of `whole`, which is a place if that is. */
function partOf<Key>(
  c: Context,
  whole: Typed,
  type: HlslType,
  select: Select<Key>,
  key: Key,
): Typed {
  const part = placeOf(type, select(c.tree, whole.node, key), whole.readOnly);
  return whole.ways?.open ? part.with(waysToPart(c, whole, select, key)) : part;
}

/** A part of what is not plain memory is changed by writing all of it back. */
function waysToPart<Key>(c: Context, whole: Typed, select: Select<Key>, key: Key): Ways {
  return {
    open: (steps) => {
      const outer = openPlace(c, whole, steps);
      const index =
        key instanceof Expression && key.value === undefined ? steps.hold(key) : undefined;
      const from = (node: Expression): Expression => select(c.tree, node, (index ?? key) as Key);
      return {
        read: () => from(outer.read()),
        write: (value) => {
          const old = steps.hold(outer.read());
          return outer.write(withSelection(steps, old, from(old), index, value));
        },
      };
    },
  };
}

/** All of `whole`, as another type that the IR does not tell from its own. */
export function viewOf(whole: Typed, type: HlslType): Typed {
  const view = placeOf(type, whole.node, whole.readOnly);
  return whole.ways?.open ? view.with(whole.ways) : view;
}

/** The same place, for an index that picks nothing but must still run. */
function afterEffectsOf(c: Context, index: Expression, place: Typed): Typed {
  if (!(index.traits & Trait.HasEffects)) return place;
  return placeOf(place.type, c.tree.sequence([index, place.node]), place.readOnly).with({
    open: (steps) => {
      steps.run(index);
      return openPlace(c, place, steps);
    },
  });
}

export function selectField(
  c: Context,
  struct: Typed,
  { type, index, bits, stored }: Field,
): Typed {
  if (stored) return storedView(c, partOf(c, struct, stored, byMember, index), type);
  const member = partOf(c, struct, type, byMember, index);
  return bits ? bitField(c, member, bits) : member;
}

/** Several fields deep, for a member of an anonymous struct. */
export function selectPath(c: Context, struct: Typed, path: readonly Field[]): Typed {
  for (let i = 0; i < path.length; i++) struct = selectField(c, struct, path[i]);
  return struct;
}

function bitField(c: Context, member: Typed, bits: Bits): Typed {
  const { type, node, readOnly } = member;
  return placeOf(type, extractBits(c, node, type, bits), readOnly).with({
    open: (steps) => {
      const word = openPlace(c, member, steps);
      return {
        read: () => extractBits(c, word.read(), type, bits),
        write: (value) => word.write(insertBits(c, word.read(), value, bits)),
        kept: (value) => extractBits(c, value, type, { offset: 0, width: bits.width }),
      };
    },
  });
}

export function upcast(c: Context, struct: Typed, base: HlslType): Typed {
  while (struct.type !== base) struct = selectField(c, struct, struct.type.fields[0]);
  return struct;
}

function someLanes(c: Context, vector: Typed, type: HlslType, lanes: readonly number[]): Typed {
  const { part, parts } = vector.ways ?? NO_WAYS;
  if (part && lanes.length === 1) return part(c.tree.int(lanes[0]));
  if (!parts || lanes.length === 1) return partOf(c, vector, type, byLanes, lanes);
  return joined(c, type, vector.readOnly, (steps) => {
    const all = parts(steps);
    return lanes.map((lane) => all[lane]);
  });
}

export function swizzle(c: Context, vector: Typed, lanes: readonly number[]): Typed {
  let isWhole = lanes.length === vector.type.size;
  let seen = 0;
  let repeats = false;
  for (let i = 0; i < lanes.length; i++) {
    isWhole &&= lanes[i] === i;
    repeats ||= (seen & (1 << lanes[i])) !== 0;
    seen |= 1 << lanes[i];
  }
  const type = c.types.lanes(vector.type.scalar, lanes.length);
  const part = isWhole ? viewOf(vector, type) : someLanes(c, vector, type, lanes);
  if (repeats) part.readOnly ??= "it names a component twice";
  return part;
}

function badSwizzle(c: Context, type: HlslType, text: string): never {
  return c.fail("invalid-swizzle", `${type.name} has no component '${text}'`);
}

/** The swizzles that have been met. There are only 680. */
const knownLanes = lazy(() => new Map<string, readonly number[]>());

function lanesOf(text: string): readonly number[] | undefined {
  let lanes = knownLanes().get(text);
  if (!lanes && /^(?:[xyzw]{1,4}|[rgba]{1,4})$/.test(text)) {
    lanes = [...text].map((letter) => "xyzwrgba".indexOf(letter) % 4);
    knownLanes().set(text, lanes);
  }
  return lanes;
}

export function vectorSwizzle(c: Context, vector: Typed, text: string): Typed {
  const lanes = lanesOf(text) ?? badSwizzle(c, vector.type, text);
  for (let i = 0; i < lanes.length; i++)
    if (lanes[i] >= vector.type.columns) badSwizzle(c, vector.type, text);
  c.tree.noteLetters(text);
  return swizzle(c, vector, lanes);
}

export type Cell = readonly [row: number, column: number];

const cellOf = (tree: TreeBuilder, matrix: Expression, [row, column]: Cell): Expression =>
  tree.part(tree.part(matrix, row), column);

/** Some cells of a matrix as one place: a vector, or the matrix's upper left corner. */
export function cellsOfMatrix(
  c: Context,
  matrix: Typed,
  cells: readonly Cell[],
  steps: Steps,
  gather: (matrix: Expression) => Expression,
): Accessor {
  const { tree } = c;
  const scatter = (value: Expression): Expression[] => {
    const held = steps.hold(value);
    if (cells.length === 1) return [held];
    const isLine = held.type.kind === TypeKind.Vector;
    return cells.map((cell, i) => (isLine ? tree.part(held, i) : cellOf(tree, held, cell)));
  };
  const rows = matrix.ways?.parts?.(steps);
  if (rows) {
    const put = (part: Expression, i: number): Expression =>
      store(c, element(c, rows[cells[i][0]], tree.int(cells[i][1])), part);
    const whole = tree.construct(
      matrix.type.ir,
      rows.map(({ node }) => node),
    );
    return {
      read: () => gather(steps.hold(whole)),
      write: (value) => tree.sequence(scatter(value).map(put)),
    };
  }
  const outer = matrix.ways?.open?.(steps);
  if (outer) {
    const insert = (whole: Expression, part: Expression, i: number): Expression => {
      const path = cells[i].map((at) => tree.literal(at));
      return tree.operation(Op.CompositeInsert, whole.type, [part, whole, ...path]);
    };
    return {
      read: () => gather(steps.hold(outer.read())),
      write: (value) => outer.write(scatter(value).reduce(insert, outer.read())),
    };
  }
  const whole = pinned(steps, matrix.node);
  const put = (part: Expression, i: number): Expression =>
    store(c, placeOf(matrix.type.scalar, cellOf(tree, whole, cells[i])), part);
  return { read: () => gather(whole), write: (value) => tree.sequence(scatter(value).map(put)) };
}

/** `._m00_m11`, or `._11_22`. */
export function matrixSwizzle(c: Context, matrix: Typed, text: string): Typed {
  const { tree } = c;
  const { type } = matrix;
  if (!/^(?:(?:_m[0-3]{2}){1,4}|(?:_[1-4]{2}){1,4})$/.test(text)) badSwizzle(c, type, text);
  const first = text[1] === "m" ? 0 : 1;
  const cells = Array.from(text.matchAll(/(\d)(\d)/g), ([, row, column]) => {
    const cell: Cell = [Number(row) - first, Number(column) - first];
    return cell[0] < type.rows && cell[1] < type.columns ? cell : badSwizzle(c, type, text);
  });
  const columns = cells.map(([, column]) => column);
  if (!hasRows(type))
    return swizzle(c, matrix, type.rows === 1 ? columns : cells.map(([row]) => row));
  if (cells.every(([row]) => row === cells[0][0])) {
    return swizzle(c, element(c, matrix, tree.int(cells[0][0])), columns);
  }

  const result = c.types.vector(type.scalar, cells.length);
  const gather = (whole: Expression): Expression =>
    tree.construct(
      result.ir,
      cells.map((cell) => cellOf(tree, whole, cell)),
    );
  const part = placeOf(result, tree.bind(matrix.node, gather), matrix.readOnly);
  if (new Set(cells.map(String)).size < cells.length)
    part.readOnly ??= "it names a component twice";
  return part.with({ open: (steps) => cellsOfMatrix(c, matrix, cells, steps, gather) });
}

/** An element of an array, a row of a matrix or a component of a vector. */
export function element(c: Context, whole: Typed, index: Expression): Typed {
  const { types } = c;
  const { type } = whole;
  if (type.form === Form.Table) return tableElement(c, whole, index);
  let part = type.element;
  if (type.form === Form.Vector) part = type.scalar;
  if (type.form === Form.Matrix) part = types.vector(type.scalar, type.columns);
  // The IR has no dimension of size 1.
  if (part.ir === type.ir) return afterEffectsOf(c, index, viewOf(whole, part));
  if (whole.ways?.part) return viewOf(whole.ways.part(index), part);
  return partOf(c, whole, part, byIndex, index);
}
