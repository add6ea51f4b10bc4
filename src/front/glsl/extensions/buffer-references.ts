// Buffer references: their blocks, and their constructors and arithmetic as addresses.
import { fail } from "../../../base/diagnostics.js";
import type { Value } from "../../../ir/instruction.js";
import { roundUp } from "../../../ir/layout.js";
import {
  I64,
  isAggregate,
  isRuntimeArray,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  U32,
  U64,
  vectorOf,
} from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { compare, convert, EQUAL, NOT_EQUAL } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { Access, type Expression, Kind } from "../../shared/tree.js";
import { bindVariable, type BlockType, requireSizes } from "../declarations/declarators.js";
import { failConstruct } from "../expressions/constructors.js";
import { readable } from "../expressions/conversions.js";
import { asValue } from "../expressions/places.js";
import { member } from "../expressions/selections.js";
import {
  declareBlock,
  endBlock,
  parseBlockMembers,
  parseInstance,
  qualifyBufferMembers,
  takeAlignment,
} from "../interface/blocks.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { typeName } from "../language/type-names.js";
import { checkNotReserved, parseName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { Meaning, type Name, typeBinding } from "../syntax/binding.js";
import { Storage } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { checkStorable, type Family } from "./family.js";

const REFERENCES = "EXT_buffer_reference";
const DEFAULT_ALIGNMENT = 16;

const isReference = ({ kind, element }: Type): boolean =>
  kind === TypeKind.Pointer && element.isBlock;

/** What adding 1 to each reference of a fixed size adds to its address. */
const strides = new WeakMap<Type, number>();

/** Its block gets members later, since they can refer to it. */
export function newReference(name: string): Type {
  const stored = structOf(name, []);
  stored.logical = structOf(name, []);
  stored.isBlock = stored.logical.isBlock = true;
  return pointerTo(stored, StorageClass.PhysicalStorageBuffer);
}

function declareReference(unit: Unit, qualifiers: Qualifiers, name: Name): Type {
  const { scopes } = unit;
  if (unit.current || qualifiers.storage !== Storage.Buffer) {
    fail("bad-layout", "only a buffer block can be a buffer_reference", name.position);
  }
  const earlier = scopes.own(name.word)?.type;
  if (earlier && isReference(earlier)) return earlier;
  checkNotReserved(unit, name);
  const reference = newReference(name.text);
  scopes.declare(name.word, typeBinding(Meaning.UserType, reference, name.position));
  return reference;
}

export function defineReference(unit: Unit, reference: Type, block: BlockType): void {
  const { qualifiers, name, members } = block;
  const stored = reference.element;
  if (stored.members.length > 0) {
    fail("redefinition", `'${name.text}' is already defined`, name.position);
  }
  const packing = unit.layouts.takePacking(qualifiers);
  qualifyBufferMembers(unit, block, StorageClass.StorageBuffer);
  for (const each of members.slice(0, -1)) requireSizes(each.member.type, each.name);
  stored.logical.members = members.map(({ member }) => member);
  checkStorable(stored.logical, name.position);
  stored.alignment =
    takeAlignment(qualifiers.layout, "buffer_reference_align") ?? DEFAULT_ALIGNMENT;
  const { type, size } = unit.layouts.place(stored.logical, packing);
  stored.members = type.members;
  if (!isRuntimeArray(type.members[members.length - 1].type))
    strides.set(reference, roundUp(size, stored.alignment));
}

/** The cursor is at the block's name. With an instance name it is a plain buffer as well. */
function parseReference(unit: Unit, qualifiers: Qualifiers): void {
  const { cursor } = unit;
  const name = parseName(unit);
  const reference = declareReference(unit, qualifiers, name);
  if (cursor.accept(Token.Semicolon)) return;
  const declared = { qualifiers, name, members: parseBlockMembers(unit) };
  defineReference(unit, reference, declared);
  if (cursor.at(Token.Identifier)) {
    const block = parseInstance(unit, declared, StorageClass.StorageBuffer);
    bindVariable(unit, block.instance as Name, block.variable);
    declareBlock(unit, block);
  }
  // A reference's block ignores a binding, and the promise that it is a hit object's record.
  qualifiers.layout.take(["set", "binding", "hitobjectshaderrecordext", "hitobjectshaderrecordnv"]);
  endBlock(unit, qualifiers);
}

/** No reference is a constant, but one that is made of constants has a constant address. */
function constantAddress({ kind, op, operands }: Expression): Value | undefined {
  if (kind === Kind.Conditional) {
    const [then, otherwise] = operands.slice(1).map(constantAddress);
    const { value } = operands[0];
    if (value === undefined || then === undefined || otherwise === undefined) return undefined;
    return value ? then : otherwise;
  }
  if (op === Op.ConvertUToPtr) return operands[0].value;
  return op === Op.Bitcast && isReference(operands[0].type)
    ? constantAddress(operands[0])
    : undefined;
}

function addressOf(tree: TreeBuilder, reference: Expression): Expression {
  const address = constantAddress(reference);
  if (address !== undefined) return tree.constant(U64, address);
  return tree.operation(Op.ConvertPtrToU, U64, [reference]);
}

/** From a reference to another, or between a reference and `uint64_t` or `uvec2`. */
function castReference(unit: Unit, value: Expression, to: Type): Expression | undefined {
  const { tree, language } = unit;
  const from = value.type;
  if (from === to) return asValue(tree, value);
  const other = isReference(to) ? from : to;
  if (other === U64) {
    return to === U64 ? addressOf(tree, value) : tree.operation(Op.ConvertUToPtr, to, [value]);
  }
  if (other === vectorOf(U32, 2)) {
    language.require("EXT_buffer_reference_uvec2", "an address as uvec2", tree.position);
  } else if (!isReference(other)) {
    return undefined;
  }
  return tree.operation(Op.Bitcast, to, [value]);
}

function strideOf(unit: Unit, reference: Type): number {
  const { language, tree } = unit;
  language.require("EXT_buffer_reference2", "arithmetic on a buffer reference", tree.position);
  const stride = strides.get(reference);
  if (stride) return stride;
  const message = `${typeName(reference)} has no fixed size, so it cannot be offset`;
  return fail("bad-operands", message, tree.position);
}

function referenceArithmetic(
  unit: Unit,
  token: Token,
  a: Expression,
  b: Expression,
): Expression | undefined {
  const { tree } = unit;
  const reference = [a.type, b.type].find(isReference);
  if (!reference) return undefined;
  const address = (value: Expression): Expression => addressOf(tree, value);

  if (a.type === b.type) {
    if (token === Token.EqualEqual) return compare(tree, EQUAL, address(a), address(b));
    if (token === Token.BangEqual) return compare(tree, NOT_EQUAL, address(a), address(b));
    if (token !== Token.Minus) return undefined;
    const bytes = tree.operation(Op.ISub, U64, [address(a), address(b)]);
    const stride = tree.filled(I64, strideOf(unit, reference));
    return tree.operation(Op.SDiv, I64, [convert(tree, bytes, I64), stride]);
  }

  const isOffset = token === Token.Plus || (token === Token.Minus && a.type === reference);
  if (!isOffset || (a.type === reference ? b : a).type.kind !== TypeKind.Int) return undefined;
  const stride = tree.filled(U64, strideOf(unit, reference));
  const terms = [a, b].map((term) =>
    term.type === reference
      ? address(term)
      : tree.operation(Op.IMul, U64, [convert(tree, term, U64), stride]),
  );
  const sum = tree.operation(token === Token.Plus ? Op.IAdd : Op.ISub, U64, terms);
  return tree.operation(Op.ConvertUToPtr, reference, [sum]);
}

export const bufferReferences = (): Family => ({
  extensions: [[NOT_WEBGL, `${REFERENCES} EXT_buffer_reference2 EXT_buffer_reference_uvec2`]],
  implications: [[/^EXT_buffer_reference./, REFERENCES]],
  layouts: [[REFERENCES, "buffer_reference buffer_reference_align="]],

  declaration(unit, qualifiers) {
    if (!qualifiers.layout.take("buffer_reference")) return undefined;
    parseReference(unit, qualifiers);
    return true;
  },

  construct(unit, type, args) {
    if (args.length !== 1 || isAggregate(type)) return undefined;
    if (!isReference(type) && !isReference(args[0].type)) return undefined;
    return castReference(unit, args[0], type) ?? failConstruct(unit, type, args);
  },

  element: (unit, base, index) =>
    isReference(base.type) ? referenceArithmetic(unit, Token.Plus, base, index) : undefined,

  field(unit, base, name) {
    if (!isReference(base.type)) return undefined;
    const pointee = unit.tree.dereference(readable(base));
    pointee.access = base.access & Access.Ordering;
    return member(unit, pointee, name);
  },

  binary: referenceArithmetic,
});
