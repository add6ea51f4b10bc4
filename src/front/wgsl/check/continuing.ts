// A `continuing` block sees the declarations of its loop's body. In the typed tree it does not, so
// those that it uses become variables in front of the loop.
import {
  type Expression,
  Kind,
  type Statement,
  StatementKind,
  type Variable,
} from "../../shared/tree.js";
import type { Checker } from "./checker.js";

function collectFromExpression(
  { kind, variable, operands }: Expression,
  used: Set<Variable>,
): void {
  if (kind === Kind.Variable) used.add(variable as Variable);
  for (const operand of operands) collectFromExpression(operand, used);
}

function partsOf(statement: Statement): [(Expression | undefined)[], Statement[][]] {
  switch (statement.kind) {
    case StatementKind.Evaluate:
      return [[statement.expression], []];
    case StatementKind.Declare:
      return [[statement.initializer], []];
    case StatementKind.Return:
      return [[statement.value], []];
    case StatementKind.If:
      return [[statement.condition], [statement.then, statement.otherwise]];
    case StatementKind.Loop:
      return [[statement.firstTest], [statement.body, statement.continuing]];
    case StatementKind.Switch:
      return [[statement.selector], statement.cases.map(({ body }) => body)];
    default:
      return [[], []];
  }
}

function collect(statements: readonly Statement[], used: Set<Variable>): Set<Variable> {
  for (const statement of statements) {
    const [expressions, blocks] = partsOf(statement);
    for (const expression of expressions) if (expression) collectFromExpression(expression, used);
    for (const block of blocks) collect(block, used);
  }
  return used;
}

/** Gives the new body, and adds the declarations to `before`. */
export function hoistForContinuing(
  cx: Checker,
  body: readonly Statement[],
  continuing: readonly Statement[],
  before: Statement[],
): Statement[] {
  const used = collect(continuing, new Set());
  return body.map((statement) => {
    if (statement.kind !== StatementKind.Declare || !used.has(statement.variable)) return statement;
    const { variable, initializer, position } = statement;
    before.push({ ...statement, initializer: undefined });
    const tree = cx.at(position);
    // A variable in a loop always has an initializer.
    const expression = tree.assign(tree.variable(variable), initializer as Expression);
    return { kind: StatementKind.Evaluate, expression, position };
  });
}
