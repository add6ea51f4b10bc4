import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { MAX_STATEMENT_NESTING } from "../../shared/limits.js";
import {
  type Assertion,
  type Attributes,
  type Block,
  type Clause,
  type For,
  Form,
  type If,
  type Loop,
  NO_TERMS,
  type StatementSyntax,
  type Switch,
  Syntax,
  type Term,
  type ValueDeclaration,
} from "./ast.js";
import type { Cursor } from "./cursor.js";
import {
  NO_ATTRIBUTES,
  parseAttributes,
  parseExpression,
  parseTemplates,
  parseType,
  parseUnary,
} from "./expressions.js";
import { spellingOf, Token } from "./tokens.js";

const DECLARING: Partial<Record<Token, ValueDeclaration["kind"]>> = {
  [Token.Const]: Syntax.Const,
  [Token.Override]: Syntax.Override,
  [Token.Let]: Syntax.Let,
  [Token.Var]: Syntax.Var,
};

/** From its keyword to before its ';'. */
export function parseValueDeclaration(cursor: Cursor, attributes: Attributes): ValueDeclaration {
  const keyword = cursor.text;
  const kind = DECLARING[cursor.token] as ValueDeclaration["kind"];
  cursor.advance();
  const templates = kind === Syntax.Var ? parseTemplates(cursor) : NO_TERMS;
  const { position } = cursor;
  const name = cursor.identifier("a name to declare");
  const type = cursor.accept(Token.Colon) ? parseType(cursor) : undefined;
  const initializer = cursor.accept(Token.Assign) ? parseExpression(cursor) : undefined;
  if (!initializer && (kind === Syntax.Const || kind === Syntax.Let)) {
    cursor.unexpected(`'=' and the value of this '${keyword}'`);
  }
  return { kind, position, name, attributes, templates, type, initializer };
}

export function parseAssertion(cursor: Cursor): Assertion {
  const { position } = cursor;
  cursor.advance();
  return { kind: Syntax.Assert, position, condition: parseExpression(cursor) };
}

export function refuseAttributes(attributes: Attributes, what: string): void {
  if (attributes.length === 0) return;
  const [{ name, position }] = attributes;
  fail("invalid-attribute", `'@${name}' cannot be applied to ${what}`, position);
}

function deepen(cursor: Cursor): void {
  if (++cursor.statementDepth <= MAX_STATEMENT_NESTING) return;
  const message = `statements are nested more than ${MAX_STATEMENT_NESTING} deep`;
  fail("limit-exceeded", message, cursor.position);
}

/** Whether what comes next can only end a list of statements. */
const endsStatements = (cursor: Cursor): boolean =>
  cursor.at(Token.RightBrace) ||
  cursor.at(Token.Continuing) ||
  cursor.at(Token.End) ||
  cursor.atFunction() ||
  (cursor.at(Token.Break) && cursor.peek() === Token.If);

/** `parseTail` takes what may stand between the statements and the closing brace. */
export function parseBlock(
  cursor: Cursor,
  attributes = parseAttributes(cursor),
  parseTail?: () => void,
): Block {
  const { position } = cursor;
  cursor.expect(Token.LeftBrace, "to start a block");
  deepen(cursor);
  const depth = cursor.statementDepth;
  const statements: StatementSyntax[] = [];
  while (!endsStatements(cursor)) {
    if (cursor.accept(Token.Semicolon)) continue;

    const start = cursor.index;
    try {
      statements.push(parseStatement(cursor));
    } catch (caught) {
      cursor.recover(caught, start);
      cursor.statementDepth = depth;
    }
  }
  parseTail?.();
  const end = cursor.position;
  if (cursor.at(Token.Continuing)) {
    fail("syntax-error", "'continuing' must come last in the body of a 'loop'", end);
  }
  if (cursor.at(Token.Break)) {
    fail("syntax-error", "'break if' must come last in a 'continuing' block", end);
  }
  if (cursor.at(Token.End) || cursor.atFunction()) cursor.assumeBrace();
  else cursor.expect(Token.RightBrace, "to end the block");
  cursor.statementDepth--;
  return { kind: Syntax.Block, position, attributes, statements, end };
}

/** Gives it without its statements. */
export function skipBlock(cursor: Cursor): Block {
  const attributes = parseAttributes(cursor);
  const { position } = cursor;
  let depth = 0;
  while (!cursor.at(Token.End)) {
    if (cursor.at(Token.LeftBrace)) depth++;
    if (cursor.at(Token.RightBrace)) depth--;
    cursor.advance();
    if (depth === 0) break;
  }
  return { kind: Syntax.Block, position, attributes, statements: [], end: position };
}

function parseStatement(cursor: Cursor): StatementSyntax {
  const attributes = parseAttributes(cursor);
  switch (cursor.token) {
    case Token.LeftBrace:
      return parseBlock(cursor, attributes);
    case Token.If:
      return parseIf(cursor, attributes);
    case Token.Switch:
      return parseSwitch(cursor, attributes);
    case Token.Loop:
      return parseLoop(cursor, attributes);
    case Token.For:
    case Token.While:
      return parseFor(cursor, attributes);
  }
  refuseAttributes(attributes, "this statement");
  const statement = parseShortStatement(cursor);
  cursor.expect(Token.Semicolon, "after the statement");
  return statement;
}

/** One that a ';' ends. */
function parseShortStatement(cursor: Cursor): StatementSyntax {
  const { position } = cursor;
  if (cursor.accept(Token.Return)) {
    const value = cursor.at(Token.Semicolon) ? undefined : parseExpression(cursor);
    return { kind: Syntax.Return, position, value };
  }
  if (cursor.accept(Token.Break)) return { kind: Syntax.Break, position };
  if (cursor.accept(Token.Continue)) return { kind: Syntax.Continue, position };
  if (cursor.accept(Token.Discard)) return { kind: Syntax.Discard, position };
  return cursor.at(Token.ConstAssert) ? parseAssertion(cursor) : parseInitializer(cursor);
}

/** What may start a `for`. */
function parseInitializer(cursor: Cursor): StatementSyntax {
  const declares = cursor.at(Token.Let) || cursor.at(Token.Var) || cursor.at(Token.Const);
  return declares ? parseValueDeclaration(cursor, NO_ATTRIBUTES) : parseUpdate(cursor);
}

/** An assignment, an increment or a call. */
function parseUpdate(cursor: Cursor): StatementSyntax {
  const { token, position: start } = cursor;
  if (cursor.accept(Token.Underscore)) {
    cursor.expect(Token.Assign, "after '_'");
    const value = parseExpression(cursor);
    return {
      kind: Syntax.Assign,
      position: start,
      target: undefined,
      operator: Token.Assign,
      value,
    };
  }
  if (token >= Token.Alias && token !== Token.Reserved) cursor.unexpected("a statement");
  if (token === Token.MinusMinus) cursor.unexpected("a statement", "WGSL has only 'i--;'");
  const target = parseUnary(cursor);
  const { token: operator, position } = cursor;
  if (cursor.accept(Token.PlusPlus) || cursor.accept(Token.MinusMinus)) {
    return { kind: Syntax.Assign, position, target, operator, value: undefined };
  }
  const isCompound = operator >= Token.PlusAssign && operator <= Token.ShiftRightAssign;
  if (operator === Token.Assign || isCompound) {
    cursor.advance();
    return { kind: Syntax.Assign, position, target, operator, value: parseExpression(cursor) };
  }
  if (target.form === Form.Call && token === Token.Identifier) {
    return { kind: Syntax.Call, position: start, call: target };
  }
  const isLikeC = target.form === Form.Name && operator === Token.Identifier;
  const hint = isLikeC
    ? `a declaration is written 'var ${cursor.text}: ${target.text}'`
    : undefined;
  return cursor.unexpected("'=' or another assignment", hint);
}

function parseIf(cursor: Cursor, attributes: Attributes): If {
  const { position } = cursor;
  cursor.advance();
  const condition = parseExpression(cursor);
  const then = parseBlock(cursor);
  let otherwise: If | Block | undefined;
  if (cursor.accept(Token.Else)) {
    if (cursor.at(Token.If)) {
      deepen(cursor);
      otherwise = parseIf(cursor, NO_ATTRIBUTES);
      cursor.statementDepth--;
    } else {
      otherwise = parseBlock(cursor);
    }
  }
  return { kind: Syntax.If, position, attributes, condition, then, otherwise };
}

function parseClause(cursor: Cursor): Clause {
  const { position } = cursor;
  const selectors: Term[] = [];
  const defaults: Position[] = [];
  if (cursor.accept(Token.Default)) {
    defaults.push(position);
  } else {
    cursor.expect(Token.Case, "or 'default'");
    do {
      const at = cursor.position;
      if (cursor.accept(Token.Default)) defaults.push(at);
      else selectors.push(parseExpression(cursor));
    } while (
      cursor.accept(Token.Comma) &&
      !(cursor.at(Token.Colon) || cursor.at(Token.LeftBrace) || cursor.at(Token.At))
    );
  }
  cursor.accept(Token.Colon);
  return { position, selectors, defaults, body: parseBlock(cursor) };
}

function parseSwitch(cursor: Cursor, attributes: Attributes): Switch {
  const { position } = cursor;
  cursor.advance();
  const selector = parseExpression(cursor);
  const bodyAttributes = parseAttributes(cursor);
  cursor.expect(Token.LeftBrace, "after the selector");
  const clauses: Clause[] = [];
  while (!cursor.accept(Token.RightBrace)) {
    if (cursor.at(Token.End) || cursor.atFunction()) {
      cursor.assumeBrace();
      break;
    }
    clauses.push(parseClause(cursor));
  }
  return { kind: Syntax.Switch, position, attributes, selector, bodyAttributes, clauses };
}

function parseLoop(cursor: Cursor, attributes: Attributes): Loop {
  const { position } = cursor;
  cursor.advance();
  let continuing: Block | undefined;
  let breakIf: Term | undefined;
  const parseBreakIf = (): void => {
    if (!cursor.accept(Token.Break)) return;
    cursor.advance();
    breakIf = parseExpression(cursor);
    cursor.expect(Token.Semicolon, "after 'break if'");
  };
  const body = parseBlock(cursor, undefined, () => {
    if (cursor.accept(Token.Continuing)) continuing = parseBlock(cursor, undefined, parseBreakIf);
  });
  return { kind: Syntax.Loop, position, attributes, body, continuing, breakIf };
}

function parseFor(cursor: Cursor, attributes: Attributes): For {
  const { token, position } = cursor;
  cursor.advance();
  let initializer: StatementSyntax | undefined;
  let condition: Term | undefined;
  let update: StatementSyntax | undefined;
  if (token === Token.While) {
    condition = parseExpression(cursor);
  } else {
    cursor.expect(Token.LeftParen, `after '${spellingOf(token)}'`);
    if (!cursor.at(Token.Semicolon)) initializer = parseInitializer(cursor);
    cursor.expect(Token.Semicolon, "after the loop's initializer");
    if (!cursor.at(Token.Semicolon)) condition = parseExpression(cursor);
    cursor.expect(Token.Semicolon, "after the loop's condition");
    if (!cursor.at(Token.RightParen)) update = parseUpdate(cursor);
    cursor.expect(Token.RightParen, "after the loop's header");
  }
  const body = parseBlock(cursor);
  return { kind: Syntax.For, position, attributes, initializer, condition, update, body };
}
