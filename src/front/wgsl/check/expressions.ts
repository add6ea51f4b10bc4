// Checks the parts of an expression in order, and hands them to values/ to be put together.
import { fail } from "../../../base/diagnostics.js";
import { VOID } from "../../../ir/types.js";
import { MAX_EXPRESSION_DEPTH } from "../../shared/limits.js";
import type { Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { declaredHere, describe, Meaning, Operand, Phase, Use } from "../state/model.js";
import { Form, type Term } from "../syntax/ast.js";
import { Token } from "../syntax/tokens.js";
import { Space } from "../types/spaces.js";
import { load } from "../values/index.js";
import { checkLiteral } from "../values/literals.js";
import { applyOperator, applyUnary, decides, shortCircuit } from "../values/operators.js";
import {
  addressOf,
  dereference,
  selectable,
  selectElement,
  selectMember,
} from "../values/selections.js";
import { checkCall } from "./calls.js";
import { misused } from "./misuse.js";
import { resolve } from "./names.js";

/** It may give a reference, or the nothing of a call without a result. */
export function checkExpression(cx: Checker, term: Term): Operand {
  switch (term.form) {
    case Form.Literal:
      return checkLiteral(cx, term);
    case Form.Name:
      return checkName(cx, term);
    case Form.Call:
      return checkCall(cx, term);
    case Form.Binary:
      return checkBinary(cx, term);
    case Form.Index:
      return selectElement(cx, checkBase(cx, term), checkValue(cx, term.operands[1]), term);
    case Form.Member:
      return selectMember(cx, checkBase(cx, term), term);
    case Form.Unary:
      return checkUnary(cx, term);
  }
}

export function checkValue(cx: Checker, term: Term): Operand {
  const operand = checkExpression(cx, term);
  if (operand.type === VOID) fail("type-mismatch", `'${term.text}' gives no value`, term.position);
  return load(cx, operand);
}

function checkName(cx: Checker, term: Term): Operand {
  const { position } = term;
  const binding = resolve(cx, term);
  if (!binding || binding.meaning < Meaning.Const) return misused(cx, term, "a value");
  const { meaning, type, space } = binding;
  if (meaning === Meaning.Var && space !== Space.Function) {
    if (!cx.fn) {
      const message = `${describe(binding)} can be used only in a function`;
      fail("not-constant", message, position, { notes: [declaredHere(binding)] });
    }
    cx.use(binding, Use.Mention, position);
  }
  const node = binding.expression ?? cx.at(position).variable(binding.variable as Variable);
  const phase =
    meaning === Meaning.Const
      ? Phase.Const
      : meaning === Meaning.Override
        ? Phase.Override
        : Phase.Runtime;
  const operand = new Operand(type, node, phase, position);
  operand.root = binding.root;
  operand.isReference = meaning === Meaning.Var && space !== Space.Handle;
  operand.source = binding;
  return operand;
}

const checkBase = (cx: Checker, term: Term): Operand =>
  selectable(cx, checkExpression(cx, term.operands[0]), term);

function checkUnary(cx: Checker, term: Term): Operand {
  const { operator, operands } = term;
  if (operator === Token.And) return addressOf(cx, checkExpression(cx, operands[0]), term);
  const operand = checkValue(cx, operands[0]);
  return operator === Token.Star ? dereference(operand, term) : applyUnary(cx, term, operand);
}

/** A long chain such as `a + b + c + ...` leans left, so it is checked by a loop. */
function checkBinary(cx: Checker, term: Term): Operand {
  if (term.operands[0].form !== Form.Binary)
    return extend(cx, checkValue(cx, term.operands[0]), term);
  const chain: Term[] = [];
  for (; term.form === Form.Binary; term = term.operands[0]) chain.push(term);
  if (chain.length > MAX_EXPRESSION_DEPTH) {
    const message = `this expression is more than ${MAX_EXPRESSION_DEPTH} operations deep`;
    fail("limit-exceeded", message, term.position, { hint: "split it into several statements" });
  }
  let result = checkValue(cx, term);
  for (let i = chain.length - 1; i >= 0; i--) result = extend(cx, result, chain[i]);
  return result;
}

function extend(cx: Checker, left: Operand, { operator, operands, position }: Term): Operand {
  if (operator !== Token.AndAnd && operator !== Token.OrOr)
    return applyOperator(cx, operator, left, checkValue(cx, operands[1]), position);
  const { skippedFrom } = cx;
  if (decides(operator, left) && left.phase < skippedFrom) cx.skippedFrom = left.phase;
  const right = checkValue(cx, operands[1]);
  cx.skippedFrom = skippedFrom;
  return shortCircuit(cx, operator, left, right, position);
}

/** The value of a const-expression. `what` is as in "a case's selector". */
export function checkConstant(cx: Checker, term: Term, what: string): Operand {
  const operand = checkValue(cx, term);
  if (operand.phase === Phase.Const) return operand;
  const hint =
    operand.phase === Phase.Override
      ? "an 'override' is not known until a pipeline is made"
      : undefined;
  return fail("not-constant", `${what} must be a constant expression`, operand.position, { hint });
}
