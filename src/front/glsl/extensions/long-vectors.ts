// `vector<T, N>`. With a constant N above one it is a plain vector, which the rest of the front end
// knows. The others are containers, and so are NV's cooperative vectors, which share these rules.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { isBasic, isScalar, type Type, TypeKind, vectorOf, VOID } from "../../../ir/types.js";
import { Capability, Op } from "../../../spirv/grammar/enums.generated.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import { callFunction, resolve } from "../expressions/calls.js";
import { construct, failConstruct } from "../expressions/constructors.js";
import { conversionCost } from "../expressions/conversions.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { parseTypeName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { Meaning, PARAMETERIZED } from "../syntax/binding.js";
import {
  atRunTime,
  constructAlike,
  containerOf,
  converted,
  filledWith,
  fixedLength,
  haveOneShape,
  isContainer,
  isCooperativeMatrix,
  lifted,
} from "./containers.js";
import { parseElement } from "./cooperative-matrices.js";
import { type Family, parseTypeConstant, parseTypeParameters, typeConstant } from "./family.js";
import { isSubByteScalar, subByteVector } from "./sub-byte-floats.js";

const LONG_VECTOR = "EXT_long_vector";

/** Vulkan promises 1,024, and an instruction has room for a few times as many operands as this. */
const MAX_LENGTH = 16_384;

/** `<T, N>` */
export function parseVectorParameters(
  unit: Unit,
  parseFirst: () => Type,
): [element: Type, length: Instruction] {
  let element = VOID;
  const lengths: Instruction[] = [];
  parseTypeParameters(unit, (index) => {
    if (index === 0) element = parseFirst();
    else lengths.push(typeConstant(unit, parseTypeConstant(unit)));
  });
  const [length] = lengths;
  const { position } = unit.tree;
  if (lengths.length !== 1) fail("bad-type", "a vector takes a type and a length", position);
  if (length.op === Op.Constant && (length.value === 0 || numberOf(length) > MAX_LENGTH))
    fail("bad-type", `a vector's length is from 1 to ${MAX_LENGTH}`, position);
  return [element, length];
}

function parseVector(unit: Unit): Type {
  const { module, scopes, cursor } = unit;
  const [element, length] = parseVectorParameters(unit, () => {
    const isSubByte =
      unit.meaning() === Meaning.Type && isSubByteScalar(scopes.lookUp(cursor.word).type);
    return isSubByte ? parseTypeName(unit) : parseElement(unit, true);
  });
  const count = length.op === Op.Constant ? numberOf(length) : undefined;
  if (!isScalar(element)) return subByteVector(element, count, unit.tree.position);
  if (count !== undefined && count > 1) return vectorOf(element, count);
  module.capabilities.add(Capability.LongVectorEXT);
  if (count === undefined)
    return containerOf(unit, "vector", Op.TypeVectorIdEXT, element, [length]);
  const single = containerOf(unit, "vector", Op.TypeVector, element, [module.literal(1)]);
  single.size = single.alignment = element.width / 8;
  return single;
}

const isVectorContainer = (type: Type): boolean => isContainer(type) && !isCooperativeMatrix(type);

/** How many numbers it has, if that is known. */
const countOf = (type: Type): number | undefined =>
  isVectorContainer(type)
    ? fixedLength(type)
    : isBasic(type)
      ? type.count * type.element.count
      : undefined;

function numberAt(tree: TreeBuilder, whole: Expression, index: number): Expression {
  const { type } = whole;
  if (type.kind !== TypeKind.Matrix)
    return isScalar(type) ? whole : atRunTime(tree.part(whole, index));
  return tree.part(
    tree.part(whole, Math.floor(index / type.element.count)),
    index % type.element.count,
  );
}

/** A constructor that takes its arguments apart. A specialized length takes as many as are given. */
function fromNumbers(unit: Unit, type: Type, args: readonly Expression[]): Expression {
  const { tree } = unit;
  const counts = args.map(
    (each) => countOf(each.type) ?? (isScalar(type) && isVectorContainer(each.type) ? 1 : NaN),
  );
  const given = counts.reduce((sum, count) => sum + count, 0);
  const needed = countOf(type) ?? given;
  if (!(given >= needed && given - (counts.at(-1) ?? 0) < needed)) failConstruct(unit, type, args);
  return tree.bindAll(args, (values) => {
    const numbers = values
      .flatMap((value, i) =>
        Array.from({ length: counts[i] }, (_, at) => numberAt(tree, value, at)),
      )
      .slice(0, needed);
    if (isBasic(type)) return construct(unit, type, numbers);
    return filledWith(
      unit,
      type,
      numbers.map((number) => construct(unit, type.element, [number])),
    );
  });
}

/** All that a cooperative vector has. */
const COOPERATIVE_FUNCTIONS = ["fma", "exp", "log", "tanh", "atan", "min", "max", "clamp", "step"];

export const longVectors = (): Family => ({
  extensions: [[NOT_WEBGL, LONG_VECTOR]],
  types: [["vector", LONG_VECTOR, PARAMETERIZED]],

  type: (unit, keyword) => (keyword === "vector" ? parseVector(unit) : undefined),

  construct(unit, type, args) {
    if (isVectorContainer(type))
      return constructAlike(unit, type, args) ?? fromNumbers(unit, type, args);
    const hasContainer = isBasic(type) && args.some((each) => isVectorContainer(each.type));
    return hasContainer ? fromNumbers(unit, type, args) : undefined;
  },

  convert(unit, value, to) {
    const { language } = unit;
    const from = value.type;
    if (!isVectorContainer(from) || !isContainer(to) || !haveOneShape(from, to)) return undefined;
    const isImplicit =
      language.allows(LONG_VECTOR) &&
      conversionCost(language, from.element, to.element) < IMPOSSIBLE;
    return isImplicit ? converted(unit, value, to.element) : undefined;
  },

  call(unit, { name, args, position }) {
    if (args.some(({ type }) => isCooperativeMatrix(type))) return undefined;
    if (!unit.language.allows(LONG_VECTOR) && !COOPERATIVE_FUNCTIONS.includes(name))
      return undefined;
    return lifted(unit, args, (standIns) => {
      const call = { name, args: standIns, position };
      return resolve(unit, call, []) && callFunction(unit, call, []);
    });
  },
});
