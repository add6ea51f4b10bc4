// Constructors, initializer lists and casts between aggregates all see their operands as one flat
// row of scalars. This regroups that row, and keeps whole whatever already has the right shape.
import { mapped } from "../../../base/lists.js";
import { type Expression, Trait } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { type Steps, Typed } from "../state/typed.js";
import {
  type Field,
  Form,
  hasBitFields,
  hasRows,
  type HlslType,
  isArray,
  isNumeric,
} from "../state/types.js";
import { Family } from "../syntax/objects.js";
import { cast, coerce, toScalar } from "./conversions.js";
import { element, selectField } from "./parts.js";
import { checkSize, insertBits } from "./places.js";
import { toStored } from "./stored-matrices.js";
import { constantsOf } from "./tickets.js";

const asMember = (c: Context, { type, stored }: Field, value: Expression): Expression =>
  stored ? toStored(c, value, type, stored) : value;

export function buildStruct(
  c: Context,
  type: HlslType,
  valueOf: (field: Field, index: number) => Expression,
): Expression {
  if (type.fields.length === 0) return c.tree.filled(type.ir, 0);
  const values = type.fields.map((field, i) => asMember(c, field, valueOf(field, i)));
  if (!hasBitFields(type)) return c.tree.construct(type.ir, values);
  const members: (Expression | undefined)[] = [];
  const memberAt = (index: number): Expression =>
    members[index] ?? c.tree.filled(type.ir.members[index].type, 0);
  for (const [i, { bits, index }] of type.fields.entries()) {
    members[index] = bits ? insertBits(c, memberAt(index), values[i], bits) : values[i];
  }
  return c.tree.construct(
    type.ir,
    type.ir.members.map((_, index) => memberAt(index)),
  );
}

/** Builds a matrix, an array or a struct from a value for each of its parts. */
function build(c: Context, type: HlslType, part: (type: HlslType) => Expression): Expression {
  if (type.form === Form.Struct) return buildStruct(c, type, (field) => part(field.type));
  checkSize(c, type);
  const isMatrix = type.form === Form.Matrix;
  const partType = isMatrix ? c.types.vector(type.scalar, type.columns) : type.element;
  const parts = Array.from({ length: isMatrix ? type.rows : type.count }, () => part(partType));
  return c.tree.construct(type.ir, parts);
}

class Regrouping {
  private readonly steps: Steps;
  /** The last is the next. */
  private readonly pending: Typed[];

  constructor(
    private readonly c: Context,
    values: readonly Typed[],
  ) {
    this.steps = c.steps();
    const mustKeepOrder = values.length > 1 && values.some((x) => x.node.traits & Trait.HasEffects);
    this.pending = mapped(values, (value) => (mustKeepOrder ? this.held(value) : value)).reverse();
  }

  result(type: HlslType): Expression {
    return this.steps.finish(this.take(type));
  }

  private held(value: Typed): Typed {
    const node = this.steps.hold(value.node);
    if (node === value.node) return value;
    const held = new Typed(value.type, node);
    return value.ways?.becomes ? held.with(value.ways) : held;
  }

  private take(type: HlslType): Expression {
    const { c, pending } = this;
    if (type.size === 0) return build(c, type, (part) => this.take(part));
    if (isNumeric(type) && !hasRows(type)) return this.takeLanes(type);
    for (;;) {
      const next = pending[pending.length - 1];
      const isLeaf = !isArray(next.type) && next.type.form !== Form.Struct;
      const hasShape =
        isNumeric(type) && next.type.rows === type.rows && next.type.size === type.size;
      if (next.type === type || hasShape || (isLeaf && type.form > Form.Struct)) {
        return coerce(c, pending.pop() as Typed, type);
      }
      const isAround = next.type.depth > type.depth || next.type.size === 0;
      if (isLeaf || (!isAround && type.form <= Form.Struct)) break;
      this.split();
    }
    return build(c, type, (part) => this.take(part));
  }

  private takeLanes(type: HlslType): Expression {
    const { c, pending } = this;
    const parts: Expression[] = [];
    for (let missing = type.size; missing > 0;) {
      const next = pending[pending.length - 1];
      if (!isNumeric(next.type) || hasRows(next.type) || next.type.size > missing) {
        this.split();
        continue;
      }
      parts.push(toScalar(c, pending.pop() as Typed, type.scalar));
      missing -= next.type.size;
    }
    return parts.length === 1 ? parts[0] : c.tree.construct(type.ir, parts);
  }

  /** Replaces the next value by its parts. */
  private split(): void {
    const { c, pending } = this;
    const whole = this.held(pending.pop() as Typed);
    const { type } = whole;
    if (type.form === Form.Struct) {
      for (let i = type.fields.length; i-- > 0;)
        pending.push(selectField(c, whole, type.fields[i]));
      return;
    }
    if (!isNumeric(type) && !isArray(type)) {
      c.fail("type-mismatch", `cannot convert ${type.name} to a number`);
    }
    checkSize(c, type);
    const count = isArray(type) ? type.count : type.rows > 1 ? type.rows : type.columns;
    const isRow = type.form === Form.Matrix && type.rows === 1;
    const indexed = isRow ? element(c, whole, c.tree.int(0)) : whole;
    for (let i = count; i-- > 0;) pending.push(element(c, indexed, c.tree.int(i)));
  }
}

/** Makes a value of `type` from the first scalars of `values`, of which there are enough. */
export function regroup(c: Context, values: readonly Typed[], type: HlslType): Expression {
  return new Regrouping(c, values).result(type);
}

const isLanes = ({ type, node }: Typed): boolean =>
  type.form <= Form.Vector && !(node.traits & Trait.HasEffects);

/** `regroup` for exactly as many scalars as `type` has. Most often, they only need to be joined. */
function assemble(c: Context, values: readonly Typed[], type: HlslType): Expression {
  const isJoined = type.form === Form.Vector && values.length > 1 && values.every(isLanes);
  if (!isJoined) return regroup(c, values, type);
  return c.tree.construct(
    type.ir,
    mapped(values, (value) => toScalar(c, value, type.scalar)),
  );
}

/** Puts one scalar in every part of an aggregate. */
export function fill(c: Context, scalar: Typed, type: HlslType): Expression {
  const steps = c.steps();
  const held =
    scalar.literal === undefined ? new Typed(scalar.type, steps.hold(scalar.node)) : scalar;
  const filled = (part: HlslType): Expression => {
    if (isNumeric(part)) return cast(c, held, part).node;
    if (part.form === Form.Resource) return c.tree.filled(part.ir, 0);
    if (part.form > Form.Struct) c.fail("type-mismatch", `cannot convert a number to ${part.name}`);
    checkSize(c, part);
    if (part.form !== Form.Struct || !hasBitFields(part)) return build(c, part, filled);
    // As in DXC, it goes to each word as a whole, so that `(Bits)word` unpacks it.
    const members = part.ir.members.map(({ type: word }, i) => {
      const field = part.fields.find(({ index, bits }) => index === i && !bits);
      return field
        ? filled(field.stored ?? field.type)
        : toScalar(c, held, c.types.scalarFor(word));
    });
    return c.tree.construct(part.ir, members);
  };
  return steps.finish(filled(type));
}

/** The first scalar of an aggregate. As in DXC, that of a bit field is its whole word. */
export function firstWord(c: Context, value: Typed): Typed {
  const { type, node } = value;
  if (type.form === Form.Array) return firstWord(c, element(c, value, c.tree.int(0)));
  const field = type.fields.find((each) => each.type.size > 0);
  if (!field) return value;
  if (!field.bits) return firstWord(c, selectField(c, value, field));
  const word = c.tree.member(node, field.index);
  return new Typed(c.types.scalarFor(word.type), word);
}

export function sizeOfAll(c: Context, values: readonly Typed[]): number {
  let size = 0;
  for (const { type, ways } of values) {
    if (type.form === Form.Other && !ways?.becomes)
      c.fail("type-mismatch", `${type.name} is not a value`);
    size += type.size;
  }
  return size;
}

function checkCount(c: Context, type: HlslType, given: number): void {
  if (given === type.size) return;
  const message = `${type.name} needs ${type.size} value${type.size === 1 ? "" : "s"}, not ${given}`;
  c.fail("wrong-component-count", message);
}

/** `T(a, b, ...)` */
export function construct(c: Context, type: HlslType, args: readonly Typed[]): Typed {
  const isCast = args.length === 1 && (args[0].type.size === 1 || type.size === 1);
  if (isCast || (args.length === 1 && !isNumeric(type))) {
    return new Typed(type, cast(c, args[0], type).node);
  }
  if (type.form === Form.Struct) {
    c.warn(
      "glslang-hlsl",
      `DXC has no constructor for ${type.name}. This is taken as { ... }, as in glslang`,
    );
  } else if (!isNumeric(type)) c.fail("invalid-constructor", `${type.name} has no constructor`);
  checkCount(c, type, sizeOfAll(c, args));
  return new Typed(type, assemble(c, args, type));
}

export function fromItems(c: Context, items: readonly Typed[], type: HlslType): Expression {
  if (items.length === 0 && type.size > 0)
    return fill(c, new Typed(c.types.int, c.tree.int(0)), type);
  const values = mapped(items, (item) =>
    item.type.object?.family === Family.Constants && !type.holdsResources
      ? constantsOf(c, item)
      : item,
  );
  checkCount(c, type, sizeOfAll(c, values));
  return assemble(c, values, type);
}
