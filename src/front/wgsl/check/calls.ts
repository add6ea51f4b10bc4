// Calls of built-in functions, of types, and of the user's functions.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { Kinds, TypeKind } from "../../../ir/types.js";
import { isSelection, type Variable } from "../../shared/tree.js";
import type { Builtin, Template } from "../builtins/builtin.js";
import { builtins, callBuiltin } from "../builtins/index.js";
import type { Checker } from "../state/index.js";
import {
  type Binding,
  declaredHere,
  Meaning,
  Operand,
  Phase,
  type UserFunction,
} from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { expectTemplates } from "../syntax/words.js";
import { typeGenerators } from "../types/generators.js";
import { lengthOf, narrows } from "../values/buffers.js";
import { construct, inferType } from "../values/constructors.js";
import { coerce } from "../values/index.js";
import { checkValue } from "./expressions.js";
import { misused } from "./misuse.js";
import { resolve } from "./names.js";
import { checkType, predeclaredType } from "./type-expressions.js";

const checkArguments = (cx: Checker, { operands }: Term): Operand[] =>
  mapped(operands, (operand) => checkValue(cx, operand));

function checkTemplate(cx: Checker, { facts }: Builtin, term: Term): Template | undefined {
  expectTemplates(term, facts.takesTemplate ? 1 : 0);
  const argument = term.templates.at(0);
  return argument && { type: checkType(cx, argument), position: argument.position };
}

/** `isStatement` is for a call whose result is dropped. */
export function checkCall(cx: Checker, term: Term, isStatement = false): Operand {
  const { text, templates, position } = term;
  const binding = resolve(cx, term);
  const builtin = binding ? undefined : builtins().get(text);
  const mustUse = binding?.fn ? binding.fn.mustUse : !builtin?.facts.mayIgnoreResult;

  let result: Operand;
  if (builtin) {
    result = callBuiltin(
      cx,
      builtin,
      term,
      checkArguments(cx, term),
      checkTemplate(cx, builtin, term),
    );
  } else if (binding?.fn) {
    result = callFunction(cx, binding, term);
  } else {
    const generator = binding || templates.length > 0 ? undefined : typeGenerators().get(text);
    if (generator && generator.kind & Kinds.Composite) {
      const args = checkArguments(cx, term);
      result = construct(cx, inferType(cx, term, generator, args), args, position);
    } else {
      const type = binding
        ? binding.meaning === Meaning.Type && binding.type
        : predeclaredType(cx, term);
      if (!type) misused(cx, term, "a function or a type");
      result = construct(cx, type, checkArguments(cx, term), position);
    }
  }
  if (isStatement && mustUse) {
    const hint = "to drop it, write '_ =' in front";
    fail("unused-result", `the result of '${text}' must be used`, position, { hint });
  }
  return result;
}

function callFunction(cx: Checker, binding: Binding, term: Term): Operand {
  const { text, position } = term;
  const callee = binding.fn as UserFunction;
  const { parameters, definition } = callee;
  const refuse = (code: string, message: string): never =>
    fail(code, message, position, { notes: [declaredHere(binding)] });
  if (!cx.fn) return refuse("not-constant", `'${text}' can be called only in a function`);
  const args = checkArguments(cx, term);
  // Even a wrong call counts, since a recursion that nobody meant is often why it is wrong.
  cx.fn.calls.push({ caller: cx.fn, callee, args, position });
  if (callee.stage) refuse("invalid-call", `'${text}' is an entry point, and cannot be called`);
  if (args.length !== parameters.length) {
    const plural = parameters.length === 1 ? "" : "s";
    refuse(
      "invalid-call",
      `'${text}' takes ${parameters.length} argument${plural}, not ${args.length}`,
    );
  }

  const nodes = mapped(args, (arg, i) => {
    const { name, type } = parameters[i];
    if (arg.type !== type && !narrows(cx, arg.type, type))
      return coerce(cx, arg, type, `the argument '${name}' of '${text}'`);
    if (type.kind === TypeKind.Pointer) passPointer(cx, arg);
    return arg.node;
  });
  parameters.forEach(({ bufferLength }, i) => bufferLength && nodes.push(lengthOf(cx, args[i])));
  return new Operand(
    definition.result,
    cx.at(position).call(definition, nodes),
    Phase.Runtime,
    position,
  );
}

function passPointer(cx: Checker, { node, root, position }: Operand): void {
  const { variable, expression } = root as Binding;
  (variable as Variable).isWritten = true;
  if (isSelection(node) && node !== expression) {
    cx.needFeature(
      "unrestricted_pointer_parameters",
      "passing a pointer to a part of a variable",
      position,
    );
  }
}
