// What every kind of declaration does with a name and its type, once they are parsed.
import { fail } from "../../../base/diagnostics.js";
import type { Module } from "../../../ir/module.js";
import {
  containsType,
  isRuntimeArray,
  type Member,
  type Type,
  TypeKind,
  VOID,
  withoutArrays,
} from "../../../ir/types.js";
import type { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, type Role, Variable } from "../../shared/tree.js";
import { typeName } from "../language/type-names.js";
import { checkNotReserved } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { type Name, variableBinding } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { precisionOf } from "./precision.js";

/** One name in a declaration, with its whole type. */
export interface Declarator {
  readonly qualifiers: Qualifiers;
  readonly name: Name;
  readonly type: Type;
}

/** A buffer reference's memory qualifiers are about what it points to. */
export const accessFor = (type: Type): Access =>
  withoutArrays(type).kind === TypeKind.Pointer ? Access.Any : Access.None;

/** An opaque type that a shader has variables of, such as a ray query. They are never copied. */
export function isObject(type: Type): boolean {
  const { kind, holdsHandle } = withoutArrays(type);
  return holdsHandle && (kind === TypeKind.RayQuery || kind === TypeKind.Foreign);
}

export function newVariable(
  unit: Unit,
  role: Role,
  storage: StorageClass,
  { qualifiers, name, type }: Declarator,
): Variable {
  requireValueType(type, name);
  const variable = new Variable(role, name.text, type, storage, name.position);
  variable.precision = precisionOf(unit, qualifiers.precision, type, name.position);
  variable.isPrecise =
    unit.usesPrecise && ((qualifiers.marks & Mark.Precise) !== 0 || hasPreciseMember(type));
  variable.isNonUniform = (qualifiers.marks & Mark.NonUniform) !== 0;
  if (qualifiers.access) variable.access = qualifiers.access & accessFor(type) & Access.Ordering;
  unit.hooks?.qualify(unit, variable, qualifiers);
  return variable;
}

export function bindVariable(unit: Unit, name: Name, variable: Variable): void {
  checkNotReserved(unit, name);
  unit.scopes.declare(name.word, variableBinding(variable));
}

export function requireData({ name, type }: Declarator): void {
  if (!type.holdsHandle) return;
  const message = `'${name.text}' holds ${typeName(withoutArrays(type))}, so it must be a uniform`;
  fail("bad-type", message, name.position);
}

/** Adds a global. Desktop GLSL lets it be an array whose size is settled later. */
export function addGlobal(unit: Unit, variable: Variable, name: Name): void {
  const { type } = variable;
  if (type.kind === TypeKind.Array) requireSizes(type.element, name);
  if (isRuntimeArray(type)) {
    const what = "an array without a size";
    unit.language.require("110 EXT_nonuniform_qualifier EXT_descriptor_heap", what, name.position);
    unit.implicitArrays.watch(variable);
  }
  unit.globals.push(variable);
}

/** Fills in the sizes that `declared` leaves out from those of an initializer. */
export function sizedLike(module: Module, declared: Type, given: Type): Type {
  if (declared.kind !== TypeKind.Array || given.kind !== TypeKind.Array) return declared;
  const element = sizedLike(module, declared.element, given.element);
  return module.arrayLike(isRuntimeArray(declared) ? given : declared, element);
}

export function requireSizes(type: Type, { text, position }: Name): void {
  for (let array = type; array.kind === TypeKind.Array; array = array.element) {
    if (isRuntimeArray(array)) fail("unsized-array", `the array '${text}' needs a size`, position);
  }
}

export function requireValueType(type: Type, { text, position }: Name): void {
  if (type === VOID) fail("bad-type", `'${text}' cannot be void`, position);
}

export interface MemberDeclaration {
  readonly member: Member;
  readonly name: Name;
  readonly qualifiers: Qualifiers;
}

/** The structs and blocks that have a `precise` member. */
export const preciseStructs = /* @__PURE__ */ new WeakSet<Type>();

export const hasPreciseMember = (type: Type): boolean =>
  containsType(type, (part) => preciseStructs.has(part));

export interface BlockType {
  readonly qualifiers: Qualifiers;
  readonly name: Name;
  readonly members: MemberDeclaration[];
}

export interface Block extends BlockType {
  readonly instance: Name | undefined;
  /** For a block without an instance name, its name is "". */
  readonly variable: Variable;
}
