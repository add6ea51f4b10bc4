// `let` and `var` in functions.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  isSelection,
  Kind,
  Role,
  type Statement,
  StatementKind,
  Variable,
} from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, Meaning, type Operand, Phase } from "../state/model.js";
import type { ValueDeclaration } from "../syntax/ast.js";
import { isHandleType, typeName } from "../types/index.js";
import { Space } from "../types/spaces.js";
import { checkStoreType } from "../values/address-spaces.js";
import { bindVariable } from "../values/variables.js";
import { checkInitializer, declaredSpace } from "./declarations.js";

function declareLocal(
  name: string,
  type: Type,
  initializer: Expression | undefined,
  position: Position,
  out: Statement[],
): Variable {
  const variable = new Variable(Role.Local, name, type, StorageClass.Function, position);
  out.push({ kind: StatementKind.Declare, variable, initializer, position });
  return variable;
}

/** Whether it only names a `let` or a parameter that is passed by value. */
function isImmutable(cx: Checker, { kind, variable }: Expression): boolean {
  if (kind !== Kind.Variable || !variable) return false;
  const binding = cx.lookUp(variable.name);
  return binding?.variable === variable && !binding.root;
}

/** The same place, with each index computed here and now. */
function pinned(cx: Checker, place: Expression, binding: Binding, out: Statement[]): Expression {
  if (!isSelection(place)) return place;
  const whole = pinned(cx, place.operands[0], binding, out);
  const tree = cx.at(place.position);
  if (place.kind === Kind.Member) {
    return whole === place.operands[0] ? place : tree.member(whole, place.member);
  }
  const [, index] = place.operands;
  if (index.value !== undefined || isImmutable(cx, index)) return tree.index(whole, index);
  const held = declareLocal(`${binding.name}_index`, index.type, index, binding.position, out);
  return tree.index(whole, tree.variable(held));
}

/** A pointer or a handle is not stored: its name stands for the place or the variable itself. */
export function checkLet(
  cx: Checker,
  binding: Binding,
  syntax: ValueDeclaration,
  out: Statement[],
): void {
  const { name, position } = binding;
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Runtime);
  const { node, root } = initializer as Operand;
  binding.type = type;
  if (type.kind === TypeKind.Pointer) {
    binding.expression = pinned(cx, node, binding, out);
    binding.root = root;
  } else if (isHandleType(type)) {
    cx.needFeature("texture_and_sampler_let", `a 'let' of ${typeName(type)}`, position);
    binding.expression = node;
  } else {
    binding.variable = declareLocal(name, type, node, position, out);
  }
  binding.meaning = Meaning.Let;
}

export function checkLocalVar(
  cx: Checker,
  binding: Binding,
  syntax: ValueDeclaration,
  out: Statement[],
  isInLoop: boolean,
): void {
  const { name, position } = binding;
  if ((declaredSpace(cx, syntax) ?? Space.Function) !== Space.Function) {
    const message = "a variable in a function must be in the 'function' address space";
    fail("invalid-declaration", message, syntax.templates[0].position);
  }
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Runtime);
  checkStoreType(cx, type, Space.Function, syntax.type?.position ?? position);
  // Dawn zeroes a variable in a loop only once, so there the zero is always spelled out.
  const node =
    initializer?.node ?? (isInLoop ? cx.at(position).verbatim(cx.module.null(type)) : undefined);
  bindVariable(binding, type, Space.Function, declareLocal(name, type, node, position, out));
}
