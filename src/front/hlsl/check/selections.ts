// What follows a dot or stands between brackets.
import { didYouMean } from "../../../base/suggest.js";
import { objectMember, objectSubscript } from "../intrinsics/methods.js";
import { CONSEQUENCE, type Context } from "../state/context.js";
import { Entity } from "../state/scope.js";
import { Typed } from "../state/typed.js";
import { Form, isArray, isNumeric } from "../state/types.js";
import type { NameSyntax } from "../syntax/ast.js";
import { Family } from "../syntax/objects.js";
import { toIndex } from "../values/conversions.js";
import { element, matrixSwizzle, selectPath, upcast, vectorSwizzle } from "../values/parts.js";
import { constantsOf } from "../values/tickets.js";
import { findMember } from "./names.js";

export function member(c: Context, object: Typed, name: NameSyntax): Typed {
  const { type } = object;
  const { text } = name;
  c.diagnostics.observer?.selected(name.position, type);
  if (type.form === Form.Matrix) return matrixSwizzle(c, object, text);
  if (isNumeric(type)) return vectorSwizzle(c, object, text);
  if (type.object?.family === Family.Constants) return member(c, constantsOf(c, object), name);
  if (type.form === Form.Struct) {
    const meaning = findMember(c, type, name);
    if (meaning?.kind === Entity.Field) {
      return selectPath(c, upcast(c, object, meaning.owner), meaning.path);
    }
    if (meaning?.kind === Entity.Value) return meaning.use();
    if (meaning?.kind === Entity.Broken) c.fail(CONSEQUENCE, "");
    if (meaning) c.fail("not-a-value", `'${text}' of ${type.name} is not a value`);
  }
  if (isArray(type) && text === "Length") return new Typed(c.types.uint, c.tree.uint(type.count));
  return (
    objectMember(c, object, text) ??
    c.fail("unknown-member", `no member '${text}' in ${type.name}`, {
      hint: didYouMean(text, type.scope?.memberNames() ?? []),
    })
  );
}

export function subscript(c: Context, whole: Typed, index: Typed): Typed {
  const { type } = whole;
  if (whole.ways?.subscript) return whole.ways.subscript(index);
  if (type.form === Form.Resource) return objectSubscript(c, whole, index);
  if (!isArray(type) && type.form !== Form.Vector && type.form !== Form.Matrix) {
    c.fail("not-indexable", `${type.name} cannot be indexed`);
  }
  const at = toIndex(c, index);
  const count = isArray(type) ? type.count : type.form === Form.Vector ? type.columns : type.rows;
  const known = Number(at.value);
  if (known < 0 || (count > 0 && known >= count)) {
    const message = `index ${known} is out of range for ${type.name}`;
    // DXC minds an array's bounds only in code that can run, which an instance may never do.
    const isLive = c.isReachable && !c.isDead;
    if (!isArray(type) || (isLive && !c.scope.isInTemplate)) c.fail("index-out-of-range", message);
    if (isLive) c.warn("index-out-of-range", message);
    return element(c, whole, c.tree.int(0));
  }
  return element(c, whole, at);
}
