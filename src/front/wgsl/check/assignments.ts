import { fail } from "../../../base/diagnostics.js";
import { TypeKind } from "../../../ir/types.js";
import { type Expression, Kind, Precision } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import {
  type Binding,
  declaredHere,
  describe,
  Meaning,
  Operand,
  Phase,
  Use,
} from "../state/model.js";
import type { Assignment, Term } from "../syntax/ast.js";
import { ASSIGNMENT_OFFSET, spellingOf, Token } from "../syntax/tokens.js";
import { isAtomic, typeName } from "../types/index.js";
import { Space, SPACES } from "../types/spaces.js";
import { access, coerce } from "../values/index.js";
import { applyOperator } from "../values/operators.js";
import { checkExpression, checkValue } from "./expressions.js";

function refuseValue({ type, source, position }: Operand): never {
  if (type.kind === TypeKind.Pointer) {
    fail("not-assignable", "cannot assign to a pointer", position, {
      hint: "dereference it with '*'",
    });
  }
  if (!source)
    fail("not-assignable", `cannot assign to a value of type ${typeName(type)}`, position);
  const hints: Partial<Record<Meaning, string>> = {
    [Meaning.Let]: "declare it with 'var'",
    [Meaning.Parameter]: "copy it into a 'var', or pass a pointer",
  };
  return fail("not-assignable", `cannot assign to ${describe(source)}`, position, {
    hint: hints[source.meaning],
    notes: [declaredHere(source)],
  });
}

function checkTarget(cx: Checker, term: Term): Operand {
  const target = checkExpression(cx, term);
  const { type, node, position } = target;
  if (!target.isReference) refuseValue(target);
  const root = target.root as Binding;
  if (!SPACES[root.space].isWritable) {
    const hint =
      root.space === Space.ReadOnlyStorage ? "give it the access mode 'read_write'" : undefined;
    const message = `cannot write to '${root.name}', which is read-only`;
    fail("not-assignable", message, position, { hint, notes: [declaredHere(root)] });
  }
  if (!cx.types.isConstructible(type)) {
    const hint = isAtomic(type) ? "use atomicStore" : undefined;
    fail("not-assignable", `cannot assign to the whole of ${typeName(type)}`, position, { hint });
  }
  if (target.isSwizzled) {
    cx.needFeature("swizzle_assignment", "assigning to several components", position);
    if (node.kind === Kind.Swizzle && new Set(node.components).size < node.components.length) {
      fail("not-assignable", "cannot assign to a swizzle that repeats a component", term.position);
    }
  }
  access(cx, target, Use.Write);
  return target;
}

/** `_ = e` is still computed: it counts as a use, and for uniformity. */
function checkPhony(cx: Checker, term: Term): Expression | undefined {
  const { type, node } = checkValue(cx, term);
  if (node.value !== undefined) return undefined;
  return type.kind === TypeKind.Pointer ? cx.at(term.position).address(node) : node;
}

export function checkAssignment(cx: Checker, syntax: Assignment): Expression | undefined {
  const { operator, position } = syntax;
  if (!syntax.target) return checkPhony(cx, syntax.value as Term);
  const target = checkTarget(cx, syntax.target);
  const { type, node: place } = target;
  if (!syntax.value && type.kind !== TypeKind.Int) {
    const message = `'${spellingOf(operator)}' takes an i32 or a u32, not ${typeName(type)}`;
    fail("invalid-operand", message, position);
  }
  let value = syntax.value
    ? checkValue(cx, syntax.value)
    : new Operand(type, cx.at(position).constant(type, 1), Phase.Const, position);
  if (operator !== Token.Assign) {
    access(cx, target, Use.Read);
    const step = operator === Token.PlusPlus ? Token.Plus : Token.Minus;
    const current = new Operand(
      type,
      cx.at(position).current(type, Precision.None),
      Phase.Runtime,
      target.position,
    );
    value = applyOperator(
      cx,
      syntax.value ? operator - ASSIGNMENT_OFFSET : step,
      current,
      value,
      position,
    );
  }
  const node = coerce(cx, value, type, "the assigned value");
  return cx.at(position).assign(place, node);
}
