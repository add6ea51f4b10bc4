import {
  type Expression,
  Kind,
  type Statement,
  StatementKind,
  type Variable,
} from "../../shared/tree.js";

function collectFromExpression(
  { kind, variable, operands }: Expression,
  used: Set<Variable>,
): void {
  if (kind === Kind.Variable) used.add(variable as Variable);
  for (let i = 0; i < operands.length; i++) collectFromExpression(operands[i], used);
}

function collectFromStatement(statement: Statement, used: Set<Variable>): unknown {
  switch (statement.kind) {
    case StatementKind.Evaluate:
      return collectFromExpression(statement.expression, used);
    case StatementKind.Declare:
      return statement.initializer && collectFromExpression(statement.initializer, used);
    case StatementKind.Return:
      return statement.value && collectFromExpression(statement.value, used);
    case StatementKind.If:
      collectFromExpression(statement.condition, used);
      return mentionedIn(statement.otherwise, mentionedIn(statement.then, used));
    case StatementKind.Loop:
      if (statement.firstTest) collectFromExpression(statement.firstTest, used);
      return mentionedIn(statement.continuing, mentionedIn(statement.body, used));
    case StatementKind.Switch:
      collectFromExpression(statement.selector, used);
      return statement.cases.forEach(({ body }) => mentionedIn(body, used));
    default:
      return undefined;
  }
}

/** The variables that these statements name, at any depth. */
export function mentionedIn(
  statements: readonly Statement[],
  used = new Set<Variable>(),
): Set<Variable> {
  for (const statement of statements) collectFromStatement(statement, used);
  return used;
}
