// Loads, stores, access chains and the other instructions on pointers.
import {
  AddressingModel,
  BuiltIn,
  Capability,
  Decoration,
  MemoryAccess,
  Op,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { allowOnlyIn, forbidIn, Models } from "../models.js";
import { findDecoration, type Instruction } from "../module.js";
import { Form, Holds, Kind, type Type } from "../type.js";
import { checkLimit, reject, rejectInVulkan, rejectOperand, rejectResult } from "../violation.js";
import { isUniformComposite } from "./composites.js";
import type { Rules } from "./rules.js";
import { checkMemoryScope } from "./synchronization.js";
import { isBlock, typeOperand } from "./types.js";
import { checkVariablePointer, dataTypeOf, storageFacts, storageName } from "./variables.js";

export const enum Direction {
  Read = 1,
  Write = 2,
  Both = Read | Write,
}

/** The storage that other invocations can reach. */
const SHARED_STORAGE: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.Image,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.TaskPayloadWorkgroupEXT,
];

const AVAILABILITY: readonly (readonly [MemoryAccess, Direction, string])[] = [
  [MemoryAccess.MakePointerAvailable, Direction.Write, "MakePointerAvailable"],
  [MemoryAccess.MakePointerVisible, Direction.Read, "MakePointerVisible"],
];

/** Checks the optional mask at a word and its parameters. Gives the word after them. */
export function checkMemoryOperands(
  instruction: Instruction,
  index: number,
  pointer: Type,
  direction: Direction,
): number {
  const mask = instruction.word(index++);
  const isPhysical = pointer.storage === StorageClass.PhysicalStorageBuffer;
  if (mask & MemoryAccess.Aligned) {
    const alignment = instruction.word(index++);
    if (alignment === 0 || alignment & (alignment - 1)) {
      reject(instruction, `the alignment ${alignment} is not a power of two`);
    }
    const isPlain = instruction.op === Op.Load || instruction.op === Op.Store;
    const least = isPlain && isPhysical ? pointer.element.widest / 8 : 0;
    if (alignment < least && instruction.module.isVulkan) {
      const message = `the alignment must be at least ${least}, the size of the largest scalar`;
      rejectInVulkan(instruction, "PhysicalStorageBuffer64-06314", message);
    }
  } else if (isPhysical) {
    reject(instruction, "an access to PhysicalStorageBuffer needs the Aligned operand");
  }
  if (mask < MemoryAccess.MakePointerAvailable) return index;
  for (const [bit, needed, name] of AVAILABILITY) {
    if (!(mask & bit)) continue;
    if (!(direction & needed)) reject(instruction, `${name} has no meaning for this access`);
    if (!(mask & MemoryAccess.NonPrivatePointer)) {
      reject(instruction, `${name} needs NonPrivatePointer too`);
    }
    checkMemoryScope(instruction, instruction.operand(index++));
  }
  if (mask & MemoryAccess.NonPrivatePointer && !SHARED_STORAGE.includes(pointer.storage)) {
    reject(instruction, `NonPrivatePointer cannot be for ${storageName(pointer.storage)} storage`);
  }
  return index;
}

function pointerOperand(instruction: Instruction, index: number, role = "pointer"): Type {
  const type = instruction.typeOf(index);
  if (!type.isPointer) rejectOperand(instruction, index, role, "a pointer");
  return type;
}

function checkTransferred(instruction: Instruction, type: Type): void {
  if (type.op === Op.TypeVoid) reject(instruction, "void cannot be loaded or stored");
  if (type.holds & Holds.RuntimeArray) {
    reject(instruction, `${type} holds a runtime array, so it cannot be loaded or stored whole`);
  }
  if (type.holds & instruction.module.storageOnly && type.form === Form.Other) {
    const message = "8- and 16-bit numbers can only be moved as scalars, vectors and matrices";
    reject(instruction, `without the Int8, Int16 or Float16 capability, ${message}`);
  }
}

function checkLoad(instruction: Instruction): void {
  const pointer = pointerOperand(instruction, 0);
  const { type } = instruction;
  if (pointer.element !== type && pointer.op === Op.TypePointer) {
    rejectResult(instruction, `${pointer.element}, which ${instruction.operand(0)} points to`);
  }
  checkTransferred(instruction, type);
  checkMemoryOperands(instruction, 1, pointer, Direction.Read);
}

/** For the pointer in word 0. */
export function checkWritable(instruction: Instruction, { storage }: Type): void {
  if (storage === StorageClass.Function) return;
  const { root } = instruction.operand(0);
  if (storageFacts(storage).isReadOnly) {
    reject(instruction, `${storageName(storage)} storage is read-only`);
  }
  if (storage === StorageClass.HitAttributeKHR) {
    allowOnlyIn(instruction, Models.Intersection, "a store to HitAttributeKHR storage");
  }
  if (!instruction.module.hasShaderRules || !root.isVariable) return;
  if (storage === StorageClass.Uniform) {
    if (dataTypeOf(root).unarrayed.declaration.has(Decoration.BufferBlock)) return;
    rejectInVulkan(instruction, "Uniform-06925", `the uniform block ${root} is read-only`);
  }
  if (instruction.module.isVulkan && root.decoration(Decoration.BuiltIn) === BuiltIn.FragDepth) {
    forbidIn(instruction, Models.WithoutDepthReplacing, "a store to FragDepth");
  }
}

/** Whether two structs have members of the same types, or such structs, at no different offsets. */
function haveOneLayout(a: Type, b: Type): boolean {
  if (a.op !== Op.TypeStruct || b.op !== Op.TypeStruct || a.count !== b.count) return false;
  return a.members.every((member, i) => {
    const [first, second] = [a, b].map(
      ({ declaration }) => findDecoration(declaration.member(i), Decoration.Offset)?.value,
    );
    const isSame = member === b.members[i] || haveOneLayout(member, b.members[i]);
    return isSame && (first ?? second) === (second ?? first);
  });
}

function checkStore(instruction: Instruction): void {
  const { module } = instruction;
  const pointer = pointerOperand(instruction, 0);
  const type = instruction.typeOf(1);
  checkWritable(instruction, pointer);
  const isTolerated = (): boolean =>
    module.allows("relax-struct-store") && haveOneLayout(pointer.element, type);
  if (pointer.element !== type && pointer.op === Op.TypePointer && !isTolerated()) {
    const expected = `of type ${pointer.element}, which ${instruction.operand(0)} points to`;
    rejectOperand(instruction, 1, "object", expected);
  }
  checkTransferred(instruction, type);
  checkMemoryOperands(instruction, 2, pointer, Direction.Write);
  const isResource = type.holds & (Holds.Texture | Holds.AccelerationStructure);
  const isAllowed = (): boolean =>
    module.has(Capability.BindlessTextureNV) || module.allows("before-hlsl-legalization");
  if (isResource && module.isVulkan && !isAllowed()) {
    const message = "an image, sampler or acceleration structure cannot be stored";
    rejectInVulkan(instruction, "OpTypeImage-06924", message);
  }
}

function checkCopyMemory(instruction: Instruction): void {
  const target = pointerOperand(instruction, 0, "target");
  const source = pointerOperand(instruction, 1, "source");
  const isSized = instruction.op === Op.CopyMemorySized;
  checkWritable(instruction, target);
  if (isSized) {
    const size = instruction.operand(2);
    if (!size.type.isScalar(Kind.Int)) rejectOperand(instruction, 2, "size", "an integer");
    if ((size.integer ?? 1) < 1) reject(instruction, "the size must be at least 1");
  } else {
    const typed = [target, source].filter(({ op }) => op === Op.TypePointer);
    if (typed.length === 0) reject(instruction, "one of the two pointers must be typed");
    if (typed.length === 2 && target.element !== source.element) {
      rejectOperand(instruction, 1, "source", `a pointer to ${target.element}, like the target`);
    }
    checkTransferred(instruction, typed[0].element);
  }
  const first = isSized ? 3 : 2;
  const second = checkMemoryOperands(instruction, first, target, Direction.Both);
  if (second >= instruction.length) {
    checkMemoryOperands(instruction, first, source, Direction.Both);
    return;
  }
  if (instruction.module.version < SpirvVersion.V1_4) {
    reject(instruction, "a second memory operand needs SPIR-V 1.4");
  }
  checkMemoryOperands(instruction, first, target, Direction.Write);
  checkMemoryOperands(instruction, second, source, Direction.Read);
}

/** The type that the ids from a word on lead to. */
function followIndexes(instruction: Instruction, first: number, base: Type): Type {
  checkLimit(instruction, instruction.length - first, "access-chain-indexes", "indexes");
  const isLogical = (instruction.type.holds & Holds.LogicalPointer) !== 0;
  let type = base;
  for (let i = first; i < instruction.length; i++) {
    const index = instruction.operand(i);
    if (!index.type.isScalar(Kind.Int)) rejectOperand(instruction, i, "index", "an integer");
    const value = index.integer;
    if (type.op === Op.TypeStruct) {
      if (value === undefined)
        reject(instruction, `the struct index ${index} must be an OpConstant`);
      if (value < 0 || value >= type.count) {
        reject(instruction, `index ${value} is out of bounds: ${type} has ${type.count} members`);
      }
      type = type.members[value];
    } else if (isUniformComposite(type)) {
      if (value !== undefined && value < 0 && isLogical && instruction.module.isShader) {
        reject(instruction, `the index ${index} is negative`);
      }
      type = type.element;
    } else reject(instruction, `there are too many indexes: ${type} has no parts`);
  }
  return type;
}

/** The extra rules of a chain that first steps its base along an array. */
function checkElementStep(instruction: Instruction, base: Type, index: number): void {
  const { module } = instruction;
  const { storage } = base;
  if (!instruction.typeOf(index).isScalar(Kind.Int)) {
    rejectOperand(instruction, index, "element", "an integer");
  }
  if (!module.isShader) return;
  const isLaidOut =
    storage === StorageClass.Workgroup
      ? module.has(Capability.WorkgroupMemoryExplicitLayoutKHR)
      : SHARED_STORAGE.includes(storage) || storage === StorageClass.PushConstant;
  if (isLaidOut && !base.declaration.has(Decoration.ArrayStride)) {
    reject(instruction, `the base's type ${base} needs an ArrayStride`);
  }
  if (isBlock(base.element) && (instruction.operand(index).integer ?? 0) !== 0) {
    reject(instruction, "the element must be 0 when the base points to a block");
  }
  if (module.isVulkan && storage !== StorageClass.PhysicalStorageBuffer) {
    if (base.op === Op.TypePointer) checkVariablePointer(instruction, base);
  }
}

const STEPPING_CHAINS: readonly Op[] = [
  Op.PtrAccessChain,
  Op.InBoundsPtrAccessChain,
  Op.UntypedPtrAccessChainKHR,
  Op.UntypedInBoundsPtrAccessChainKHR,
];

function checkAccessChain(instruction: Instruction): void {
  const { op, type } = instruction;
  const isTyped = op <= Op.InBoundsPtrAccessChain;
  if (type.op !== (isTyped ? Op.TypePointer : Op.TypeUntypedPointerKHR)) {
    rejectResult(instruction, isTyped ? "a pointer" : "an untyped pointer");
  }
  let index = isTyped ? 0 : 1;
  const base = pointerOperand(instruction, index, "base");
  instruction.root = instruction.operand(index++).root;
  if (base.storage !== type.storage) {
    rejectResult(instruction, `a pointer into ${storageName(base.storage)} storage, like the base`);
  }
  if (op !== Op.AccessChain && STEPPING_CHAINS.includes(op)) {
    checkElementStep(instruction, base, index++);
  }
  const start = isTyped ? base.element : typeOperand(instruction, 0, "base type");
  const reached = followIndexes(instruction, index, start);
  if (isTyped && reached !== type.element) {
    rejectResult(instruction, `a pointer to ${reached}, which the indexes lead to`);
  }
}

function checkArrayLength(instruction: Instruction): void {
  const isTyped = instruction.op === Op.ArrayLength;
  const struct = isTyped ? instruction.typeOf(0).element : instruction.operand(0).declared;
  if (struct.op !== Op.TypeStruct || struct.members.at(-1)?.op !== Op.TypeRuntimeArray) {
    reject(instruction, `${struct} is not a struct that ends with a runtime array`);
  }
  if (instruction.word(isTyped ? 1 : 2) !== struct.count - 1) {
    reject(instruction, `the member must be the last of ${struct}, which is ${struct.count - 1}`);
  }
}

function checkPointerComparison(instruction: Instruction): void {
  const [left, right] = [instruction.typeOf(0), instruction.typeOf(1)];
  const isFit = left.op === right.op ? left === right : left.storage === right.storage;
  if (!isFit) rejectOperand(instruction, 1, "second pointer", `of type ${left}, like the first`);
  if (left.storage === StorageClass.PhysicalStorageBuffer) {
    reject(instruction, "PhysicalStorageBuffer pointers cannot be compared");
  }
  if (instruction.module.addressing === AddressingModel.Logical) {
    requireCapability(instruction, "comparing pointers", Capability.VariablePointersStorageBuffer);
    checkVariablePointer(instruction, left);
  }
}

export const MEMORY_RULES: Rules = [
  [checkLoad, Op.Load],
  [checkStore, Op.Store],
  [checkCopyMemory, Op.CopyMemory, Op.CopyMemorySized],
  [checkAccessChain, Op.AccessChain, Op.InBoundsAccessChain, ...STEPPING_CHAINS],
  [checkAccessChain, Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR],
  [checkArrayLength, Op.ArrayLength, Op.UntypedArrayLengthKHR],
  [checkPointerComparison, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff],
];
