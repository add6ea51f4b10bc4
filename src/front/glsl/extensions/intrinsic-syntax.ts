// The lists in parentheses that follow the keywords of GL_EXT_spirv_intrinsics.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Capability } from "../../../spirv/grammar/enums.generated.js";
import { unquote } from "../../preprocess/strings.js";
import { Token } from "../../preprocess/tokens.js";
import { literalWords } from "../../shared/inline-spirv.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { type Expression, isConstantOrSpecialized } from "../../shared/tree.js";
import { enterExpression, parseConditional, parseNatural } from "../expressions/parser.js";
import type { Unit } from "../state/unit.js";
import { addNeeds, stringWords } from "./family.js";

/** The named parameters, such as `id = 61`, that a list starts with. */
export interface Settings {
  readonly position: Position;
  readonly needs: (Capability | string)[];
  id: number | undefined;
  set: string;
}

export function parseString({ cursor }: Unit): string {
  const text = unquote(cursor.text);
  cursor.expect(Token.String);
  return text.split("\0")[0];
}

function parseBracketed<T>({ cursor }: Unit, parse: () => T): T[] {
  const items: T[] = [];
  cursor.expect(Token.LeftBracket);
  do items.push(parse());
  while (cursor.accept(Token.Comma));
  cursor.expect(Token.RightBracket);
  return items;
}

export function parseWord(unit: Unit, name: string): number {
  const { position } = unit.cursor;
  const value = parseNatural(unit, "not-constant", name);
  return value < 2 ** 31 ? value : fail("invalid-inline-spirv", `'${name}' is too large`, position);
}

function parseSetting(unit: Unit, settings: Settings): void {
  const { cursor } = unit;
  const name = cursor.text;
  const position = cursor.advance();
  cursor.advance();
  if (name === "id") settings.id = parseWord(unit, name);
  else if (name === "set") settings.set = parseString(unit);
  else if (name === "extensions")
    settings.needs.push(...parseBracketed(unit, () => parseString(unit)));
  else if (name === "capabilities")
    settings.needs.push(...parseBracketed(unit, () => parseWord(unit, name)));
  else
    fail("syntax-error", `expected extensions, capabilities, set or id, found '${name}'`, position);
}

/** From the `(` to the `)`. `parseOperand` reads each item that has no name, and is given its index. */
export function parseList(unit: Unit, parseOperand: (index: number) => void): Settings {
  const { cursor } = unit;
  const settings: Settings = {
    position: cursor.expect(Token.LeftParen),
    needs: [],
    id: undefined,
    set: "",
  };
  let index = 0;
  enterExpression(unit);
  do {
    if (index === 0 && cursor.at(Token.Identifier) && cursor.peek(1) === Token.Equal)
      parseSetting(unit, settings);
    else parseOperand(index++);
  } while (cursor.accept(Token.Comma));
  cursor.expect(Token.RightParen);
  unit.expressionNesting--;
  unit.tree.position = settings.position;
  return settings;
}

/** A list whose first operand is the number of an enumerant. What it needs is declared at once. */
export function parseEnumerant<T>(
  unit: Unit,
  what: string,
  parseOperand: () => T[],
): [number, T[]] {
  let number: number | undefined;
  const operands: T[] = [];
  const { needs, position } = parseList(unit, (index) => {
    if (index === 0) number = parseWord(unit, what);
    else operands.push(...parseOperand());
  });
  addNeeds(unit, needs);
  return [number ?? fail("syntax-error", `expected the number of a ${what}`, position), operands];
}

export const opcodeIn = ({ id, position }: Settings): number =>
  id ?? fail("syntax-error", "expected 'id = ' and an opcode", position);

/** A string, too, is words in an instruction. */
export function parseLiteral(unit: Unit): Instruction[] {
  const { tree, cursor, module } = unit;
  if (cursor.at(Token.String))
    return stringWords(parseString(unit)).map((word) => module.literal(word));
  const value = parseConditional(unit);
  tree.position = value.position;
  return literalWords(tree, value);
}

export function constantId({ module, tree }: Unit, value: Expression): Instruction {
  if (!isConstantOrSpecialized(value))
    fail("not-constant", "this operand must be a constant", value.position);
  return lowerConstant(module, tree.folded(value));
}
