// Calls of types: zero values, conversions, and composites made of their parts.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { zip } from "../../../ir/evaluate/rule.js";
import {
  BOOL,
  childCount,
  childType,
  isBasic,
  isScalar,
  isScalarOrVector,
  matrixOf,
  type Type,
  TypeKind,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { saturationRange, uniformValue } from "../../../ir/values.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import { convert } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { Operand } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import {
  ABSTRACT_FLOAT,
  ABSTRACT_INT,
  commonType,
  converts,
  isAbstract,
} from "../types/abstract.js";
import type { TypeGenerator } from "../types/generators.js";
import { typeName } from "../types/index.js";
import { coerce, latestPhase, materialize, withComponents } from "./index.js";
import { checkExtent } from "./sizes.js";

export const argumentList = (args: readonly Operand[]): string =>
  args.map(({ type }) => typeName(type)).join(", ");

function refuse(name: string, args: readonly Operand[], position: Position, hint?: string): never {
  return fail("invalid-constructor", `cannot make ${name} from (${argumentList(args)})`, position, {
    hint,
  });
}

/** A constant has each of its scalars in memory. */
const MAX_CONSTANT_BYTES = 16 * MAX_EXPANDED_SCALARS;

function zeroValue(cx: Checker, type: Type, position: Position): Expression {
  const tree = cx.at(position);
  if (isBasic(type)) return tree.filled(type, 0);
  if (cx.types.placed(type).size > MAX_CONSTANT_BYTES) {
    fail("limit-exceeded", `${typeName(type)} is too large for a constant`, position);
  }
  const zero = tree.verbatim(cx.module.null(type));
  zero.value = uniformValue(type, 0);
  return zero;
}

/** An explicit conversion between types of one shape. */
function conversion(cx: Checker, to: Type, operand: Operand, position: Position): Expression {
  const { type, node } = operand;
  if (converts(type, to)) return materialize(cx, operand, to);
  const tree = cx.at(position);
  if (
    node.value !== undefined &&
    type.scalar.kind === TypeKind.Float &&
    to.scalar.kind === TypeKind.Int
  ) {
    const [low, high] = saturationRange(to.scalar, type.scalar);
    const saturate = (x: number): number => Math.trunc(Math.min(Math.max(x, low), high)) || 0;
    return tree.constant(
      to,
      zip([node.value], ([x]) => saturate(x as number)),
    );
  }
  const result = convert(tree, node, to.scalar);
  return isAbstract(type) ? tree.folded(result) : result;
}

function vector(cx: Checker, type: Type, args: readonly Operand[], position: Position): Expression {
  const { scalar } = type;
  let count = 0;
  for (const { type: part } of args) {
    if (!isScalarOrVector(part)) refuse(typeName(type), args, position);
    if (!converts(part.scalar, scalar)) {
      refuse(typeName(type), args, position, `convert each part to ${typeName(scalar)} first`);
    }
    count += part.count;
  }
  if (count !== type.count && count !== 1) {
    refuse(
      typeName(type),
      args,
      position,
      `it has ${type.count} components, and these are ${count}`,
    );
  }
  const parts = mapped(args, (arg) => withComponents(cx, arg, scalar));
  const tree = cx.at(position);
  return count === 1 ? tree.splat(parts[0], type.count) : tree.construct(type, parts);
}

function matrix(cx: Checker, type: Type, args: readonly Operand[], position: Position): Expression {
  const { element: column, count } = type;
  const isByColumns = args.length === count;
  const partType = isByColumns ? column : type.scalar;
  if (
    (!isByColumns && args.length !== count * column.count) ||
    !args.every((arg) => converts(arg.type, partType))
  ) {
    const hint = `it takes ${count} of ${typeName(column)}, or ${count * column.count} of ${typeName(type.scalar)}`;
    refuse(typeName(type), args, position, hint);
  }
  const parts = args.map((arg) => materialize(cx, arg, partType));
  const tree = cx.at(position);
  if (isByColumns) return tree.construct(type, parts);
  const columns = Array.from({ length: count }, (_, i) =>
    tree.construct(column, parts.slice(i * column.count, (i + 1) * column.count)),
  );
  return tree.construct(type, columns);
}

function aggregate(
  cx: Checker,
  type: Type,
  args: readonly Operand[],
  position: Position,
): Expression {
  const isStruct = type.kind === TypeKind.Struct;
  if (args.length !== childCount(type)) {
    const message = `${typeName(type)} has ${childCount(type)} ${isStruct ? "members" : "elements"}, not ${args.length}`;
    fail("invalid-constructor", message, position);
  }
  const parts = mapped(args, (arg, i) =>
    coerce(
      cx,
      arg,
      childType(type, i),
      isStruct ? `the member '${type.members[i].name}'` : "an element",
    ),
  );
  return cx.at(position).construct(type, parts);
}

function build(cx: Checker, type: Type, args: readonly Operand[], position: Position): Expression {
  if (args.length === 0) return zeroValue(cx, type, position);
  if (!isBasic(type)) return aggregate(cx, type, args, position);
  const from = args[0].type;
  if (
    args.length === 1 &&
    isBasic(from) &&
    (from.kind !== TypeKind.Matrix) === (type.kind !== TypeKind.Matrix)
  ) {
    if (withScalar(from, type.scalar) === type) return conversion(cx, type, args[0], position);
  }
  if (isScalar(type)) refuse(typeName(type), args, position);
  return (type.kind === TypeKind.Vector ? vector : matrix)(cx, type, args, position);
}

export function construct(
  cx: Checker,
  type: Type,
  args: readonly Operand[],
  position: Position,
): Operand {
  if (!cx.types.isConstructible(type)) {
    fail(
      "invalid-constructor",
      `a value of type ${typeName(type)} cannot be constructed`,
      position,
    );
  }
  const phase = (cx.foldingPhase = latestPhase(args));
  return new Operand(type, build(cx, type, args, position), phase, position);
}

/** The type that `vec3`, `mat2x2` or `array` means with these arguments and no template list. */
export function inferType(
  cx: Checker,
  { text, position }: Term,
  { kind, columns, rows }: TypeGenerator,
  args: readonly Operand[],
): Type {
  const isArray = kind === TypeKind.Array;
  let common: Type | undefined =
    kind === TypeKind.Vector && args.length === 0 ? ABSTRACT_INT : undefined;
  for (const { type } of args) {
    const own = isArray ? type : type.scalar;
    common = common ? commonType(common, own) : own;
    if (!common) refuse(text, args, position, "they have no type in common");
  }
  if (!common || !cx.types.isConstructible(common)) refuse(text, args, position);
  if (isArray) return checkExtent(cx, cx.module.arrayOf(common, args.length), position);
  if (!isScalar(common)) refuse(text, args, position);
  if (kind === TypeKind.Vector) return vectorOf(common, rows);
  const scalar = common === ABSTRACT_INT ? ABSTRACT_FLOAT : common;
  if (scalar === BOOL || scalar.kind === TypeKind.Int)
    refuse(text, args, position, "a matrix holds floats");
  return matrixOf(vectorOf(scalar, rows), columns);
}
