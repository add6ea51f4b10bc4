// Behaviour analysis: the ways in which control can leave a statement.
import { fail } from "../../../base/diagnostics.js";
import { type Statement, StatementKind } from "../../shared/tree.js";

export const enum Behavior {
  None = 0,
  Next = 1 << 0,
  Return = 1 << 1,
  Break = 1 << 2,
  Continue = 1 << 3,
}

export const afterSwitch = (cases: Behavior): Behavior =>
  cases & Behavior.Break ? (cases & ~Behavior.Break) | Behavior.Next : cases;

/** `tests` is whether the loop has a condition of its own. */
export function afterLoop(body: Behavior, continuing: Behavior, tests: boolean): Behavior {
  if (body === Behavior.Return && !tests) return body;
  const breaks = tests || (body | continuing) & Behavior.Break;
  return (body & Behavior.Return) | (breaks ? Behavior.Next : Behavior.None);
}

function behaviorOfStatement(statement: Statement): Behavior {
  switch (statement.kind) {
    case StatementKind.Return:
      return Behavior.Return;
    case StatementKind.Break:
      return Behavior.Break;
    case StatementKind.Continue:
      return Behavior.Continue;
    case StatementKind.If:
      return behaviorOf(statement.then) | behaviorOf(statement.otherwise);
    case StatementKind.Switch:
      return afterSwitch(
        statement.cases.reduce((all, { body }) => all | behaviorOf(body), Behavior.None),
      );
    case StatementKind.Loop: {
      const { body, continuing, firstTest, position } = statement;
      const behavior = afterLoop(behaviorOf(body), behaviorOf(continuing), firstTest !== undefined);
      const hint = "it needs a 'break', a 'break if' or a 'return'";
      return behavior || fail("endless-loop", "this loop never ends", position, { hint });
    }
    default:
      return Behavior.Next;
  }
}

/** Fails for a loop with no way out, even one that cannot be reached. */
export function behaviorOf(statements: readonly Statement[]): Behavior {
  let behavior = Behavior.Next;
  for (let i = 0; i < statements.length; i++) {
    const statement = statements[i];
    const own = behaviorOfStatement(statement);
    if (behavior & Behavior.Next) behavior = (behavior & ~Behavior.Next) | own;
  }
  return behavior;
}
