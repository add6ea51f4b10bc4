// What cooperative matrices, cooperative vectors and vectors of a specialized length have in common.
// The IR does not know how many numbers they hold. So an operation on them is built for a plain
// vector that stands in, by the usual rules, and the result is rebuilt with their own types.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf, type Value } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { isSpecialization } from "../../../ir/traits.js";
import { I32, isScalar, type Type, TypeKind, U32, vectorOf } from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { convert } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import {
  Expression,
  isConstantOrSpecialized,
  Kind,
  Role,
  Trait,
  Variable,
} from "../../shared/tree.js";
import { pairOf } from "../builtins/call.js";
import { construct } from "../expressions/constructors.js";
import { convertComponents, convertImplicitly } from "../expressions/conversions.js";
import { binary, plainBinary, unary } from "../expressions/operators.js";
import { asValue, checkWritable } from "../expressions/places.js";
import type { Unit } from "../state/unit.js";
import { declaredType, emitted, type Family, opcodeOfType } from "./family.js";

export const MATRICES = [Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV];

export const isContainer = (type: Type): boolean =>
  type.kind === TypeKind.Foreign && type.element !== type;

export const isCooperativeMatrix = (type: Type): boolean =>
  MATRICES.includes(opcodeOfType(type) as Op);

/** What follows the type of its numbers in its declaration. */
export const shapeOf = ({ definition }: Type): Instruction[] =>
  (definition as Instruction).operands.slice(1);

export function containerOf(
  unit: Unit,
  keyword: string,
  op: Op,
  element: Type,
  shape: Instruction[],
): Type {
  return declaredType(unit, keyword, op, [unit.module.typeOperand(element), ...shape]);
}

export function withElement(unit: Unit, container: Type, element: Type): Type {
  const [keyword] = container.name.split("<");
  return containerOf(unit, keyword, opcodeOfType(container) as Op, element, shapeOf(container));
}

/** Of a vector, unless it is specialized. */
export function fixedLength(vector: Type): number | undefined {
  const [length] = shapeOf(vector);
  return isSpecialization(length.op) ? undefined : numberOf(length);
}

export const haveOneShape = (a: Type, b: Type): boolean =>
  opcodeOfType(a) === opcodeOfType(b) &&
  shapeOf(a).every((operand, i) => operand === shapeOf(b)[i]);

/** No operation on a container is done while a pipeline is made. */
export function atRunTime(expression: Expression): Expression {
  expression.traits &= ~Trait.Specialized;
  return expression;
}

/** `parts` are all its numbers, or one for all of them. */
export function filledWith(
  { tree, module }: Unit,
  type: Type,
  parts: readonly Expression[],
): Expression {
  const count = isCooperativeMatrix(type) || parts.length > 1 ? parts.length : fixedLength(type);
  const [run, constant, specialized] =
    count === undefined
      ? [
          Op.CompositeConstructReplicateEXT,
          Op.ConstantCompositeReplicateEXT,
          Op.SpecConstantCompositeReplicateEXT,
        ]
      : [Op.CompositeConstruct, Op.ConstantComposite, Op.SpecConstantComposite];
  const spread = <T>(values: T[]): T[] =>
    values.length === 1 ? new Array<T>(count ?? 1).fill(values[0]) : values;
  if (!parts.every(isConstantOrSpecialized))
    return emitted(tree, type, parts, (builder, values) => builder.emit(run, type, spread(values)));

  const op = parts.every(({ value }) => value !== undefined) ? constant : specialized;
  const operands = spread(parts.map((part) => lowerConstant(module, tree.folded(part))));
  const whole = tree.verbatim(
    module.specialized(Ir.ForeignConstant, type, [module.literal(op), ...operands], undefined),
  );
  whole.traits = Trait.Specialized;
  return whole;
}

/** No vector of GLSL's own has this length. */
export const STAND_IN_LENGTH = 5;

const isStandIn = ({ kind, count }: Type): boolean =>
  kind === TypeKind.Vector && count === STAND_IN_LENGTH;

/** The containers among `args` must have one shape. `build` gets stand-ins for them. */
export function lifted(
  unit: Unit,
  args: readonly Expression[],
  build: (standIns: Expression[]) => Expression | undefined,
): Expression | undefined {
  const { tree } = unit;
  const types = args.map(({ type }) => type);
  const containers = types.filter(isContainer);
  const [model] = containers;
  if (!model || types.some(isStandIn) || !containers.every((type) => haveOneShape(type, model)))
    return undefined;

  const rebuilt = new Map<Expression, Expression>();
  const standIns = args.map((argument) => {
    const type = vectorOf(argument.type.element, STAND_IN_LENGTH);
    const standIn = isContainer(argument.type)
      ? tree.variable(new Variable(Role.Local, "", type, StorageClass.Function, argument.position))
      : argument;
    rebuilt.set(standIn, argument);
    return standIn;
  });

  function ownType(type: Type): Type {
    if (isStandIn(type)) return withElement(unit, model, type.scalar);
    const [first, second] = type.members.map((member) => member.type);
    return second ? pairOf(ownType(first), ownType(second)) : type;
  }

  function rebuild(expression: Expression): Expression {
    const known = rebuilt.get(expression);
    if (known) return known;
    const { kind, op, variable, value } = expression;
    const type = ownType(expression.type);
    if (value !== undefined) {
      if (type === expression.type) return expression;
      return filledWith(unit, type, [tree.constant(type.element, (value as Value[])[0])]);
    }
    if (kind === Kind.Swizzle || op === Op.CompositeConstruct)
      fail("unsupported-feature", `this cannot be done with ${model.name}`, tree.position);
    if (variable) variable.type = ownType(variable.type);
    const operands = expression.operands.map(rebuild);
    if (op === Ir.Splat) return filledWith(unit, type, operands);
    if (kind === Kind.Assign) {
      checkWritable(unit, operands[0], operands[0].position);
      return tree.assign(operands[0], operands[1]);
    }
    const node = new Expression(kind, type, operands, expression.position);
    const effects = [expression, ...operands].some(({ traits }) => traits & Trait.HasEffects);

    node.detail = expression.detail;
    node.summarize();
    node.traits = effects ? Trait.HasEffects : Trait.None;
    node.precision = expression.precision;
    return node;
  }

  const result = build(standIns);
  return result && rebuild(result);
}

/** The same container with other numbers. */
export const converted = (unit: Unit, value: Expression, element: Type): Expression =>
  lifted(unit, [value], ([standIn]) => convertComponents(unit, standIn, element)) as Expression;

/** Its one argument gives every number, or is a container of the same shape. */
export function constructAlike(
  unit: Unit,
  type: Type,
  args: readonly Expression[],
): Expression | undefined {
  if (args.length !== 1) return undefined;
  const [only] = args;
  if (isScalar(only.type)) return filledWith(unit, type, [construct(unit, type.element, args)]);
  if (!isContainer(only.type) || !haveOneShape(only.type, type)) return undefined;
  return asValue(unit.tree, converted(unit, only, type.element));
}

/** Only NV's matrices promise that it is known when a pipeline is made. */
function lengthOf(tree: TreeBuilder, type: Type): Expression {
  const { module } = tree;
  const named = module.typeOperand(type);
  switch (opcodeOfType(type)) {
    case Op.TypeCooperativeMatrixKHR:
      return tree.operation(Op.CooperativeMatrixLengthKHR, U32, [tree.verbatim(named)]);
    case Op.TypeCooperativeMatrixNV:
      return tree.specialized(
        module.specialized(
          Op.SpecConstantOp,
          U32,
          [module.literal(Op.CooperativeMatrixLengthNV), named],
          undefined,
        ),
      );
    default: {
      const fixed = fixedLength(type);
      return fixed === undefined ? tree.specialized(shapeOf(type)[0]) : tree.int(fixed);
    }
  }
}

const MATRIX_OPERATORS = [Token.Plus, Token.Minus, Token.Star, Token.Slash];

function scaled(unit: Unit, a: Expression, b: Expression): Expression {
  const { tree } = unit;
  const isMatrixFirst = isContainer(a.type);
  const { type } = isMatrixFirst ? a : b;
  const factor = convertImplicitly(unit, isMatrixFirst ? b : a, type.element);
  const scale = (matrix: Expression, by: Expression): Expression =>
    atRunTime(tree.operation(Op.MatrixTimesScalar, type, [matrix, by]));
  return isMatrixFirst ? scale(a, factor) : tree.bind(factor, (bound) => scale(b, bound));
}

/** Whether GLSL gives a container this operator. The stand-in's rules see to the rest. */
function hasOperator(unit: Unit, token: Token, a: Type, b: Type): boolean {
  if (isCooperativeMatrix(a) || isCooperativeMatrix(b)) {
    const isWithNv = opcodeOfType(a) === Op.TypeCooperativeMatrixNV && token === Token.Star;
    return a === b && MATRIX_OPERATORS.includes(token) && !isWithNv;
  }
  const isComparison =
    token === Token.EqualEqual || token === Token.BangEqual || token === Token.Percent;
  const isOfVectors = [a, b].every((type) => isContainer(type) || isScalar(type));
  return isOfVectors && (!isComparison || unit.language.allows("EXT_long_vector"));
}

export const containers = (): Family => ({
  element(unit, base, index) {
    if (!isContainer(base.type)) return undefined;
    const count = isCooperativeMatrix(base.type) ? undefined : fixedLength(base.type);
    const at = Number(index.value);
    if (at < 0 || at >= (count ?? Infinity))
      fail("index-out-of-range", `index ${at} is outside ${base.type.name}`, index.position);
    return atRunTime(unit.tree.index(base, index));
  },

  method({ tree }, base, name) {
    const { type } = base;
    if (!isContainer(type) || name !== "length") return undefined;
    const count = lengthOf(tree, type);
    const length = convert(tree, count, I32);
    return base.traits & Trait.HasEffects ? tree.sequence([base, length]) : length;
  },

  unary(unit, token, operand) {
    const isStep = token === Token.PlusPlus || token === Token.MinusMinus;
    if (isCooperativeMatrix(operand.type) && token !== Token.Minus && token !== Token.Plus)
      return undefined;
    return lifted(unit, [operand], ([standIn]) => {
      if (!isStep) return unary(unit, token, standIn);
      const one = unit.tree.filled(standIn.type.scalar, 1);
      return binary(unit, token === Token.PlusPlus ? Token.Plus : Token.Minus, standIn, one);
    });
  },

  binary(unit, token, a, b) {
    const [matrix, other] = isCooperativeMatrix(a.type) ? [a.type, b.type] : [b.type, a.type];
    if (
      token === Token.Star &&
      isCooperativeMatrix(matrix) &&
      isScalar(other) &&
      !matrix.element.encoding
    )
      return scaled(unit, a, b);
    if (!hasOperator(unit, token, a.type, b.type)) return undefined;
    return lifted(unit, [a, b], ([x, y]) => plainBinary(unit, token, x, y));
  },
});
