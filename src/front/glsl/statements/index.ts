// Statements. Each function adds what it parses to a list, since the tree's blocks have no scopes.
import { fail } from "../../../base/diagnostics.js";
import { VOID } from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_STATEMENT_NESTING } from "../../shared/limits.js";
import {
  Access,
  evaluation,
  type Expression,
  type Hints,
  Role,
  rootVariable,
  type Statement,
  StatementKind,
  Trait,
} from "../../shared/tree.js";
import {
  hintsOf,
  LOOP_HINTS,
  parseAttributes,
  SELECTION_HINTS,
} from "../declarations/attributes.js";
import { parseDeclaration } from "../declarations/parser.js";
import { parseQualifiers } from "../declarations/qualifiers.js";
import { parseTypeSpecifier } from "../declarations/types.js";
import { declareLocal } from "../declarations/variables.js";
import { asCondition, convertImplicitly, lacksSize, readable } from "../expressions/conversions.js";
import { parseExpression } from "../expressions/parser.js";
import { tolerateRead } from "../expressions/places.js";
import { typeName } from "../language/type-names.js";
import { isAtTwoWords, parseName } from "../state/names.js";
import { recover } from "../state/recovery.js";
import type { FunctionState, Unit } from "../state/unit.js";
import { type Jump, Meaning } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import { parseSwitch } from "./switch.js";

export const stateOf = (unit: Unit): FunctionState => unit.current as FunctionState;

export function inScope(unit: Unit, parse: () => void): void {
  const { precisions } = unit;
  unit.scopes.enter();
  parse();
  unit.scopes.leave();
  unit.precisions = precisions;
}

/** The distance of the token that follows a type's `<...>`, if it has that. */
function afterTypeParameters({ cursor }: Unit): number {
  if (cursor.peek(1) !== Token.Less) return 1;
  let distance = 2;
  for (let depth = 0; depth > 0 || cursor.peek(distance) !== Token.Greater; distance++) {
    const kind = cursor.peek(distance);
    if (kind === Token.LeftParen) depth++;
    if (kind === Token.RightParen) depth--;
    if (kind === Token.End || kind === Token.Semicolon) break;
  }
  return distance + 1;
}

/** A type starts a constructor, and not a declaration, if its brackets lead to a `(`. */
function isConstructor(unit: Unit): boolean {
  const { cursor } = unit;
  let distance = afterTypeParameters(unit);
  for (let depth = 0; depth > 0 || cursor.peek(distance) === Token.LeftBracket; distance++) {
    const kind = cursor.peek(distance);
    if (kind === Token.LeftBracket) depth++;
    if (kind === Token.RightBracket) depth--;
    if (kind === Token.End) break;
  }
  return cursor.peek(distance) === Token.LeftParen;
}

function isAtDeclaration(unit: Unit): boolean {
  const { cursor, scopes } = unit;
  switch (unit.meaning()) {
    case Meaning.Type:
    case Meaning.UserType:
      return !isConstructor(unit) || cursor.text === "spirv_type";
    case Meaning.Qualifier:
      return (
        !((scopes.lookUp(cursor.word).qualifier?.mark ?? Mark.None) & Mark.Uniformity) ||
        !isConstructor(unit)
      );
    case Meaning.Layout:
    case Meaning.Precision:
    case Meaning.Struct:
      return true;
    case Meaning.Unknown:
      return isAtTwoWords(unit);
    default:
      return false;
  }
}

/** Naming what cannot be read, such as an array without a size, does nothing and is no error. */
function parseEvaluation(unit: Unit, out: Statement[]): void {
  const expression = parseExpression(unit);
  const isUnreadable = lacksSize(expression.type) || expression.access & Access.WriteOnly;
  const isIdle = isUnreadable || rootVariable(expression)?.role === Role.Constant;
  if (!isIdle || expression.traits & Trait.HasEffects) out.push(evaluation(readable(expression)));
}

function parseSimpleStatement(unit: Unit, out: Statement[]): void {
  if (isAtDeclaration(unit)) return parseDeclaration(unit, out);
  if (!unit.cursor.at(Token.Semicolon)) parseEvaluation(unit, out);
  unit.cursor.expect(Token.Semicolon);
}

function parseParenthesizedCondition(unit: Unit): Expression {
  unit.cursor.expect(Token.LeftParen);
  const condition = asCondition(unit, parseExpression(unit));
  unit.cursor.expect(Token.RightParen);
  return condition;
}

function parseScopedStatement(unit: Unit, out: Statement[] = []): Statement[] {
  const { precisions } = unit;
  unit.scopes.enter();
  parseUnscopedStatement(unit, out);
  unit.scopes.leave();
  unit.precisions = precisions;
  return out;
}

function parseIf(unit: Unit, out: Statement[], hints: Hints): void {
  const position = unit.cursor.advance();
  const condition = parseParenthesizedCondition(unit);
  const then = parseScopedStatement(unit);
  let otherwise: Statement[] = [];
  if (unit.meaning() === Meaning.Else) {
    unit.cursor.advance();
    otherwise = parseScopedStatement(unit);
  }
  out.push({ kind: StatementKind.If, position, condition, then, otherwise, hints });
}

/** A loop's test, which can declare a variable. That is declared in front of the loop. */
function parseLoopCondition(unit: Unit, out: Statement[]): Expression {
  if (!isAtDeclaration(unit)) return asCondition(unit, parseExpression(unit));
  const { cursor, tree } = unit;
  const qualifiers = parseQualifiers(unit);
  const type = parseTypeSpecifier(unit);
  const name = parseName(unit);
  if (!cursor.at(Token.Equal)) cursor.unexpected("'='");
  const declared: Statement[] = [];
  const variable = declareLocal(unit, { qualifiers, name, type }, declared);
  const [declaration] = declared;
  const use = tree.variable(variable);
  if (declaration?.kind !== StatementKind.Declare || use.value !== undefined)
    return asCondition(unit, use);
  out.push({ ...declaration, initializer: undefined });
  return asCondition(unit, tree.assign(use, declaration.initializer as Expression));
}

/** Braces here open no further scope: the statement has one already. */
function parseUnscopedStatement(unit: Unit, out: Statement[]): void {
  if (unit.cursor.at(Token.LeftBrace)) parseStatementsUntilBrace(unit, out);
  else parseStatement(unit, out);
}

/** `for` and `while`. */
function parseLoop(unit: Unit, out: Statement[], hints: Hints): void {
  const { cursor } = unit;
  const isFor = unit.meaning() === Meaning.For;
  const position = cursor.advance();
  cursor.expect(Token.LeftParen);
  inScope(unit, () => {
    if (isFor) parseSimpleStatement(unit, out);
    const firstTest =
      isFor && cursor.at(Token.Semicolon) ? undefined : parseLoopCondition(unit, out);
    const continuing: Statement[] = [];
    if (isFor) cursor.expect(Token.Semicolon);
    if (isFor && !cursor.at(Token.RightParen)) parseEvaluation(unit, continuing);
    cursor.expect(Token.RightParen);

    const body: Statement[] = [];
    stateOf(unit).loopDepth++;
    parseUnscopedStatement(unit, body);
    stateOf(unit).loopDepth--;
    const kind = StatementKind.Loop;
    out.push({ kind, position, firstTest, lastTest: undefined, body, continuing, hints });
  });
}

function parseDoWhile(unit: Unit, out: Statement[], hints: Hints): void {
  const { cursor } = unit;
  const position = cursor.advance();
  stateOf(unit).loopDepth++;
  const body = parseScopedStatement(unit);
  stateOf(unit).loopDepth--;
  if (unit.meaning() !== Meaning.While) cursor.unexpected("'while'");
  cursor.advance();
  const lastTest = parseParenthesizedCondition(unit);
  cursor.expect(Token.Semicolon);
  const kind = StatementKind.Loop;
  out.push({ kind, position, firstTest: undefined, lastTest, body, continuing: [], hints });
}

function parseReturn(unit: Unit): Statement {
  const { cursor } = unit;
  const state = stateOf(unit);
  const { result } = state.fn;
  const position = cursor.advance();
  state.hasReturn = true;
  const given = cursor.at(Token.Semicolon) ? undefined : parseExpression(unit);
  if ((result === VOID) !== (given === undefined)) {
    const { name } = state.fn.definition;
    const problem = given ? "returns nothing" : `must return ${typeName(result)}`;
    fail("type-mismatch", `'${name}' ${problem}`, position);
  }
  const value = given && convertImplicitly(unit, tolerateRead(unit, given), result);
  return { kind: StatementKind.Return, position, value };
}

function parseJump(unit: Unit, meaning: Meaning): Statement {
  const { cursor, tree, language } = unit;
  if (meaning === Meaning.Return) return parseReturn(unit);
  const { loopDepth, switchDepth } = stateOf(unit);
  const { jump } = unit.scopes.lookUp(cursor.word);
  const position = cursor.advance();
  if (meaning === Meaning.Break) {
    if (loopDepth + switchDepth === 0)
      fail("bad-jump", "'break' is in no loop or switch", position);
    return { kind: StatementKind.Break, position };
  }
  if (meaning === Meaning.Continue) {
    if (loopDepth === 0) fail("bad-jump", "'continue' is in no loop", position);
    return { kind: StatementKind.Continue, position };
  }
  const [text, op, , stages] = jump as Jump;
  language.require(stages, `'${text}'`, position);
  tree.position = position;
  return evaluation(tree.operation(op, VOID, []));
}

function parseAnyStatement(unit: Unit, out: Statement[]): void {
  const { cursor } = unit;
  const attributes = parseAttributes(unit);
  const meaning = unit.meaning();
  switch (meaning) {
    case Meaning.If:
      return parseIf(unit, out, hintsOf(unit, attributes, SELECTION_HINTS));
    case Meaning.Switch:
      return parseSwitch(unit, out, hintsOf(unit, attributes, SELECTION_HINTS));
    case Meaning.For:
    case Meaning.While:
      return parseLoop(unit, out, hintsOf(unit, attributes, LOOP_HINTS));
    case Meaning.Do:
      return parseDoWhile(unit, out, hintsOf(unit, attributes, LOOP_HINTS));
  }
  if (attributes.length > 0) cursor.unexpected("a loop, an 'if' or a 'switch' after the attribute");
  if (meaning >= Meaning.Break && meaning <= Meaning.Jump) {
    out.push(parseJump(unit, meaning));
    cursor.expect(Token.Semicolon);
  } else if (meaning === Meaning.Case || meaning === Meaning.Default) {
    fail("syntax-error", `'${cursor.text}' must stand directly in a switch`, cursor.position);
  } else if (cursor.at(Token.LeftBrace)) {
    parseScopedStatement(unit, out);
  } else {
    parseSimpleStatement(unit, out);
  }
}

/** After an error it goes on at the next statement. */
export function parseStatement(unit: Unit, out: Statement[]): void {
  const { cursor } = unit;
  const state = stateOf(unit);
  const { loopDepth, switchDepth, statementNesting } = state;
  const { depth } = unit.scopes;
  const start = cursor.index;
  unit.catchUpWithDirectives();
  try {
    if (++state.statementNesting > MAX_STATEMENT_NESTING) {
      const message = `statements are nested more than ${MAX_STATEMENT_NESTING} deep`;
      fail("limit-exceeded", message, cursor.position);
    }
    parseAnyStatement(unit, out);
  } catch (caught) {
    recover(unit, caught, start, depth);
    state.loopDepth = loopDepth;
    state.switchDepth = switchDepth;
  }
  state.statementNesting = statementNesting;
}

/** From a `{` to its `}`, in the current scope. */
export function parseStatementsUntilBrace(unit: Unit, out: Statement[]): void {
  const { cursor } = unit;
  cursor.advance();
  while (!cursor.at(Token.RightBrace) && !cursor.at(Token.End)) parseStatement(unit, out);
  cursor.expect(Token.RightBrace);
}
