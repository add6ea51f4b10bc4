// Takes source text, and leaves the tree of ast.ts. It knows nothing of what names mean: the lexer
// finds template lists by itself, and a type is parsed as any other expression. A whole tree is
// built before checking begins, because a name can be used before it is declared.
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import type { SourceFile } from "../../../base/sources.js";
import {
  type AliasDeclaration,
  type Attributes,
  type Field,
  type FunctionDeclaration,
  type StructDeclaration,
  Syntax,
  type Term,
  type TranslationUnit,
} from "./ast.js";
import { Cursor } from "./cursor.js";
import { parseAttribute, parseAttributes, parseType, parseWord } from "./expressions.js";
import { Includes } from "./includes.js";
import { release, tokenize } from "./lexer.js";
import {
  parseAssertion,
  parseBlock,
  parseValueDeclaration,
  refuseAttributes,
  skipBlock,
} from "./statements.js";
import { Token } from "./tokens.js";

function parseFields(cursor: Cursor, close: Token, what: string): Field[] {
  const fields: Field[] = [];
  while (!cursor.at(close)) {
    const attributes = parseAttributes(cursor);
    const { position } = cursor;
    const name = cursor.identifier(`the name of a ${what}`);
    cursor.expect(Token.Colon, "and a type after the name");
    fields.push({ name, type: parseType(cursor), attributes, position });
    if (!cursor.accept(Token.Comma)) break;
  }
  if (!cursor.accept(close)) cursor.expect(close, `or ',' after the ${what}`);
  return fields;
}

function parseStruct(cursor: Cursor): StructDeclaration {
  const { position } = cursor;
  const name = cursor.identifier("the struct's name");
  cursor.expect(Token.LeftBrace, "after the struct's name");
  if (cursor.at(Token.RightBrace)) cursor.unexpected("at least one member");
  const members = parseFields(cursor, Token.RightBrace, "member");
  return { kind: Syntax.Struct, position, name, members };
}

function parseAlias(cursor: Cursor): AliasDeclaration {
  const { position } = cursor;
  const name = cursor.identifier("the alias's name");
  cursor.expect(Token.Assign, "after the alias's name");
  const type = parseType(cursor);
  cursor.expect(Token.Semicolon, "after the alias");
  return { kind: Syntax.Alias, position, name, type };
}

function parseResult(cursor: Cursor): Field {
  const attributes = parseAttributes(cursor);
  const type = parseType(cursor);
  return { name: "", type, attributes, position: type.position };
}

function parseFunction(cursor: Cursor, attributes: Attributes): FunctionDeclaration {
  const { position } = cursor;
  const name = cursor.identifier("the function's name");
  cursor.expect(Token.LeftParen, "after the function's name");
  const parameters = parseFields(cursor, Token.RightParen, "parameter");
  const result = cursor.accept(Token.Arrow) ? parseResult(cursor) : undefined;
  const body = cursor.diagnostics.observer?.isSettled(position)
    ? skipBlock(cursor)
    : parseBlock(cursor);
  return { kind: Syntax.Function, position, name, attributes, parameters, result, body };
}

function parseNames(cursor: Cursor, names: Term[]): void {
  cursor.advance();
  do names.push(parseWord(cursor));
  while (cursor.accept(Token.Comma) && !cursor.at(Token.Semicolon));
}

function parseDirective(cursor: Cursor, unit: TranslationUnit): void {
  if (cursor.at(Token.Diagnostic)) unit.filters.push(parseAttribute(cursor));
  else parseNames(cursor, cursor.at(Token.Enable) ? unit.enables : unit.requires);
  cursor.expect(Token.Semicolon, "after the directive");
}

const isDirective = (token: Token): boolean =>
  token === Token.Enable || token === Token.Requires || token === Token.Diagnostic;

function parseDeclaration(cursor: Cursor, { declarations, assertions }: TranslationUnit): void {
  const attributes = parseAttributes(cursor);
  const { token, text, position } = cursor;
  if (isDirective(token)) {
    fail("syntax-error", `'${text}' must come before every declaration`, position);
  }
  switch (token) {
    case Token.Fn:
      cursor.advance();
      declarations.push(parseFunction(cursor, attributes));
      return;
    case Token.Struct:
    case Token.Alias:
      refuseAttributes(attributes, `'${text}'`);
      cursor.advance();
      declarations.push(token === Token.Struct ? parseStruct(cursor) : parseAlias(cursor));
      return;
    case Token.ConstAssert:
      refuseAttributes(attributes, `'${text}'`);
      assertions.push(parseAssertion(cursor));
      break;
    case Token.Const:
    case Token.Override:
    case Token.Var:
      if (token === Token.Const) refuseAttributes(attributes, `'${text}'`);
      declarations.push(parseValueDeclaration(cursor, attributes));
      break;
    case Token.Let:
      return fail("syntax-error", "'let' is allowed only in a function", position, {
        hint: "use 'const'",
      });
    default:
      cursor.unexpected("a declaration");
  }
  cursor.expect(Token.Semicolon, "after the declaration");
}

/** Reports syntax errors, and leaves out of the tree each statement or declaration that has one. */
export function parse(
  file: SourceFile,
  diagnostics: Diagnostics,
  includes?: Includes,
): TranslationUnit {
  const tokens = tokenize(file, includes);
  const cursor = new Cursor(tokens, diagnostics);
  const unit: TranslationUnit = {
    enables: [],
    requires: [],
    filters: [],
    declarations: [],
    assertions: [],
  };
  let takesDirectives = true;
  while (!cursor.at(Token.End)) {
    takesDirectives &&= isDirective(cursor.token);
    if (cursor.accept(Token.Semicolon)) continue;
    const start = cursor.index;
    try {
      if (takesDirectives) parseDirective(cursor, unit);
      else parseDeclaration(cursor, unit);
    } catch (caught) {
      cursor.recover(caught, start);
      cursor.statementDepth = 0;
    }
  }
  release(tokens);
  unit.suspects = cursor.suspects;
  return unit;
}
