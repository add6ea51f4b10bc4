// `vec3(...)`, `mat4(...)`, `Light(...)`, `float[](...)` and the rest. `tree.position` is at the type.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import {
  imageOf,
  type ImageShape,
  isAggregate,
  isBasic,
  isRuntimeArray,
  isScalar,
  type Type,
  TypeKind,
} from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Precision } from "../../shared/tree.js";
import { sizedLike } from "../declarations/declarators.js";
import { ARRAY_VALUES } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { convertComponents, convertImplicitly, readable } from "./conversions.js";
import { asValue } from "./places.js";

const componentCount = ({ count, element }: Type): number => count * element.count;
const isMatrix = ({ type }: Expression): boolean => type.kind === TypeKind.Matrix;

export function failConstruct(
  { tree }: Unit,
  type: Type,
  args: readonly Expression[],
  hint?: string,
): never {
  const from = args.map((argument) => typeName(argument.type)).join(", ") || "nothing";
  const message = `cannot construct ${typeName(type)} from ${from}`;
  return fail("bad-constructor", message, tree.position, { hint });
}

/** Scalars and vectors, in order, that make up the columns of `type`. What is left is dropped. */
function assemble(tree: TreeBuilder, type: Type, pieces: readonly Expression[]): Expression {
  const column = type.kind === TypeKind.Matrix ? type.element : type;
  const columns: Expression[] = [];
  let next = 0;
  let used = 0;
  for (let left = componentCount(type); left > 0; left -= column.count) {
    const parts: Expression[] = [];
    for (let room = column.count; room > 0;) {
      const piece = pieces[next];
      const count = Math.min(room, piece.type.count - used);
      parts.push(tree.slice(piece, used, count));
      room -= count;
      used = (used + count) % piece.type.count;
      if (used === 0) next++;
    }
    columns.push(parts.length === 1 ? parts[0] : tree.construct(column, parts));
  }
  return column === type ? columns[0] : tree.construct(type, columns);
}

/** Whether some argument is read in more than one piece. */
function isSplit(type: Type, args: readonly Expression[]): boolean {
  if (type.kind !== TypeKind.Matrix) return args.some(isMatrix);
  const rows = type.element.count;
  let offset = 0;
  return args.some((argument) => {
    const room = rows - (offset % rows);
    offset += componentCount(argument.type);
    return componentCount(argument.type) > room;
  });
}

function fromComponents(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  const needed = componentCount(type);
  let given = 0;
  for (const argument of args) {
    if (given >= needed) failConstruct(unit, type, args, "there are too many arguments");
    given += componentCount(argument.type);
  }
  if (given < needed)
    failConstruct(unit, type, args, `it needs ${needed} components, not ${given}`);

  const isPlain = type.kind === TypeKind.Vector && given === needed && !args.some(isMatrix);
  return asValue(tree, isPlain ? concatenate(unit, type, args) : regroup(unit, type, args));
}

/** A vector from scalars and vectors that fill it exactly. */
function concatenate(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  if (args.length === 1) return convertComponents(unit, args[0], type.scalar);
  const parts = mapped(args, (argument) => convertComponents(unit, argument, type.scalar));
  return unit.tree.construct(type, parts);
}

function regroup(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  const build = (values: readonly Expression[]): Expression => {
    const pieces: Expression[] = [];
    for (const value of values) {
      for (let i = 0; i < (isMatrix(value) ? value.type.count : 1); i++) {
        const piece = isMatrix(value) ? tree.part(value, i) : value;
        pieces.push(convertComponents(unit, piece, type.scalar));
      }
    }
    return assemble(tree, type, pieces);
  };
  return isSplit(type, args) ? tree.bindAll(args, build) : build(args);
}

/** A matrix with `diagonal` on its diagonal, under the corner that `source` covers. */
function overlay(
  tree: TreeBuilder,
  type: Type,
  diagonal: Expression,
  source?: Expression,
): Expression {
  const rows = type.element.count;
  const zero = tree.filled(type.scalar, 0);
  const columns: Expression[] = [];
  for (let column = 0; column < type.count; column++) {
    const parts: Expression[] = [];
    if (source && column < source.type.count) {
      const kept = Math.min(rows, source.type.element.count);
      parts.push(tree.slice(tree.part(source, column), 0, kept));
    }
    for (let row = parts.length > 0 ? parts[0].type.count : 0; row < rows; row++) {
      parts.push(row === column ? diagonal : zero);
    }
    columns.push(parts.length === 1 ? parts[0] : tree.construct(type.element, parts));
  }
  return tree.construct(type, columns);
}

/** From a scalar for its diagonal, or from a matrix of any size. */
function matrixFromOne(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  if (args.length > 1) failConstruct(unit, type, args, "a matrix must be the only argument");
  const given = convertComponents(unit, args[0], type.scalar);
  if (given.type === type) return asValue(tree, given);
  return tree.bind(given, (bound) =>
    isMatrix(bound)
      ? overlay(tree, type, tree.filled(type.scalar, 1), bound)
      : overlay(tree, type, bound),
  );
}

function constructBasic(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  for (const argument of args) if (!isBasic(argument.type)) failConstruct(unit, type, args);
  const isFromScalar = args.length === 1 && isScalar(args[0].type);
  if (type.kind === TypeKind.Matrix && (isFromScalar || args.some(isMatrix))) {
    return matrixFromOne(unit, type, args);
  }
  if (!isFromScalar) return fromComponents(unit, type, args);
  return asValue(tree, tree.splat(convertComponents(unit, args[0], type.scalar), type.count));
}

/** An array or a struct from one value for each part. An initializer list makes any composite so. */
export function constructFromParts(
  unit: Unit,
  declared: Type,
  args: readonly Expression[],
): Expression {
  const { tree, module } = unit;
  const { position } = tree;
  if (args.length === 0 || declared.holdsHandle) failConstruct(unit, declared, args);
  let type = declared;
  if (type.kind === TypeKind.Array) {
    if (type.countValue) failConstruct(unit, type, args, "its size is a specialization constant");
    const element = sizedLike(module, type.element, args[0].type);
    type = module.arrayOf(element, isRuntimeArray(type) ? args.length : type.count);
  }
  const isStruct = type.kind === TypeKind.Struct;
  const count = isStruct ? type.members.length : type.count;
  if (args.length !== count) {
    const message = `${typeName(type)} needs ${count} values, and ${args.length} are given`;
    fail("bad-constructor", message, position);
  }
  const parts = mapped(args, (argument, i) =>
    convertImplicitly(unit, argument, isStruct ? type.members[i].type : type.element),
  );
  tree.position = position;
  const whole = tree.construct(type, parts);
  if (isStruct) whole.precision = Precision.None;
  return whole;
}

function combineSampler(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const [texture, sampler] = args;
  const expected = imageOf(type.element.element, { ...(type.image as ImageShape), depth: 0 });
  if (args.length !== 2 || texture.type !== expected || sampler.type.kind !== TypeKind.Sampler) {
    failConstruct(unit, type, args, `it takes a ${typeName(expected)} and a sampler`);
  }
  const combined = unit.tree.operation(Op.SampledImage, type, args);
  combined.precision = texture.precision;
  return combined;
}

export function construct(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree, language } = unit;
  for (const argument of args) readable(argument);
  const extended = unit.hooks?.construct(unit, type, args);
  if (extended) return extended;
  if (isBasic(type)) return constructBasic(unit, type, args);
  if (type.kind === TypeKind.Array) {
    language.require(ARRAY_VALUES, "an array constructor", tree.position);
  }
  if (isAggregate(type)) return constructFromParts(unit, type, args);
  if (type.kind === TypeKind.SampledImage) return combineSampler(unit, type, args);
  return failConstruct(unit, type, args);
}
