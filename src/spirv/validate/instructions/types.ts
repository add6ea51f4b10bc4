// Checks type declarations, and fills in the `Type` of each.
import {
  AddressingModel,
  Capability,
  Decoration,
  Dim,
  FPEncoding,
  ImageFormat,
  Op,
  OperandKind,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { findDecoration, type Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { Form, Holds, Kind, type Type } from "../type.js";
import { checkLimit, nameOf, reject, rejectInVulkan } from "../violation.js";
import type { Rules } from "./rules.js";

/** The words of an OpTypeImage. */
export const enum ImageWord {
  Dim = 1,
  Depth,
  Arrayed,
  Multisampled,
  Sampled,
  Format,
}

const STORAGE_16: readonly Capability[] = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
  Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
];
const STORAGE_8: readonly Capability[] = [
  Capability.StorageBuffer8BitAccess,
  Capability.StoragePushConstant8,
  Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
];

const VULKAN_STORAGE: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Input,
  StorageClass.Uniform,
  StorageClass.Output,
  StorageClass.Workgroup,
  StorageClass.Private,
  StorageClass.Function,
  StorageClass.PushConstant,
  StorageClass.Image,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.TileImageEXT,
  StorageClass.TileAttachmentQCOM,
  StorageClass.NodePayloadAMDX,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.RayPayloadKHR,
  StorageClass.HitAttributeKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.HitObjectAttributeNV,
  StorageClass.HitObjectAttributeEXT,
  StorageClass.TaskPayloadWorkgroupEXT,
];

export const isBlock = ({ declaration }: Type): boolean =>
  declaration.has(Decoration.Block) || declaration.has(Decoration.BufferBlock);

/** Built-in and other members never mix, so the first one tells. */
export const hasBuiltInMembers = ({ declaration }: Type): boolean =>
  findDecoration(declaration.member(0), Decoration.BuiltIn) !== undefined;

/** The type that a word names. */
export function typeOperand(instruction: Instruction, index: number, role: string): Type {
  const operand = instruction.operand(index);
  if (operand.declared.op === Op.Nop) reject(instruction, `the ${role} ${operand} is not a type`);
  return operand.declared;
}

function dataOperand(instruction: Instruction, index: number, role: string): Type {
  const type = typeOperand(instruction, index, role);
  if (type.op === Op.TypeVoid) reject(instruction, `the ${role} cannot be void`);
  return type;
}

function isSameDeclaration(a: Instruction, b: Instruction): boolean {
  if (a.op !== b.op || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a.word(i) !== b.word(i)) return false;
  return true;
}

/** Only aggregates and pointers may be declared twice. */
export function checkUnique(instruction: Instruction): void {
  const { uniqueTypes, extensions } = instruction.module;
  let hash: number = instruction.op;
  for (let i = 0; i < instruction.length; i++) {
    hash = (Math.imul(hash, 0x2f0b4c47) + instruction.word(i)) & 0x3fffffff;
  }
  const alike = uniqueTypes.get(hash);
  const earlier = alike?.find((other) => isSameDeclaration(other, instruction));
  if (!earlier) uniqueTypes.set(hash, alike ? [...alike, instruction] : [instruction]);
  else if (!extensions.has("SPV_VALIDATOR_ignore_type_decl_unique")) {
    reject(instruction, `this type is already declared as ${earlier}`);
  }
}

function declareScalar(instruction: Instruction, kind: Kind, width: number, holds: number): void {
  checkUnique(instruction);
  const type = instruction.declared;
  type.form = Form.Scalar;
  type.kind = kind;
  type.width = type.widest = width;
  type.count = 1;
  type.holds = holds;
}

/** For vectors and matrices of every sort. */
export function declareNumeric(instruction: Instruction, form: Form, count: number): Type {
  checkUnique(instruction);
  const type = instruction.declared;
  const element = typeOperand(instruction, 0, "component type");
  type.form = form;
  type.count = count;
  type.element = element;
  type.scalar = element.scalar;
  type.kind = element.kind;
  type.width = type.widest = element.width;
  type.holds = element.holds;
  return type;
}

function checkInt(instruction: Instruction): void {
  const width = instruction.word(0);
  const signedness = instruction.word(1);
  const { module } = instruction;
  if (width === 64) requireCapability(instruction, "a 64-bit integer", Capability.Int64);
  else if (width === 8) {
    requireCapability(instruction, "an 8-bit integer", Capability.Int8, ...STORAGE_8);
  } else if (width === 16) {
    if (!module.extensions.has("SPV_AMD_gpu_shader_int16")) {
      requireCapability(instruction, "a 16-bit integer", Capability.Int16, ...STORAGE_16);
    }
  } else if (width !== 32) reject(instruction, `an integer cannot have ${width} bits`);
  if (signedness > 1) reject(instruction, `signedness must be 0 or 1, not ${signedness}`);
  if (signedness === 1 && module.has(Capability.Kernel)) {
    reject(instruction, "with the Kernel capability, signedness must be 0");
  }
  const holds = width === 8 ? Holds.Int8 : width === 16 ? Holds.Int16 : 0;
  declareScalar(instruction, signedness ? Kind.Signed : Kind.Unsigned, width, holds);
}

function checkFloat(instruction: Instruction): void {
  const width = instruction.word(0);
  if (instruction.length > 1) {
    const expected = instruction.word(1) === FPEncoding.BFloat16KHR ? 16 : 8;
    if (width !== expected) reject(instruction, `this encoding has ${expected} bits, not ${width}`);
    return declareScalar(instruction, Kind.Float, width, Holds.EncodedFloat);
  }
  if (width === 64) requireCapability(instruction, "a 64-bit float", Capability.Float64);
  else if (width === 16) {
    if (!instruction.module.extensions.has("SPV_AMD_gpu_shader_half_float")) {
      const others = [Capability.Float16Buffer, ...STORAGE_16];
      requireCapability(instruction, "a 16-bit float", Capability.Float16, ...others);
    }
  } else if (width !== 32) reject(instruction, `a float cannot have ${width} bits`);
  declareScalar(instruction, Kind.Float, width, width === 16 ? Holds.Float16 : 0);
}

/** The value of a word that must be an integer constant, or 0 if specialization decides it. */
export function extentOperand(instruction: Instruction, index: number, role: string): number {
  const extent = instruction.operand(index);
  if (!hasTrait(extent, Trait.Constant) || !extent.type.isScalar(Kind.Int)) {
    reject(instruction, `the ${role} ${extent} must be an integer constant`);
  }
  const value = extent.integer;
  if (value !== undefined && value < 1) reject(instruction, `the ${role} must be at least 1`);
  return value ?? 0;
}

function checkVector(instruction: Instruction): void {
  const { module } = instruction;
  const isLiteral = instruction.op === Op.TypeVector;
  const count = isLiteral ? instruction.word(1) : extentOperand(instruction, 1, "component count");
  const type = declareNumeric(instruction, Form.Vector, count);
  if (type.element.form !== Form.Scalar) {
    reject(instruction, `a vector's components must be scalars, and ${type.element} is not one`);
  }
  if (count > 4) type.holds |= Holds.LongVector;
  if (!isLiteral || (count >= 2 && count <= 4)) return;
  if (count > 0 && module.has(Capability.LongVectorEXT)) return;
  if (count !== 8 && count !== 16) reject(instruction, `a vector cannot have ${count} components`);
  requireCapability(instruction, `a vector of ${count}`, Capability.Vector16);
}

function checkMatrix(instruction: Instruction): void {
  const type = declareNumeric(instruction, Form.Matrix, instruction.word(1));
  type.holds |= Holds.Matrix;
  if (!type.element.isVector(Kind.Float)) {
    reject(instruction, `a matrix's columns must be float vectors, and ${type.element} is not one`);
  }
  if (type.count < 2 || type.count > 4) {
    reject(instruction, `a matrix must have 2, 3 or 4 columns, not ${type.count}`);
  }
}

function checkArray(instruction: Instruction): void {
  const type = instruction.declared;
  const element = dataOperand(instruction, 0, "element type");
  const { module } = instruction;
  type.element = element;
  type.unarrayed = element.unarrayed;
  type.structDepth = element.structDepth;
  type.widest = element.widest;
  type.holds = element.holds;
  if (instruction.op === Op.TypeArray) type.count = extentOperand(instruction, 1, "array length");
  else type.holds |= Holds.RuntimeArray;
  if (module.isVulkan && element.op === Op.TypeRuntimeArray) {
    rejectInVulkan(instruction, "OpTypeRuntimeArray-04680", "an element cannot be a runtime array");
  }
  if (instruction.has(Decoration.ArrayStride)) {
    type.holds |= Holds.Layout;
    if (module.isShader && isBlock(element)) {
      reject(instruction, "an array of blocks cannot have an ArrayStride");
    }
  }
}

function checkVulkanMember(instruction: Instruction, member: Type, index: number): void {
  const { module } = instruction;
  if (member.op === Op.TypeRuntimeArray) {
    const rule = "OpTypeRuntimeArray-04680";
    if (index < instruction.length - 1) {
      rejectInVulkan(instruction, rule, "only a struct's last member can be a runtime array");
    }
    if (!isBlock(instruction.declared)) {
      rejectInVulkan(instruction, rule, "a struct with a runtime array must be a block");
    }
  }
  const allowsOpaque =
    module.has(Capability.BindlessTextureNV) ||
    module.has(Capability.DescriptorHeapEXT) ||
    module.allows("before-hlsl-legalization");
  if (member.holds & Holds.Opaque && !allowsOpaque) {
    rejectInVulkan(instruction, "None-04667", `a struct cannot hold the opaque type ${member}`);
  }
}

function checkStruct(instruction: Instruction): void {
  const type = instruction.declared;
  const members: Type[] = [];
  let builtIns = 0;
  checkLimit(instruction, instruction.length, "struct-members", "members");
  for (let i = 0; i < instruction.length; i++) {
    const member = dataOperand(instruction, i, "member type");
    const decorations = instruction.member(i);
    members.push(member);
    type.holds |= member.holds;
    type.widest = Math.max(type.widest, member.widest);
    type.structDepth = Math.max(type.structDepth, member.structDepth);
    if (findDecoration(decorations, Decoration.BuiltIn)) builtIns++;
    if (findDecoration(decorations, Decoration.Offset)) type.holds |= Holds.Layout;
    if (findDecoration(decorations, Decoration.Invariant)) type.holds |= Holds.Invariant;
    if (hasBuiltInMembers(member)) {
      reject(instruction, `${member} has built-in members, so it cannot be inside another struct`);
    }
    if (instruction.module.isVulkan) checkVulkanMember(instruction, member, i);
  }
  type.members = members;
  type.count = members.length;
  checkLimit(instruction, ++type.structDepth, "struct-depth", "levels of struct");
  if (builtIns > 0 && builtIns < members.length) {
    reject(instruction, "if one member of a struct is a built-in, all must be");
  }
  if (!isBlock(type)) return;
  if (type.holds & Holds.Block) reject(instruction, "a block cannot be inside another block");
  type.holds |= Holds.Block;
}

function declarePointer(instruction: Instruction): void {
  const type = instruction.declared;
  type.storage = instruction.word(0);
  const isPhysical = type.storage === StorageClass.PhysicalStorageBuffer;
  type.holds = isPhysical ? Holds.PhysicalPointer : Holds.LogicalPointer;
  type.widest = isPhysical ? 64 : 0;
}

function checkPointer(instruction: Instruction): void {
  const type = instruction.declared;
  declarePointer(instruction);
  const isTyped = instruction.op === Op.TypePointer;
  type.element = isTyped ? typeOperand(instruction, 1, "pointee") : instruction.module.noType;
  const isPhysical = type.storage === StorageClass.PhysicalStorageBuffer;
  if (isPhysical && instruction.module.addressing !== AddressingModel.PhysicalStorageBuffer64) {
    reject(instruction, "PhysicalStorageBuffer storage needs PhysicalStorageBuffer64 addressing");
  }
  if (instruction.module.isVulkan && !VULKAN_STORAGE.includes(type.storage)) {
    const name = nameOf(OperandKind.StorageClass, type.storage);
    rejectInVulkan(instruction, "None-04643", `there is no ${name} storage`);
  }
}

function checkForwardPointer(instruction: Instruction): void {
  const pointer = instruction.operand(0);
  if (!pointer.declared.isPointer) reject(instruction, `${pointer} is not a pointer type`);
  if (pointer.offset < instruction.offset) reject(instruction, `${pointer} is declared already`);
  if (pointer.declared.isAnnounced) reject(instruction, `${pointer} is announced twice`);
  if (pointer.word(0) !== instruction.word(1)) {
    reject(instruction, `the storage class must be that of ${pointer}`);
  }
  if (pointer.op === Op.TypePointer && pointer.operand(1).op !== Op.TypeStruct) {
    reject(instruction, `a forward pointer must point to a struct`);
  }
  if (instruction.module.isVulkan && pointer.word(0) !== StorageClass.PhysicalStorageBuffer) {
    const message = "a forward pointer must be to PhysicalStorageBuffer";
    rejectInVulkan(instruction, "OpTypeForwardPointer-04711", message);
  }
  declarePointer(pointer);
  pointer.declared.isAnnounced = true;
}

function checkFunctionType(instruction: Instruction): void {
  checkUnique(instruction);
  checkLimit(instruction, instruction.length - 1, "function-args", "parameters");
  const parameters: Type[] = [];
  instruction.declared.element = typeOperand(instruction, 0, "return type");
  for (let i = 1; i < instruction.length; i++) {
    parameters.push(dataOperand(instruction, i, "parameter type"));
  }
  instruction.declared.members = parameters;
}

function checkVulkanImage(image: Instruction, sampled: Type): void {
  const isWide = sampled.isScalar(Kind.Int, 64);
  if (!sampled.isScalar(Kind.Number, 32) && !isWide) {
    const message = "the sampled type must be a 32-bit float, or a 32- or 64-bit integer";
    rejectInVulkan(image, "OpTypeImage-04656", message);
  }
  if (image.word(ImageWord.Sampled) === 0) {
    rejectInVulkan(image, "OpTypeImage-04657", "an image's Sampled operand must be 1 or 2");
  }
  if (image.word(ImageWord.Dim) === Dim.SubpassData && image.word(ImageWord.Arrayed)) {
    rejectInVulkan(image, "OpTypeImage-06214", "a subpass input cannot be arrayed");
  }
  const format = image.word(ImageWord.Format);
  if (format === ImageFormat.Unknown) return;
  const name = nameOf(OperandKind.ImageFormat, format);
  const isInteger = name.endsWith("i");
  if (isInteger === (sampled.kind === Kind.Float) || isWide !== name.startsWith("R64")) {
    rejectInVulkan(image, "Image-04965", `the format ${name} does not hold texels of ${sampled}`);
  }
}

const IMAGE_RANGES: readonly (readonly [ImageWord, string, number])[] = [
  [ImageWord.Depth, "Depth", 2],
  [ImageWord.Arrayed, "Arrayed", 1],
  [ImageWord.Multisampled, "MS", 1],
  [ImageWord.Sampled, "Sampled", 2],
];

function checkImage(image: Instruction): void {
  checkOpaque(image);
  const sampled = (image.declared.element = typeOperand(image, 0, "sampled type"));
  if (sampled.op !== Op.TypeVoid && !sampled.isScalar(Kind.Number)) {
    reject(image, `the sampled type must be void or a number, not ${sampled}`);
  }
  if (sampled.isScalar(Kind.Int, 64)) {
    requireCapability(image, "an image of 64-bit integers", Capability.Int64ImageEXT);
  }
  for (const [word, name, most] of IMAGE_RANGES) {
    if (image.word(word) > most) reject(image, `an image's ${name} operand is ${most} at most`);
  }
  const dim = image.word(ImageWord.Dim);
  const isStorage = image.word(ImageWord.Sampled) === 2;
  if (dim === Dim.SubpassData || dim === Dim.TileImageDataEXT) {
    if (!isStorage || image.word(ImageWord.Format) !== ImageFormat.Unknown) {
      reject(image, `a ${nameOf(OperandKind.Dim, dim)} image must have Sampled 2 and no format`);
    }
  } else if (isStorage && image.word(ImageWord.Multisampled)) {
    requireCapability(image, "a multisampled storage image", Capability.StorageImageMultisample);
  }
  if (image.module.isVulkan) checkVulkanImage(image, sampled);
}

function checkSampledImage(instruction: Instruction): void {
  checkOpaque(instruction);
  const image = instruction.operand(0);
  if (image.op !== Op.TypeImage) reject(instruction, `${image} is not an image type`);
  instruction.declared.element = image.declared;
  if (image.word(ImageWord.Sampled) === 2) {
    reject(instruction, `${image} is a storage image, which cannot be sampled`);
  }
  if (image.word(ImageWord.Dim) === Dim.Buffer && image.module.version >= SpirvVersion.V1_6) {
    reject(instruction, "from SPIR-V 1.6 on, a Buffer image cannot be a sampled image");
  }
}

const OPAQUE: Readonly<Partial<Record<Op, Holds>>> = {
  [Op.TypeImage]: Holds.Texture,
  [Op.TypeSampler]: Holds.Texture,
  [Op.TypeSampledImage]: Holds.Texture,
  [Op.TypeAccelerationStructureKHR]: Holds.AccelerationStructure,
};

export function checkOpaque(instruction: Instruction): void {
  checkUnique(instruction);
  instruction.declared.holds = OPAQUE[instruction.op] ?? Holds.OtherOpaque;
}

function checkBuffer(instruction: Instruction): void {
  checkOpaque(instruction);
  const storage: StorageClass = instruction.word(0);
  if (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer) {
    reject(instruction, "a buffer is in Uniform or StorageBuffer storage");
  }
}

export const TYPE_RULES: Rules = [
  [checkUnique, Op.TypeVoid],
  [(instruction) => declareScalar(instruction, Kind.Bool, 0, Holds.Bool), Op.TypeBool],
  [checkInt, Op.TypeInt],
  [checkFloat, Op.TypeFloat],
  [checkVector, Op.TypeVector, Op.TypeVectorIdEXT],
  [checkMatrix, Op.TypeMatrix],
  [checkArray, Op.TypeArray, Op.TypeRuntimeArray, Op.TypeNodePayloadArrayAMDX],
  [checkStruct, Op.TypeStruct],
  [checkPointer, Op.TypePointer, Op.TypeUntypedPointerKHR],
  [checkForwardPointer, Op.TypeForwardPointer],
  [checkFunctionType, Op.TypeFunction],
  [checkImage, Op.TypeImage],
  [checkSampledImage, Op.TypeSampledImage],
  [
    checkOpaque,
    Op.TypeSampler,
    Op.TypeAccelerationStructureKHR,
    Op.TypeRayQueryKHR,
    Op.TypeHitObjectNV,
    Op.TypeHitObjectEXT,
  ],
  [checkBuffer, Op.TypeBufferEXT],
];
