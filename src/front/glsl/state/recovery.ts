// After an error the parser skips the statement or declaration that it was in, and goes on.
import { Fault } from "../../../base/diagnostics.js";
import { Token } from "../../preprocess/tokens.js";
import { Meaning } from "../syntax/binding.js";
import { CONSEQUENCE } from "./names.js";
import type { Unit } from "./unit.js";

/** Whether the `}` that was just passed leaves its statement unfinished. */
function continuesAfterBrace(unit: Unit, first: Meaning): boolean {
  const { cursor } = unit;
  const next = unit.meaning();
  if (next === Meaning.While) return first === Meaning.Do;
  if (next === Meaning.Unknown)
    return [Token.Semicolon, Token.LeftBracket].includes(cursor.peek(1));
  return next === Meaning.Else || cursor.at(Token.Semicolon) || cursor.at(Token.Comma);
}

function skip(unit: Unit, start: number): void {
  const { cursor } = unit;
  const errorIndex = cursor.index;
  cursor.moveTo(start);
  const first = unit.meaning();
  let headerSemicolons = first === Meaning.For ? 2 : 0;
  let depth = 0;
  while (!cursor.at(Token.End)) {
    const { kind } = cursor;
    if (kind === Token.RightBrace && depth === 0 && cursor.index > start) return;
    // It may have been declared here, so its later uses are no news.
    if (unit.meaning() === Meaning.Unknown) (unit.suspects ??= new Set()).add(cursor.word);
    cursor.advance();
    if (kind === Token.LeftBrace) depth++;
    if (kind === Token.RightBrace) depth = Math.max(depth - 1, 0);
    if (depth > 0 || (kind === Token.Semicolon && headerSemicolons-- > 0)) continue;
    if (cursor.index < errorIndex) continue;
    if (kind === Token.Semicolon && unit.meaning() !== Meaning.Else) return;
    if (kind === Token.RightBrace && !continuesAfterBrace(unit, first)) return;
  }
}

/** `start` is the index of the statement's first token, and `depth` that of its scope. */
export function recover(unit: Unit, caught: unknown, start: number, depth: number): void {
  if (!(caught instanceof Fault)) throw caught;
  if (caught.code !== CONSEQUENCE) unit.diagnostics.report(caught);
  if (caught.code === "limit-exceeded" || unit.cursor.at(Token.End)) unit.diagnostics.check();
  while (unit.scopes.depth > depth) unit.scopes.leave();
  unit.expressionNesting = 0;
  skip(unit, start);
}
