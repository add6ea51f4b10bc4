// Declarations at module scope. A function's body is checked later.
import { type Declaration, Syntax } from "../syntax/ast.js";
import type { Checker } from "./checker.js";
import { type Binding, Meaning } from "./model.js";
import { checkOverride } from "./overrides.js";
import { checkSignature } from "./signatures.js";
import { checkStruct } from "./structs.js";
import { checkType } from "./type-expressions.js";
import { checkConst, checkGlobalVar } from "./values.js";

export function checkGlobal(cx: Checker, binding: Binding): void {
  const syntax = binding.declaration as Declaration;
  switch (syntax.kind) {
    case Syntax.Alias:
    case Syntax.Struct:
      binding.type =
        syntax.kind === Syntax.Alias ? checkType(cx, syntax.type) : checkStruct(cx, syntax);
      binding.meaning = Meaning.Type;
      return;
    case Syntax.Function:
      binding.fn = checkSignature(cx, syntax);
      binding.meaning = Meaning.Function;
      return;
    case Syntax.Override:
      return checkOverride(cx, binding, syntax);
    case Syntax.Var:
      return checkGlobalVar(cx, binding, syntax);
    default:
      return checkConst(cx, binding, syntax);
  }
}
