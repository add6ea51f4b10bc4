// The brackets of an array type, which a constructor has as well as a declaration.
import { fail } from "../../../base/diagnostics.js";
import type { Instruction } from "../../../ir/instruction.js";
import { type Type, TypeKind, VOID } from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { MAX_TYPE_NESTING } from "../../shared/limits.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { isConstantOrSpecialized } from "../../shared/tree.js";
import { ARRAYS_OF_ARRAYS } from "../language/features.js";
import type { Unit } from "../state/unit.js";
import { enterExpression, parseConditional } from "./parser.js";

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
  const count = Number((specialized ?? size).value ?? 1);
  if (!(count >= (specialized ? 0 : 1) && count <= MAX_ARRAY_SIZE)) {
    fail("bad-array-size", `an array's size must be from 1 to ${MAX_ARRAY_SIZE}`, position);
  }
  return specialized ?? count;
}

export function checkNesting(unit: Unit, nesting: number): void {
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
