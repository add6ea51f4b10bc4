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

/** The variables that these statements name, at any depth. */
export function mentionedIn(
  statements: readonly Statement[],
  used = new Set<Variable>(),
): Set<Variable> {
  for (const statement of statements) {
    const [expressions, blocks] = partsOf(statement);
    for (const expression of expressions) if (expression) collectFromExpression(expression, used);
    for (const block of blocks) mentionedIn(block, used);
  }
  return used;
}
