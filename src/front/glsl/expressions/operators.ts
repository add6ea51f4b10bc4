// The type rules of GLSL's operators. `tree.position` is at the operator.
import { fail } from "../../../base/diagnostics.js";
import {
  BOOL,
  containsType,
  isBasic,
  isScalar,
  isScalarOrVector,
  type Type,
  TypeKind,
  VOID,
} from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import {
  ADD,
  AND,
  type ByScalar,
  compare,
  compareWhole,
  componentWise,
  DIVIDE,
  EQUAL,
  GREATER,
  GREATER_EQUAL,
  LESS,
  LESS_EQUAL,
  MULTIPLY,
  multiply,
  negate,
  NOT_EQUAL,
  OR,
  REMAINDER,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SUBTRACT,
  XOR,
} from "../../shared/operators.js";
import { type Expression, Kind, Trait } from "../../shared/tree.js";
import { ARRAY_VALUES, MODERN } from "../language/features.js";
import { arithmeticAvailability, typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { commonScalar, convertComponents, convertImplicitly, readable } from "./conversions.js";
import { asValue, checkWritable, tolerateRead } from "./places.js";

type Rule = (
  unit: Unit,
  operator: ByScalar,
  a: Expression,
  b: Expression,
) => Expression | undefined;

const isNumeric = (type: Type): boolean => isBasic(type) && type.scalar !== BOOL;
const isInteger = ({ scalar }: Type): boolean => scalar.kind === TypeKind.Int;

function checkComputable({ language, tree }: Unit, { scalar }: Type): void {
  if (scalar.width !== 8 && scalar.width !== 16) return;
  const what = `arithmetic on ${typeName(scalar)}`;
  if (scalar.encoding)
    fail("bad-operands", `there is no ${what}`, tree.position, { hint: "convert it to float" });
  language.require(arithmeticAvailability(scalar), what, tree.position);
}

function commonScalarOf({ language }: Unit, a: Type, b: Type): Type | undefined {
  return isBasic(a) && isBasic(b) ? commonScalar(language, a.scalar, b.scalar) : undefined;
}

/** Gives operands of different scalar types one type, and tries the rule again. */
function unified(
  rule: Rule,
  unit: Unit,
  operator: ByScalar,
  a: Expression,
  b: Expression,
): Expression | undefined {
  const scalar = commonScalarOf(unit, a.type, b.type);
  if (!scalar) return undefined;
  return rule(
    unit,
    operator,
    convertComponents(unit, a, scalar),
    convertComponents(unit, b, scalar),
  );
}

function shapesAgree(operator: ByScalar, a: Type, b: Type): boolean {
  if (isScalar(a) || isScalar(b)) return true;
  if (operator !== MULTIPLY) return a === b;
  // A vector is a row on the left and a column on the right.
  return a.count === (b.kind === TypeKind.Matrix ? b.element.count : b.count);
}

const arithmetic: Rule = (unit, operator, a, b) => {
  if (!isNumeric(a.type) || !isNumeric(b.type)) return undefined;
  if (a.type.scalar !== b.type.scalar) return unified(arithmetic, unit, operator, a, b);
  if (!shapesAgree(operator, a.type, b.type)) return undefined;
  checkComputable(unit, a.type);
  return operator === MULTIPLY
    ? multiply(unit.tree, a, b)
    : componentWise(unit.tree, operator, a, b);
};

function requireIntegerOperators({ language, tree }: Unit): void {
  language.require(MODERN, "this operator", tree.position);
}

const integral: Rule = (unit, operator, a, b) => {
  requireIntegerOperators(unit);
  return isInteger(a.type) && isInteger(b.type) ? arithmetic(unit, operator, a, b) : undefined;
};

const shift: Rule = (unit, operator, a, b) => {
  requireIntegerOperators(unit);
  if (!isInteger(a.type) || !isInteger(b.type)) return undefined;
  if (b.type.count > 1 && b.type.count !== a.type.count) return undefined;
  checkComputable(unit, a.type);
  const shifted = componentWise(unit.tree, operator, a, b);
  shifted.precision = a.precision;
  return shifted;
};

const ordering: Rule = (unit, operator, a, b) => {
  if (!isScalar(a.type) || !isScalar(b.type) || a.type === BOOL) return undefined;
  if (a.type !== b.type) return unified(ordering, unit, operator, a, b);
  checkComputable(unit, a.type);
  return compare(unit.tree, operator, a, b);
};

const isIncomparable = (type: Type): boolean =>
  type === VOID ||
  (type.kind & (TypeKind.Pointer | TypeKind.Foreign)) !== 0 ||
  !!(type.countValue ?? type.scalar.encoding);

const equality: Rule = (unit, operator, a, b) => {
  if (!isBasic(a.type)) {
    if (a.type.holdsHandle || containsType(a.type, isIncomparable)) return undefined;
    checkArrayValue(unit, a.type);
  }
  if (a.type.scalar !== b.type.scalar) return unified(equality, unit, operator, a, b);
  return a.type === b.type && !a.type.scalar.encoding
    ? compareWhole(unit.tree, operator, a, b)
    : undefined;
};

const logical: Rule = ({ tree }, operator, a, b) => {
  if (a.type !== BOOL || b.type !== BOOL) return undefined;
  if (operator === XOR) return tree.operation(Op.LogicalNotEqual, BOOL, [a, b]);
  return tree.shortCircuit(operator === AND ? Op.LogicalAnd : Op.LogicalOr, a, b);
};

const BINARY: Record<number, { readonly rule: Rule; readonly operator: ByScalar }> = {
  [Token.Plus]: { rule: arithmetic, operator: ADD },
  [Token.Minus]: { rule: arithmetic, operator: SUBTRACT },
  [Token.Star]: { rule: arithmetic, operator: MULTIPLY },
  [Token.Slash]: { rule: arithmetic, operator: DIVIDE },
  [Token.Percent]: { rule: integral, operator: REMAINDER },
  [Token.Ampersand]: { rule: integral, operator: AND },
  [Token.Bar]: { rule: integral, operator: OR },
  [Token.Caret]: { rule: integral, operator: XOR },
  [Token.ShiftLeft]: { rule: shift, operator: SHIFT_LEFT },
  [Token.ShiftRight]: { rule: shift, operator: SHIFT_RIGHT },
  [Token.Less]: { rule: ordering, operator: LESS },
  [Token.Greater]: { rule: ordering, operator: GREATER },
  [Token.LessEqual]: { rule: ordering, operator: LESS_EQUAL },
  [Token.GreaterEqual]: { rule: ordering, operator: GREATER_EQUAL },
  [Token.EqualEqual]: { rule: equality, operator: EQUAL },
  [Token.BangEqual]: { rule: equality, operator: NOT_EQUAL },
  [Token.AmpersandAmpersand]: { rule: logical, operator: AND },
  [Token.BarBar]: { rule: logical, operator: OR },
  [Token.CaretCaret]: { rule: logical, operator: XOR },
};

/** By the rules of GLSL's own types. */
export function plainBinary(
  unit: Unit,
  token: Token,
  a: Expression,
  b: Expression,
): Expression | undefined {
  const { rule, operator } = BINARY[token];
  return rule(unit, operator, readable(a), readable(b));
}

export function binary(unit: Unit, token: Token, a: Expression, b: Expression): Expression {
  const result = plainBinary(unit, token, a, b) ?? unit.hooks?.binary(unit, token, a, b);
  if (result) return result;
  const symbol = unit.cursor.spellings[token];
  const message = `operator '${symbol}' cannot take ${typeName(a.type)} and ${typeName(b.type)}`;
  const isFloatRemainder = token === Token.Percent && a.type.scalar.kind === TypeKind.Float;
  return fail("bad-operands", message, unit.tree.position, {
    hint: isFloatRemainder ? "use mod() for floats" : undefined,
  });
}

function failUnary({ tree, cursor }: Unit, token: Token, type: Type): never {
  const symbol = token === Token.Question ? "?:" : cursor.spellings[token];
  return fail("bad-operands", `operator '${symbol}' cannot take ${typeName(type)}`, tree.position);
}

export function unary(unit: Unit, token: Token, operand: Expression): Expression {
  const { tree } = unit;
  const { type } = readable(operand);
  if (!isBasic(type))
    return unit.hooks?.unary(unit, token, operand) ?? failUnary(unit, token, type);
  checkComputable(unit, type);
  if (token === Token.Bang) {
    if (type !== BOOL) failUnary(unit, token, type);
    return tree.operation(Op.LogicalNot, BOOL, [operand]);
  }
  if (token === Token.Tilde) {
    requireIntegerOperators(unit);
    if (!isInteger(type)) failUnary(unit, token, type);
    return tree.operation(Op.Not, type, [operand]);
  }
  if (!isNumeric(type)) failUnary(unit, token, type);
  return token === Token.Minus ? negate(tree, operand) : asValue(tree, operand);
}

/** `++` or `--`. `kind` says whether it gives the new value or the old. */
export function step(unit: Unit, token: Token, place: Expression, kind: Kind): Expression {
  const { tree } = unit;
  const { type, precision } = readable(place);

  const current = tree.current(type, precision);
  checkComputable(unit, type);
  const next = isNumeric(type)
    ? componentWise(
        tree,
        token === Token.PlusPlus ? ADD : SUBTRACT,
        current,
        tree.filled(type.scalar, 1),
      )
    : (unit.hooks?.unary(unit, token, current) ?? failUnary(unit, token, type));
  checkWritable(unit, place, tree.position);
  return tree.assign(place, next, kind);
}

/** ESSL 1.00 can index an array and pass it to a function, and no more. */
export function checkArrayValue({ language, tree }: Unit, type: Type): void {
  if (isBasic(type) || language.allows(ARRAY_VALUES)) return;
  if (containsType(type, ({ kind }) => kind === TypeKind.Array)) {
    language.require(ARRAY_VALUES, "using an array as a value", tree.position);
  }
}

/** What a compound assignment stores. The right side may change the place, which is read after it. */
function combine(unit: Unit, operator: Token, place: Expression, value: Expression): Expression {
  const { tree } = unit;
  const withCurrent = (right: Expression): Expression =>
    binary(unit, operator, tree.current(place.type, place.precision), right);
  return value.traits & Trait.HasEffects ? tree.bind(value, withCurrent) : withCurrent(value);
}

export function assignment(
  unit: Unit,
  token: Token,
  place: Expression,
  value: Expression,
): Expression {
  const { tree } = unit;
  const { position } = tree;
  const { type } = place;
  checkWritable(unit, place, position);
  if (token === Token.Equal) {
    checkArrayValue(unit, type);
    const converted = convertImplicitly(unit, value, type, position);
    tree.position = position;
    return tree.assign(place, converted);
  }

  const result = combine(
    unit,
    token - Token.PlusEqual + Token.Plus,
    readable(tolerateRead(unit, place)),
    value,
  );
  if (result.type !== type) {
    const message = `the result is ${typeName(result.type)}, which cannot be assigned to ${typeName(type)}`;
    fail("type-mismatch", message, position);
  }
  return tree.assign(place, result);
}

export function conditional(
  unit: Unit,
  condition: Expression,
  a: Expression,
  b: Expression,
): Expression {
  const { tree, language } = unit;
  const isPlain = isScalarOrVector(a.type) || a.type.kind === TypeKind.Matrix;
  if (a.type.holdsHandle || (language.isWebGl && !isPlain)) failUnary(unit, Token.Question, a.type);
  const scalar = readable(a).type !== readable(b).type && commonScalarOf(unit, a.type, b.type);
  const then = scalar ? convertComponents(unit, a, scalar) : a;
  const otherwise = scalar ? convertComponents(unit, b, scalar) : b;
  if (then.type === otherwise.type) return tree.conditional(condition, then, otherwise);
  const message = `the arms of '?:' are ${typeName(a.type)} and ${typeName(b.type)}`;
  return fail("type-mismatch", message, tree.position);
}
