// A `continuing` block sees the declarations of its loop's body. In the typed tree it does not, so
// those that it uses become variables in front of the loop.
import { type Expression, type Statement, StatementKind } from "../../shared/tree.js";
import { mentionedIn } from "../analysis/mentions.js";
import type { Checker } from "../state/index.js";

/** Gives the new body, and adds the declarations to `before`. */
export function hoistForContinuing(
  cx: Checker,
  body: readonly Statement[],
  continuing: readonly Statement[],
  before: Statement[],
): Statement[] {
  const used = mentionedIn(continuing);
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
