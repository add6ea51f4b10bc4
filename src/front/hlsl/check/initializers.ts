// Initializers, which may be lists in braces.
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { Typed } from "../state/typed.js";
import type { HlslType } from "../state/types.js";
import { type ExpressionSyntax, type ListSyntax, Syntax } from "../syntax/ast.js";
import { coerce } from "../values/conversions.js";
import { fromItems } from "../values/regroup.js";
import { expression } from "./expressions.js";

/** Inner braces mean nothing in HLSL. */
export function listItems(c: Context, list: ListSyntax, items: Typed[] = []): Typed[] {
  for (const item of list.items) {
    if (item.kind === Syntax.List) listItems(c, item, items);
    else items.push(expression(c, item));
  }
  c.tree.position = list.position;
  return items;
}

/** An expression or a list, as a value of `type`. */
export function initialValue(c: Context, syntax: ExpressionSyntax, type: HlslType): Expression {
  if (syntax.kind === Syntax.List) return fromItems(c, listItems(c, syntax), type);
  return coerce(c, expression(c, syntax), type);
}
