// Interface blocks: buffers, buffer references, and blocks of inputs and outputs.
import { fail } from "../../../base/diagnostics.js";
import { decorate, decorationValue, undecorate } from "../../../ir/annotations.js";
import { isRuntimeArray, pointerTo, structOf, type Type, TypeKind } from "../../../ir/types.js";
import { locationCount } from "../../../ir/varyings.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import {
  addGlobal,
  bindVariable,
  type Block,
  hasPreciseMember,
  requireData,
  requireSizes,
} from "../declarations/declarators.js";
import { parseMembers, structOfMembers } from "../declarations/types.js";
import { parseArraySuffix } from "../expressions/array-sizes.js";
import { RAY_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { takeRowMajor } from "../state/buffer-layouts.js";
import { checkNotReserved, hasGlPrefix, parseName } from "../state/names.js";
import { isVaryingStorage } from "../state/shader.js";
import type { Unit } from "../state/unit.js";
import { Meaning, memberBinding, type Name, typeBinding } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { LayoutList, Qualifiers } from "../syntax/qualifiers.js";
import { checkIsOnlyOne, qualifyExchange, storageClassOf } from "./globals.js";
import { redeclareBuiltInBlock } from "./redeclarations.js";
import { decorateAccess, takeBinding } from "./resources.js";
import {
  addVarying,
  checkVaryingQualifiers,
  checkVaryingType,
  decorateMarks,
  isAtPipelineEnd,
  locatedType,
  takeLocation,
} from "./varyings.js";

const IO_BLOCKS = "150 320es EXT_shader_io_blocks OES_shader_io_blocks EXT_mesh_shader";

const AVAILABILITY: Partial<Record<StorageClass, Availability>> = {
  [StorageClass.Uniform]: "140 300es ARB_uniform_buffer_object",
  [StorageClass.Input]: IO_BLOCKS,
  [StorageClass.Output]: IO_BLOCKS,
  [StorageClass.Workgroup]: "EXT_shared_memory_block",
  [StorageClass.ShaderRecordBufferKHR]: RAY_STAGES,
};

const BUFFER_STORAGE = [StorageClass.StorageBuffer, StorageClass.ShaderRecordBufferKHR];
const MEMORY_STORAGE = [
  StorageClass.Uniform,
  StorageClass.PushConstant,
  StorageClass.Workgroup,
  StorageClass.StorageBuffer,
  StorageClass.ShaderRecordBufferKHR,
];
const DEFAULT_REFERENCE_ALIGNMENT = 16;

function takeAlignment(layout: LayoutList, name: string): number | undefined {
  const given = layout.take(name);
  if (given && (given.value === 0 || given.value & (given.value - 1))) {
    fail("bad-layout", `'${name}' must be a power of two`, given.position);
  }
  return given?.value;
}

/** Applies the qualifiers that the members of any block in memory can have. */
function qualifyBufferMembers(
  unit: Unit,
  block: Omit<Block, "variable">,
  storage: StorageClass,
): void {
  const { qualifiers: outer, members } = block;
  const isBuffer = BUFFER_STORAGE.includes(storage);
  const isWritable = isBuffer || storage === StorageClass.Workgroup;
  const allowed = isWritable ? Access.Any : Access.Any & ~Access.WriteOnly;
  outer.allowOnly("this block", Mark.Precise, allowed);
  const blockAlignment = takeAlignment(outer.layout, "align");
  for (const declaration of members) {
    const { member, qualifiers, name } = declaration;
    const { layout } = qualifiers;
    qualifiers.allowOnly("this member", Mark.Precise, allowed, [outer.storage]);
    const access = outer.access | qualifiers.access;
    const offset = layout.value("offset");
    const alignment = takeAlignment(layout, "align") ?? blockAlignment;
    const rowMajor = takeRowMajor(layout);
    layout.rejectRest("a buffer's member");
    if (access || offset !== undefined || alignment || rowMajor !== undefined) {
      unit.memberTraits.set(member, { access, offset, alignment, rowMajor });
    }
    if (isBuffer) decorateAccess(unit, member, access);

    if (!isRuntimeArray(member.type)) continue;
    if (isBuffer && declaration === members.at(-1)) unit.implicitArrays.leaveToBuffer(member);
    else if (unit.language.isEs) requireSizes(member.type, name);
    else unit.implicitArrays.watch(member);
  }
}

function declareBuffer(unit: Unit, block: Block): void {
  const { qualifiers, variable, name } = block;
  const { storage } = variable;
  const isRecord =
    storage === StorageClass.PushConstant || storage === StorageClass.ShaderRecordBufferKHR;
  const packing = unit.layouts.takePacking(qualifiers, !isRecord);
  qualifyBufferMembers(unit, block, storage);
  if (storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer) {
    takeBinding(variable, qualifiers.layout);
  } else if (storage !== StorageClass.Workgroup && variable.type.kind === TypeKind.Array) {
    fail("bad-type", "this block cannot be an array", variable.position);
  }
  if (storage === StorageClass.Workgroup) {
    qualifyExchange(unit, variable, qualifiers);
    decorate(variable, Decoration.Aliased);
  } else if (storage === StorageClass.StorageBuffer) {
    decorateAccess(unit, variable, qualifiers.access);
  } else {
    checkIsOnlyOne(unit, variable);
    variable.access = Access.ReadOnly;
  }
  addGlobal(unit, variable, block.instance ?? name);
  // An array in it may get its size only from the code that follows.
  if (unit.implicitArrays.exist) unit.deferred.push(() => unit.layouts.store(variable, packing));
  else unit.layouts.store(variable, packing);
}

/** If any member has a location, each one gets its own, and the block has none. */
function spreadLocations(unit: Unit, { variable, members }: Block): void {
  const own = members.map(({ member }) => decorationValue(member, Decoration.Location));
  if (own.every((location) => location === undefined)) return;
  if (locatedType(unit, variable).kind === TypeKind.Array) {
    fail(
      "bad-layout",
      "the members of an array of blocks cannot have locations",
      variable.position,
    );
  }
  let next = decorationValue(variable, Decoration.Location);
  if (next === undefined && own.includes(undefined)) {
    const message = "a block without a location must give one to all its members, or to none";
    fail("bad-layout", message, variable.position);
  }
  undecorate(variable, Decoration.Location);
  members.forEach(({ member }, i) => {
    const location = own[i] ?? (next as number);
    decorate(member, Decoration.Location, location);
    next = location + locationCount(member.type);
  });
}

/** What says how often a varying is given, and so belongs to the variable. */
const RATE_MARKS = Mark.Patch | Mark.PerPrimitive | Mark.PerVertex;

function declareVaryingBlock(unit: Unit, block: Block): void {
  const { qualifiers: outer, variable, members, name } = block;
  const { storage } = variable;
  if (isAtPipelineEnd(unit, storage)) {
    const what = storage === StorageClass.Input ? "inputs" : "outputs";
    fail("bad-type", `a ${unit.stage} shader's ${what} cannot be a block`, name.position);
  }
  checkVaryingQualifiers(unit, outer, storage);
  decorateMarks(variable, outer.marks & RATE_MARKS);
  const location = outer.layout.value("location");
  if (location !== undefined) decorate(variable, Decoration.Location, location);
  const layouts = members.map(({ qualifiers }) => qualifiers.layout);
  unit.feedback.capture(variable, outer.layout, layouts);

  for (const { member, qualifiers, name: memberName } of members) {
    const marks = outer.marks | qualifiers.marks;
    checkVaryingQualifiers(unit, qualifiers, storage);
    qualifiers.allowOnly("this member", marks, Access.None, [outer.storage]);
    checkVaryingType(unit, member.type, marks, storage, memberName);
    decorateMarks(member, marks & ~Mark.PerVertex);
    takeLocation(member, member.type, qualifiers.layout);
    qualifiers.layout.rejectRest("this member");
    unit.implicitArrays.watch(member);
  }
  spreadLocations(unit, block);
  addVarying(unit, variable, block.instance ?? name);
}

/** What ray tracing shaders pass to one another is a plain struct. */
function declareExchangeBlock(unit: Unit, { qualifiers, variable, members, name }: Block): void {
  for (const each of members) {
    each.qualifiers.allowOnlyMarks("this member", Mark.Precise);
    requireSizes(each.member.type, each.name);
  }
  qualifyExchange(unit, variable, qualifiers);
  addGlobal(unit, variable, name);
}

/** The reference's type. Its block gets members later, since they can refer to it. */
function declareReference(unit: Unit, qualifiers: Qualifiers, name: Name): Type {
  const { scopes } = unit;
  if (storageClassOf(unit, qualifiers) !== StorageClass.StorageBuffer) {
    fail("bad-layout", "only a buffer block can be a buffer_reference", name.position);
  }
  const earlier = scopes.own(name.word)?.type;
  if (earlier?.kind === TypeKind.Pointer) return earlier;
  checkNotReserved(unit, name);
  const stored = structOf(name.text, []);
  stored.logical = structOf(name.text, []);
  stored.isBlock = stored.logical.isBlock = true;
  const reference = pointerTo(stored, StorageClass.PhysicalStorageBuffer);
  scopes.declare(name.word, typeBinding(Meaning.UserType, reference, name.position));
  return reference;
}

/** `layout(buffer_reference) buffer Node;` */
export function parseForwardReference(unit: Unit, qualifiers: Qualifiers): void {
  declareReference(unit, qualifiers, parseName(unit));
  unit.cursor.expect(Token.Semicolon);
}

function defineReference(unit: Unit, reference: Type, block: Omit<Block, "variable">): void {
  const { qualifiers, name, members } = block;
  const stored = reference.element;
  if (stored.members.length > 0) {
    fail("redefinition", `'${name.text}' is already defined`, name.position);
  }
  const packing = unit.layouts.takePacking(qualifiers);
  qualifyBufferMembers(unit, block, StorageClass.StorageBuffer);
  for (const each of members.slice(0, -1)) requireSizes(each.member.type, each.name);
  stored.logical.members = members.map(({ member }) => member);
  stored.alignment =
    takeAlignment(qualifiers.layout, "buffer_reference_align") ?? DEFAULT_REFERENCE_ALIGNMENT;
  unit.layouts.complete(reference, packing);
}

function storageOfBlock(unit: Unit, qualifiers: Qualifiers, name: Name): StorageClass {
  const { layout } = qualifiers;
  let storage = storageClassOf(unit, qualifiers);
  if (storage === StorageClass.Uniform && layout.take("push_constant")) {
    storage = StorageClass.PushConstant;
  } else if (storage === StorageClass.StorageBuffer && layout.take("shaderrecordext")) {
    storage = StorageClass.ShaderRecordBufferKHR;
  }
  unit.language.require(AVAILABILITY[storage] ?? "", "this kind of block", name.position);
  return storage;
}

function bindNames(unit: Unit, { qualifiers, name, members, instance, variable }: Block): void {
  const { scopes } = unit;
  checkNotReserved(unit, name);
  // Blocks of different interfaces can share a name.
  let binding = scopes.own(name.word);
  if (binding?.meaning !== Meaning.Block || binding.storages & (1 << qualifiers.storage)) {
    binding = typeBinding(Meaning.Block, variable.type, name.position);
    scopes.declare(name.word, binding);
  }
  binding.storages |= 1 << qualifiers.storage;
  if (instance) return bindVariable(unit, instance, variable);
  members.forEach(({ name: { word, position } }, i) => {
    scopes.declare(word, memberBinding(variable, i, position));
  });
}

function declareBlock(unit: Unit, block: Block): void {
  const { storage } = block.variable;
  if (isVaryingStorage(storage)) {
    declareVaryingBlock(unit, block);
  } else if (MEMORY_STORAGE.includes(storage)) {
    declareBuffer(unit, block);
  } else {
    declareExchangeBlock(unit, block);
  }
}

/** The cursor is at the block's name. */
export function parseBlock(unit: Unit, qualifiers: Qualifiers): void {
  const { cursor } = unit;
  const name = parseName(unit);
  const storage = storageOfBlock(unit, qualifiers, name);
  const reference =
    qualifiers.layout.take("buffer_reference") && declareReference(unit, qualifiers, name);
  const isBuiltIn = hasGlPrefix(name.text);
  const members = parseMembers(unit);
  for (const { member, name: memberName } of members) {
    if (!isBuiltIn) checkNotReserved(unit, memberName);
    requireData({ qualifiers, name: memberName, type: member.type });
    if (member.type.kind === TypeKind.Array) requireSizes(member.type.element, memberName);
  }
  const instance = cursor.at(Token.Identifier) ? parseName(unit) : undefined;
  if (reference) defineReference(unit, reference, { qualifiers, name, members, instance });

  if (!reference || instance) {
    const struct = structOfMembers(unit, name.text, members);
    struct.isBlock = MEMORY_STORAGE.includes(storage) || isVaryingStorage(storage);
    const type = instance ? parseArraySuffix(unit, struct) : struct;
    const { position } = instance ?? name;
    const variable = new Variable(Role.Global, instance?.text ?? "", type, storage, position);
    variable.isPrecise =
      (qualifiers.marks & Mark.Precise) !== 0 || (unit.usesPrecise && hasPreciseMember(struct));
    const block = { qualifiers, name, members, instance, variable };
    if (isBuiltIn) redeclareBuiltInBlock(unit, block);
    else if (reference) bindVariable(unit, instance as Name, variable);
    else bindNames(unit, block);
    if (!isBuiltIn) declareBlock(unit, block);
  }
  // A reference's block takes a binding and ignores it.
  if (reference) qualifiers.layout.take(["set", "binding"]);
  qualifiers.layout.rejectRest("this block");
  cursor.expect(Token.Semicolon);
}
