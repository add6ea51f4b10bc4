// A template is checked anew for each instance, yet its names must mean what they meant where it
// was written. The exceptions are the constructs that C++ calls dependent.
import type { Context } from "../state/context.js";
import { type Declarator, Syntax, type TemplateArgument } from "../syntax/ast.js";

/** Whether a type, or the type of an expression, may follow from a template's arguments. */
export function isDependent(c: Context, syntax: TemplateArgument | undefined): boolean {
  if (!syntax || !c.scope.isInTemplate) return false;
  const any = (parts: readonly (TemplateArgument | undefined)[] = []): boolean =>
    parts.some((part) => isDependent(c, part));
  switch (syntax.kind) {
    case Syntax.Name:
      if (any(syntax.args) || syntax.text === "this") return true;
      if (syntax.qualifier) return isDependent(c, syntax.qualifier);
      return c.scope.find(syntax.text, c.horizon)?.isDependent ?? false;
    case Syntax.Type:
      return syntax.base.kind !== Syntax.Name || any([syntax.base, ...syntax.sizes]);
    case Syntax.Cast:
      return isDependent(c, syntax.type);
    case Syntax.Member:
      return isDependent(c, syntax.object);
    case Syntax.Call: {
      const { callee, args } = syntax;
      return !(callee.kind === Syntax.Name && callee.numeric) && any([callee, ...args]);
    }
    default:
      return "operands" in syntax && any(syntax.operands);
  }
}

/** A name that a template declares counts as dependent until its type shows otherwise. */
export function noteDependence(c: Context, { name, type, sizes, initializer }: Declarator): void {
  const source = type.base.kind === Syntax.Name && type.base.text === "auto" ? initializer : type;
  const declared = c.scope.isInTemplate && c.scope.own(name.text);
  if (declared) declared.isDependent = [source, ...sizes].some((part) => isDependent(c, part));
}
