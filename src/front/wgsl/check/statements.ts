// Function bodies. An error ends only its own statement, so that one compile reports many.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { BOOL, I32, type Type, TypeKind, U32, VOID } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  type Hints,
  type Statement,
  StatementKind,
  type SwitchCase,
} from "../../shared/tree.js";
import { Behavior, behaviorOf } from "../analysis/behavior.js";
import type { Checker } from "../state/index.js";
import { Binding, Meaning, type UserFunction } from "../state/model.js";
import {
  type Assertion,
  type Attributes,
  type Block,
  type For,
  type If,
  type Loop,
  type StatementSyntax,
  type Switch,
  Syntax,
  type Term,
  type ValueDeclaration,
} from "../syntax/ast.js";
import { typeName } from "../types/index.js";
import { coerce } from "../values/index.js";
import { checkAssignment } from "./assignments.js";
import { applyFilters, checkAttributes, Site } from "./attributes.js";
import { checkCall } from "./calls.js";
import { hoistForContinuing } from "./continuing.js";
import { checkConst } from "./declarations.js";
import { checkConstant, checkValue } from "./expressions.js";
import { checkLet, checkLocalVar } from "./locals.js";

const NO_HINTS: Hints = [];
/** SPIR-V's limit. */
const MAX_SELECTORS = 16383;

/** What a `break` or a `continue` would go to. */
interface Surroundings {
  readonly canBreak: boolean;
  readonly loop: { firstContinue: Position } | undefined;
  /** At any depth, since not even an inner loop may `return` from there. */
  readonly isInContinuing: boolean;
}

export function checkAssertion(cx: Checker, { condition, position }: Assertion): void {
  const what = "the condition of 'const_assert'";
  if (coerce(cx, checkConstant(cx, condition, what), BOOL, what).value) return;
  fail("failed-assertion", "this 'const_assert' is false", position);
}

class BodyChecker {
  private around: Surroundings = { canBreak: false, loop: undefined, isInContinuing: false };

  constructor(
    private readonly cx: Checker,
    private readonly result: Type,
  ) {}

  /** In the current scope. */
  statements(list: readonly StatementSyntax[], out: Statement[]): void {
    const { cx, around } = this;
    const { depth, severities } = cx;
    for (const syntax of list) {
      try {
        this.statement(syntax, out);
      } catch (caught) {
        cx.report(caught);
        cx.leaveScopes(depth);
        this.around = around;
      }
      cx.severities = severities;
    }
  }

  /** Its filters hold until the end of the statement that is being checked. */
  filter(attributes: Attributes): void {
    if (attributes.length === 0) return;
    checkAttributes(attributes, Site.Statement, "a statement");
    this.cx.severities = applyFilters(this.cx, this.cx.severities, attributes);
  }

  /** `finish` runs last, in the block's scope. */
  private block(
    { attributes, statements }: Block,
    out: Statement[] = [],
    finish?: () => void,
  ): Statement[] {
    const { cx } = this;
    const { depth, severities } = cx;
    this.filter(attributes);
    cx.enterScope();
    this.statements(statements, out);
    finish?.();
    cx.leaveScopes(depth);
    cx.severities = severities;
    return out;
  }

  private statement(syntax: StatementSyntax, out: Statement[]): unknown {
    const { cx } = this;
    const { position } = syntax;
    switch (syntax.kind) {
      case Syntax.Assign:
        return evaluate(checkAssignment(cx, syntax), position, out);
      case Syntax.Call:
        return evaluate(checkCall(cx, syntax.call, true).node, position, out);
      case Syntax.Discard:
        cx.restrict("'discard'", ["fragment"], position);
        return evaluate(
          cx.at(position).operation(Op.DemoteToHelperInvocation, VOID, []),
          position,
          out,
        );
      case Syntax.Assert:
        return checkAssertion(cx, syntax);
      case Syntax.Block:
        return this.block(syntax, out);
      case Syntax.If:
        return out.push(this.if(syntax));
      case Syntax.Switch:
        return out.push(this.switch(syntax));
      case Syntax.Loop:
        return this.loop(syntax, out);
      case Syntax.For:
        return this.for(syntax, out);
      case Syntax.Return:
        return out.push(this.return(syntax.value, position));
      case Syntax.Break:
        return out.push(this.break(position));
      case Syntax.Continue:
        return out.push(this.continue(position));
      default:
        return this.declare(syntax, out);
    }
  }

  private declare(syntax: ValueDeclaration, out: Statement[]): void {
    const { cx } = this;
    const binding = new Binding(Meaning.Broken, syntax.name, syntax.position);
    try {
      if (syntax.kind === Syntax.Const) checkConst(cx, binding, syntax);
      else if (syntax.kind === Syntax.Let) checkLet(cx, binding, syntax, out);
      else
        checkLocalVar(cx, binding, syntax, out, !!this.around.loop || this.around.isInContinuing);
    } finally {
      cx.declareLocal(binding);
    }
  }

  /** A wrong condition does not keep the statements under it from being checked. */
  private condition(term: Term): Expression {
    const { cx } = this;
    try {
      return coerce(cx, checkValue(cx, term), BOOL, "a condition");
    } catch (caught) {
      cx.report(caught);
      return cx.tree.constant(BOOL, false);
    }
  }

  private if(syntax: If): Statement {
    const { attributes, otherwise: rest, position } = syntax;
    this.filter(attributes);
    const condition = this.condition(syntax.condition);
    const then = this.block(syntax.then);
    const otherwise = !rest ? [] : rest.kind === Syntax.If ? [this.if(rest)] : this.block(rest);
    return { kind: StatementKind.If, condition, then, otherwise, hints: NO_HINTS, position };
  }

  private switch(syntax: Switch): Statement {
    const { cx, around } = this;
    const { clauses, position } = syntax;
    this.filter(syntax.attributes);
    const selected = checkValue(cx, syntax.selector);
    if (selected.type.kind !== TypeKind.Int) {
      const message = `a selector must be i32 or u32, not ${typeName(selected.type)}`;
      fail("type-mismatch", message, selected.position);
    }
    const defaults = clauses.flatMap((clause) => clause.defaults);
    if (defaults.length !== 1) {
      fail("invalid-switch", "a 'switch' needs exactly one 'default'", defaults[1] ?? position);
    }
    this.filter(syntax.bodyAttributes);
    const labels = clauses.map(({ selectors }) =>
      selectors.map((term) => checkConstant(cx, term, "a case")),
    );
    const type =
      [selected, ...labels.flat()].find((each) => each.type === I32 || each.type === U32)?.type ??
      I32;
    const selector = coerce(cx, selected, type, "the selector");

    const seen = new Map<unknown, Position>();
    this.around = { ...around, canBreak: true };
    const cases = clauses.map((clause, i): SwitchCase => {
      const values = labels[i].map((label) => {
        const value = coerce(cx, label, type, "a case");
        const first = seen.get(value.value);
        if (first) {
          const notes = [{ message: "it is first here", position: first }];
          fail("invalid-switch", `the case ${value.value} is there twice`, label.position, {
            notes,
          });
        }
        seen.set(value.value, label.position);
        return value;
      });
      const isDefault = clause.defaults.length > 0;
      return {
        values,
        isDefault,
        body: this.block(clause.body),
        fallsThrough: false,
        position: clause.position,
      };
    });
    this.around = around;
    if (seen.size > MAX_SELECTORS) {
      fail("limit-exceeded", `a 'switch' can have at most ${MAX_SELECTORS} cases`, position);
    }
    return { kind: StatementKind.Switch, selector, cases, hints: NO_HINTS, position };
  }

  private loop(syntax: Loop, out: Statement[]): void {
    const { cx, around } = this;
    const { breakIf, position } = syntax;
    const loop = { firstContinue: NOWHERE };
    const continuing: Statement[] = [];
    const checkBreakIf = (): void => {
      if (!breakIf) return;
      const condition = this.condition(breakIf);
      const at = breakIf.position;
      const then: Statement[] = [{ kind: StatementKind.Break, position: at }];
      continuing.push({
        kind: StatementKind.If,
        condition,
        then,
        otherwise: [],
        hints: NO_HINTS,
        position: at,
      });
    };
    const checkContinuing = (): void => {
      if (!syntax.continuing) return;
      if (loop.firstContinue) cx.markSkipped(loop.firstContinue);
      this.around = { canBreak: false, loop: undefined, isInContinuing: true };
      this.block(syntax.continuing, continuing, checkBreakIf);
    };

    this.filter(syntax.attributes);
    this.around = { ...around, canBreak: true, loop };
    let body = this.block(syntax.body, [], checkContinuing);
    this.around = around;
    if (continuing.length > 0) body = hoistForContinuing(cx, body, continuing, out);
    out.push(loopOf(undefined, body, continuing, position));
  }

  private for(syntax: For, out: Statement[]): void {
    const { cx, around } = this;
    const { depth } = cx;
    this.filter(syntax.attributes);
    cx.enterScope();
    if (syntax.initializer) this.statements([syntax.initializer], out);
    const test = syntax.condition && this.condition(syntax.condition);
    const continuing: Statement[] = [];
    if (syntax.update) this.statements([syntax.update], continuing);
    this.around = { ...around, canBreak: true, loop: { firstContinue: NOWHERE } };
    out.push(loopOf(test, this.block(syntax.body), continuing, syntax.position));
    this.around = around;
    cx.leaveScopes(depth);
  }

  private return(term: Term | undefined, position: Position): Statement {
    const { cx, result } = this;
    if (this.around.isInContinuing)
      fail("invalid-jump", "cannot return from a 'continuing' block", position);
    if (!term && result !== VOID) {
      fail("type-mismatch", `this function must return ${typeName(result)}`, position);
    }
    const operand = term && checkValue(cx, term);
    if (operand && result === VOID) {
      const hint = `to return this, declare it with '-> ${typeName(cx.types.concrete(operand.type))}'`;
      fail("type-mismatch", "this function returns no value", position, { hint });
    }
    return {
      kind: StatementKind.Return,
      value: operand && coerce(cx, operand, result, "the returned value"),
      position,
    };
  }

  private break(position: Position): Statement {
    const { canBreak, isInContinuing } = this.around;
    if (canBreak) return { kind: StatementKind.Break, position };
    if (!isInContinuing) fail("invalid-jump", "'break' must be in a loop or a 'switch'", position);
    const hint = "end the block with 'break if'";
    return fail("invalid-jump", "'break' cannot leave a 'continuing' block", position, { hint });
  }

  private continue(position: Position): Statement {
    const { loop, isInContinuing } = this.around;
    if (!loop) {
      const where = isInContinuing ? "cannot be in a 'continuing' block" : "must be in a loop";
      fail("invalid-jump", `'continue' ${where}`, position);
    }
    loop.firstContinue ||= position;
    return { kind: StatementKind.Continue, position };
  }
}

function evaluate(expression: Expression | undefined, position: Position, out: Statement[]): void {
  if (expression) out.push({ kind: StatementKind.Evaluate, expression, position });
}

function loopOf(
  firstTest: Expression | undefined,
  body: Statement[],
  continuing: Statement[],
  position: Position,
): Statement {
  return {
    kind: StatementKind.Loop,
    firstTest,
    lastTest: undefined,
    body,
    continuing,
    hints: NO_HINTS,
    position,
  };
}

export function checkBody(cx: Checker, fn: UserFunction): void {
  const { syntax, definition } = fn;
  const { failures } = cx;
  cx.fn = fn;
  cx.severities = fn.severities;
  cx.enterScope();
  for (const parameter of fn.parameters) cx.declareLocal(parameter);
  const checker = new BodyChecker(cx, definition.result);
  cx.attempt(() => checker.filter(syntax.body.attributes));
  checker.statements(syntax.body.statements, definition.body);
  cx.leaveScopes(0);
  cx.fn = undefined;

  // A statement that had an error is missing from the tree, and may have been a way out.
  if (cx.failures > failures || cx.suspects) return;
  if (behaviorOf(definition.body) & Behavior.Next && definition.result !== VOID) {
    const message = `'${syntax.name}' can reach its end without returning ${typeName(definition.result)}`;
    const notes = [{ message: `'${syntax.name}' is declared here`, position: syntax.position }];
    fail("missing-return", message, syntax.body.end, { notes });
  }
}
