// WGSL's operators have only a partial order: where two of them have none, parentheses are needed.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { MAX_EXPRESSION_NESTING } from "../../shared/limits.js";
import { type Attribute, type Attributes, Form, NO_TERMS, Term } from "./ast.js";
import type { Cursor } from "./cursor.js";
import { spellingOf, Token } from "./tokens.js";

const isComparison = (token: Token): boolean => token >= Token.Equal && token <= Token.GreaterEqual;
const isMultiplicative = (token: Token): boolean => token >= Token.Star && token <= Token.Percent;
const isBitwise = (token: Token): boolean => token >= Token.And && token <= Token.Xor;
const isLogical = (token: Token): boolean => token === Token.AndAnd || token === Token.OrOr;
const isBinary = (token: Token): boolean =>
  (token >= Token.Equal && token <= Token.ShiftRight) || isLogical(token);

function operation(form: Form, operator: Token, operands: Term[], position: Position): Term {
  const term = new Term(form, "", operands, position);
  term.operator = operator;
  return term;
}

/** Takes the operator that comes next, and its right operand. */
function extend(cursor: Cursor, left: Term, parseRight: (cursor: Cursor) => Term): Term {
  const { token, position } = cursor;
  cursor.advance();
  return operation(Form.Binary, token, [left, parseRight(cursor)], position);
}

export function parseExpression(cursor: Cursor): Term {
  let term = parseUnary(cursor);
  const first = cursor.token;
  if (!isBinary(first) && first !== Token.MinusMinus) return term;
  if (isBitwise(first)) {
    while (cursor.at(first)) term = extend(cursor, term, parseUnary);
  } else {
    term = comparisonFrom(cursor, term);
    const logical = cursor.token;
    while (isLogical(logical) && cursor.at(logical)) term = extend(cursor, term, parseComparison);
  }
  if (isBinary(cursor.token)) {
    let last = term;
    while (
      last.operands[1].form === Form.Binary &&
      isLogical(last.operator) &&
      !isLogical(cursor.token)
    ) {
      last = last.operands[1];
    }
    const message = `'${spellingOf(last.operator)}' and '${spellingOf(cursor.token)}' cannot be mixed without parentheses`;
    fail("syntax-error", message, cursor.position);
  }
  return term;
}

const parseComparison = (cursor: Cursor): Term => comparisonFrom(cursor, parseUnary(cursor));
const parseShift = (cursor: Cursor): Term => shiftFrom(cursor, parseUnary(cursor));
const parseProduct = (cursor: Cursor): Term => productFrom(cursor, parseUnary(cursor));

function comparisonFrom(cursor: Cursor, first: Term): Term {
  const left = shiftFrom(cursor, first);
  return isComparison(cursor.token) ? extend(cursor, left, parseShift) : left;
}

function shiftFrom(cursor: Cursor, first: Term): Term {
  if (cursor.at(Token.ShiftLeft) || cursor.at(Token.ShiftRight)) {
    return extend(cursor, first, parseUnary);
  }
  let sum = productFrom(cursor, first);
  for (;;) {
    if (cursor.at(Token.Plus) || cursor.at(Token.Minus)) {
      sum = extend(cursor, sum, parseProduct);
    } else if (cursor.at(Token.MinusMinus)) {
      const { position } = cursor;
      cursor.splitMinus();
      sum = operation(Form.Binary, Token.Minus, [sum, parseProduct(cursor)], position);
    } else {
      return sum;
    }
  }
}

function productFrom(cursor: Cursor, product: Term): Term {
  while (isMultiplicative(cursor.token)) product = extend(cursor, product, parseUnary);
  return product;
}

export function parseUnary(cursor: Cursor): Term {
  const { token, position } = cursor;
  if (++cursor.expressionDepth > MAX_EXPRESSION_NESTING) {
    const message = `this expression is nested more than ${MAX_EXPRESSION_NESTING} deep`;
    fail("limit-exceeded", message, position);
  }
  let term: Term;
  switch (token) {
    case Token.Minus:
    case Token.Bang:
    case Token.Tilde:
    case Token.Star:
    case Token.And:
      cursor.advance();
      term = operation(Form.Unary, token, [parseUnary(cursor)], position);
      break;
    case Token.MinusMinus:
      cursor.splitMinus();
      term = operation(Form.Unary, Token.Minus, [parseUnary(cursor)], position);
      break;
    default:
      term = parseSelections(cursor, parsePrimary(cursor));
  }
  cursor.expressionDepth--;
  return term;
}

function parseSelections(cursor: Cursor, term: Term): Term {
  for (;;) {
    if (cursor.accept(Token.Dot)) {
      const { position } = cursor;
      term = new Term(Form.Member, cursor.identifier("a member's name"), [term], position);
    } else if (cursor.at(Token.LeftBracket)) {
      const { position } = cursor;
      cursor.advance();
      term = new Term(Form.Index, "", [term, parseExpression(cursor)], position);
      cursor.expect(Token.RightBracket, "after the index");
    } else {
      return term;
    }
  }
}

function parsePrimary(cursor: Cursor): Term {
  const { token, text, position } = cursor;
  switch (token) {
    case Token.Identifier:
    case Token.Reserved: {
      cursor.identifier("an expression");
      const templates = parseTemplates(cursor);
      const term = cursor.accept(Token.LeftParen)
        ? new Term(Form.Call, text, parseList(cursor, Token.RightParen), position)
        : new Term(Form.Name, text, NO_TERMS, position);
      term.templates = templates;
      return term;
    }
    case Token.Integer:
    case Token.Float:
    case Token.True:
    case Token.False: {
      cursor.advance();
      const literal = new Term(Form.Literal, text, NO_TERMS, position);
      literal.operator = token;
      return literal;
    }
    case Token.LeftParen: {
      cursor.advance();
      const inner = parseExpression(cursor);
      cursor.expect(Token.RightParen, "to close the parenthesis");
      return inner;
    }
    case Token.PlusPlus:
      return cursor.unexpected("an expression", "WGSL has only the statement 'i++;'");
    default:
      return cursor.unexpected("an expression");
  }
}

/** Items with commas between them, and perhaps after, up to a closing token. */
function parseList(cursor: Cursor, close: Token, parseItem = parseExpression): Term[] {
  let items: Term[] = [];
  while (!cursor.at(close)) {
    items = extended(items, parseItem(cursor));
    if (!cursor.accept(Token.Comma)) break;
  }
  cursor.expect(close, "or ',' after the argument");
  return items;
}

export function parseTemplates(cursor: Cursor): readonly Term[] {
  if (!cursor.accept(Token.TemplateStart)) return NO_TERMS;
  if (cursor.at(Token.TemplateEnd)) cursor.unexpected("a template argument");
  return parseList(cursor, Token.TemplateEnd);
}

export function parseType(cursor: Cursor): Term {
  const { position } = cursor;
  const type = new Term(Form.Name, cursor.identifier("a type"), NO_TERMS, position);
  if (cursor.at(Token.Less)) {
    fail("syntax-error", "this '<' has no '>' to close it", cursor.position);
  }
  type.templates = parseTemplates(cursor);
  return type;
}

/** A name that does not refer to a declaration. A diagnostic rule's may have two parts. */
export function parseWord(cursor: Cursor): Term {
  const { position } = cursor;
  let text = cursor.word("a name");
  if (cursor.accept(Token.Dot)) text += `.${cursor.word("a name")}`;
  return new Term(Form.Name, text, NO_TERMS, position);
}

export const NO_ATTRIBUTES: Attributes = [];

/** From its name on, which is also how the `diagnostic` directive looks. */
export function parseAttribute(cursor: Cursor): Attribute {
  const { position } = cursor;
  const name = cursor.word("an attribute's name");
  if (!cursor.accept(Token.LeftParen)) return { name, args: NO_TERMS, position };
  const takesWords = name === "builtin" || name === "interpolate" || name === "diagnostic";
  if (cursor.at(Token.RightParen)) cursor.unexpected(`an argument of '@${name}'`);
  const args = parseList(cursor, Token.RightParen, takesWords ? parseWord : parseExpression);
  return { name, args, position };
}

export function parseAttributes(cursor: Cursor): Attributes {
  if (!cursor.at(Token.At)) return NO_ATTRIBUTES;
  const attributes: Attribute[] = [];
  while (cursor.accept(Token.At)) attributes.push(parseAttribute(cursor));
  return attributes;
}
