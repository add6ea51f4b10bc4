import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Value } from "../../../ir/instruction.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import {
  evaluation,
  type Expression,
  type Hints,
  Role,
  type Statement,
  StatementKind,
  type SwitchCase,
} from "../../shared/tree.js";
import { defaultValue } from "../declarations/variables.js";
import { conversionCost, convertComponents, readable } from "../expressions/conversions.js";
import { parseExpression } from "../expressions/parser.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { Meaning } from "../syntax/binding.js";
import { inScope, parseStatement, stateOf } from "./index.js";

/** Stands for `default` among the values of labels. */
const DEFAULT = "default";

function parseCaseValue(unit: Unit, type: Type): Expression {
  const { language } = unit;
  const label = parseExpression(unit);
  if (label.type.kind !== TypeKind.Int || label.value === undefined) {
    fail("not-constant", "a case's label must be a constant integer", label.position);
  }
  const cost = Math.min(
    conversionCost(language, label.type, type),
    conversionCost(language, type, label.type),
  );
  if (cost >= IMPOSSIBLE) {
    const message = `the label is ${typeName(label.type)}, and the switch is on ${typeName(type)}`;
    fail("type-mismatch", message, label.position);
  }
  return convertComponents(unit, label, type);
}

/** Gives the cases, and the index of the token at which each one ends. */
function parseCases(unit: Unit, type: Type): { cases: SwitchCase[]; ends: number[] } {
  const { cursor, diagnostics } = unit;
  const cases: SwitchCase[] = [];
  const ends: number[] = [];
  const labels = new Map<Value | typeof DEFAULT, Position>();
  let isAfterLabel = false;
  while (!cursor.at(Token.RightBrace) && !cursor.at(Token.End)) {
    const meaning = unit.meaning();
    if (meaning !== Meaning.Case && meaning !== Meaning.Default) {
      if (cases.length === 0) cursor.unexpected("'case' or 'default'");
      parseStatement(unit, cases[cases.length - 1].body);
      ends[cases.length - 1] = cursor.index;
      isAfterLabel = false;
      continue;
    }
    const position = cursor.advance();
    const value = meaning === Meaning.Case ? parseCaseValue(unit, type) : undefined;
    cursor.expect(Token.Colon);
    const earlier = labels.get(value?.value ?? DEFAULT);
    if (earlier) {
      diagnostics.error("duplicate-case", "the switch has this label already", position, {
        notes: [{ message: "the earlier label", position: earlier }],
      });
    }
    labels.set(value?.value ?? DEFAULT, position);
    if (!isAfterLabel)
      cases.push({ values: [], isDefault: false, body: [], fallsThrough: true, position });
    const clause = cases[cases.length - 1];
    if (value) clause.values.push(value);
    else clause.isDefault = true;
    isAfterLabel = true;
  }
  if (isAfterLabel && unit.language.isWebGl) cursor.unexpected("a statement after the last label");
  return { cases, ends };
}

/** A variable that one case declares and a later one uses is declared in front of the switch. */
function hoistSharedVariables(
  unit: Unit,
  cases: SwitchCase[],
  ends: number[],
  out: Statement[],
): void {
  const { scopes, tree } = unit;
  const lastUses = new Map(scopes.innermost().map(({ variable, lastUse }) => [variable, lastUse]));
  if (lastUses.size === 0) return;
  cases.forEach(({ body }, i) => {
    for (const statement of body.splice(0)) {
      const isDeclaration = statement.kind === StatementKind.Declare;
      if (!isDeclaration || (lastUses.get(statement.variable) ?? -1) < ends[i]) {
        body.push(statement);
      } else if (statement.variable.role !== Role.Constant) {
        const { variable, initializer, position } = statement;
        out.push({ ...statement, initializer: defaultValue(unit, variable.type) });
        tree.position = position;
        if (initializer) body.push(evaluation(tree.assign(tree.variable(variable), initializer)));
      }
    }
  });
}

export function parseSwitch(unit: Unit, out: Statement[], hints: Hints): void {
  const { cursor } = unit;
  const position = cursor.advance();
  cursor.expect(Token.LeftParen);
  const selector = readable(parseExpression(unit));
  if (selector.type.kind !== TypeKind.Int) {
    const message = `a switch needs an integer, not ${typeName(selector.type)}`;
    fail("type-mismatch", message, selector.position);
  }
  cursor.expect(Token.RightParen);
  cursor.expect(Token.LeftBrace);
  stateOf(unit).switchDepth++;
  inScope(unit, () => {
    const { cases, ends } = parseCases(unit, selector.type);
    hoistSharedVariables(unit, cases, ends, out);
    const kind = StatementKind.Switch;
    out.push(cases.length > 0 ? { kind, position, selector, cases, hints } : evaluation(selector));
  });
  stateOf(unit).switchDepth--;
  cursor.expect(Token.RightBrace);
}
