// Checks statements, and appends their typed trees to the current block.
import { fail } from "../../../base/diagnostics.js";
import { LoopControl, SelectionControl } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  type Hints,
  type Statement,
  StatementKind,
  type SwitchCase,
} from "../../shared/tree.js";
import type { Context, Frame } from "../state/context.js";
import { Scope } from "../state/scope.js";
import type { Typed } from "../state/typed.js";
import { isFloat, isInteger, isNumeric } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import {
  type Attribute,
  type ExpressionSyntax,
  type IfSyntax,
  type LoopSyntax,
  type StatementSyntax,
  type SwitchSyntax,
  Syntax,
  ValueStatement,
  type VariablesSyntax,
} from "../syntax/ast.js";
import { toCondition, toNumeric } from "../values/conversions.js";
import { checkAttributes } from "./attributes.js";
import { declare } from "./declarations.js";
import { expression, forEffects } from "./expressions.js";
import { initialValue } from "./initializers.js";

const HINTS: Record<string, number | undefined> = {
  unroll: LoopControl.Unroll,
  loop: LoopControl.DontUnroll,
  fastopt: LoopControl.DontUnroll,
};
const BRANCH_HINTS: Record<string, number | undefined> = {
  flatten: SelectionControl.Flatten,
  branch: SelectionControl.DontFlatten,
};
const NO_HINTS: Hints = [];

function hintsOf(c: Context, attributes: readonly Attribute[], table: typeof HINTS): Hints {
  if (attributes.length === 0) return NO_HINTS;
  checkAttributes(c, attributes);
  const known = attributes.find(({ name }) => Object.hasOwn(table, name));
  return known ? [table[known.name] as number] : NO_HINTS;
}

function attempt(c: Context, syntax: StatementSyntax): void {
  const { scope, block, isDead } = c;
  try {
    statement(c, syntax);
  } catch (caught) {
    c.scope = scope;
    c.block = block;
    c.isDead = isDead;
    c.recover(caught);
  }
}

/** A statement in a scope and a block of its own. */
function nested(
  c: Context,
  syntax: StatementSyntax | undefined,
  block: Statement[] = [],
): Statement[] {
  if (!syntax) return block;
  const outer = c.block;
  c.block = block;
  c.scope = new Scope(c.scope);
  if (syntax.kind !== Syntax.Block) attempt(c, syntax);
  else for (const inner of syntax.body) attempt(c, inner);
  c.scope = c.scope.parent as Scope;
  c.block = outer;
  return block;
}

function tested(c: Context, syntax: ExpressionSyntax | VariablesSyntax): Typed {
  if (syntax.kind !== Syntax.Variables) return expression(c, syntax);
  declare(c, syntax);
  const name = syntax.declarators[0]?.name ?? c.fail("syntax-error", "expected a condition");
  return expression(c, name);
}

/** An error in it does not hide those in the statements under it. */
function condition(c: Context, syntax: ExpressionSyntax | VariablesSyntax): Expression {
  try {
    return toCondition(c, tested(c, syntax));
  } catch (caught) {
    c.recover(caught);
    return c.tree.constant(c.types.bool.ir, false);
  }
}

function arm(
  c: Context,
  test: Expression,
  truth: boolean,
  syntax: StatementSyntax | undefined,
): Statement[] {
  const isDead = c.enterArm(test, truth);
  const block = nested(c, syntax);
  c.isDead = isDead;
  return block;
}

function ifStatement(c: Context, syntax: IfSyntax): void {
  c.scope = new Scope(c.scope);
  const hints = hintsOf(c, syntax.attributes, BRANCH_HINTS);
  const test = condition(c, syntax.condition);
  c.block.push({
    kind: StatementKind.If,
    hints,
    condition: test,
    then: arm(c, test, true, syntax.then),
    otherwise: arm(c, test, false, syntax.otherwise),
    position: syntax.position,
  });
  c.scope = c.scope.parent as Scope;
}

function loop(c: Context, frame: Frame, syntax: LoopSyntax): void {
  const { position, testsLast } = syntax;
  const hints = hintsOf(c, syntax.attributes, HINTS);
  c.scope = new Scope(c.scope);
  if (syntax.start) attempt(c, syntax.start);
  // Before HLSL 2021, what a `for` declares lasts to the end of the block around it.
  if (c.options.edition < 2021) c.scope.shareWithParent();
  const body: Statement[] = [];
  let test: Expression | undefined;
  if (syntax.condition?.kind === Syntax.Variables) {
    const declaration = syntax.condition;
    c.into(body, () => {
      const otherwise: Statement[] = [{ kind: StatementKind.Break, position }];
      const goesOn = condition(c, declaration);
      body.push({
        kind: StatementKind.If,
        condition: goesOn,
        then: [],
        otherwise,
        hints: NO_HINTS,
        position,
      });
    });
  } else if (syntax.condition) {
    test = condition(c, syntax.condition);
  }
  const continuing: Statement[] = [];
  if (syntax.step)
    nested(c, new ValueStatement(Syntax.Expression, position, syntax.step), continuing);
  frame.loops++;
  nested(c, syntax.body, body);
  frame.loops--;
  const [firstTest, lastTest] = testsLast ? [undefined, test] : [test, undefined];
  c.block.push({
    kind: StatementKind.Loop,
    firstTest,
    lastTest,
    body,
    continuing,
    hints,
    position,
  });
  c.scope = c.scope.parent as Scope;
}

/** A variable of one case can be used in the next, so it is declared ahead of the switch. */
function hoistDeclarations(c: Context, body: Statement[]): void {
  const statements = body.splice(0);
  for (const each of statements) {
    if (each.kind !== StatementKind.Declare || each.variable.value !== undefined) {
      if (each.kind !== StatementKind.Declare) body.push(each);
      continue;
    }
    const { variable, initializer, position } = each;
    c.block.push({ ...each, initializer: undefined });
    if (!initializer) continue;
    const expression = c.tree.assign(c.tree.variable(variable), initializer);
    body.push({ kind: StatementKind.Evaluate, expression, position });
  }
}

/** Opens the braces around labels, which C allows: `case 0: { case 1: ... }`. */
function withLabelsExposed(
  body: readonly StatementSyntax[],
  into: StatementSyntax[] = [],
): StatementSyntax[] {
  for (const syntax of body) {
    if (syntax.kind === Syntax.Block && holdsLabel(syntax)) withLabelsExposed(syntax.body, into);
    else into.push(syntax);
  }
  return into;
}

const holdsLabel = (syntax: StatementSyntax): boolean =>
  syntax.kind === Syntax.Case || (syntax.kind === Syntax.Block && syntax.body.some(holdsLabel));

function switchStatement(c: Context, frame: Frame, syntax: SwitchSyntax): void {
  const { position } = syntax;
  const hints = hintsOf(c, syntax.attributes, BRANCH_HINTS);
  c.scope = new Scope(c.scope);
  const value = tested(c, syntax.selector);
  if (!isNumeric(value.type) || value.type.size !== 1) {
    c.fail("type-mismatch", `a switch needs an integer, not ${value.type.name}`);
  }
  const type = isInteger(value.type) ? value.type.scalar : c.types.int;
  const selector = toNumeric(c, value, type);
  const cases: SwitchCase[] = [];
  const labels = new Set<unknown>();
  const outer = c.block;
  const sharing: SwitchCase[] = [];

  function label(syntax: Extract<StatementSyntax, { kind: Syntax.Case }>): void {
    let current = cases.at(-1);
    if (!current || current.body.length > 0) {
      current = {
        values: [],
        isDefault: false,
        body: [],
        fallsThrough: true,
        position: syntax.position,
      };
      cases.push(current);
    }
    c.block = current.body;
    const given = syntax.value && expression(c, syntax.value);
    if (given && (given.type.size !== 1 || isFloat(given.type) || given.node.value === undefined)) {
      c.fail("not-constant", "a case needs a constant integer");
    }
    const constant = given && toNumeric(c, given, type);
    if (labels.has(constant?.value)) {
      const what = constant ? `case ${constant.value}` : "a default";
      fail("duplicate-case", `this switch already has ${what}`, syntax.position);
    }
    labels.add(constant?.value);
    if (constant) current.values.push(constant);
    else current.isDefault = true;
  }

  // Nothing before the first label runs, but its variables exist.
  const unreachable: Statement[] = (c.block = []);
  frame.switches++;
  for (const inner of withLabelsExposed(syntax.body)) {
    if (inner.kind === Syntax.Variables && cases.length > 0) sharing.push(cases[cases.length - 1]);
    try {
      if (inner.kind === Syntax.Case) label(inner);
      else attempt(c, inner);
    } catch (caught) {
      c.recover(caught);
    }
  }
  frame.switches--;
  c.block = outer;
  hoistDeclarations(c, unreachable);
  for (const each of new Set(sharing)) if (each !== cases.at(-1)) hoistDeclarations(c, each.body);
  c.block.push({ kind: StatementKind.Switch, selector, cases, hints, position });
  c.scope = c.scope.parent as Scope;
}

function returned(
  c: Context,
  { result, name }: UserFunction,
  syntax: ExpressionSyntax | undefined,
): Expression | undefined {
  if (result !== c.types.void) {
    if (!syntax) c.fail("invalid-return", `'${name}' must return ${result.name}`);
    return initialValue(c, syntax, result);
  }
  const value = syntax && expression(c, syntax);
  if (value && value.type !== result) c.fail("invalid-return", `'${name}' returns no value`);
  if (value) c.evaluate(value.node);
  return undefined;
}

function statement(c: Context, syntax: StatementSyntax): void {
  const frame = c.frame as Frame;
  const { position } = syntax;
  c.tree.position = position;
  switch (syntax.kind) {
    case Syntax.Expression:
      return c.evaluate(forEffects(c, syntax.value));
    case Syntax.Block:
      nested(c, syntax, c.block);
      return;
    case Syntax.If:
      return ifStatement(c, syntax);
    case Syntax.Loop:
      return loop(c, frame, syntax);
    case Syntax.Switch:
      return switchStatement(c, frame, syntax);
    case Syntax.Case:
      return c.fail("misplaced-jump", "a case label must stand directly in a switch");
    case Syntax.Break:
      if (frame.loops + frame.switches === 0)
        c.fail("misplaced-jump", "'break' is outside any loop or switch");
      c.block.push({ kind: StatementKind.Break, position });
      return;
    case Syntax.Continue:
      if (frame.loops === 0) c.fail("misplaced-jump", "'continue' is outside any loop");
      c.block.push({ kind: StatementKind.Continue, position });
      return;
    case Syntax.Discard:
      frame.returns = true;
      return c.evaluate(c.stage.discard());
    case Syntax.Return: {
      frame.returns = true;
      const value = returned(c, frame.fn, syntax.value);
      c.block.push({ kind: StatementKind.Return, value, position });
      return;
    }
    default:
      return declare(c, syntax);
  }
}

export function checkBody(c: Context, { syntax, result, name }: UserFunction): void {
  if (!syntax.body) return;
  for (const each of syntax.body) attempt(c, each);
  if (result === c.types.void || c.hasErrors || (c.frame as Frame).returns) return;
  fail("missing-return", `'${name}' never returns its ${result.name}`, syntax.end);
}
