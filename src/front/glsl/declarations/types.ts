// Type specifiers: names, arrays and structs.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import {
  containsType,
  isRuntimeArray,
  Member,
  structOf,
  type Type,
  TypeKind,
  VOID,
  withoutArrays,
} from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_TYPE_NESTING } from "../../shared/limits.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { isConstantOrSpecialized } from "../../shared/tree.js";
import { enterExpression, parseConditional } from "../expressions/parser.js";
import { ARRAY_VALUES, ARRAYS_OF_ARRAYS } from "../language/features.js";
import { Meaning, typeBinding } from "../syntax/binding.js";
import {
  checkNotReserved,
  failReserved,
  failUndeclared,
  type Name,
  parseName,
} from "../syntax/names.js";
import { Mark } from "../syntax/qualifier-words.js";
import { failRedefinition } from "../syntax/scopes.js";
import type { Unit } from "../unit.js";
import { decoratePrecision, precisionOf } from "./precision.js";
import { parseQualifiers, type Qualifiers } from "./qualifiers.js";

const MAX_ARRAY_SIZE = 2 ** 31 - 1;

function parseArraySize(unit: Unit): number | Instruction {
  const { position } = unit.cursor;
  enterExpression(unit);
  const size = parseConditional(unit);
  unit.expressionNesting--;
  if (size.type.kind !== TypeKind.Int || !isConstantOrSpecialized(size)) {
    fail("not-constant", "an array's size must be a constant integer", position);
  }
  const specialized = size.value === undefined ? lowerConstant(unit.module, size) : undefined;
  const count = specialized ? numberOf(specialized) : Number(size.value);
  if (!(count >= (specialized ? 0 : 1) && count <= MAX_ARRAY_SIZE)) {
    fail("bad-array-size", `an array's size must be from 1 to ${MAX_ARRAY_SIZE}`, position);
  }
  return specialized ?? count;
}

function checkNesting(unit: Unit, nesting: number): void {
  if (nesting <= MAX_TYPE_NESTING) return;
  const message = `this type is nested more than ${MAX_TYPE_NESTING} deep`;
  fail("limit-exceeded", message, unit.cursor.position);
}

/** Any number of `[size]` or `[]`, the outermost first. */
export function parseArraySuffix(unit: Unit, element: Type): Type {
  return unit.cursor.at(Token.LeftBracket) ? parseArraySizes(unit, element) : element;
}

function parseArraySizes(unit: Unit, element: Type): Type {
  const { cursor, language, module } = unit;
  const { position } = cursor;
  const sizes: (number | Instruction)[] = [];
  while (cursor.accept(Token.LeftBracket)) {
    sizes.push(cursor.at(Token.RightBracket) ? 0 : parseArraySize(unit));
    cursor.expect(Token.RightBracket);
  }
  checkNesting(unit, element.depth + sizes.length);
  if (element === VOID) fail("bad-type", "there are no arrays of void", position);
  if (sizes.length > 1 || element.kind === TypeKind.Array) {
    language.require(`${ARRAYS_OF_ARRAYS} vulkan`, "an array of arrays", position);
  }
  return sizes.reduceRight((inner: Type, size) => module.arrayOf(inner, size), element);
}

/** Fills in the sizes that `declared` leaves out from those of an initializer. */
export function sizedLike(module: Module, declared: Type, given: Type): Type {
  if (declared.kind !== TypeKind.Array || given.kind !== TypeKind.Array) return declared;
  const element = sizedLike(module, declared.element, given.element);
  return module.arrayLike(isRuntimeArray(declared) ? given : declared, element);
}

export function requireSizes(type: Type, { text, position }: Name): void {
  for (let array = type; array.kind === TypeKind.Array; array = array.element) {
    if (isRuntimeArray(array)) fail("unsized-array", `the array '${text}' needs a size`, position);
  }
}

export function requireValueType(type: Type, { text, position }: Name): void {
  if (type === VOID) fail("bad-type", `'${text}' cannot be void`, position);
}

export interface MemberDeclaration {
  readonly member: Member;
  readonly name: Name;
  readonly qualifiers: Qualifiers;
}

function declareMember(unit: Unit, qualifiers: Qualifiers, base: Type): MemberDeclaration {
  const name = parseName(unit);
  const type = parseArraySuffix(unit, base);
  requireValueType(type, name);
  const member = new Member(name.text, type, name.position);
  const precision = precisionOf(unit, qualifiers.precision, type, name.position);
  decoratePrecision(member, precision);
  return { member, name, qualifiers };
}

/** The braces of a struct or a block. */
export function parseMembers(unit: Unit): MemberDeclaration[] {
  const { cursor } = unit;
  const declared: MemberDeclaration[] = [];
  const byName = new Map<number, MemberDeclaration>();
  cursor.expect(Token.LeftBrace);
  do {
    const qualifiers = parseQualifiers(unit);
    if (unit.meaning() === Meaning.Struct) {
      unit.language.require("110..110", "a struct defined inside another type", cursor.position);
    }
    const base = parseTypeSpecifier(unit);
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

/** The structs and blocks that have a `precise` member. */
const preciseStructs = /* @__PURE__ */ new WeakSet<Type>();

export const hasPreciseMember = (type: Type): boolean =>
  containsType(type, (part) => preciseStructs.has(part));

export function structOfMembers(unit: Unit, name: string, declared: MemberDeclaration[]): Type {
  const members = declared.map(({ member }) => member);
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
    if (withoutArrays(member.type).kind === TypeKind.RayQuery) {
      fail("bad-type", "a struct cannot hold a rayQueryEXT", memberName.position);
    }
  }
  const struct = structOfMembers(unit, name?.text ?? "", declared);
  if (name) scopes.declare(name.word, typeBinding(Meaning.UserType, struct, name.position));
  return struct;
}

export function parseTypeSpecifier(unit: Unit): Type {
  const { cursor, scopes, language } = unit;
  const meaning = unit.meaning();
  let type: Type;
  if (meaning === Meaning.Type || meaning === Meaning.UserType) {
    type = scopes.lookUp(cursor.word).type;
    cursor.advance();
  } else if (meaning === Meaning.Struct) {
    type = parseStruct(unit);
  } else {
    if (meaning === Meaning.Reserved) failReserved(unit);
    if (meaning === Meaning.Unknown) failUndeclared(unit, "type");
    return cursor.unexpected("a type");
  }
  if (!cursor.at(Token.LeftBracket)) return type;
  language.require(ARRAY_VALUES, "an array's size before its name", cursor.position);
  return parseArraySuffix(unit, type);
}
