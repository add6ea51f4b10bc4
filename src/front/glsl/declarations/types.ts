// Type specifiers: names and structs.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { Member, structOf, type Type } from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { checkNesting, parseArraySuffix } from "../expressions/array-sizes.js";
import { enterExpression } from "../expressions/parser.js";
import { ARRAY_VALUES } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import {
  checkNotReserved,
  failReserved,
  failUndeclared,
  parseName,
  parseTypeName,
} from "../state/names.js";
import { decoratePrecision } from "../state/precisions.js";
import type { Unit } from "../state/unit.js";
import { Meaning, typeBinding } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { failRedefinition } from "../syntax/scopes.js";
import {
  isObject,
  type MemberDeclaration,
  preciseStructs,
  requireSizes,
  requireValueType,
} from "./declarators.js";
import { precisionOf } from "./precision.js";
import { parseQualifiers } from "./qualifiers.js";

function declareMember(unit: Unit, qualifiers: Qualifiers, base: Type): MemberDeclaration {
  const name = parseName(unit);
  const type = parseArraySuffix(unit, base);
  requireValueType(type, name);
  const member = new Member(name.text, type, name.position);
  const precision = precisionOf(unit, qualifiers.precision, type, name.position);
  decoratePrecision(member, precision);
  unit.hooks?.qualify(unit, member, qualifiers);
  return { member, name, qualifiers };
}

/** The braces of a struct or a block. */
export function parseMembers(
  unit: Unit,
  parseType: (unit: Unit, qualifiers: Qualifiers) => Type = parseTypeSpecifier,
): MemberDeclaration[] {
  const { cursor } = unit;
  const declared: MemberDeclaration[] = [];
  const byName = new Map<number, MemberDeclaration>();
  cursor.expect(Token.LeftBrace);
  do {
    const qualifiers = parseQualifiers(unit);
    if (unit.meaning() === Meaning.Struct) {
      unit.language.require("110..110", "a struct defined inside another type", cursor.position);
    }
    const base = parseType(unit, qualifiers);
    do {
      const declaration = declareMember(unit, qualifiers, base);
      const { word, text, position } = declaration.name;
      const earlier = byName.get(word);
      if (earlier) {
        failRedefinition(`there is already a member '${text}'`, position, earlier.name.position);
      }
      byName.set(word, declaration);
      declared.push(declaration);
    } while (cursor.accept(Token.Comma));
    cursor.expect(Token.Semicolon);
  } while (!cursor.accept(Token.RightBrace));
  return declared;
}

export function structOfMembers(unit: Unit, name: string, declared: MemberDeclaration[]): Type {
  const members = mapped(declared, ({ member }) => member);
  const struct = structOf(name, members);
  checkNesting(unit, struct.depth);
  if (declared.some(({ qualifiers }) => qualifiers.marks & Mark.Precise))
    preciseStructs.add(struct);
  return struct;
}

function parseStruct(unit: Unit): Type {
  const { cursor, scopes } = unit;
  cursor.advance();
  const name = cursor.at(Token.LeftBrace) ? undefined : parseName(unit);
  if (name) checkNotReserved(unit, name);
  enterExpression(unit);
  const declared = parseMembers(unit);
  unit.expressionNesting--;
  for (const { member, name: memberName, qualifiers } of declared) {
    checkNotReserved(unit, memberName);
    qualifiers.allowOnlyMarks("a struct's member", Mark.Precise);
    requireSizes(member.type, memberName);
    if (isObject(member.type)) {
      fail("bad-type", `a struct cannot hold a ${typeName(member.type)}`, memberName.position);
    }
  }
  const struct = structOfMembers(unit, name?.text ?? "", declared);
  if (name) scopes.declare(name.word, typeBinding(Meaning.UserType, struct, name.position));
  return struct;
}

export function parseTypeSpecifier(unit: Unit): Type {
  const { cursor, language } = unit;
  const meaning = unit.meaning();
  let type: Type;
  if (meaning === Meaning.Type || meaning === Meaning.UserType) {
    type = parseTypeName(unit);
  } else if (meaning === Meaning.Struct) {
    type = parseStruct(unit);
  } else {
    if (meaning === Meaning.Reserved) failReserved(unit);
    if (meaning === Meaning.Unknown) failUndeclared(unit, "type");
    return cursor.unexpected("a type");
  }
  if (!cursor.at(Token.LeftBracket)) return type;
  // ESSL 1.00's grammar has it, though its text does not.
  language.require(`${ARRAY_VALUES} 100es`, "an array's size before its name", cursor.position);
  return parseArraySuffix(unit, type);
}
