// `resourceheap` and `samplerheap` blocks, which lay descriptors and plain data out in a heap. The
// size of a descriptor is known only when a pipeline is made, and so are the offsets after one.
import { fail } from "../../../base/diagnostics.js";
import { decorate } from "../../../ir/annotations.js";
import { evaluate } from "../../../ir/evaluate/index.js";
import type { Instruction } from "../../../ir/instruction.js";
import { Layout, SCALAR } from "../../../ir/layout.js";
import type { Module } from "../../../ir/module.js";
import {
  containsType,
  isAggregate,
  isRuntimeArray,
  Member,
  type Type,
  TypeKind,
  U32,
  withoutArrays,
} from "../../../ir/types.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { Access, isConstantOrSpecialized, Role, Variable } from "../../shared/tree.js";
import {
  bindVariable,
  type BlockType,
  type MemberDeclaration,
  requireSizes,
} from "../declarations/declarators.js";
import { parseMembers, parseTypeSpecifier, structOfMembers } from "../declarations/types.js";
import {
  endBlock,
  parseBlockMembers,
  qualifyBufferMembers,
  takeAlignment,
} from "../interface/blocks.js";
import { decorateAccess, withFormat } from "../interface/resources.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { typeName } from "../language/type-names.js";
import { takeRowMajor } from "../state/buffer-layouts.js";
import { checkNotReserved, parseName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { Meaning, memberBinding, type Name, typeBinding } from "../syntax/binding.js";
import { Mark, qualifierWord, Storage } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { defineReference, newReference } from "./buffer-references.js";
import { checkHeapHandle, HEAPS } from "./descriptor-heaps.js";
import { checkStorable, type Family } from "./family.js";
import { type Heaps, heapsOf, heapStruct, type HeapView } from "./heap-pointers.js";

const STRUCTURED = "EXT_structured_descriptor_heap";

/** A number of bytes, which may depend on the sizes of descriptors. */
type Bytes = number | Instruction;

interface HeapPlacement {
  readonly type: Type;
  readonly size: Bytes;
  readonly alignment: Bytes;
  readonly matrixStride?: number;
}

/** For the block that a `buffer_type` names: its layout, and the qualifiers that it came with. */
const bufferTypes = new WeakMap<Type, { readonly stored: Type; readonly access: Access }>();
const descriptorSizes = new WeakMap<Member, number>();

const holdsDescriptor = (type: Type): boolean =>
  containsType(type, (part) => part.holdsHandle || bufferTypes.has(part));

class HeapLayout {
  private readonly module: Module;
  private readonly plain: Layout;
  private readonly structs = new Map<Type, HeapPlacement>();

  constructor(
    private readonly unit: Unit,
    private readonly heaps: Heaps,
    private readonly rowMajor: boolean,
  ) {
    this.module = unit.module;
    this.plain = new Layout(unit.module, SCALAR);
  }

  placeStruct(struct: Type): HeapPlacement {
    const { heaps } = this;
    const known = this.structs.get(struct);
    if (known) return known;
    let next: Bytes = 0;
    let alignment: Bytes = 1;
    const members = struct.members.map((declared) => {
      const traits = this.unit.memberTraits.get(declared);
      const rowMajor = traits?.rowMajor ?? this.rowMajor;
      const placed = this.place(declared.type, rowMajor, descriptorSizes.get(declared));
      const offset = traits?.offset ?? this.roundUp(next, placed.alignment);
      const member = declared.withType(placed.type);
      member.matrixStride = placed.matrixStride ?? 0;
      member.rowMajor = rowMajor && member.matrixStride > 0;
      if (holdsDescriptor(struct)) decorate(member, Decoration.OffsetIdEXT, this.constant(offset));
      else member.offset = offset as number;
      next = this.compute(Op.IAdd, offset, placed.size);
      alignment = this.larger(alignment, placed.alignment);
      return member;
    });
    const type = heapStruct(struct.name, members);
    type.logical = struct;
    if (members.some((member) => heaps.descriptorOf(member.type) !== member.type)) {
      const descriptors = members.map((member) => member.withType(heaps.descriptorOf(member.type)));
      heaps.descriptorTypes.set(type, heapStruct(struct.name, descriptors));
    }
    const placement = { type, size: this.roundUp(next, alignment), alignment };
    this.structs.set(struct, placement);
    return placement;
  }

  private place(type: Type, rowMajor: boolean, descriptorSize: number | undefined): HeapPlacement {
    const { heaps } = this;
    if (!holdsDescriptor(type)) return this.plain.place(type, rowMajor);
    if (type.kind === TypeKind.Array) {
      const { type: element, size, alignment } = this.place(type.element, rowMajor, descriptorSize);
      const array = heaps.arrayOf(type, element, this.constant(size));
      return {
        type: array,
        size: this.compute(Op.IMul, size, type.countValue ?? type.count),
        alignment,
      };
    }
    if (type.kind === TypeKind.Struct && !bufferTypes.has(type)) return this.placeStruct(type);
    const stored = bufferTypes.get(type)?.stored ?? type;
    const size = descriptorSize ?? heaps.sizeOf(stored);
    return { type: stored, size, alignment: size };
  }

  private constant(bytes: Bytes): Instruction {
    return typeof bytes === "number" ? this.module.uint(bytes >>> 0) : bytes;
  }

  private compute(op: Op, a: Bytes, b: Bytes, type = U32): Bytes {
    const { module } = this;
    const operands = [this.constant(a), this.constant(b)];
    if (typeof a === "number" && typeof b === "number")
      return evaluate(op, type, operands) as number;
    return module.specialized(
      Op.SpecConstantOp,
      type,
      [module.literal(op), ...operands],
      undefined,
    );
  }

  private roundUp(bytes: Bytes, alignment: Bytes): Bytes {
    if (bytes === 0 || alignment === 1 || bytes === alignment) return bytes;
    const raised = this.compute(Op.IAdd, bytes, this.compute(Op.ISub, alignment, 1));
    return this.compute(Op.IMul, this.compute(Op.UDiv, raised, alignment), alignment);
  }

  /** Alignments are powers of two. */
  private larger(a: Bytes, b: Bytes): Bytes {
    return a === 1 ? b : this.roundUp(a, b);
  }
}

function defineBufferType(unit: Unit, block: BlockType): Type {
  const { qualifiers, name, members } = block;
  if (qualifiers.storage !== Storage.Uniform && qualifiers.storage !== Storage.Buffer)
    fail("bad-layout", "only a uniform or buffer block can be a buffer_type", name.position);
  const isUniform = qualifiers.storage === Storage.Uniform;
  const storage = isUniform ? StorageClass.Uniform : StorageClass.StorageBuffer;
  const packing = unit.layouts.takePacking(qualifiers);
  qualifyBufferMembers(unit, block, storage);
  for (const each of members.slice(0, isUniform ? undefined : -1))
    requireSizes(each.member.type, each.name);
  const type = structOfMembers(unit, name.text, members);
  type.isBlock = true;
  checkStorable(type, name.position);
  const stored = unit.layouts.place(type, packing).type;
  heapsOf(unit).buffers.set(stored, storage);
  bufferTypes.set(type, { stored, access: isUniform ? Access.ReadOnly : qualifiers.access });
  return type;
}

function parseBufferType(unit: Unit, qualifiers: Qualifiers): void {
  const name = parseName(unit);
  checkNotReserved(unit, name);
  const type = defineBufferType(unit, { qualifiers, name, members: parseBlockMembers(unit) });
  unit.scopes.declare(name.word, typeBinding(Meaning.UserType, type, name.position));
  endBlock(unit, qualifiers);
}

/** A block's name may be left out here. */
const parseOptionalName = (unit: Unit): Name =>
  unit.cursor.at(Token.LeftBrace)
    ? { text: "", word: 0, position: unit.cursor.position }
    : parseName(unit);

/** A member that is a buffer or a buffer reference can have its block written out in its place. */
function parseMemberType(unit: Unit, qualifiers: Qualifiers): Type {
  if (qualifiers.storage === Storage.None) return parseTypeSpecifier(unit);
  const block = { qualifiers, name: parseOptionalName(unit), members: parseBlockMembers(unit) };
  if (!qualifiers.layout.take("buffer_reference")) return defineBufferType(unit, block);
  const reference = newReference(block.name.text);
  defineReference(unit, reference, block);
  return reference;
}

function qualifyHeapMember(
  unit: Unit,
  { member, name, qualifiers }: MemberDeclaration,
  isOfSamplers: boolean,
): void {
  const { layout } = qualifiers;
  const element = withoutArrays(member.type);
  containsType(member.type, (part) => {
    if (isAggregate(part) ? !bufferTypes.has(part) : !part.holdsHandle) return false;
    checkHeapHandle(part, name.position);
    if ((part.kind === TypeKind.Sampler) === isOfSamplers) return false;
    return fail("bad-type", `this heap cannot hold ${typeName(part)}`, name.position);
  });
  const buffer = bufferTypes.get(element);
  const hasContents = buffer !== undefined || !!element.image?.storage;
  qualifiers.allowOnly(
    "this member",
    Mark.None,
    hasContents || qualifiers.storage ? Access.Any : Access.None,
  );
  const access = hasContents ? qualifiers.access | (buffer?.access ?? Access.None) : Access.None;
  decorateAccess(unit, member, buffer?.access === Access.ReadOnly ? Access.None : access);
  unit.memberTraits.set(member, {
    access,
    offset: layout.value("offset"),
    rowMajor: takeRowMajor(layout),
  });
  const size = holdsDescriptor(element) ? takeAlignment(layout, "descriptor_size") : undefined;
  if (size) descriptorSizes.set(member, size);
  layout.rejectRest("a heap's member");
}

function parseHeapMembers(unit: Unit, isOfSamplers: boolean): MemberDeclaration[] {
  const members = parseMembers(unit, parseMemberType);
  for (const each of members) {
    const { member, name } = each;
    qualifyHeapMember(unit, each, isOfSamplers);
    requireSizes(
      each === members.at(-1) && isRuntimeArray(member.type) ? member.type.element : member.type,
      name,
    );
  }
  return members;
}

/** An offset that is not constant is read once, when the shader starts. */
function takeOffset(unit: Unit, { layout }: Qualifiers): HeapView["offset"] {
  const given = layout.take("heap_offset")?.expression;
  if (!given || given.value === 0) return undefined;
  const isFixed = isConstantOrSpecialized(given);
  if (
    given.type.kind !== TypeKind.Int ||
    Number(given.value) < 0 ||
    !(isFixed || given.access & Access.ReadOnly)
  )
    fail(
      "bad-layout",
      "heap_offset must be a constant integer, or one that is readonly",
      given.position,
    );
  if (isFixed) return lowerConstant(unit.module, unit.tree.folded(given));
  const offset = new Variable(
    Role.Global,
    "heap_offset",
    given.type,
    StorageClass.Private,
    given.position,
  );
  offset.initializer = given;
  unit.globals.push(offset);
  return offset;
}

function parseHeap(unit: Unit, qualifiers: Qualifiers): void {
  const isOfSamplers = qualifiers.has("samplerheap");
  const name = parseOptionalName(unit);
  if (unit.current)
    fail("syntax-error", "a heap must be declared outside any function", name.position);
  qualifiers.allowOnly("a heap", Mark.None, Access.None, []);
  const members = parseHeapMembers(unit, isOfSamplers);
  const type = structOfMembers(unit, name.text, members);
  type.isBlock = true;
  const instance = unit.cursor.at(Token.Identifier) ? parseName(unit) : undefined;
  const variable = new Variable(
    Role.Global,
    instance?.text ?? "",
    type,
    StorageClass.StorageBuffer,
    (instance ?? name).position,
  );
  const heaps = heapsOf(unit);
  const heap = isOfSamplers ? BuiltIn.SamplerHeapEXT : BuiltIn.ResourceHeapEXT;
  heaps.views.set(variable, { heap, offset: takeOffset(unit, qualifiers) });
  variable.storedType = new HeapLayout(
    unit,
    heaps,
    takeRowMajor(qualifiers.layout) ?? false,
  ).placeStruct(type).type;
  unit.globals.push(variable);
  if (instance) bindVariable(unit, instance, variable);
  else
    members.forEach((each, i) =>
      unit.scopes.declare(each.name.word, memberBinding(variable, i, each.name.position)),
    );

  endBlock(unit, qualifiers);
}

export const structuredHeaps = (): Family => ({
  extensions: [[NOT_WEBGL, STRUCTURED]],
  implications: [[/^EXT_structured_descriptor_heap$/, HEAPS]],
  qualifiers: [qualifierWord("resourceheap", STRUCTURED), qualifierWord("samplerheap", STRUCTURED)],
  layouts: [[STRUCTURED, "buffer_type descriptor_size= heap_offset:"]],

  declaration(unit, qualifiers) {
    if (qualifiers.has("resourceheap") || qualifiers.has("samplerheap"))
      parseHeap(unit, qualifiers);
    else if (!unit.current && qualifiers.layout.take("buffer_type"))
      parseBufferType(unit, qualifiers);
    else return undefined;
    return true;
  },

  qualify(unit, target, qualifiers) {
    if (!unit.language.allows(STRUCTURED)) return;
    const { name, type, position } = target;
    if (target instanceof Variable && containsType(type, (part) => bufferTypes.has(part)))
      fail("bad-type", "only a resourceheap can hold a buffer_type", position);
    if (target instanceof Member && withoutArrays(type).image?.storage)
      target.type = withFormat(unit, { qualifiers, name: { text: name, word: 0, position }, type });
  },
});
