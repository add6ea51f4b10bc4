// Variables, and what each storage class may hold.
import { lazy } from "../../../base/lazy.js";
import { ValueTable } from "../../binary/value-table.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  Dim,
  Op,
  OperandKind,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { allowOnlyIn, Models } from "../models.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { Holds, type Type } from "../type.js";
import { nameOf, reject, rejectInVulkan, rejectOperand, rejectResult } from "../violation.js";
import type { Rules } from "./rules.js";
import { hasBuiltInMembers, ImageWord, isBlock, typeOperand } from "./types.js";

interface StorageFacts {
  /** Whether only the shader sees it, so that it may hold types with no bit pattern. */
  readonly isInternal?: boolean;
  readonly isReadOnly?: boolean;
  readonly models?: Models;
  /** Vulkan's further limit on the models. */
  readonly vulkanModels?: Models;
  /** Vulkan's rule that it needs a set and a binding. */
  readonly isDescriptor?: boolean;
  /** What lets it hold 16- and 8-bit numbers that the module cannot compute with. */
  readonly storage16?: Capability;
  readonly storage8?: Capability;
}

const BUFFER: StorageFacts = {
  storage16: Capability.StorageBuffer16BitAccess,
  storage8: Capability.StorageBuffer8BitAccess,
};

const STORAGE: Readonly<Partial<Record<StorageClass, StorageFacts>>> = {
  [StorageClass.UniformConstant]: { isReadOnly: true, isDescriptor: true },
  [StorageClass.Input]: { isReadOnly: true, storage16: Capability.StorageInputOutput16 },
  [StorageClass.Output]: {
    vulkanModels: Models.All & ~(Models.Compute | Models.Ray),
    storage16: Capability.StorageInputOutput16,
  },
  [StorageClass.Uniform]: {
    isDescriptor: true,
    storage16: Capability.UniformAndStorageBuffer16BitAccess,
    storage8: Capability.UniformAndStorageBuffer8BitAccess,
  },
  [StorageClass.StorageBuffer]: { ...BUFFER, isDescriptor: true },
  [StorageClass.PhysicalStorageBuffer]: BUFFER,
  [StorageClass.PushConstant]: {
    isReadOnly: true,
    storage16: Capability.StoragePushConstant16,
    storage8: Capability.StoragePushConstant8,
  },
  [StorageClass.Workgroup]: {
    isInternal: true,
    vulkanModels: Models.Workgroups,
    storage16: Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
    storage8: Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
  },
  [StorageClass.CrossWorkgroup]: { isInternal: true },
  [StorageClass.Private]: { isInternal: true },
  [StorageClass.Function]: { isInternal: true },
  [StorageClass.TileImageEXT]: { models: Models.Fragment },
  [StorageClass.TileAttachmentQCOM]: { vulkanModels: Models.Fragment | Models.Compute },
  [StorageClass.RayPayloadKHR]: { isInternal: true, models: Models.Tracing },
  [StorageClass.IncomingRayPayloadKHR]: { isInternal: true, models: Models.Hit | Models.Miss },
  [StorageClass.HitAttributeKHR]: { isInternal: true, models: Models.HitGroup },
  [StorageClass.CallableDataKHR]: { isInternal: true, models: Models.Tracing | Models.Callable },
  [StorageClass.IncomingCallableDataKHR]: { isInternal: true, models: Models.Callable },
  [StorageClass.ShaderRecordBufferKHR]: { isReadOnly: true, models: Models.Ray },
  [StorageClass.HitObjectAttributeNV]: { isInternal: true, models: Models.Tracing },
  [StorageClass.HitObjectAttributeEXT]: { isInternal: true, models: Models.Tracing },
  [StorageClass.NodePayloadAMDX]: { isInternal: true },
  [StorageClass.TaskPayloadWorkgroupEXT]: {
    isInternal: true,
    models: Models.TaskEXT | Models.MeshEXT,
  },
};

/** Every row gets every field, so that the code which reads them sees one shape. */
const completed = (storage: StorageClass): StorageFacts => ({
  isInternal: false,
  isReadOnly: false,
  models: undefined,
  vulkanModels: undefined,
  isDescriptor: false,
  storage16: undefined,
  storage8: undefined,
  ...STORAGE[storage],
});

const factsByStorage = lazy(() => new ValueTable(completed));

export const storageFacts = (storage: StorageClass): StorageFacts => factsByStorage().get(storage);

export const storageName = (storage: StorageClass): string =>
  nameOf(OperandKind.StorageClass, storage);

export const isInterfaceStorage = (storage: StorageClass): boolean =>
  storage === StorageClass.Input || storage === StorageClass.Output;

export const isInvocationStorage = (storage: StorageClass): boolean =>
  storage === StorageClass.Function || storage === StorageClass.Private;

export const isHeap = (builtIn: BuiltIn | undefined): boolean =>
  builtIn === BuiltIn.SamplerHeapEXT || builtIn === BuiltIn.ResourceHeapEXT;

/** What a variable holds. An untyped one may not say. */
export const dataTypeOf = (variable: Instruction): Type =>
  variable.op === Op.UntypedVariableKHR ? variable.operand(1).declared : variable.type.element;

/** For the first use in a function of a module-scope variable. */
export function checkGlobalUse(user: Instruction, variable: Instruction): void {
  const { storage } = variable.type;
  const { models, vulkanModels } = storageFacts(storage);
  const allowed = models ?? (user.module.isVulkan ? vulkanModels : undefined);
  if (allowed) allowOnlyIn(user, allowed, `${storageName(storage)} storage`);
}

function checkInitializer(variable: Instruction, index: number, data: Type): void {
  const initializer = variable.operand(index);
  const { storage } = variable.type;
  const isGlobal = initializer.isVariable && !initializer.routine;
  if (!isGlobal && !hasTrait(initializer, Trait.Constant)) {
    reject(variable, `the initializer ${initializer} must be a constant or a global variable`);
  }
  if (initializer.type !== data) rejectOperand(variable, index, "initializer", `of type ${data}`);
  const isFilledOutside =
    storage === StorageClass.Input ||
    storage === StorageClass.PushConstant ||
    storage === StorageClass.TaskPayloadWorkgroupEXT;
  if (isFilledOutside) {
    reject(variable, `a variable in ${storageName(storage)} storage cannot have an initializer`);
  }
  if (!variable.module.isVulkan) return;
  if (storage === StorageClass.Workgroup) {
    if (initializer.op === Op.ConstantNull) return;
    rejectInVulkan(variable, "OpVariable-04734", "a Workgroup initializer must be OpConstantNull");
  }
  if (!isInvocationStorage(storage) && storage !== StorageClass.Output) {
    const message = `a variable in ${storageName(storage)} storage cannot have an initializer`;
    rejectInVulkan(variable, "OpVariable-04651", message);
  }
}

function checkHeldPointer(variable: Instruction, data: Type): void {
  if (variable.module.hasFreePointers) return;
  const subject = "a variable that holds a logical pointer";
  requireCapability(variable, subject, Capability.VariablePointersStorageBuffer);
  if (!isInvocationStorage(variable.type.storage)) {
    reject(variable, `${subject} must be in Function or Private storage`);
  }
  if (data.unarrayed.isPointer) checkVariablePointer(variable, data.unarrayed);
}

/** A logical pointer that is chosen as the shader runs. */
export function checkVariablePointer(at: Instruction, { storage }: Type): void {
  if (storage === StorageClass.Workgroup) {
    requireCapability(at, "a variable pointer to Workgroup", Capability.VariablePointers);
  } else if (storage !== StorageClass.StorageBuffer) {
    reject(at, "a variable pointer must be to StorageBuffer or Workgroup storage");
  }
}

/** For the result of an OpSelect or an OpPhi. */
export function checkChosenPointer(instruction: Instruction): void {
  const { type, module } = instruction;
  if (!type.isPointer || !(type.holds & Holds.LogicalPointer) || module.hasFreePointers) return;
  checkVariablePointer(instruction, type);
  if (type.element.holds & Holds.Matrix)
    reject(instruction, "a variable pointer cannot point to a matrix");
  if (type.element.isArray && isBlock(type.element.unarrayed)) {
    reject(instruction, "a variable pointer cannot point to an array of blocks");
  }
}

function checkNarrowStorage(variable: Instruction, data: Type): void {
  const narrow = data.holds & variable.module.storageOnly;
  const { storage } = variable.type;
  const isBuffer = data.unarrayed.declaration.has(Decoration.BufferBlock);
  const { storage16, storage8 } = isBuffer ? BUFFER : storageFacts(storage);
  const where = `in ${storageName(storage)} storage`;
  if (narrow & Holds.Bits16) {
    const general = narrow & Holds.Int16 ? Capability.Int16 : Capability.Float16;
    requireCapability(variable, `a 16-bit number ${where}`, storage16 ?? general);
  }
  if (narrow & Holds.Int8) {
    requireCapability(variable, `an 8-bit number ${where}`, storage8 ?? Capability.Int8);
  }
}

function checkVulkanResource(variable: Instruction, data: Type): void {
  const { storage } = variable.type;
  const resource = data.isArray ? data.element : data;
  const subject = `a ${storageName(storage)} variable`;
  const isBound = variable.has(Decoration.DescriptorSet) && variable.has(Decoration.Binding);
  if (!isBound && !variable.has(Decoration.BuiltIn)) {
    rejectInVulkan(
      variable,
      "UniformConstant-06677",
      `${subject} needs a DescriptorSet and a Binding`,
    );
  }
  if (storage === StorageClass.UniformConstant) {
    if (!(resource.holds & Holds.Opaque) || resource.isArray || resource.op === Op.TypeStruct) {
      const expected = "an image, sampler or acceleration structure, or an array of them";
      rejectInVulkan(variable, "UniformConstant-04655", `${subject} must be ${expected}`);
    }
  } else if (resource.op !== Op.TypeStruct) {
    rejectInVulkan(variable, "Uniform-06807", `${subject} must be a struct or an array of them`);
  } else if (storage === StorageClass.Uniform) {
    if (!isBlock(resource)) {
      rejectInVulkan(variable, "Uniform-06676", `${subject} must be a Block or a BufferBlock`);
    }
  } else if (!resource.declaration.has(Decoration.Block)) {
    rejectInVulkan(variable, "PushConstant-06675", `${subject} must be a Block`);
  }
}

function checkTileAttachment(
  variable: Instruction,
  { unarrayed: { op, declaration } }: Type,
): void {
  if (!variable.has(Decoration.DescriptorSet) || !variable.has(Decoration.Binding)) {
    const message = "a tile attachment needs a DescriptorSet and a Binding";
    rejectInVulkan(variable, "TileAttachmentQCOM-10695", message);
  }
  if (op === Op.TypeImage && declaration.word(ImageWord.Dim) !== Dim.Dim2D) {
    rejectInVulkan(variable, "OpTypeImage-10693", "a tile attachment must be a 2D image");
  }
}

function checkVulkanRuntimeArray(variable: Instruction, data: Type): void {
  const { storage } = variable.type;
  const rule = "OpTypeRuntimeArray-04680";
  if (data.op === Op.TypeRuntimeArray) {
    requireCapability(variable, "a runtime array of resources", Capability.RuntimeDescriptorArray);
    if (storageFacts(storage).isDescriptor) return;
  } else if (storage === StorageClass.StorageBuffer || storage === StorageClass.NodePayloadAMDX) {
    return;
  } else if (storage === StorageClass.Uniform || storage === StorageClass.ShaderRecordBufferKHR)
    return;
  rejectInVulkan(variable, rule, `${storageName(storage)} storage cannot hold a runtime array`);
}

function checkVulkanVariable(variable: Instruction, data: Type): void {
  const { module } = variable;
  const { storage } = variable.type;
  if (storageFacts(storage).isDescriptor) checkVulkanResource(variable, data);
  if (storage === StorageClass.TileAttachmentQCOM) checkTileAttachment(variable, data);
  if (storage === StorageClass.PushConstant && !data.declaration.has(Decoration.Block)) {
    rejectInVulkan(variable, "PushConstant-06675", "a PushConstant variable must be a Block");
  }
  if (data.holds & Holds.RuntimeArray) checkVulkanRuntimeArray(variable, data);
  if (
    data.holds & Holds.Invariant &&
    !isInterfaceStorage(storage) &&
    !isInvocationStorage(storage)
  ) {
    rejectInVulkan(
      variable,
      "Invariant-04677",
      "only an input or output can have Invariant members",
    );
  }
  if (isInterfaceStorage(storage)) {
    if (data.holds & Holds.EncodedFloat) {
      const message = "an input or output cannot be a BFloat16 or an 8-bit float";
      rejectInVulkan(variable, "OpTypeFloat-10370", message);
    }
    if (data.holds & Holds.LongVector) {
      rejectInVulkan(variable, "Type-12297", "an input or output has four components at most");
    }
  }
  const forbidsLayout =
    storage === StorageClass.Workgroup
      ? !module.has(Capability.WorkgroupMemoryExplicitLayoutKHR)
      : isInvocationStorage(storage)
        ? module.version > SpirvVersion.V1_4
        : storage === StorageClass.UniformConstant && !module.has(Capability.DescriptorHeapEXT);
  if (forbidsLayout && data.holds & (Holds.Layout | Holds.Block)) {
    const message = `${storageName(storage)} storage cannot hold ${data}, which has an explicit layout`;
    rejectInVulkan(variable, "None-10684", message);
  }
}

function checkContents(variable: Instruction, data: Type): void {
  const { storage } = variable.type;
  const { holds } = data;

  if (holds & Holds.Bool && !storageFacts(storage).isInternal) {
    const isBuiltIn = variable.has(Decoration.BuiltIn) || hasBuiltInMembers(data.unarrayed);
    if (!(isBuiltIn && isInterfaceStorage(storage)) && storage !== StorageClass.UniformConstant) {
      reject(variable, `${storageName(storage)} storage cannot hold a boolean`);
    }
  }
  if (holds & Holds.LogicalPointer) checkHeldPointer(variable, data);
  if (holds & variable.module.storageOnly) checkNarrowStorage(variable, data);
  if (holds & Holds.CooperativeMatrix && !isInvocationStorage(storage)) {
    reject(variable, "a cooperative matrix must be in Function or Private storage");
  }
  if (variable.module.isVulkan) checkVulkanVariable(variable, data);
}

function checkVariable(variable: Instruction): void {
  const { type } = variable;
  const isTyped = variable.op === Op.Variable;
  if (type.op !== (isTyped ? Op.TypePointer : Op.TypeUntypedPointerKHR)) {
    rejectResult(variable, isTyped ? "a pointer" : "an untyped pointer");
  }
  const storage: StorageClass = variable.word(0);
  if (storage !== type.storage) {
    reject(variable, `the storage class must be ${storageName(type.storage)}, as in ${type}`);
  }
  const hasNoVariables =
    storage === StorageClass.Generic || storage === StorageClass.PhysicalStorageBuffer;
  if (hasNoVariables) reject(variable, `a variable cannot be in ${storageName(storage)} storage`);
  if (storage === StorageClass.Function && !variable.routine) {
    reject(variable, "a variable in Function storage must be inside a function");
  }
  if (!isTyped && variable.length === 1) {
    if (variable.module.isVulkan && !isHeap(variable.decoration(Decoration.BuiltIn))) {
      const message = "an untyped variable needs a data type, unless it is a descriptor heap";
      const rule = storage === StorageClass.UniformConstant ? "11347" : "11167";
      rejectInVulkan(variable, `OpUntypedVariableKHR-${rule}`, message);
    }
    if (!storageFacts(storage).isInternal) return;
    reject(variable, `an untyped variable in ${storageName(storage)} storage needs a data type`);
  }
  const data = isTyped ? type.element : typeOperand(variable, 1, "data type");
  const initializer = isTyped ? 1 : 2;
  if (variable.length > initializer) checkInitializer(variable, initializer, data);
  checkContents(variable, data);
}

export const VARIABLE_RULES: Rules = [[checkVariable, Op.Variable, Op.UntypedVariableKHR]];
