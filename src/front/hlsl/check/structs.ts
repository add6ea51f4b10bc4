// Structs and enums.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Member } from "../../../ir/types.js";
import { Decoration } from "../../../spirv/grammar/enums.generated.js";
import { Role } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { storedForm } from "../state/resource-types.js";
import {
  type Declared,
  Entity,
  FieldMeaning,
  Scope,
  TypeMeaning,
  ValueMeaning,
} from "../state/scope.js";
import { placeOf } from "../state/typed.js";
import {
  type Bits,
  Field,
  Form,
  HlslType,
  innermost,
  isBool,
  isFloat,
  isInteger,
} from "../state/types.js";
import {
  type Declarator,
  type EnumSyntax,
  findAttribute,
  NameSyntax,
  type Offset,
  type StructSyntax,
} from "../syntax/ast.js";
import { toNumeric } from "../values/conversions.js";
import { literalOf } from "../values/literals.js";
import { appendField, newStruct } from "../values/structs.js";
import { attributeInteger } from "./attributes.js";
import { declareAll } from "./declarations.js";
import { isDependent } from "./dependence.js";
import { constantInteger, expression } from "./expressions.js";
import { addNeeds, annotate, isDecoration } from "./inline-spirv.js";
import { checkDepth, isRowMajor, resolveType, typeNamed } from "./type-names.js";

function offsetOf(c: Context, { attributes, offset }: Declarator): Offset | undefined {
  const attribute = findAttribute(attributes, "vk::offset");
  if (attribute) return { bytes: attributeInteger(c, attribute), source: "attribute" };
  // `register(cN)` counts only for a loose global.
  const isLoose = !c.scope.owner && !c.openBlock;
  return offset?.source === "register" && !isLoose ? undefined : offset;
}

/** A member of the IR, whose place in a buffer follows its declaration. */
export function memberFor(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  text = declarator.name.text,
): { member: Member; stored: HlslType | undefined } {
  const leaf = innermost(type);
  const byRows = leaf.form === Form.Matrix && isRowMajor(c, declarator.type);
  const stored = storedForm(c, type, byRows);
  const member = new Member(text, (stored ?? type).ir, declarator.name.position);
  if (leaf.scalar.isRelaxed) decorate(member, Decoration.RelaxedPrecision);
  annotate(c, declarator.attributes, member);
  c.layouts.wish(member, byRows, offsetOf(c, declarator));
  return { member, stored };
}

/** The integer that holds a bit field of this type. */
const wordOf = (c: Context, type: HlslType): HlslType => (isBool(type) ? c.types.uint : type);

function bitWidthOf(c: Context, declarator: Declarator, type: HlslType): number | undefined {
  const { bitWidth, semantic, name } = declarator;
  // The parser takes a named width for a semantic.
  const isNamed =
    semantic &&
    type.form === Form.Scalar &&
    !isFloat(type) &&
    c.scope.parent?.find(semantic, c.horizon);
  const syntax =
    isNamed && isNamed.meaning.kind === Entity.Value
      ? new NameSyntax(semantic, name.position)
      : bitWidth;
  if (!syntax || (syntax !== bitWidth && expression(c, syntax).node.value === undefined))
    return undefined;
  const width = constantInteger(c, syntax, "a bit field's width");
  const least = name.text === "" ? 0 : 1;
  if (
    type.form !== Form.Scalar ||
    isFloat(type) ||
    width < least ||
    width > wordOf(c, type).ir.width
  ) {
    fail("invalid-bit-field", `${type.name} has no bit field of width ${width}`, syntax.position);
  }
  return width;
}

/** Takes bits from the struct's last member if that has room for them, or else from a new one. */
function takeBits(
  c: Context,
  struct: HlslType,
  declarator: Declarator,
  word: HlslType,
  width: number,
): Bits {
  const members = struct.ir.members as Member[];
  const size = word.ir.width;
  const hasRoom = members.at(-1)?.type.width === size && width <= struct.freeBits;
  // A width of 0 only ends the word.
  if (width === 0) struct.freeBits = 0;
  else if (!hasRoom) {
    members.push(
      memberFor(c, declarator, word, declarator.name.text || `padding${members.length}`).member,
    );
    struct.freeBits = size;
  }
  const offset = size - struct.freeBits;
  struct.freeBits -= width;
  return { offset, width };
}

export function addField(
  c: Context,
  struct: HlslType,
  name: string,
  type: HlslType,
  position: Position,
  declarator?: Declarator,
): void {
  const isUnsized = type.form === Form.Array && type.count === 0;
  if (type.form === Form.Other || !type.isComplete || isUnsized) {
    fail("invalid-member", `a member cannot have the type ${type.name}`, position);
  }
  // A member that is refused must not reach the IR's struct.
  if (declarator) c.checkUndeclared(name, position, struct.scope as Scope);
  const members = struct.ir.members as Member[];
  const width = declarator && bitWidthOf(c, declarator, type);
  let bits: Bits | undefined;
  let stored: HlslType | undefined;
  if (declarator && width !== undefined) {
    bits = takeBits(c, struct, declarator, wordOf(c, type), width);
    // One without a name is padding, which initializers and casts pass over.
    if (name === "") return;
  } else {
    if (name === "") fail("invalid-member", "only a bit field can go without a name", position);
    const made = declarator && memberFor(c, declarator, type);
    members.push(made?.member ?? new Member(name, type.ir, position));
    stored = made?.stored;
    if (declarator) addNeeds(c, struct, declarator.attributes);
    struct.freeBits = 0;
  }
  const index = members.length - 1;
  appendField(c, struct, new Field(name, type, index, position, declarator, bits, stored));
  checkDepth(c, struct);
}

/** Gives a new struct its base and its members. */
export function completeStruct(c: Context, type: HlslType, syntax: StructSyntax): void {
  const { bases, members } = syntax;
  if (!members) return;
  const scope = type.scope as Scope;
  addNeeds(c, type, syntax.attributes);
  if (syntax.attributes.some(isDecoration))
    fail(
      "unsupported-feature",
      "a struct cannot be decorated, though its members can",
      syntax.position,
    );
  for (const name of bases) {
    const base = typeNamed(c, name);
    if (base.isInterface) continue;
    if (type.base) fail("invalid-base", "a struct can have only one base", name.position);
    if (base.form !== Form.Struct)
      fail("invalid-base", `${base.name} is not a struct`, name.position);
    type.base = base;
    addField(c, type, base.ir.name, base, name.position);
    scope.import(base.scope as Scope);
    scope.hasDependentBase = isDependent(c, name);
  }
  declareAll(c, members, scope);
  type.isInterface = syntax.isInterface;
  type.isComplete = !syntax.isInterface;
}

/** The fields of `struct { int x; };` count as those of the struct around it. */
export function addAnonymous(c: Context, owner: HlslType, inner: HlslType, at: Position): void {
  addField(c, owner, `anonymous${owner.fields.length}`, inner, at);
  const outer = owner.fields[owner.fields.length - 1];
  for (const name of inner.scope?.memberNames() ?? []) {
    const { meaning, position } = inner.scope?.member(name) as Declared;
    if (meaning.kind === Entity.Field)
      c.declare(name, position, new FieldMeaning(owner, [outer, ...meaning.path]));
  }
}

export function defineStruct(c: Context, syntax: StructSyntax): HlslType {
  const { name, members } = syntax;
  const earlier = (members ? c.scope.own(name.text) : c.scope.find(name.text, c.horizon))?.meaning;
  let type = earlier?.kind === Entity.Type ? earlier.type : undefined;
  if (!type || (members && type.isComplete)) {
    type = newStruct(c, name.text || "Anonymous");
    c.declare(name.text, name.position, new TypeMeaning(type));
  }
  completeStruct(c, type, syntax);
  return type;
}

export function defineEnum(
  c: Context,
  { name, isScoped, underlying, values }: EnumSyntax,
): HlslType {
  const earlier = values.length === 0 ? c.scope.find(name.text, c.horizon)?.meaning : undefined;
  if (earlier?.kind === Entity.Type) return earlier.type;
  const integer = underlying ? resolveType(c, underlying) : c.types.int;
  if (integer.form !== Form.Scalar || !isInteger(integer)) {
    fail("invalid-enum", `an enum cannot be based on ${integer.name}`, name.position);
  }
  const type = new HlslType(Form.Scalar, name.text || "an enum", integer.ir);
  type.element = integer;
  type.rank = integer.rank;
  const scope = (type.scope = new Scope(c.scope));
  c.declare(name.text, name.position, new TypeMeaning(type));

  let next = 0n;
  for (const { name, value } of values) {
    c.tree.position = name.position;
    const given = value ? c.within(scope, () => expression(c, value)) : literalOf(c, next);
    if (given.type.form !== Form.Scalar || isFloat(given.type) || given.node.value === undefined) {
      fail("not-constant", "an enum's value must be a constant integer", name.position);
    }
    const number = toNumeric(c, given, integer).value as number | bigint;
    next = BigInt(number) + 1n;
    const variable = c.variable(Role.Constant, name.text, type);
    variable.value = number;
    const meaning = new ValueMeaning(() =>
      placeOf(type, c.tree.variable(variable), "it is a constant"),
    );
    c.declare(name.text, name.position, meaning, scope);
    if (!isScoped) c.declare(name.text, name.position, meaning);
  }
  return type;
}
