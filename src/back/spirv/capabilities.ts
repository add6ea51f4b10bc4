// The capabilities that depend on how a thing is used, which the grammar cannot say.
import type { Stage } from "../../base/stage.js";
import { decorationValue } from "../../ir/annotations.js";
import { ENCODINGS } from "../../ir/encodings.js";
import { imageMaskIndex } from "../../ir/images.js";
import { Flag, type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, stdNumberOf } from "../../ir/opcodes.js";
import { isFloating, OpTrait, traitsOf } from "../../ir/traits.js";
import { BF16, type ImageShape, type Type, TypeKind, VOID, withoutArrays } from "../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  Dim,
  GroupOperation,
  ImageFormat,
  ImageOperands,
  MemoryAccess,
  Op,
  OperandKind,
  Scope,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { instructionTable } from "../../spirv/grammar/grammar.js";
import { SpirvVersion } from "../../spirv/version.js";
import type { Requirements } from "./requirements.js";

/** For sampled images, then for storage images. */
const DIM_CAPABILITIES: Partial<Record<Dim, readonly Capability[]>> = {
  [Dim.Dim1D]: [Capability.Sampled1D, Capability.Image1D],
  [Dim.Rect]: [Capability.SampledRect, Capability.ImageRect],
  [Dim.Buffer]: [Capability.SampledBuffer, Capability.ImageBuffer],
  [Dim.TileImageDataEXT]: [
    Capability.TileImageColorReadAccessEXT,
    Capability.TileImageColorReadAccessEXT,
  ],
  [Dim.SubpassData]: [Capability.InputAttachment, Capability.InputAttachment],
};

/**
 * For indexing an array of descriptors: by a uniform value, then by any value. No other compiler
 * declares those of Vulkan 1.0, so hosts do not enable their features.
 */
const INDEXING = {
  uniformBuffer: [undefined, Capability.UniformBufferArrayNonUniformIndexing],
  storageBuffer: [undefined, Capability.StorageBufferArrayNonUniformIndexing],
  sampledImage: [undefined, Capability.SampledImageArrayNonUniformIndexing],
  storageImage: [undefined, Capability.StorageImageArrayNonUniformIndexing],
  uniformTexels: [
    Capability.UniformTexelBufferArrayDynamicIndexing,
    Capability.UniformTexelBufferArrayNonUniformIndexing,
  ],
  storageTexels: [
    Capability.StorageTexelBufferArrayDynamicIndexing,
    Capability.StorageTexelBufferArrayNonUniformIndexing,
  ],
  inputAttachment: [
    Capability.InputAttachmentArrayDynamicIndexing,
    Capability.InputAttachmentArrayNonUniformIndexing,
  ],
};

const FLOAT_ATOMICS: Record<number, { add: Capability; minMax: Capability }> = {
  16: { add: Capability.AtomicFloat16AddEXT, minMax: Capability.AtomicFloat16MinMaxEXT },
  32: { add: Capability.AtomicFloat32AddEXT, minMax: Capability.AtomicFloat32MinMaxEXT },
  64: { add: Capability.AtomicFloat64AddEXT, minMax: Capability.AtomicFloat64MinMaxEXT },
};

const POINT_SIZE: Partial<Record<Stage, Capability>> = {
  geometry: Capability.GeometryPointSize,
  "tess-control": Capability.TessellationPointSize,
  "tess-evaluation": Capability.TessellationPointSize,
};

const WORKGROUP_STAGES: readonly Stage[] = ["compute", "tess-control", "task", "mesh"];
const hasWorkgroups = (stage: Stage): boolean => WORKGROUP_STAGES.includes(stage);

function requireImageType(needs: Requirements, texel: Type, shape: ImageShape): void {
  const { dim, arrayed, multisampled, storage } = shape;
  const byDim = DIM_CAPABILITIES[dim];
  if (byDim) needs.capability(byDim[Number(storage)]);
  if (dim === Dim.Cube && arrayed) {
    needs.capability(storage ? Capability.ImageCubeArray : Capability.SampledCubeArray);
  }
  if (multisampled && storage && dim !== Dim.SubpassData) {
    needs.capability(Capability.StorageImageMultisample);
    if (arrayed) needs.capability(Capability.ImageMSArray);
  }
  if (texel.kind === TypeKind.Int && texel.width === 64) needs.capability(Capability.Int64ImageEXT);
  needs.enumerant(OperandKind.ImageFormat, shape.format);
}

function requireForeignType(needs: Requirements, { definition, element }: Type): void {
  const { op, operands } = definition as Instruction;
  needs.entry(instructionTable().get(op));
  if (op === Op.TypeBufferEXT) needs.enumerant(OperandKind.StorageClass, numberOf(operands[0]));
  if (op === Op.TypeVector && numberOf(operands[1]) === 1)
    needs.capability(Capability.LongVectorEXT);
  if (op === Op.TypeCooperativeMatrixKHR && element.encoding)
    needs.capability(ENCODINGS[element.encoding].inCooperativeMatrix);
}

export function requireType(needs: Requirements, type: Type): void {
  if (type.kind === TypeKind.Foreign) {
    requireForeignType(needs, type);
  } else if (type.kind === TypeKind.Vector) {
    if (type.count > 4 && !needs.has(Capability.Vector16))
      needs.capability(Capability.LongVectorEXT);
  } else if (type.encoding) {
    needs.capability(ENCODINGS[type.encoding].capability);
  } else if (type.width === 64) {
    needs.capability(type.kind === TypeKind.Int ? Capability.Int64 : Capability.Float64);
  } else if (type.kind === TypeKind.Pointer) {
    needs.enumerant(OperandKind.StorageClass, type.storage);
  } else if (type.kind === TypeKind.Image) {
    requireImageType(needs, type.element, type.image as ImageShape);
  } else if (type.kind === TypeKind.RayQuery) {
    needs.capability(Capability.RayQueryKHR);
  } else if (type.kind === TypeKind.AccelerationStructure) {
    needs.anyCapability([
      Capability.RayQueryKHR,
      Capability.RayTracingKHR,
      Capability.RayTracingNV,
    ]);
  }
}

/** In a block, these need their capability only when they are used. */
export const isOptionalMember = (builtIn: BuiltIn | undefined): boolean =>
  builtIn === BuiltIn.PointSize ||
  builtIn === BuiltIn.ClipDistance ||
  builtIn === BuiltIn.CullDistance;

export function requireBuiltIn(needs: Requirements, builtIn: BuiltIn, stages: Stage[]): void {
  for (const stage of stages) {
    const pointSize = builtIn === BuiltIn.PointSize ? POINT_SIZE[stage] : undefined;
    if (pointSize) needs.capability(pointSize);
    if (stage !== "vertex" && stage !== "tess-evaluation") continue;
    if (builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex) {
      const core =
        builtIn === BuiltIn.Layer ? Capability.ShaderLayer : Capability.ShaderViewportIndex;
      needs.anyCapability([core, Capability.ShaderViewportIndexLayerEXT]);
    }
  }
  needs.enumerant(OperandKind.BuiltIn, builtIn);
}

function indexingOf({ storage, element }: Type): readonly (Capability | undefined)[] | undefined {
  if (storage === StorageClass.Uniform) return INDEXING.uniformBuffer;
  if (storage === StorageClass.StorageBuffer) return INDEXING.storageBuffer;
  if (storage !== StorageClass.UniformConstant) return undefined;
  const { kind, image } = withoutArrays(element);
  if (!image) return kind === TypeKind.Sampler ? INDEXING.sampledImage : undefined;
  if (image.dim === Dim.SubpassData) return INDEXING.inputAttachment;
  if (image.dim === Dim.Buffer)
    return image.storage ? INDEXING.storageTexels : INDEXING.uniformTexels;
  return image.storage ? INDEXING.storageImage : INDEXING.sampledImage;
}

function requireAccess(needs: Requirements, { operands }: Instruction, stages: Stage[]): void {
  const { type } = operands[0];
  if (type.storage === StorageClass.Input || type.storage === StorageClass.Output) {
    const block = withoutArrays(type.element);
    const index = operands[block === type.element ? 1 : 2];
    const member = block.isBlock && index && block.members[numberOf(index)];
    const builtIn = member ? decorationValue(member, Decoration.BuiltIn) : undefined;
    if (isOptionalMember(builtIn)) requireBuiltIn(needs, builtIn as BuiltIn, stages);
  } else if (type.element.kind === TypeKind.Array && !type.element.stride && operands[1]) {
    const indexing = operands[1].value === undefined && indexingOf(type);
    const capability = indexing && indexing[operands[1].flags & Flag.NonUniform ? 1 : 0];
    if (capability) needs.capability(capability);
  }
}

/** A literal is no scope, but the mask or the alignment of an access that has none. */
function requireScope(needs: Requirements, { op, value }: Instruction): void {
  if (value === Scope.Device && op !== Ir.Literal && needs.has(Capability.VulkanMemoryModel)) {
    needs.capability(Capability.VulkanMemoryModelDeviceScope);
  }
}

function requireAtomic(needs: Requirements, { op, type, operands }: Instruction): void {
  // The pointer may be untyped.
  const { kind, width } = type === VOID ? operands[3].type : type;
  requireScope(needs, operands[1]);
  if (kind === TypeKind.Vector) return needs.capability(Capability.AtomicFloat16VectorNV);
  if (kind === TypeKind.Int && width === 64) needs.capability(Capability.Int64Atomics);
  if (op === Op.AtomicFAddEXT) needs.capability(FLOAT_ATOMICS[width].add);
  if (op === Op.AtomicFMinEXT || op === Op.AtomicFMaxEXT) {
    needs.capability(FLOAT_ATOMICS[width].minMax);
  }
}

function requireImageAccess(needs: Requirements, { op, operands }: Instruction): void {
  const maskIndex = imageMaskIndex(op);
  if (maskIndex < operands.length) {
    const mask = numberOf(operands[maskIndex]);
    needs.mask(OperandKind.ImageOperands, mask);
    if (mask & (ImageOperands.Bias | ImageOperands.Lod)) {
      if (traitsOf(op) & OpTrait.Gathers) needs.capability(Capability.ImageGatherBiasLodAMD);
      else if (operands[0].type.image?.storage) needs.capability(Capability.ImageReadWriteLodAMD);
    }
    // Memory scopes come last.
    if (mask & (ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible)) {
      requireScope(needs, operands[operands.length - 1]);
    }
  }
  const shape = operands[0].type.image;
  if (!shape?.storage || shape.format !== ImageFormat.Unknown || shape.dim === Dim.SubpassData)
    return;
  needs.capability(
    op === Op.ImageWrite
      ? Capability.StorageImageWriteWithoutFormat
      : Capability.StorageImageReadWithoutFormat,
  );
}

function dotProductInput({ kind, count, scalar }: Type): Capability {
  if (kind !== TypeKind.Vector) return Capability.DotProductInput4x8BitPacked;
  const isBytes = count === 4 && scalar.width === 8;
  return isBytes ? Capability.DotProductInput4x8Bit : Capability.DotProductInputAll;
}

/** The bits of a memory operand's mask that take a parameter each. */
const MEMORY_PARAMETERS = [
  MemoryAccess.Aligned,
  MemoryAccess.MakePointerAvailable,
  MemoryAccess.MakePointerVisible,
];

function hasTwoMasks({ operands: [, , mask, ...rest] }: Instruction): boolean {
  return (
    rest.length > 0 && rest.length > MEMORY_PARAMETERS.filter((bit) => numberOf(mask) & bit).length
  );
}

const NEEDS_NOTHING = OpTrait.Cheap | OpTrait.Costly | OpTrait.FloatArithmetic | OpTrait.MovesParts;

export function requireInstruction(
  needs: Requirements,
  instruction: Instruction,
  stages: Stage[],
): void {
  const { op, operands } = instruction;
  if (op === Op.Load || op === Op.Store) {
    if (operands.length > 2) requireScope(needs, operands[operands.length - 1]);
    return;
  }
  if (op === Op.AccessChain) return requireAccess(needs, instruction, stages);
  if (op === Op.Dot && instruction.type === BF16)
    needs.capability(Capability.BFloat16DotProductKHR);
  const traits = traitsOf(op);
  if (traits & NEEDS_NOTHING) return;
  if (traits & OpTrait.Interpolation) return needs.capability(Capability.InterpolationFunction);

  if (imageMaskIndex(op) >= 0) {
    requireImageAccess(needs, instruction);
  } else if (traits & OpTrait.Atomic) {
    requireAtomic(needs, instruction);
  } else if (op === Op.ControlBarrier || op === Op.MemoryBarrier) {
    requireScope(needs, operands[operands.length - 2]);
    if (op === Op.ControlBarrier && stages.length > 0 && !stages.some(hasWorkgroups)) {
      needs.atLeast(SpirvVersion.V1_3, "a barrier in this stage");
    }
  } else if (traits & OpTrait.Reduction) {
    const operation = numberOf(operands[1]);
    if (operation < GroupOperation.ClusteredReduce) {
      needs.capability(Capability.GroupNonUniformArithmetic);
    } else {
      needs.enumerant(OperandKind.GroupOperation, operation);
    }
  } else if (op === Op.GroupNonUniformBroadcast || op === Op.GroupNonUniformQuadBroadcast) {
    if (!isFloating(operands[2].op)) {
      needs.atLeast(SpirvVersion.V1_5, "a broadcast from a lane that is not a constant");
    }
  } else if (op === Op.ImageSampleFootprintNV) {
    if (operands.length > 4) needs.mask(OperandKind.ImageOperands, numberOf(operands[4]));
  } else if (op === Op.CopyMemory) {
    if (hasTwoMasks(instruction)) needs.atLeast(SpirvVersion.V1_4, "a second memory operand");
  } else if (traits & OpTrait.IntegerDot) {
    needs.capability(dotProductInput(operands[0].type));
  } else if (op === Op.ExtInst && operands[0].name.startsWith("NonSemantic.")) {
    needs.extensionBefore(SpirvVersion.V1_6, "SPV_KHR_non_semantic_info");
  }
  // The grammar would be searched to its end for an opcode of the IR's own.
  if (!stdNumberOf(op)) needs.entry(instructionTable().get(op));
}
