// Interface blocks: buffers, and blocks of inputs and outputs.
import { fail } from "../../../base/diagnostics.js";
import { decorate, decorationValue, undecorate } from "../../../ir/annotations.js";
import { isRuntimeArray, TypeKind } from "../../../ir/types.js";
import { locationCount } from "../../../ir/varyings.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import { isBuiltInBlock } from "../builtins/blocks.js";
import {
  addGlobal,
  bindVariable,
  type Block,
  type BlockType,
  hasPreciseMember,
  type MemberDeclaration,
  requireData,
  requireSizes,
} from "../declarations/declarators.js";
import { parseMembers, structOfMembers } from "../declarations/types.js";
import { parseArraySuffix } from "../expressions/array-sizes.js";
import { INTRINSICS, RAY_STAGES } from "../language/features.js";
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

const IO_BLOCKS =
  "150 320es EXT_shader_io_blocks OES_shader_io_blocks EXT_mesh_shader NV_mesh_shader";

const AVAILABILITY: Partial<Record<StorageClass, Availability>> = {
  [StorageClass.Uniform]: "140 300es ARB_uniform_buffer_object",
  [StorageClass.Input]: IO_BLOCKS,
  [StorageClass.Output]: IO_BLOCKS,
  [StorageClass.Workgroup]: "EXT_shared_memory_block",
  [StorageClass.ShaderRecordBufferKHR]: RAY_STAGES,
};

const BUFFER_STORAGE = [StorageClass.StorageBuffer, StorageClass.ShaderRecordBufferKHR];
export function takeAlignment(layout: LayoutList, name: string): number | undefined {
  const given = layout.take(name);
  if (given && (given.value === 0 || given.value & (given.value - 1))) {
    fail("bad-layout", `'${name}' must be a power of two`, given.position);
  }
  return given?.value;
}

/** Applies the qualifiers that the members of any block in memory can have. */
export function qualifyBufferMembers(unit: Unit, block: BlockType, storage: StorageClass): void {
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
    const mayBeOpen =
      isBuffer ||
      (storage === StorageClass.Uniform &&
        unit.language.allows("EXT_uniform_buffer_unsized_array"));
    if (mayBeOpen && declaration === members.at(-1)) unit.implicitArrays.leaveToBuffer(member);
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
    if (storage === StorageClass.ShaderRecordBufferKHR)
      checkIsOnlyOne(unit, variable, "shader record");
    else if (isRecord && !unit.language.allows("NV_push_constant_bank"))
      checkIsOnlyOne(unit, variable, "push constant block");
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
const RATE_MARKS = Mark.PerPrimitive | Mark.PerVertex;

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
  unit.feedback?.capture(variable, outer.layout, layouts);

  for (const { member, qualifiers, name: memberName } of members) {
    const marks = outer.marks | qualifiers.marks;
    checkVaryingQualifiers(unit, qualifiers, storage);
    qualifiers.allowOnly("this member", marks, Access.None, [outer.storage]);
    decorateMarks(
      member,
      checkVaryingType(unit, member.type, marks, storage, memberName) & ~Mark.PerVertex,
    );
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

function storageOfBlock(unit: Unit, qualifiers: Qualifiers, name: Name): StorageClass {
  const { layout } = qualifiers;
  let storage = storageClassOf(unit, qualifiers);
  if (storage === StorageClass.Uniform && layout.take("push_constant")) {
    storage = StorageClass.PushConstant;
  } else if (
    storage === StorageClass.StorageBuffer &&
    layout.take(["shaderrecordext", "shaderrecordnv"])
  ) {
    storage = StorageClass.ShaderRecordBufferKHR;
  }
  unit.language.require(AVAILABILITY[storage] ?? "", "this kind of block", name.position);
  return storage;
}

export function bindNames(
  unit: Unit,
  { qualifiers, name, members, instance, variable }: Block,
): void {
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

export function declareBlock(unit: Unit, block: Block): void {
  const { storage } = block.variable;
  if (block.qualifiers.exchange) {
    declareExchangeBlock(unit, block);
  } else if (isVaryingStorage(storage)) {
    declareVaryingBlock(unit, block);
  } else {
    declareBuffer(unit, block);
  }
}

/** The braces of a block, whose members hold only data. */
export function parseBlockMembers(unit: Unit, isBuiltIn = false): MemberDeclaration[] {
  const members = parseMembers(unit);
  for (const { member, name, qualifiers } of members) {
    if (!isBuiltIn) checkNotReserved(unit, name);
    requireData({ qualifiers, name, type: member.type });
    if (member.type.kind === TypeKind.Array) requireSizes(member.type.element, name);
  }
  return members;
}

/** What follows a block's braces, up to the `;`. */
export function parseInstance(
  unit: Unit,
  { qualifiers, name, members }: BlockType,
  storage: StorageClass,
): Block {
  const instance = unit.cursor.at(Token.Identifier) ? parseName(unit) : undefined;
  const struct = structOfMembers(unit, name.text, members);
  struct.isBlock = !qualifiers.exchange;
  const type = instance ? parseArraySuffix(unit, struct) : struct;
  const { position } = instance ?? name;
  const variable = new Variable(Role.Global, instance?.text ?? "", type, storage, position);
  variable.isPrecise =
    (qualifiers.marks & Mark.Precise) !== 0 || (unit.usesPrecise && hasPreciseMember(struct));
  unit.hooks?.qualify(unit, variable, qualifiers);
  return { qualifiers, name, members, instance, variable };
}

export function endBlock({ cursor }: Unit, { layout }: Qualifiers): void {
  layout.rejectRest("this block");
  cursor.expect(Token.Semicolon);
}

/** The cursor is at the block's name. */
export function parseBlock(unit: Unit, qualifiers: Qualifiers): void {
  const name = parseName(unit);
  const storage = storageOfBlock(unit, qualifiers, name);
  const isBuiltIn =
    hasGlPrefix(name.text) &&
    (isBuiltInBlock(unit, name.text) || !unit.language.allows(INTRINSICS));
  const members = parseBlockMembers(unit, isBuiltIn);
  const block = parseInstance(unit, { qualifiers, name, members }, storage);
  if (isBuiltIn) {
    redeclareBuiltInBlock(unit, block);
  } else {
    bindNames(unit, block);
    declareBlock(unit, block);
  }
  endBlock(unit, qualifiers);
}
