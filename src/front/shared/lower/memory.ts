// Loads and stores: their memory operands, and the step between a type and its stored form.
import { fail } from "../../../base/diagnostics.js";
import type { Builder } from "../../../ir/builder.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import {
  BOOL,
  childCount,
  childType,
  containsType,
  isComposite,
  isScalarOrVector,
  type Type,
  TypeKind,
} from "../../../ir/types.js";
import {
  MemoryAccess,
  MemoryModel,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../limits.js";
import { Access } from "../tree.js";

/** Widest first. */
const COHERENCE: readonly (readonly [Access, Scope])[] = [
  [Access.DeviceCoherent, Scope.Device],
  [Access.QueueFamilyCoherent | Access.Volatile, Scope.QueueFamily],
  [Access.WorkgroupCoherent, Scope.Workgroup],
  [Access.SubgroupCoherent, Scope.Subgroup],
  [Access.ShaderCallCoherent, Scope.ShaderCallKHR],
];

/** Under the Vulkan memory model: how far an access must be made available or visible. */
export const coherenceScope = (access: Access): Scope | undefined =>
  COHERENCE.find(([bits]) => access & bits)?.[1];

const SHARED_STORAGE: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Workgroup,
];

const DEFAULT_ADDRESS_ALIGNMENT = 16;

/** The largest power of two that a physical pointer is sure to be a multiple of. */
function alignmentOf(pointer: Instruction): number {
  if (pointer.op !== Op.AccessChain)
    return pointer.type.element.alignment || DEFAULT_ADDRESS_ALIGNMENT;
  const [base, ...indices] = pointer.operands;
  let bits = alignmentOf(base);
  let type = base.type.element;
  for (const index of indices) {
    if (type.kind === TypeKind.Struct) {
      const member = type.members[numberOf(index)];
      bits |= member.offset;
      type = member.type;
    } else {
      bits |= type.stride || type.scalar.width / 8;
      type = type.element;
    }
  }
  return bits & -bits;
}

/** In bytes. Vulkan wants at least this alignment, whatever the shader has promised. */
function largestScalar(type: Type): number {
  const holds = (width: number): boolean =>
    containsType(
      type,
      ({ scalar }) => (scalar.kind === TypeKind.Pointer ? 64 : scalar.width) === width,
    );
  return ([64, 32, 16].find(holds) ?? 8) / 8;
}

const needsMemoryOperands = ({ type }: Instruction, access: Access): boolean =>
  type.storage === StorageClass.PhysicalStorageBuffer || access >= Access.Volatile;

/** The mask and its parameters, for an instruction that reads or writes through `pointer`. */
export function memoryOperands(
  module: Module,
  pointer: Instruction,
  access: Access,
  isRead: boolean,
): Instruction[] {
  const { storage } = pointer.type;
  const isPhysical = storage === StorageClass.PhysicalStorageBuffer;

  let mask = MemoryAccess.None;
  const parameters: Instruction[] = [];
  if (isPhysical) {
    mask |= MemoryAccess.Aligned;
    const alignment = Math.max(alignmentOf(pointer), largestScalar(pointer.type.element));
    parameters.push(module.literal(alignment));
  }
  if (storage !== StorageClass.UniformConstant && access & Access.Nontemporal) {
    mask |= MemoryAccess.Nontemporal;
  }
  if (module.memoryModel === MemoryModel.Vulkan && SHARED_STORAGE.includes(storage)) {
    const scope = coherenceScope(access);
    if (access & Access.Volatile) mask |= MemoryAccess.Volatile;
    if (access & Access.NonPrivate || scope !== undefined) mask |= MemoryAccess.NonPrivatePointer;
    if (scope !== undefined) {
      mask |= isRead ? MemoryAccess.MakePointerVisible : MemoryAccess.MakePointerAvailable;
      parameters.push(module.uint(scope));
    }
  }
  return mask === MemoryAccess.None ? [] : [module.literal(mask), ...parameters];
}

const holdsBool = (type: Type): boolean => containsType(type, ({ scalar }) => scalar === BOOL);

/** Takes a value to or from its type in a buffer, which has a layout and integers for bools. */
function restructure(builder: Builder, value: Instruction, type: Type): Instruction {
  if (value.type === type) return value;
  const { module } = builder;
  if (value.op === Op.Constant && !holdsBool(value.type)) {
    return module.constant(type, value.value as NonNullable<Instruction["value"]>);
  }
  if (value.op === Op.ConstantNull) return module.null(type);
  if (isScalarOrVector(type)) {
    return type.scalar === BOOL
      ? builder.emit(Op.INotEqual, type, [value, module.filled(value.type, 0)])
      : builder.emit(Op.Select, type, [value, module.filled(type, 1), module.filled(type, 0)]);
  }
  // An image's format is no part of its type in the tree, where it is passed to a function.
  if (!isComposite(type)) return value;
  if (holdsBool(type) === holdsBool(value.type)) return builder.emit(Op.CopyLogical, type, [value]);

  if (type.countValue) {
    const message = "copying a buffer's array of bools needs a size that is not specialized";
    fail("unsupported-feature", message, builder.position);
  }
  const start = builder.block.length;
  const parts: Instruction[] = [];
  for (let i = 0; i < childCount(type); i++) {
    parts.push(restructure(builder, builder.extract(value, i), childType(type, i)));
    if (builder.block.length - start > MAX_EXPANDED_SCALARS) {
      fail("limit-exceeded", "this value has too many bools to copy", builder.position);
    }
  }
  return builder.construct(type, parts);
}

export function load(
  builder: Builder,
  pointer: Instruction,
  type: Type,
  access: Access,
): Instruction {
  const value = builder.load(pointer);
  if (needsMemoryOperands(pointer, access))
    value.operands.push(...memoryOperands(builder.module, pointer, access, true));
  return value.type === type ? value : restructure(builder, value, type);
}

export function store(
  builder: Builder,
  pointer: Instruction,
  value: Instruction,
  access: Access,
): void {
  const type = pointer.type.element;
  const stored = value.type === type ? value : restructure(builder, value, type);
  const instruction = builder.store(pointer, stored);
  if (needsMemoryOperands(pointer, access))
    instruction.operands.push(...memoryOperands(builder.module, pointer, access, false));
}
