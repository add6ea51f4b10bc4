// Checks an expression, and builds its typed tree.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { Token } from "../../preprocess/tokens.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { placeOf, Typed } from "../state/typed.js";
import { Form, isFloat, isNumeric } from "../state/types.js";
import {
  type ExpressionSyntax,
  type OperatorSyntax,
  Syntax,
  type TemplateArgument,
} from "../syntax/ast.js";
import { Family } from "../syntax/objects.js";
import { writtenCast } from "../values/casts.js";
import { coerce, toNumeric } from "../values/conversions.js";
import { literalOf, number } from "../values/literals.js";
import { binary, choose, stepped, unary } from "../values/operators.js";
import { hasEffects, openPlace, requireWritable, store, update } from "../values/places.js";
import { constantsOf } from "../values/tickets.js";
import { call, overloadedOperator } from "./calls.js";
import { initialValue } from "./initializers.js";
import { valueNamed } from "./names.js";
import { member, subscript } from "./selections.js";
import { resolveType } from "./type-names.js";

function namedAfterMacro(c: Context, value: Typed, position: Position): Typed {
  if (position >= 0 || !c.options.keepsConstants) return value;
  const named = new Typed(
    value.type,
    c.tree.namedAfterMacro(value.node, position, c.diagnostics.sources),
  );
  named.literal = value.literal;
  return named;
}

export function expression(c: Context, syntax: ExpressionSyntax): Typed {
  const { tree, types } = c;
  tree.position = syntax.position;
  switch (syntax.kind) {
    case Syntax.Name:
      return valueNamed(c, syntax);
    case Syntax.Number:
      return namedAfterMacro(c, number(c, syntax.text), syntax.position);
    case Syntax.Boolean:
      return new Typed(types.bool, tree.constant(types.bool.ir, syntax.text === "true"));
    case Syntax.String:
      return new Typed(types.string, tree.sequence([])).with({ text: syntax.text });
    case Syntax.Call:
      return call(c, syntax);
    case Syntax.Member: {
      const object = expression(c, syntax.object);
      tree.position = syntax.position;
      return member(c, object, syntax.name);
    }
    case Syntax.Cast: {
      const type = resolveType(c, syntax.type);
      if (syntax.operand.kind === Syntax.List) {
        return new Typed(type, initialValue(c, syntax.operand, type));
      }
      const operand = expression(c, syntax.operand);
      tree.position = syntax.position;
      return writtenCast(c, operand, type);
    }
    case Syntax.SizeOf:
      return sizeOf(c, syntax.operand);
    case Syntax.List:
      return c.fail("invalid-initializer", "a list in braces can only initialize a variable");
    case Syntax.Assignment:
      return assignment(c, syntax, true);
    default:
      return operation(c, syntax);
  }
}

/** An expression whose value nothing uses. */
export const forEffects = (c: Context, syntax: ExpressionSyntax): Expression =>
  (syntax.kind === Syntax.Assignment ? assignment(c, syntax, false) : expression(c, syntax)).node;

/** The expression never runs, so the functions that it calls need no bodies. */
export function unevaluated(c: Context, syntax: ExpressionSyntax): Typed {
  const { block, isEvaluated } = c;
  Object.assign(c, { block: [], isEvaluated: false });
  try {
    return expression(c, syntax);
  } finally {
    Object.assign(c, { block, isEvaluated });
  }
}

function sizeOf(c: Context, operand: TemplateArgument): Typed {
  const type =
    operand.kind === Syntax.Type ? resolveType(c, operand) : unevaluated(c, operand).type;
  if (type.form > Form.Struct || type.holdsResources) {
    c.fail("invalid-operands", `${type.name} has no size`);
  }
  return new Typed(c.types.uint, c.tree.uint(c.layouts.packed(type).size));
}

function operandIf(c: Context, condition: Typed, truth: boolean, syntax: ExpressionSyntax): Typed {
  const isDead = c.enterArm(condition.node, truth);
  try {
    return expression(c, syntax);
  } finally {
    c.isDead = isDead;
  }
}

function operation(c: Context, syntax: OperatorSyntax<Syntax>): Typed {
  const { kind, operator, spelling, operands } = syntax;
  const first = expression(c, operands[0]);
  if (kind === Syntax.Conditional) {
    const then = operandIf(c, first, true, operands[1]);
    const otherwise = operandIf(c, first, false, operands[2]);
    c.tree.position = syntax.position;
    return choose(c, first, then, otherwise, true);
  }
  let second = first;
  if (operator === Token.AmpersandAmpersand || operator === Token.BarBar)
    second = operandIf(c, first, operator !== Token.BarBar, operands[1]);
  else if (operands.length > 1) second = expression(c, operands[1]);
  c.tree.position = syntax.position;
  if (operator === Token.Comma) {
    return new Typed(second.type, c.tree.sequence([first.node, second.node]));
  }
  if (first.type.form === Form.Struct || second.type.form === Form.Struct) {
    const args =
      kind === Syntax.Unary
        ? [first]
        : [first, kind === Syntax.Postfix ? literalOf(c, 0n) : second];
    const overloaded = overloadedOperator(c, kind === Syntax.Index ? "[]" : spelling, args);
    if (overloaded) return overloaded;
  }
  if (kind === Syntax.Index) return subscript(c, first, second);
  if (kind === Syntax.Binary) return binary(c, operator, spelling, first, second);
  if (operator !== Token.PlusPlus && operator !== Token.MinusMinus) {
    return unary(c, operator, spelling, first);
  }
  return step(c, syntax, first);
}

/** `++` and `--` */
function step(
  c: Context,
  { kind, operator, spelling }: OperatorSyntax<Syntax>,
  place: Typed,
): Typed {
  requireWritable(c, place, "change");
  const isPostfix = kind === Syntax.Postfix;
  const node = update(c, place, (current) => stepped(c, operator, spelling, current), isPostfix);
  return isPostfix ? new Typed(place.type, node) : assigned(c, place, node);
}

/** As in C++, an assignment gives its place, so that `++(++i)` works. */
function assigned(c: Context, place: Typed, node: Expression): Typed {
  const target = place.ways?.target ?? place;
  if (hasEffects(target)) return new Typed(place.type, node);
  return placeOf(place.type, node).with({
    target,
    open: (steps) => {
      steps.run(node);
      return openPlace(c, target, steps);
    },
  });
}

function assignment(c: Context, syntax: OperatorSyntax<Syntax.Assignment>, isUsed: boolean): Typed {
  const { operator, spelling, operands, position } = syntax;
  const place = expression(c, operands[0]);
  const { type } = place;
  const source = operands[1];
  let value =
    source.kind === Syntax.List
      ? new Typed(type, initialValue(c, source, type))
      : expression(c, source);
  c.tree.position = position;
  if (type.form === Form.Struct) {
    const overloaded = overloadedOperator(c, spelling, [place, value]);
    if (overloaded) return overloaded;
    if (value.type.object?.family === Family.Constants) value = constantsOf(c, value);
  }
  requireWritable(c, place);
  if (type.form === Form.RayQuery) c.fail("unsupported-feature", "a RayQuery cannot be copied");
  const node =
    operator === Token.Equal
      ? store(c, place, coerce(c, value, type))
      : compound(c, syntax, place, value);
  return isUsed ? assigned(c, place, node) : new Typed(type, node);
}

function compound(
  c: Context,
  { operator, spelling }: OperatorSyntax<Syntax>,
  place: Typed,
  value: Typed,
): Expression {
  const { type } = place;
  // The right side runs first, and either side may change the other.
  const steps = c.steps();
  const isHeld = hasEffects(value) || (hasEffects(place) && value.node.value === undefined);
  const right = isHeld ? new Typed(value.type, steps.hold(value.node)) : value;
  const node = update(c, place, (current) => {
    const result = binary(c, operator - Token.PlusEqual + Token.Plus, spelling, current, right);
    return type.element === type ? coerce(c, result, type) : toNumeric(c, result, type);
  });
  return steps.finish(node);
}

export function constantInteger(c: Context, syntax: ExpressionSyntax, what: string): number {
  const { type, node } = expression(c, syntax);
  if (!isNumeric(type) || type.size !== 1 || isFloat(type) || node.value === undefined) {
    fail("not-constant", `${what} must be a constant integer`, syntax.position);
  }
  return Number(node.value);
}
