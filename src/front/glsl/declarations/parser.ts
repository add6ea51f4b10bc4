// Tells the kinds of declaration apart, in a function and outside.
import { fail } from "../../../base/diagnostics.js";
import { decorate } from "../../../ir/annotations.js";
import { isRuntimeArray, TypeKind } from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import type { Precision, Statement } from "../../shared/tree.js";
import { declareBuiltInVariable, isColourOutput } from "../builtins/variables.js";
import { parseArraySuffix } from "../expressions/array-sizes.js";
import { parseBlock } from "../interface/blocks.js";
import { declareStorage } from "../interface/globals.js";
import { redeclareBuiltIn } from "../interface/redeclarations.js";
import { failUndeclared, hasGlPrefix, parseName } from "../state/names.js";
import { recover } from "../state/recovery.js";
import type { Unit } from "../state/unit.js";
import { Meaning, NO_MEMBER } from "../syntax/binding.js";
import { Mark, Storage } from "../syntax/qualifier-words.js";
import { NO_QUALIFIERS, type Qualifiers } from "../syntax/qualifiers.js";
import { GLOBAL_DEPTH } from "../syntax/scopes.js";
import { parseAttributes } from "./attributes.js";
import type { Declarator } from "./declarators.js";
import { parseFunction } from "./functions.js";
import { governingType } from "./precision.js";
import { parseQualifiers } from "./qualifiers.js";
import { parseTypeSpecifier } from "./types.js";
import {
  declareGlobalConstant,
  declareLocal,
  declarePrivate,
  specializeBuiltIn,
} from "./variables.js";

/** `invariant a, b;` and `precise a;` */
function parseRequalification(unit: Unit, qualifiers: Qualifiers): void {
  const { cursor, scopes, language } = unit;
  const isInvariant = (qualifiers.marks & Mark.Invariant) !== 0;
  qualifiers.allowOnlyMarks(
    "a declared variable",
    Mark.Precise | (unit.current ? 0 : Mark.Invariant),
  );
  do {
    const { text, position } = cursor;
    // No target lets a colour be invariant, and saying so is not a use of it.
    if (isInvariant && isColourOutput(language, text)) {
      cursor.advance();
      continue;
    }
    const { variable, member, lastUse } =
      declareBuiltInVariable(unit, text, position) ?? scopes.lookUp(cursor.word);
    if (!variable) failUndeclared(unit, "variable");
    cursor.advance();
    variable.isPrecise ||= (qualifiers.marks & Mark.Precise) !== 0;
    if (!isInvariant) continue;
    const isAllowedInput =
      variable.storage === StorageClass.Input &&
      language.allows(text === "gl_FrontFacing" ? "110" : "110 100es..100es");
    if (variable.storage !== StorageClass.Output && !isAllowedInput) {
      fail("bad-qualifier", `only an output can be invariant, and '${text}' is none`, position);
    }
    if (lastUse >= 0)
      fail("bad-qualifier", `'${text}' is used before it is made invariant`, position);
    decorate(member === NO_MEMBER ? variable : variable.type.members[member], Decoration.Invariant);
  } while (cursor.accept(Token.Comma));
  cursor.expect(Token.Semicolon);
}

/** `float a[]; float a[4];` */
function resizeEarlierArray(unit: Unit, { name, type }: Declarator): boolean {
  const earlier = unit.scopes.own(name.word);
  const variable = earlier?.member === NO_MEMBER ? earlier.variable : undefined;
  if (!variable || !isRuntimeArray(variable.type) || unit.language.isEs) return false;
  if (type.kind !== TypeKind.Array || type.element !== variable.type.element) return false;
  if (!isRuntimeArray(type)) unit.implicitArrays.resize(variable, type, name.position);
  return true;
}

function declareGlobal(unit: Unit, declarator: Declarator): void {
  const { qualifiers, name } = declarator;
  if (hasGlPrefix(name.text) && redeclareBuiltIn(unit, declarator)) return;
  if (resizeEarlierArray(unit, declarator)) return;
  if (qualifiers.storage !== Storage.None) declareStorage(unit, declarator);
  else if (qualifiers.marks & Mark.Const) declareGlobalConstant(unit, declarator);
  else declarePrivate(unit, declarator);
}

const BLOCK_STORAGE = [Storage.Uniform, Storage.Buffer, Storage.Shared];

/** A declaration that is only qualifiers. */
function declareDefaults(unit: Unit, qualifiers: Qualifiers): void {
  const { storage, layout } = qualifiers;
  qualifiers.allowOnly("a default layout", Mark.None);
  if (BLOCK_STORAGE.includes(storage)) unit.layouts.setDefault(qualifiers);
  if (storage === Storage.Out) unit.feedback?.setDefaults(layout);
  unit.stageLayout.declare(qualifiers);
  unit.hooks?.sizeArrays(unit, unit.globals);
  layout.rejectRest(`'${qualifiers.storageName}' in a ${unit.stage} shader`);
}

const AFTER_TYPELESS_NAME = [Token.LeftBrace, Token.Semicolon, Token.Comma];

/** The declarations that have qualifiers and no type. */
function parseTypeless(unit: Unit, qualifiers: Qualifiers): boolean {
  const { cursor } = unit;
  const meaning = unit.meaning();
  const next = cursor.peek(1);
  const isName = meaning !== Meaning.None && meaning < Meaning.Type;
  if (!isName && !cursor.at(Token.Semicolon)) return false;
  const isInterface = !unit.current && qualifiers.storage !== Storage.None;
  const id = isName && next === Token.Semicolon && qualifiers.layout.take("constant_id");
  if (id) {
    specializeBuiltIn(unit, qualifiers, id);
  } else if (!unit.current && cursor.at(Token.Semicolon)) {
    declareDefaults(unit, qualifiers);
    cursor.advance();
  } else if (!isName || !AFTER_TYPELESS_NAME.includes(next)) {
    return false;
  } else if (next === Token.LeftBrace && isInterface) {
    parseBlock(unit, qualifiers);
  } else if (meaning !== Meaning.UserType && next !== Token.LeftBrace) {
    parseRequalification(unit, qualifiers);
  } else {
    return false;
  }
  return true;
}

function parsePrecisionStatement(unit: Unit): void {
  const { cursor, scopes } = unit;
  cursor.advance();
  const precision = cursor.at(Token.Identifier) && scopes.lookUp(cursor.word).qualifier?.precision;
  if (!precision) cursor.unexpected("lowp, mediump or highp");
  cursor.advance();
  const { position } = cursor;
  const type = parseTypeSpecifier(unit);
  if (governingType(type) !== type) {
    fail("bad-qualifier", "only float, int and opaque types have a default precision", position);
  }
  cursor.expect(Token.Semicolon);
  unit.precisions = { type, precision: precision as Precision, earlier: unit.precisions };
}

/** A local declaration adds its statements to `out`. */
export function parseDeclaration(unit: Unit, out?: Statement[]): void {
  const { cursor } = unit;
  if (unit.meaning() === Meaning.Precision) return parsePrecisionStatement(unit);
  const attributes = parseAttributes(unit);
  const qualifiers = parseQualifiers(unit);
  if (
    qualifiers !== NO_QUALIFIERS &&
    (unit.hooks?.declaration(unit, qualifiers) || parseTypeless(unit, qualifiers))
  )
    return;
  const definesStruct = unit.meaning() === Meaning.Struct;
  const base = parseTypeSpecifier(unit);
  if (cursor.accept(Token.Semicolon)) return;

  // The grammar lets the first declarator be empty.
  const isFirstEmpty = cursor.accept(Token.Comma);
  let name = parseName(unit);
  if (cursor.at(Token.LeftParen) && !isFirstEmpty) {
    if (definesStruct) unit.language.require("110", "a struct in a return type", name.position);
    return parseFunction(unit, { qualifiers, name, type: base }, attributes);
  }
  for (;;) {
    const declarator = { qualifiers, name, type: parseArraySuffix(unit, base) };
    if (out) declareLocal(unit, declarator, out);
    else declareGlobal(unit, declarator);
    if (!cursor.accept(Token.Comma)) break;
    name = parseName(unit);
  }
  cursor.expect(Token.Semicolon);
}

export function parseTranslationUnit(unit: Unit): void {
  const { cursor, language } = unit;
  for (unit.catchUpWithDirectives(); !cursor.at(Token.End); unit.catchUpWithDirectives()) {
    const start = cursor.index;
    try {
      if (!cursor.at(Token.Semicolon)) parseDeclaration(unit);
      else language.require("110 310es", "an empty declaration", cursor.advance());
    } catch (caught) {
      recover(unit, caught, start, GLOBAL_DEPTH);
    }
  }
}
