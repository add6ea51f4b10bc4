// Scopes and memory semantics, and the atomics, barriers and group operations that take them.
import {
  Capability,
  GroupOperation,
  MemoryModel,
  MemorySemantics,
  Op,
  OperandKind,
  Scope,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { allowOnlyIn, forbidIn, Models } from "../models.js";
import type { Instruction, Module } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { expectShape } from "../shapes.js";
import { Form, Kind } from "../type.js";
import { nameOf, opName, reject, rejectInVulkan } from "../violation.js";
import { checkWritable } from "./memory.js";
import type { Rules } from "./rules.js";
import { storageName } from "./variables.js";

const enum Semantics {
  Acquires = MemorySemantics.Acquire | MemorySemantics.AcquireRelease,
  Releases = MemorySemantics.Release | MemorySemantics.AcquireRelease,
  Order = Acquires | Releases | MemorySemantics.SequentiallyConsistent,
  VulkanStorage = MemorySemantics.UniformMemory |
    MemorySemantics.WorkgroupMemory |
    MemorySemantics.ImageMemory |
    MemorySemantics.OutputMemory,
  OfVulkanModel = MemorySemantics.OutputMemory |
    MemorySemantics.MakeAvailable |
    MemorySemantics.MakeVisible |
    MemorySemantics.Volatile,
}

const scopeName = (scope: Scope): string => `${nameOf(OperandKind.Scope, scope)} scope`;

/** The value of a scope or semantics operand, if it is known. */
function controlValue(user: Instruction, operand: Instruction, role: string): number | undefined {
  const { module } = user;
  if (!operand.type.isScalar(Kind.Int, 32)) {
    reject(user, `the ${role} must be a 32-bit integer, but ${operand} has type ${operand.type}`);
  }
  const value = operand.integer;
  if (value !== undefined || !module.isShader) return value;
  const maySpecialize =
    module.has(Capability.CooperativeMatrixKHR) || module.has(Capability.CooperativeMatrixNV);
  if (maySpecialize && hasTrait(operand, Trait.Constant)) return undefined;
  return reject(user, `the ${role} ${operand} must be an OpConstant`);
}

export function checkScope(user: Instruction, operand: Instruction): Scope | undefined {
  const scope = controlValue(user, operand, "scope");
  if (scope !== undefined && scope >>> 0 > Scope.ShaderCallKHR) {
    reject(user, `there is no scope ${scope}`);
  }
  return scope;
}

export function checkExecutionScope(user: Instruction, id: Instruction, isGroup: boolean): void {
  const scope = checkScope(user, id);
  if (scope === undefined || scope === Scope.Subgroup) return;
  if (user.module.isVulkan) {
    if (isGroup) rejectInVulkan(user, "None-04642", "a group operation must have Subgroup scope");
    if (scope !== Scope.Workgroup) {
      rejectInVulkan(user, "None-04636", "the execution scope must be Workgroup or Subgroup");
    }
    allowOnlyIn(user, Models.Workgroups | Models.TessControl, "Workgroup execution scope");
  } else if (isGroup && scope !== Scope.Workgroup) {
    reject(user, "the execution scope must be Workgroup or Subgroup");
  }
}

export function checkMemoryScope(user: Instruction, operand: Instruction): void {
  const { module } = user;
  const scope = checkScope(user, operand);
  if (scope === Scope.QueueFamily) {
    requireCapability(user, scopeName(scope), Capability.VulkanMemoryModel);
  } else if (scope === Scope.Device && module.has(Capability.VulkanMemoryModel)) {
    requireCapability(user, scopeName(scope), Capability.VulkanMemoryModelDeviceScope);
  }
  if (!module.isVulkan) return;
  if (scope === Scope.CrossDevice) {
    rejectInVulkan(user, "None-04638", "there is no CrossDevice scope");
  } else if (scope === Scope.Subgroup && module.settings.vulkan === 0) {
    const needed = [Capability.SubgroupBallotKHR, Capability.SubgroupVoteKHR];
    requireCapability(user, "Subgroup memory scope", ...needed);
  } else if (scope === Scope.ShaderCallKHR) allowOnlyIn(user, Models.Ray, scopeName(scope));
  else if (scope === Scope.Workgroup) {
    allowOnlyIn(user, Models.Workgroups | Models.TessControl, "Workgroup memory scope");
    if (module.memoryModel === MemoryModel.GLSL450) {
      forbidIn(user, Models.TessControl, "Workgroup memory scope in the GLSL450 memory model");
    }
  }
}

/** SPIR-V leaves the Vulkan memory model for Vulkan to specify, whatever the target. */
const hasVulkanSemantics = ({ isVulkan, memoryModel }: Module): boolean =>
  isVulkan || memoryModel === MemoryModel.Vulkan;

function checkVulkanSemantics(user: Instruction, value: number, scope: Instruction): void {
  const isOrdered = (value & Semantics.Order) !== 0;
  if (!isOrdered && user.op === Op.MemoryBarrier) {
    rejectInVulkan(user, "MemorySemantics-10869", "OpMemoryBarrier cannot be relaxed");
  }
  if (isOrdered && !(value & Semantics.VulkanStorage)) {
    rejectInVulkan(user, "MemorySemantics-10870", "a memory order needs a storage class to order");
  }
  if (!isOrdered && value & Semantics.VulkanStorage) {
    rejectInVulkan(user, "MemorySemantics-10871", "a storage class needs a memory order");
  }
  if (isOrdered && scope.integer === Scope.Invocation) {
    rejectInVulkan(user, "None-04641", "Invocation scope must be relaxed");
  }
}

/** Gives the semantics in a word, or 0 if they are not known. */
function checkSemantics(user: Instruction, index: number, scope: Instruction): number {
  const { module, op } = user;
  const value = controlValue(user, user.operand(index), "memory semantics");
  if (value === undefined) return 0;
  const order = value & Semantics.Order;
  if (order & (order - 1)) reject(user, "memory semantics have one memory order at most");
  if (order === MemorySemantics.SequentiallyConsistent && hasVulkanSemantics(module)) {
    rejectInVulkan(user, "MemorySemantics-10866", "there is no SequentiallyConsistent order");
  }
  if (value & Semantics.OfVulkanModel) {
    const subject = "OutputMemory, MakeAvailable, MakeVisible or Volatile";
    requireCapability(user, subject, Capability.VulkanMemoryModel);
  }
  if (value & MemorySemantics.MakeAvailable && !(value & Semantics.Releases)) {
    reject(user, "MakeAvailable needs Release or AcquireRelease order");
  }
  if (value & MemorySemantics.MakeVisible && !(value & Semantics.Acquires)) {
    reject(user, "MakeVisible needs Acquire or AcquireRelease order");
  }
  if (value & MemorySemantics.Volatile && (op === Op.MemoryBarrier || op === Op.ControlBarrier)) {
    reject(user, "a barrier cannot be Volatile");
  }
  if (op === Op.AtomicLoad && value & Semantics.Releases) reject(user, "a load cannot release");
  if (op === Op.AtomicStore && value & Semantics.Acquires) reject(user, "a store cannot acquire");
  if (hasVulkanSemantics(module)) checkVulkanSemantics(user, value, scope);
  return value;
}

const VULKAN_ATOMIC_STORAGE: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Workgroup,
  StorageClass.Image,
  StorageClass.TaskPayloadWorkgroupEXT,
];

const OTHER_ATOMIC_STORAGE: readonly StorageClass[] = [
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.AtomicCounter,
];

/** By bit width: for addition, then for minimum and maximum. */
const FLOAT_ATOMICS: Readonly<Record<number, readonly [Capability, Capability]>> = {
  16: [Capability.AtomicFloat16AddEXT, Capability.AtomicFloat16MinMaxEXT],
  32: [Capability.AtomicFloat32AddEXT, Capability.AtomicFloat32MinMaxEXT],
  64: [Capability.AtomicFloat64AddEXT, Capability.AtomicFloat64MinMaxEXT],
};

function checkAtomicType(atomic: Instruction): void {
  const { op } = atomic;
  const { kind, form, width } = op === Op.AtomicStore ? atomic.typeOf(3) : atomic.type;
  if (form === Form.Vector) {
    requireCapability(atomic, "an atomic on a vector", Capability.AtomicFloat16VectorNV);
  } else if (kind !== Kind.Float) {
    if (width === 64) requireCapability(atomic, "a 64-bit atomic", Capability.Int64Atomics);
    if (width < 32 && atomic.module.isVulkan) reject(atomic, "an atomic integer has 32 or 64 bits");
  } else if (op >= Op.AtomicFMinEXT) {
    const needed = FLOAT_ATOMICS[Math.max(width, 16)][op === Op.AtomicFAddEXT ? 0 : 1];
    requireCapability(atomic, `${opName(atomic)} on ${width} bits`, needed);
  }
}

function checkAtomic(atomic: Instruction): void {
  const { module } = atomic;
  const { storage } = atomic.typeOf(0);
  const isAllowed =
    VULKAN_ATOMIC_STORAGE.includes(storage) ||
    (!module.isVulkan && OTHER_ATOMIC_STORAGE.includes(storage)) ||
    (!module.isShader && storage === StorageClass.Function);
  if (!isAllowed) reject(atomic, `${storageName(storage)} storage has no atomics`);
  if (atomic.op !== Op.AtomicLoad) checkWritable(atomic, atomic.typeOf(0));
  checkAtomicType(atomic);
  const equal = checkSemantics(atomic, 2, atomic.operand(1));
  if (atomic.op !== Op.AtomicCompareExchange && atomic.op !== Op.AtomicCompareExchangeWeak) return;

  const unequal = checkSemantics(atomic, 3, atomic.operand(1));
  if (unequal & Semantics.Releases) reject(atomic, "a failed exchange cannot release");
  if ((equal ^ unequal) & MemorySemantics.Volatile) {
    reject(atomic, "the two semantics must both be Volatile, or neither");
  }
  const isStronger =
    (unequal & Semantics.Acquires && !(equal & Semantics.Acquires)) ||
    unequal & ~equal & (Semantics.VulkanStorage | MemorySemantics.MakeVisible);
  if (isStronger && hasVulkanSemantics(module)) {
    const message = "a failed exchange cannot have stronger semantics than one that succeeds";
    rejectInVulkan(atomic, "UnequalMemorySemantics-10876", message);
  }
}

function checkControlBarrier(barrier: Instruction): void {
  checkSemantics(barrier, 2, barrier.operand(1));
  if (barrier.module.version < SpirvVersion.V1_3) {
    const models = Models.Workgroups | Models.TessControl | Models.Kernel;
    allowOnlyIn(barrier, models, "OpControlBarrier before SPIR-V 1.3");
  }
}

function checkReduction(instruction: Instruction): void {
  const operation: GroupOperation = instruction.word(1);
  const name = nameOf(OperandKind.GroupOperation, operation);
  if (operation < GroupOperation.ClusteredReduce && instruction.length < 4) return;
  if (instruction.length < 4) reject(instruction, `${name} needs one more operand`);
  const isClustered = operation <= GroupOperation.ClusteredReduce;
  expectShape(
    instruction,
    3,
    isClustered ? "cluster size" : "ballot",
    isClustered ? "uint" : "int32x4",
  );
  if (isClustered && !hasTrait(instruction.operand(3), Trait.Constant)) {
    reject(instruction, "the cluster size must be a constant");
  }
}

function checkRotation(instruction: Instruction): void {
  const size = instruction.operand(3).integer ?? 1;
  if (!Number.isInteger(Math.log2(size))) {
    reject(instruction, `the cluster size ${size} is not a power of two`);
  }
}

function checkQuadSwap(instruction: Instruction): void {
  const direction = instruction.operand(2).integer ?? 0;
  if (direction > 2) reject(instruction, `the direction must be 0, 1 or 2, not ${direction}`);
}

function checkBallotCount(instruction: Instruction): void {
  if (instruction.module.isVulkan && instruction.word(1) > GroupOperation.ExclusiveScan) {
    const message = "bits are counted with Reduce, InclusiveScan or ExclusiveScan";
    rejectInVulkan(instruction, "OpGroupNonUniformBallotBitCount-04685", message);
  }
}

function checkClock(instruction: Instruction): void {
  const scope = instruction.operand(0).integer ?? Scope.Device;
  if (instruction.module.isVulkan && scope !== Scope.Subgroup && scope !== Scope.Device) {
    rejectInVulkan(instruction, "OpReadClockKHR-04652", "a clock has Subgroup or Device scope");
  }
}

export const SYNCHRONIZATION_RULES: Rules = [
  [checkAtomic, Op.AtomicLoad, Op.AtomicStore, Op.AtomicExchange, Op.AtomicCompareExchange],
  [checkAtomic, Op.AtomicCompareExchangeWeak, Op.AtomicIIncrement, Op.AtomicIDecrement],
  [checkAtomic, Op.AtomicIAdd, Op.AtomicISub, Op.AtomicAnd, Op.AtomicOr, Op.AtomicXor],
  [checkAtomic, Op.AtomicSMin, Op.AtomicUMin, Op.AtomicSMax, Op.AtomicUMax],
  [checkAtomic, Op.AtomicFAddEXT, Op.AtomicFMinEXT, Op.AtomicFMaxEXT],
  [checkControlBarrier, Op.ControlBarrier],
  [(barrier) => checkSemantics(barrier, 1, barrier.operand(0)), Op.MemoryBarrier],
  [checkReduction, Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd, Op.GroupNonUniformIMul],
  [checkReduction, Op.GroupNonUniformFMul, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin],
  [checkReduction, Op.GroupNonUniformFMin, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax],
  [checkReduction, Op.GroupNonUniformFMax, Op.GroupNonUniformBitwiseAnd],
  [checkReduction, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor],
  [checkReduction, Op.GroupNonUniformLogicalAnd, Op.GroupNonUniformLogicalOr],
  [checkReduction, Op.GroupNonUniformLogicalXor],
  [checkRotation, Op.GroupNonUniformRotateKHR],
  [checkQuadSwap, Op.GroupNonUniformQuadSwap],
  [checkBallotCount, Op.GroupNonUniformBallotBitCount],
  [checkClock, Op.ReadClockKHR],
];
