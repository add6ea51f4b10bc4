// What follows the `=` of a declaration.
import { fail } from "../../../base/diagnostics.js";
import {
  childType,
  containsType,
  isComposite,
  isRuntimeArray,
  type Type,
  TypeKind,
} from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import type { Expression } from "../../shared/tree.js";
import { constructFromParts } from "../expressions/constructors.js";
import { convertImplicitly } from "../expressions/conversions.js";
import { checkArrayValue } from "../expressions/operators.js";
import { enterExpression, parseAssignment } from "../expressions/parser.js";
import { PACK_420 } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { sizedLike } from "./declarators.js";

export function zeroOf({ tree, module }: Unit, type: Type): Expression {
  return tree.verbatim(module.null(type));
}

function parseList(unit: Unit, type: Type): Expression {
  const { cursor, language, tree } = unit;
  const position = cursor.advance();
  if (cursor.accept(Token.RightBrace)) {
    language.require("EXT_null_initializer", "an empty initializer", position);
    if (type.holdsHandle || containsType(type, isRuntimeArray)) {
      fail("bad-initializer", `${typeName(type)} cannot be initialized with {}`, position);
    }
    return zeroOf(unit, type);
  }
  language.require(PACK_420, "an initializer list", position);
  if (!isComposite(type)) {
    fail("bad-initializer", `${typeName(type)} cannot be initialized with a list`, position);
  }

  enterExpression(unit);
  const parts: Expression[] = [];
  do {
    if (type.kind === TypeKind.Struct && parts.length === type.members.length) {
      fail("bad-initializer", `too many values for ${typeName(type)}`, cursor.position);
    }
    parts.push(parseInitializer(unit, childType(type, parts.length)));
  } while (cursor.accept(Token.Comma) && !cursor.at(Token.RightBrace));
  cursor.expect(Token.RightBrace);
  unit.expressionNesting--;
  tree.position = position;
  return constructFromParts(unit, type, parts);
}

/** The result has the declared type, with the sizes of its arrays filled in. */
export function parseInitializer(unit: Unit, declared: Type): Expression {
  const { cursor } = unit;
  if (cursor.at(Token.LeftBrace)) return parseList(unit, declared);
  const { position } = cursor;
  const value = parseAssignment(unit);
  checkArrayValue(unit, declared);
  return convertImplicitly(unit, value, sizedLike(unit.module, declared, value.type), position);
}
