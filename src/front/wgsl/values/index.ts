// This folder takes operands and types that are checked already, and leaves the typed tree of what
// is made of them, or an error. It never looks up a name or walks an expression, which keeps it out
// of the recursion in check/. This file has the conversions that WGSL makes by itself, which all the
// others use: from abstract numbers, and from a reference to a value.
import { fail } from "../../../base/diagnostics.js";
import { roundToWidth } from "../../../base/floats.js";
import type { Position } from "../../../base/sources.js";
import type { Value } from "../../../ir/instruction.js";
import {
  childType,
  isBasic,
  isComposite,
  type Type,
  TypeKind,
  withScalar,
} from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Role, Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, Meaning, Operand, Phase, Use } from "../state/model.js";
import { converts, fits } from "../types/abstract.js";
import { Holds, typeName } from "../types/index.js";
import { Space } from "../types/spaces.js";

function convertValue(cx: Checker, value: Value, to: Type, position: Position): Value {
  if (isComposite(to)) {
    return (value as Value[]).map((part, i) => convertValue(cx, part, childType(to, i), position));
  }
  const number = Number(value);
  if (!fits(number, to)) {
    cx.evaluationError(`${value} is out of the range of ${typeName(to)}`, position, Phase.Const);
    return 0;
  }
  return to.kind === TypeKind.Float ? roundToWidth(number, to.width) : number;
}

export function constantVariable({ name, position }: Binding, type: Type, value?: Value): Variable {
  const variable = new Variable(Role.Constant, name, type, StorageClass.Private, position);
  variable.value = value;
  return variable;
}

/** The operand's node as a type that it is known to convert to. */
export function materialize(cx: Checker, operand: Operand, to: Type): Expression {
  const { type, node, source, position } = operand;
  if (type === to) return node;
  let instance = source?.instances?.find((known) => known.type === to);
  const value = instance?.value ?? convertValue(cx, node.value as Value, to, position);
  const tree = cx.at(position);
  // Where nothing is evaluated, a value that does not fit has raised no error.
  if (source && !instance && cx.skippedFrom !== Phase.Const)
    (source.instances ??= []).push((instance = constantVariable(source, to, value)));
  const isNamed = cx.settings.keepsConstants && to.scalar.width !== 64;
  return isNamed && instance ? tree.variable(instance) : tree.constant(to, value);
}

export function converted(cx: Checker, operand: Operand, to: Type): Operand {
  if (operand.type === to) return operand;
  return new Operand(to, materialize(cx, operand, to), operand.phase, operand.position);
}

/** With the same shape and another scalar type, which its own converts to. */
export function withComponents(cx: Checker, operand: Operand, scalar: Type): Expression {
  const { type, node } = operand;
  return type.scalar === scalar ? node : materialize(cx, operand, withScalar(type, scalar));
}

export const concretized = (cx: Checker, operand: Operand): Operand =>
  converted(cx, operand, cx.types.concrete(operand.type));

/** `what` completes "... must be a T", as in "the condition". */
export function coerce(cx: Checker, operand: Operand, to: Type, what: string): Expression {
  const { type, position } = operand;
  if (converts(type, to)) return materialize(cx, operand, to);
  const isConvertible = isBasic(type) && isBasic(to) && withScalar(type, to.scalar) === to;
  let hint = isConvertible ? `convert it with ${typeName(to)}(...)` : undefined;
  if (to.kind === TypeKind.Pointer && to.element === type) hint = "take its address with '&'";
  if (type.kind === TypeKind.Pointer && type.element === to) hint = "dereference it with '*'";
  const message = `${what} must be ${typeName(to)}, not ${typeName(type)}`;
  return fail("type-mismatch", message, position, { hint });
}

/** Notes an access of the memory that a reference or a pointer views. */
export function access(cx: Checker, { root, position }: Operand, use: Use): void {
  const { space, meaning } = root as Binding;
  if (space !== Space.Function || meaning === Meaning.Parameter)
    cx.use(root as Binding, use, position);
}

/** The specification's load rule. */
export function load(cx: Checker, operand: Operand): Operand {
  if (!operand.isReference) return operand;
  const { type, node, position } = operand;
  const holds = cx.types.holds(type);
  if (holds & Holds.NotConstructible) {
    const hint =
      holds & Holds.Buffer
        ? "view it as another type with bufferView"
        : holds & Holds.NotFixed
          ? "use one element at a time"
          : "atomics are read with atomicLoad(&...)";
    fail("invalid-operand", `a value of type ${typeName(type)} cannot be loaded`, position, {
      hint,
    });
  }
  access(cx, operand, Use.Read);
  return new Operand(type, node, Phase.Runtime, position);
}

export function latestPhase(operands: readonly Operand[]): Phase {
  let latest = Phase.Const;
  for (let i = 0; i < operands.length; i++) {
    const { phase } = operands[i];
    if (phase > latest) latest = phase;
  }
  return latest;
}
