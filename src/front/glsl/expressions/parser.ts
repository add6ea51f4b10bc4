// The grammar of expressions. Each function gives a checked expression of the typed tree.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import {
  BOOL,
  containsType,
  isHandle,
  isScalarOrVector,
  TypeKind,
  VOID,
} from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { unquote } from "../../preprocess/strings.js";
import { precedenceOf, Token } from "../../preprocess/tokens.js";
import { MAX_EXPRESSION_NESTING } from "../../shared/limits.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Kind, type Variable } from "../../shared/tree.js";
import type { Special } from "../builtins/row.js";
import { debugPrintf } from "../builtins/stage-functions.js";
import { builtInFunctionNames, isBuiltInFunction } from "../builtins/table.js";
import { builtInVariableNames, declareBuiltInVariable } from "../builtins/variables.js";
import { typeName } from "../language/type-names.js";
import { failReserved, failUndeclared, parseTypeName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { type Binding, Meaning, NO_MEMBER, type UserFunction } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import { parseArraySuffix } from "./array-sizes.js";
import { callFunction } from "./calls.js";
import { construct } from "./constructors.js";
import { asCondition, readable } from "./conversions.js";
import { parseNumber } from "./literals.js";
import { assignment, binary, conditional, step, unary } from "./operators.js";
import { element, field, length, memberAt } from "./selections.js";

const NO_FUNCTIONS: readonly UserFunction[] = [];

export function enterExpression(unit: Unit): void {
  if (++unit.expressionNesting <= MAX_EXPRESSION_NESTING) return;
  const message = `this expression is nested more than ${MAX_EXPRESSION_NESTING} deep`;
  fail("limit-exceeded", message, unit.cursor.position);
}

export function parseExpression(unit: Unit): Expression {
  const first = parseAssignment(unit);
  return unit.cursor.at(Token.Comma) ? parseSequence(unit, first) : first;
}

function parseSequence(unit: Unit, first: Expression): Expression {
  const { cursor, tree } = unit;
  const { position } = cursor;
  const operands = [first];
  while (cursor.accept(Token.Comma)) operands.push(parseAssignment(unit));
  const isWebGl2 = unit.language.allows("webgl & 300es");
  for (const { type, position: at } of operands.map(readable)) {
    if (
      type.holdsHandle ||
      (isWebGl2 && containsType(type, (part) => part === VOID || part.kind === TypeKind.Array))
    ) {
      fail("bad-operands", "this cannot be an operand of ','", at);
    }
  }
  tree.position = position;
  const isConstant =
    unit.language.version === 100 && operands.every(({ value }) => value !== undefined);
  return isConstant ? tree.folded(operands[operands.length - 1]) : tree.sequence(operands);
}

export function parseAssignment(unit: Unit): Expression {
  const { cursor } = unit;
  enterExpression(unit);
  let result = parseConditional(unit);
  const { kind } = cursor;
  if (kind >= Token.Equal && kind <= Token.BarEqual) {
    const position = cursor.advance();
    const value = parseAssignment(unit);
    unit.tree.position = position;
    result = assignment(unit, kind, result, value);
  }
  unit.expressionNesting--;
  return result;
}

export function parseConditional(unit: Unit): Expression {
  const { cursor } = unit;
  const condition = parseOperators(unit, parseUnary(unit), 1);
  if (!cursor.at(Token.Question)) return condition;
  const position = cursor.advance();
  asCondition(unit, condition);
  const then = parseExpression(unit);
  cursor.expect(Token.Colon);
  const otherwise = parseAssignment(unit);
  unit.tree.position = position;
  return conditional(unit, condition, then, otherwise);
}

/** The value of a layout qualifier or an attribute. `code` is that of the error. */
export function parseNatural(unit: Unit, code: string, name: string): number {
  const { position } = unit.cursor;
  const { type, value } = parseConditional(unit);
  if (type.kind === TypeKind.Int && Number(value) >= 0) return Number(value);
  return fail(code, `'${name}' must be a constant integer that is not negative`, position);
}

/** Takes the binary operators that bind at least as tightly as `lowest`. */
export function parseOperators(unit: Unit, first: Expression, lowest: number): Expression {
  const { cursor } = unit;
  let left = first;
  for (let level = precedenceOf(cursor.kind); level >= lowest; level = precedenceOf(cursor.kind)) {
    const operator = cursor.kind;
    const position = cursor.advance();
    const right = parseOperators(unit, parseUnary(unit), level + 1);
    unit.tree.position = position;
    left = binary(unit, operator, left, right);
  }
  return left;
}

export function parseUnary(unit: Unit): Expression {
  const { cursor } = unit;
  const { kind } = cursor;
  if (kind < Token.Bang || kind > Token.Minus) return parseSuffixes(unit, parsePrimary(unit));
  const position = cursor.advance();
  enterExpression(unit);
  const operand = parseUnary(unit);
  unit.expressionNesting--;
  unit.tree.position = position;
  const isStep = kind === Token.PlusPlus || kind === Token.MinusMinus;
  return isStep ? step(unit, kind, operand, Kind.Assign) : unary(unit, kind, operand);
}

function parseSuffixes(unit: Unit, primary: Expression): Expression {
  const { cursor, tree } = unit;
  for (let base = primary; ;) {
    const { kind } = cursor;
    if (kind === Token.Dot) {
      cursor.advance();
      base = parseField(unit, base);
    } else if (kind === Token.LeftBracket) {
      const position = cursor.advance();
      const index = parseExpression(unit);
      cursor.expect(Token.RightBracket);
      tree.position = position;
      base = element(unit, base, index);
    } else if (kind === Token.PlusPlus || kind === Token.MinusMinus) {
      tree.position = cursor.advance();
      base = step(unit, kind, base, Kind.PostAssign);
    } else {
      return base;
    }
  }
}

function parseField(unit: Unit, base: Expression): Expression {
  const { cursor } = unit;
  const name = cursor.text;
  unit.diagnostics.observer?.selected(cursor.position, base.type);
  unit.tree.position = cursor.expect(Token.Identifier);
  const isMethod = (name === "length" || name === "length64") && cursor.accept(Token.LeftParen);
  if (!isMethod) return unit.hooks?.field(unit, base, name) ?? field(unit, base, name);
  cursor.expect(Token.RightParen);
  if (name !== "length")
    unit.language.require("EXT_shader_64bit_indexing", `${name}()`, unit.tree.position);
  return unit.hooks?.method(unit, base, name) ?? length(unit, base);
}

function parsePrimary(unit: Unit): Expression {
  const { cursor } = unit;
  if (cursor.at(Token.Identifier)) return parseWord(unit);
  if (cursor.at(Token.Number)) {
    const number = parseNumber(unit);
    return unit.tree.namedAfterMacro(number, number.position, unit.diagnostics.sources);
  }
  const ofExtension = unit.hooks?.primary(unit);
  if (ofExtension) return ofExtension;
  if (cursor.at(Token.String) && unit.language.allows("EXT_debug_printf")) {
    unit.tolerate("syntax-error", "a string means nothing here", cursor.advance());
    return unit.tree.discarded([]);
  }
  if (!cursor.accept(Token.LeftParen)) cursor.unexpected("an expression");
  const inner = parseExpression(unit);
  cursor.expect(Token.RightParen);
  return inner;
}

function parseWord(unit: Unit): Expression {
  const { cursor, tree } = unit;
  const binding = unit.scopes.lookUp(cursor.word);
  switch (binding.meaning) {
    case Meaning.Variable:
      return parseVariable(unit, binding);
    case Meaning.Functions:
      return parseCall(unit, binding.functions as UserFunction[]);
    case Meaning.Unknown:
      return parseBuiltIn(unit);
    case Meaning.Type:
    case Meaning.UserType: {
      const { position } = cursor;
      const type = parseArraySuffix(unit, parseTypeName(unit));
      const args = parseArguments(unit);
      tree.position = position;
      return construct(unit, type, args);
    }
    case Meaning.True:
    case Meaning.False:
      tree.position = cursor.advance();
      return tree.constant(BOOL, binding.meaning === Meaning.True);
    case Meaning.Reserved:
      return failReserved(unit);
    default:
      if (binding.qualifier?.mark === Mark.NonUniform) return parseNonUniform(unit);
      return unit.hooks?.primary(unit) ?? cursor.unexpected("an expression");
  }
}

function parseVariable(unit: Unit, binding: Binding): Expression {
  const { cursor, tree } = unit;
  if (cursor.peek(1) === Token.LeftParen) {
    fail("not-a-function", `'${cursor.text}' is a variable here, not a function`, cursor.position, {
      notes: [{ message: "it is declared here", position: binding.position }],
    });
  }
  binding.lastUse = cursor.index;
  unit.diagnostics.observer?.used(cursor.position, binding);
  tree.position = cursor.advance();
  if (binding.expand) return binding.expand();
  const variable = tree.variable(binding.variable as Variable);
  return binding.member === NO_MEMBER ? variable : memberAt(unit, variable, binding.member);
}

function parseBuiltIn(unit: Unit): Expression {
  const { cursor, language, catalog } = unit;
  const { text } = cursor;
  if (cursor.peek(1) !== Token.LeftParen) {
    const binding = declareBuiltInVariable(unit, text, cursor.position);
    if (!binding) failUndeclared(unit, "identifier", builtInVariableNames(unit));
    unit.scopes.declareOutermost(cursor.word, binding);
    return parseVariable(unit, binding);
  }
  if (isBuiltInFunction(unit, text)) return parseCall(unit, NO_FUNCTIONS);
  const special =
    text === DEBUG_PRINTF[0]
      ? DEBUG_PRINTF
      : catalog.rows?.specials.find(([name]) => name === text);
  if (special) {
    language.require(special[1], text, cursor.position);
    return special[2](unit, text, cursor.advance());
  }
  if (catalog.open()) return parseBuiltIn(unit);
  return failUndeclared(unit, "function", builtInFunctionNames(unit));
}

export function parseArguments(unit: Unit): Expression[] {
  const { cursor } = unit;
  cursor.expect(Token.LeftParen);
  if (cursor.peek(1) === Token.RightParen && cursor.text === "void") cursor.advance();
  if (cursor.accept(Token.RightParen)) return [];
  let args = [parseAssignment(unit)];
  while (cursor.accept(Token.Comma)) args = extended(args, parseAssignment(unit));
  cursor.expect(Token.RightParen);
  return args;
}

function parseCall(unit: Unit, declared: readonly UserFunction[]): Expression {
  const name = unit.cursor.text;
  const position = unit.cursor.advance();
  return callFunction(unit, { name, args: parseArguments(unit), position }, declared);
}

function parseNonUniform(unit: Unit): Expression {
  const position = unit.cursor.advance();
  const args = parseArguments(unit);
  const [value] = args;
  if (args.length !== 1 || value.type === VOID) {
    fail("bad-constructor", "nonuniformEXT takes one value", position);
  }
  unit.usesNonUniform = true;
  unit.tree.position = position;
  return nonUniform(unit.tree, value);
}

function nonUniform(tree: TreeBuilder, value: Expression): Expression {
  const {
    kind,
    type,
    operands: [array, index],
  } = value;
  // A resource has to stay a place, to be passed or selected from, so its index takes the mark.
  if (kind === Kind.Index && (type.isBlock || isHandle(type)) && index.value === undefined) {
    return tree.index(array, nonUniform(tree, index));
  }
  const marked = tree.operation(Op.CopyObject, type, [readable(value)]);
  marked.access = value.access;
  return marked;
}

/** A format, and any number of scalars and vectors, up to the `)`. */
export function parseMessage(unit: Unit): [format: string, args: Expression[]] {
  const { cursor } = unit;
  const [format] = unquote(cursor.text).split("\0");
  cursor.expect(Token.String);
  const args: Expression[] = [];
  while (cursor.accept(Token.Comma)) args.push(readable(parseAssignment(unit)));
  for (const { type, position } of args) {
    if (!isScalarOrVector(type))
      fail("bad-argument", `${typeName(type)} cannot be printed`, position);
  }
  cursor.expect(Token.RightParen);
  return [format, args];
}

const DEBUG_PRINTF: Special = [
  "debugPrintfEXT",
  "EXT_debug_printf",
  (unit, _, position) => {
    unit.cursor.expect(Token.LeftParen);
    const [format, args] = parseMessage(unit);
    unit.tree.position = position;
    return debugPrintf(unit, format, args);
  },
];
