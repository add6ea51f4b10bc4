// The names that glslang's listing gives to opcodes and enumerants, where they are not the grammar's.
import { lazy } from "../../../base/lazy.js";
import { OperandKind } from "../../grammar/enums.generated.js";
import { kindInfo } from "../../grammar/extended.js";
import { type GrammarEntry, type GrammarTable, instructionTable } from "../../grammar/grammar.js";

/** `Name+X` adds the suffix X to the grammar's name, and `Name=Other` replaces it. */
const OPCODES = `SDot+KHR, UDot+KHR, SUDot+KHR, SDotAccSat+KHR, UDotAccSat+KHR, SUDotAccSat+KHR,
  DemoteToHelperInvocation+EXT, DecorateString+GOOGLE, MemberDecorateString+GOOGLE,
  TypeVectorIdEXT=TypeCooperativeVectorNV, GroupNonUniformPartitionEXT=GroupNonUniformPartitionNV,
  HitObjectReorderExecuteShaderEXT=HitObjectReorderExecuteEXT,
  ControlBarrierArriveINTEL=ControlBarrierArriveEXT, ControlBarrierWaitINTEL=ControlBarrierWaitEXT`;

/** The kinds that are listed by name, each with its differences. The others are numbers. */
const ENUMERANTS: Readonly<Record<number, string | undefined>> = {
  [OperandKind.AccessQualifier]: "",
  [OperandKind.AddressingModel]: "PhysicalStorageBuffer64+EXT",
  [OperandKind.BuiltIn]: `SubgroupEqMask+KHR, SubgroupGeMask+KHR, SubgroupGtMask+KHR,
    SubgroupLeMask+KHR, SubgroupLtMask+KHR, WarpMaxIDARM=BuiltInWarpMaxIDARM,
    HitLSSRadiiNV=HitLLSSRadiiNV`,
  [OperandKind.Capability]: `StorageBuffer16BitAccess=StorageUniformBufferBlock16,
    UniformAndStorageBuffer16BitAccess=StorageUniform16,
    ShaderViewportIndexLayerEXT=ShaderViewportIndexLayerNV,
    GroupNonUniformPartitionedEXT=GroupNonUniformPartitionedNV, ShaderNonUniform+EXT,
    RuntimeDescriptorArray+EXT, InputAttachmentArrayDynamicIndexing+EXT,
    UniformTexelBufferArrayDynamicIndexing+EXT, StorageTexelBufferArrayDynamicIndexing+EXT,
    UniformBufferArrayNonUniformIndexing+EXT, SampledImageArrayNonUniformIndexing+EXT,
    StorageBufferArrayNonUniformIndexing+EXT, StorageImageArrayNonUniformIndexing+EXT,
    InputAttachmentArrayNonUniformIndexing+EXT, UniformTexelBufferArrayNonUniformIndexing+EXT,
    StorageTexelBufferArrayNonUniformIndexing+EXT, VulkanMemoryModel+KHR,
    VulkanMemoryModelDeviceScope+KHR, PhysicalStorageBufferAddresses+EXT,
    DemoteToHelperInvocation+EXT, Shader64BitIndexingEXT=CapabilityShader64BitIndexingEXT,
    DotProductInputAll+KHR, DotProductInput4x8Bit+KHR, DotProductInput4x8BitPacked+KHR,
    DotProduct+KHR, SplitBarrierINTEL=SplitBarrierEXT`,
  [OperandKind.CooperativeMatrixOperands]: `NoneKHR=None,
    MatrixASignedComponentsKHR=ASignedComponentsKHR, MatrixBSignedComponentsKHR=BSignedComponentsKHR,
    MatrixCSignedComponentsKHR=CSignedComponentsKHR,
    MatrixResultSignedComponentsKHR=ResultSignedComponentsKHR`,
  [OperandKind.Decoration]: `FPRoundingMode=FP Rounding Mode, FPFastMathMode=FP Fast Math Mode,
    LinkageAttributes=Linkage Attributes, PerPrimitiveEXT=PerPrimitiveNV,
    NonUniform=DecorationNonUniformEXT, RestrictPointer=DecorationRestrictPointerEXT,
    AliasedPointer=DecorationAliasedPointerEXT, CounterBuffer=DecorationHlslCounterBufferGOOGLE,
    UserSemantic=DecorationHlslSemanticGOOGLE, WeightTextureQCOM=DecorationWeightTextureQCOM,
    BlockMatchTextureQCOM=DecorationBlockMatchTextureQCOM,
    BlockMatchSamplerQCOM=DecorationBlockMatchSamplerQCOM,
    HitObjectShaderRecordBufferNV=DecorationHitObjectShaderRecordBufferNV,
    HitObjectShaderRecordBufferEXT=DecorationHitObjectShaderRecordBufferEXT,
    SaturatedToLargestFloat8NormalConversionEXT=DecorationSaturatedToLargestFloat8NormalConversionEXT`,
  [OperandKind.Dim]: "",
  [OperandKind.ExecutionMode]: `SubgroupUniformControlFlowKHR=SubgroupUniformControlFlow,
    MaximallyReconvergesKHR=MaximallyReconverges, OutputLinesEXT=OutputLinesNV,
    OutputPrimitivesEXT=OutputPrimitivesNV, OutputTrianglesEXT=OutputTrianglesNV`,
  [OperandKind.ExecutionModel]: "",
  [OperandKind.FunctionControl]: "",
  [OperandKind.GroupOperation]: `PartitionedReduceEXT=PartitionedReduceNV,
    PartitionedInclusiveScanEXT=PartitionedInclusiveScanNV,
    PartitionedExclusiveScanEXT=PartitionedExclusiveScanNV`,
  [OperandKind.ImageFormat]: "",
  [OperandKind.ImageOperands]: `MakeTexelAvailable+KHR, MakeTexelVisible+KHR, NonPrivateTexel+KHR,
    VolatileTexel+KHR`,
  [OperandKind.LoopControl]: "",
  [OperandKind.MemoryAccess]:
    "MakePointerAvailable+KHR, MakePointerVisible+KHR, NonPrivatePointer+KHR",
  [OperandKind.MemoryModel]: "Vulkan+KHR",
  [OperandKind.SamplerAddressingMode]: "",
  [OperandKind.SamplerFilterMode]: "",
  [OperandKind.SelectionControl]: "",
  [OperandKind.SourceLanguage]: "",
  [OperandKind.StorageClass]: "PhysicalStorageBuffer+EXT",
  [OperandKind.TensorAddressingOperands]: "",
};

/** An OpTypeImage's Depth, Arrayed and MS operands, each shown as a word if it is not 0. */
export const IMAGE_FLAGS = ["depth", "array", "multi-sampled"];
/** By an OpTypeImage's Sampled operand. */
export const IMAGE_USES = ["runtime", "sampled", "nonsampled"];

export class Vocabulary {
  private readonly listed = new Map<string, string>();
  private readonly canonical = new Map<string, string>();

  constructor(
    private readonly table: GrammarTable,
    differences: string,
  ) {
    for (const [, name, how, other] of differences.matchAll(/(\w+)([+=])([\w ]+)/g)) {
      const spelling = how === "+" ? name + other : other;
      this.listed.set(name, spelling);
      this.canonical.set(spelling, name);
    }
  }

  spell(value: number): string {
    const name = this.table.get(value)?.name ?? `${value}`;
    return this.listed.get(name) ?? name;
  }

  /** Takes the grammar's names too, as other versions of glslang print some of them. */
  find(spelling: string): GrammarEntry | undefined {
    return this.table.named(this.canonical.get(spelling) ?? spelling);
  }

  spellings(): string[] {
    return [...this.canonical.keys(), ...this.table.names()];
  }
}

export const opcodeVocabulary = lazy(() => new Vocabulary(instructionTable(), OPCODES));

const vocabularies: (Vocabulary | undefined)[] = [];

/** None for a kind that is listed as a number. */
export function vocabularyOf(kind: OperandKind): Vocabulary | undefined {
  const differences = ENUMERANTS[kind];
  if (differences === undefined) return undefined;
  return (vocabularies[kind] ??= new Vocabulary(kindInfo(kind).enumerants, differences));
}
