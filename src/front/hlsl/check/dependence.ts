// A template is checked anew for each instance, yet its names must mean what they meant where it
// was written. The exceptions are the constructs that C++ calls dependent.
import type { Context } from "../state/context.js";
import { type Declarator, Syntax, type TemplateArgument } from "../syntax/ast.js";

const anyIsDependent = (
  c: Context,
  parts: readonly (TemplateArgument | undefined)[] = [],
): boolean => parts.some((part) => isDependent(c, part));

/** Whether a type, or the type of an expression, may follow from a template's arguments. */
export function isDependent(c: Context, syntax: TemplateArgument | undefined): boolean {
  if (!syntax || !c.scope.isInTemplate) return false;
  switch (syntax.kind) {
    case Syntax.Name:
      if (anyIsDependent(c, syntax.args) || syntax.text === "this") return true;
      if (syntax.qualifier) return isDependent(c, syntax.qualifier);
      return c.scope.find(syntax.text, c.horizon)?.isDependent ?? false;
    case Syntax.Type:
      return syntax.base.kind !== Syntax.Name || anyIsDependent(c, [syntax.base, ...syntax.sizes]);
    case Syntax.Cast:
      return isDependent(c, syntax.type);
    case Syntax.Member:
      return isDependent(c, syntax.object);
    case Syntax.Call: {
      const { callee, args } = syntax;
      return (
        !(callee.kind === Syntax.Name && callee.numeric) && anyIsDependent(c, [callee, ...args])
      );
    }
    default:
      return "operands" in syntax && anyIsDependent(c, syntax.operands);
  }
}

/** A name that a template declares counts as dependent until its type shows otherwise. */
export function noteDependence(c: Context, { name, type, sizes, initializer }: Declarator): void {
  const declared = c.scope.isInTemplate && c.scope.own(name.text);
  if (!declared) return;
  const source = type.base.kind === Syntax.Name && type.base.text === "auto" ? initializer : type;
  declared.isDependent = anyIsDependent(c, [source, ...sizes]);
}
