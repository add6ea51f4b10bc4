// Writing to places, those that are not plain memory included.
import { fail } from "../../../base/diagnostics.js";
import { TypeKind } from "../../../ir/types.js";
import { fitScalar } from "../../../ir/values.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import {
  AND,
  componentWise,
  convert,
  OR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
} from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, isSelection, Kind, rootVariable, Trait } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { type Accessor, type Steps, Typed } from "../state/typed.js";
import { type Bits, type HlslType, isBool } from "../state/types.js";

/** The same member, index or swizzle of another base. */
export function reselect(
  tree: TreeBuilder,
  selection: Expression,
  base: Expression,
  index = selection.operands[1],
): Expression {
  if (selection.kind === Kind.Member) return tree.member(base, selection.member);
  if (selection.kind === Kind.Index) return tree.index(base, index);
  return tree.swizzle(base, selection.components);
}

/** The same place, with each of its indices passed through `f`, outermost first. */
export function mapIndices(
  tree: TreeBuilder,
  place: Expression,
  f: (index: Expression) => Expression,
): Expression {
  if (place.kind === Kind.Dereference) return tree.dereference(f(place.operands[0]));
  if (!isSelection(place)) return place.kind === Kind.Variable ? place : f(place);
  const base = mapIndices(tree, place.operands[0], f);
  return reselect(tree, place, base, place.kind === Kind.Index ? f(place.operands[1]) : undefined);
}

/** Evaluates a place's indices now, so that it can be used several times. */
export const pinned = (steps: Steps, place: Expression): Expression =>
  mapIndices(steps.tree, place, (index) => steps.hold(index));

/** Whether the shared tree can assign to it, and take its address. */
export const isPlainPlace = (c: Context, { ways, node }: Typed): boolean =>
  !ways?.open && !c.redirection(node);

export function openPlace(c: Context, place: Typed, steps: Steps): Accessor {
  if (place.ways?.open) return place.ways.open(steps);
  const node = pinned(steps, place.node);
  const redirect = c.redirection(node);
  return {
    read: () => node,
    write: (value) => redirect?.(node, value) ?? c.tree.assign(node, value),
  };
}

export function requireWritable(c: Context, place: Typed, action = "assign to"): void {
  if (place.readOnly === undefined) return;
  const name = rootVariable(place.node)?.name;
  const what = name && place.node.kind === Kind.Variable ? `'${name}'` : "this";
  c.fail("not-assignable", `cannot ${action} ${what}: ${place.readOnly}`);
}

/** Whether the place is the same whenever it is found. */
const isFixed = (place: Expression): boolean =>
  isSelection(place)
    ? (place.kind !== Kind.Index || place.operands[1].value !== undefined) &&
      isFixed(place.operands[0])
    : place.kind === Kind.Variable;

/** Gives the value that was stored, which has the place's type and is evaluated before the place. */
export function store(c: Context, place: Typed, value: Expression): Expression {
  const isOrderFree = value.traits & Trait.HasEffects ? isFixed(place.node) : !hasEffects(place);
  if (isOrderFree && isPlainPlace(c, place)) return c.tree.assign(place.node, value);
  const steps = c.steps();
  const held = steps.hold(value);
  const accessor = openPlace(c, place, steps);
  steps.run(accessor.write(held));
  return steps.finish(accessor.kept?.(held) ?? held);
}

/** Stores a function of what the place holds. Gives the new value, or the old one. */
export function update(
  c: Context,
  place: Typed,
  f: (current: Typed) => Expression,
  givesOld = false,
): Expression {
  const { tree } = c;
  const { type, node } = place;
  if (isPlainPlace(c, place)) {
    const value = f(new Typed(type, tree.current(node.type, node.precision)));
    return tree.assign(node, value, givesOld ? Kind.PostAssign : Kind.Assign);
  }
  const steps = c.steps();
  const accessor = openPlace(c, place, steps);
  const old = steps.hold(accessor.read());
  const value = steps.hold(f(new Typed(type, old)));
  steps.run(accessor.write(value));
  return steps.finish(givesOld ? old : (accessor.kept?.(value) ?? value));
}

/** A value with one of its selections replaced. */
export function withSelection(
  steps: Steps,
  whole: Expression,
  selection: Expression,
  index: Expression | undefined,
  value: Expression,
): Expression {
  const { tree } = steps;
  if (index && whole.type.kind !== TypeKind.Vector)
    fail(
      "unsupported-feature",
      "a part of this value can only be assigned at a constant index",
      tree.position,
    );
  if (index) return tree.operation(Op.VectorInsertDynamic, whole.type, [whole, value, index]);
  if (selection.components.length <= 1) {
    const element = selection.kind === Kind.Index ? Number(selection.operands[1].value) : undefined;
    const at = tree.literal(element ?? selection.components[0] ?? selection.member);
    return tree.operation(Op.CompositeInsert, whole.type, [value, whole, at]);
  }
  const lanes = Array.from({ length: whole.type.count }, (_, lane) => {
    const source = selection.components.indexOf(lane);
    return tree.literal(source < 0 ? lane : whole.type.count + source);
  });
  return tree.operation(Op.VectorShuffle, whole.type, [whole, value, ...lanes]);
}

export function extractBits(c: Context, word: Expression, type: HlslType, bits: Bits): Expression {
  const { tree } = c;
  if (isBool(type)) return convert(tree, extractBits(c, word, c.types.uint, bits), type.ir);
  const value = convert(tree, word, type.ir);
  const above = type.ir.width - bits.offset - bits.width;
  const atTop = componentWise(tree, SHIFT_LEFT, value, tree.uint(above));
  return componentWise(tree, SHIFT_RIGHT, atTop, tree.uint(type.ir.width - bits.width));
}

export function insertBits(
  c: Context,
  word: Expression,
  value: Expression,
  bits: Bits,
): Expression {
  const { tree } = c;
  const { type } = word;
  const mask = ((1n << BigInt(bits.width)) - 1n) << BigInt(bits.offset);
  const masked = (node: Expression, by: bigint): Expression =>
    componentWise(tree, AND, node, tree.constant(type, fitScalar(by, type)));
  const moved = componentWise(tree, SHIFT_LEFT, convert(tree, value, type), tree.uint(bits.offset));
  return componentWise(tree, OR, masked(word, ~mask), masked(moved, mask));
}

export const hasEffects = ({ node }: Typed): boolean => (node.traits & Trait.HasEffects) !== 0;

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function checkSize(c: Context, type: HlslType): void {
  if (type.size <= MAX_EXPANDED_SCALARS) return;
  c.fail("limit-exceeded", `${type.name} has more than ${MAX_EXPANDED_SCALARS} scalars to convert`);
}
