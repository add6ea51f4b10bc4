// What may be assigned to.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { undecorate } from "../../../ir/annotations.js";
import { withoutArrays } from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import {
  Access,
  baseOf,
  type Expression,
  isConstantOrSpecialized,
  isSelection,
  Kind,
  Role,
  type Variable,
} from "../../shared/tree.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";

const READ_ONLY_STORAGE: Partial<Record<StorageClass, string>> = {
  [StorageClass.Input]: "an input",
  [StorageClass.Uniform]: "a uniform",
  [StorageClass.UniformConstant]: "a uniform",
  [StorageClass.PushConstant]: "a push constant",
  [StorageClass.ShaderRecordBufferKHR]: "a shader record",
  [StorageClass.Function]: "const",
  [StorageClass.Private]: "const",
};

function failReadOnly(place: Expression, position: Position): never {
  let named = place;
  // The members of a block without an instance name are known by their own names.
  while (isSelection(named) && named.operands[0].variable?.name !== "") named = named.operands[0];
  const { variable } = baseOf(place);
  const name =
    named.kind === Kind.Member ? named.operands[0].type.members[named.member].name : variable?.name;
  const reason = (variable && READ_ONLY_STORAGE[variable.storage]) ?? "readonly";
  const message = `cannot assign to ${name ? `'${name}'` : "this"}, which is ${reason}`;
  return fail("not-assignable", message, position);
}

function repeatsComponent(components: readonly number[]): boolean {
  for (let i = 1; i < components.length; i++)
    if (components.indexOf(components[i]) < i) return true;
  return false;
}

/** Takes a decoration off a buffer's member and its block, so that no driver relies on it. */
function withdrawPromise(place: Expression, decoration: Decoration): void {
  const { variable, operands } = baseOf(place);
  const stored = withoutArrays(
    variable ? (variable.storedType ?? variable.type) : operands[0].type.element,
  );
  if (variable) undecorate(variable, decoration);
  for (let part = place; isSelection(part); part = part.operands[0]) {
    const { type } = part.operands[0];
    if (!type.isBlock) continue;
    for (const block of [type, stored])
      if (block.logical === type) undecorate(block.members[part.member], decoration);
  }
}

/** For where glslang lets a buffer be read that is writeonly, as shipping code does. */
export function tolerateRead(unit: Unit, value: Expression): Expression {
  if (!(value.access & Access.WriteOnly) || value.type.holdsHandle) return value;
  const { kind, variable } = baseOf(value);
  if (kind !== Kind.Dereference && variable?.storage !== StorageClass.StorageBuffer) return value;
  unit.tolerate("write-only", "this is writeonly, and is read", value.position);
  withdrawPromise(value, Decoration.NonReadable);
  value.access &= ~Access.WriteOnly;
  return value;
}

export function checkWritable(unit: Unit, place: Expression, position: Position): void {
  let base = place;
  for (; isSelection(base); base = base.operands[0]) {
    const { components } = base;
    if (repeatsComponent(components)) {
      fail("not-assignable", "cannot assign to a swizzle that repeats a component", base.position);
    }
    unit.hooks?.written(unit, base);
  }
  if (place.type.holdsHandle) {
    fail("not-assignable", `cannot assign to a ${typeName(place.type)}`, position);
  }
  if (base.kind !== Kind.Variable && base.kind !== Kind.Dereference) {
    fail("not-assignable", "cannot assign to this expression", position);
  }
  const isConstant =
    base.kind === Kind.Variable && (base.variable as Variable).role === Role.Constant;
  if (!isConstant && !(place.access & Access.ReadOnly)) return;
  if (base.kind !== Kind.Dereference) failReadOnly(place, position);
  unit.tolerate("not-assignable", "this is readonly, and is written", position);
  withdrawPromise(place, Decoration.NonWritable);
}

/** For an operator or constructor that changes nothing, whose result is still not assignable. */
export function asValue(tree: TreeBuilder, value: Expression): Expression {
  const { kind } = baseOf(value);
  const isPlace = kind === Kind.Variable || kind === Kind.Dereference;
  return isPlace && !isConstantOrSpecialized(value) ? tree.sequence([value]) : value;
}
