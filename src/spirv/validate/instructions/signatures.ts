// Operand rules as data. A key lists instructions, and its value is `result : operand, operand`,
// with one operand for each word. Each of those is a list of terms that must all hold: a shape
// (see shapes.ts) or a named term (see terms.ts). `-` is a literal, or left to a rule in code.
// `@Models` at the end limits the execution models.

export type Signatures = Readonly<Record<string, string>>;

const INTS = "int** count width";
const RAY = "float32x3, float32, float32x3, float32";
const TRACE = `accelerator, int32, int32, int32, int32, int32, ${RAY}`;
const ATOMIC = "pointsToResult, memoryScope, -";
const GROUP = "groupScope";
const CONSTANT = "int32 constant";
const BLOCK_MATCH = "- : singleSampled, uintx2, singleSampled, uintx2, uintx2";
const WORDS = "int32[]|float16/32[]";
/** A pointer, a byte offset (wide with 64-bit indexing), and how to interpret what is there. */
const NUMBERS = `numbers, int32/64, ${CONSTANT}`;
const PRODUCT = `int32xN|float16/32xN vectorId : vectorId, ${CONSTANT}, ${NUMBERS}`;
/** Rows, columns, layout, whether it is transposed, and stride. */
const MATRIX = `${CONSTANT}, ${CONSTANT}, ${CONSTANT}, bool constant, int`;
const HIT_OBJECT = "hitObject @Tracing";

export const CORE_SIGNATURES: Signatures = {
  // Arithmetic
  "FNegate FAdd FSub FMul FDiv": "float** : result, result",
  "FRem FMod FmaKHR": "float* : result, result, result",
  "SNegate IAdd ISub IMul SDiv": `int** : ${INTS}, ${INTS}`,
  "SRem SMod": `int* : ${INTS}, ${INTS}`,
  UDiv: "uint** : result, result",
  UMod: "uint* : result, result",
  Dot: "float : floatxN ofResult, first",
  VectorTimesScalar: "floatxN : result, component",
  MatrixTimesScalar: "- : result, component",
  VectorTimesMatrix: "floatxN : floatxN scalar, floatxNxN scalar columns",
  MatrixTimesVector: "floatxN : floatxNxN column, floatxN scalar",
  MatrixTimesMatrix: "floatxNxN : floatxNxN rows, floatxNxN scalar columns",
  OuterProduct: "floatxNxN : element, floatxN scalar columns",
  Transpose: "floatxNxN : floatxNxN scalar",
  "IAddCarry ISubBorrow UMulExtended": "pair : uint* member, first",
  SMulExtended: "pair : int* member, first",
  SDot: "int : int32|intxN, int32|intxN",
  SUDot: "int : int32|intxN, int32|uintxN",
  UDot: "uint : int32|uintxN, first",
  SDotAccSat: "int : int32|intxN, int32|intxN, result",
  SUDotAccSat: "int : int32|intxN, int32|uintxN, result",
  UDotAccSat: "uint : int32|uintxN, first, result",

  // Bits
  "ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical": `int* : ${INTS}, int* count`,
  "BitwiseOr BitwiseXor BitwiseAnd Not": `int* : ${INTS}, ${INTS}`,
  BitFieldInsert: "int* : result vulkan32, result, int, int",
  "BitFieldSExtract BitFieldUExtract": "int* : result vulkan32, int, int",
  BitReverse: "int* : result vulkan32",
  BitCount: "int* : int* count vulkan32",

  // Relations and logic
  "Any All": "bool : boolxN",
  "IsNan IsInf IsFinite IsNormal SignBitSet": "bool* : float* count",
  "LessOrGreater Ordered Unordered": "bool* : float* count, first",
  "FOrdEqual FOrdNotEqual FOrdLessThan FOrdGreaterThan FOrdLessThanEqual FOrdGreaterThanEqual":
    "bool* : float* count, first",
  "FUnordEqual FUnordNotEqual FUnordLessThan FUnordGreaterThan": "bool* : float* count, first",
  "FUnordLessThanEqual FUnordGreaterThanEqual": "bool* : float* count, first",
  "IEqual INotEqual UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual":
    "bool* : int* count, int* count firstWidth",
  "SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual":
    "bool* : int* count, int* count firstWidth",
  "LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot": "bool* : result, result",
  Select: "- : bool*, result, result",
  "PtrEqual PtrNotEqual": "bool : pointer, pointer",
  PtrDiff: "int : pointer, first",
  AssumeTrueKHR: "- : bool",
  ExpectKHR: "int*|bool* : result, result",

  // Conversions
  ConvertFToU: "uint** : float** count",
  ConvertFToS: "int** : float** count",
  "ConvertSToF ConvertUToF": "float** : int** count",
  UConvert: "uint** : int** count otherWidth",
  SConvert: "int** : int** count otherWidth",
  FConvert: "float** : float** count otherWidth",
  QuantizeToF16: "float32* : result",
  ConvertPtrToU: "uint : pointer",
  ConvertUToPtr: "pointer : int",
  "SatConvertSToU SatConvertUToS": "int* : int* count",
  "PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit": "pointer : pointer",

  // Composites and constants
  VectorExtractDynamic: "any computable : anyxN ofResult, int",
  VectorInsertDynamic: "anyxN : result, component, int",
  VectorShuffle: "anyxN : anyxN scalar, anyxN scalar",
  CompositeInsert: "- : -, result",
  "CopyObject FreezeKHR": "nonVoid : result",
  "ConstantTrue ConstantFalse SpecConstantTrue SpecConstantFalse": "bool :",
  "Constant SpecConstant": "number computable :",
  Undef: "nonVoid computable :",
  ArrayLength: "uint32/64 : pointer",
  BufferPointerEXT: "buffer : resourceHeap",
  ConstantSizeOfEXT: "int32/64 :",
  UntypedArrayLengthKHR: "uint32/64 : -, pointer",

  // Control flow
  BranchConditional: "- : bool, label, label",
  Branch: "- : label",
  Switch: "- : int, label",
  SelectionMerge: "- : label",
  LoopMerge: "- : label, label",
  "Kill TerminateInvocation DemoteToHelperInvocation": "- : @Fragment",
  IsHelperInvocationEXT: "bool : @Fragment",

  // Stages
  "DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine DPdxCoarse DPdyCoarse FwidthCoarse":
    "float32* : result",
  "EmitVertex EndPrimitive": "- : @Geometry",
  "EmitStreamVertex EndStreamPrimitive": "- : int constant @Geometry",
  "BeginInvocationInterlockEXT EndInvocationInterlockEXT": "- : @Fragment",
  EmitMeshTasksEXT: "- : uint32, uint32, uint32, taskPayload @TaskEXT",
  SetMeshOutputsEXT: "- : uint32, uint32 @MeshEXT",
  WritePackedPrimitiveIndices4x8NV: "- : int32, int32",
  ColorAttachmentReadEXT: "number* : image, int32 @Fragment",
  DepthAttachmentReadEXT: "float32 : int32 @Fragment",
  StencilAttachmentReadEXT: "int32 : int32 @Fragment",
  ReadClockKHR: "uint64|uint32x2 : scope",

  // Images, of which images.ts has the rest
  SampledImage: "sampledImage : image, sampler",
  Image: "image : sampledImage ofImage",
  "ImageQueryFormat ImageQueryOrder ImageQueryLevels ImageQuerySamples": "int : image",
  ImageQuerySizeLod: "int* : image, int32",
  ImageQuerySize: "int* : image",
  ImageQueryLod: "floatx2 : sampledImage, number32*",
  ImageSparseTexelsResident: "bool : int",
  ImageTexelPointer: "pointer : pointer, int*, int",
  UntypedImageTexelPointerEXT: "untyped : -, untyped, int*, int",

  // Image processing, of which image-processing.ts has the decorations
  ImageSampleWeightedQCOM: "- : singleSampled, floatx2, singleSampled",
  ImageBoxFilterQCOM: "- : singleSampled, floatx2, floatx2",
  "ImageBlockMatchSSDQCOM ImageBlockMatchWindowSSDQCOM ImageBlockMatchGatherSSDQCOM": BLOCK_MATCH,
  "ImageBlockMatchSADQCOM ImageBlockMatchWindowSADQCOM ImageBlockMatchGatherSADQCOM": BLOCK_MATCH,

  // Atomics and barriers, of which synchronization.ts has the semantics
  AtomicLoad: `number : ${ATOMIC}`,
  AtomicStore: "- : pointer, memoryScope, -, number pointee",
  AtomicExchange: `number|float16xN : ${ATOMIC}, result`,
  "AtomicCompareExchange AtomicCompareExchangeWeak": `int : ${ATOMIC}, -, result, result`,
  "AtomicIIncrement AtomicIDecrement AtomicIAdd AtomicISub AtomicAnd AtomicOr AtomicXor": `int : ${ATOMIC}, result`,
  "AtomicSMin AtomicUMin AtomicSMax AtomicUMax": `int : ${ATOMIC}, result`,
  "AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT": `float|float16xN : ${ATOMIC}, result`,
  ControlBarrier: "- : executionScope, memoryScope",
  MemoryBarrier: "- : memoryScope",

  // Subgroups
  GroupNonUniformElect: `bool : ${GROUP}`,
  "GroupNonUniformAll GroupNonUniformAny": `bool : ${GROUP}, bool`,
  GroupNonUniformAllEqual: `bool : ${GROUP}, any*`,
  "GroupNonUniformBroadcast GroupNonUniformQuadBroadcast": `any* : ${GROUP}, result, uint lane`,
  GroupNonUniformBroadcastFirst: `any* : ${GROUP}, result`,
  GroupNonUniformQuadSwap: `any* : ${GROUP}, result, uint constant`,
  "GroupNonUniformShuffle GroupNonUniformShuffleXor": `any* : ${GROUP}, result, uint`,
  "GroupNonUniformShuffleUp GroupNonUniformShuffleDown": `any* : ${GROUP}, result, uint`,
  GroupNonUniformRotateKHR: `any* : ${GROUP}, result, uint, uint constant`,
  GroupNonUniformBallot: `uint32x4 : ${GROUP}, bool`,
  GroupNonUniformInverseBallot: `bool : ${GROUP}, uint32x4`,
  GroupNonUniformBallotBitExtract: `bool : ${GROUP}, uint32x4, uint`,
  GroupNonUniformBallotBitCount: `uint : ${GROUP}, -, uint32x4`,
  "GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB": `uint : ${GROUP}, uint32x4`,
  "GroupNonUniformIAdd GroupNonUniformIMul GroupNonUniformSMin GroupNonUniformSMax": `int* : ${GROUP}, -, result`,
  "GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor": `int* : ${GROUP}, -, result`,
  "GroupNonUniformUMin GroupNonUniformUMax": `uint* : ${GROUP}, -, result`,
  "GroupNonUniformFAdd GroupNonUniformFMul GroupNonUniformFMin GroupNonUniformFMax": `float* : ${GROUP}, -, result`,
  "GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor": `bool* : ${GROUP}, -, result`,
  "GroupNonUniformQuadAllKHR GroupNonUniformQuadAnyKHR": "bool : bool",
  GroupNonUniformPartitionEXT: "int32x4 : any*",
  SubgroupBallotKHR: "int32x4 : bool",
  "SubgroupAllKHR SubgroupAnyKHR": "bool : bool",
  SubgroupAllEqualKHR: "bool : any*",
  "SubgroupFirstInvocationKHR SubgroupReadInvocationKHR": "any* : result, int",
  "GroupAll GroupAny": "bool : scope, bool",
  GroupBroadcast: "any* : scope, result, int*",
  "GroupIAdd GroupUMin GroupSMin GroupUMax GroupSMax GroupIAddNonUniformAMD":
    "int* : scope, -, result",
  "GroupUMinNonUniformAMD GroupSMinNonUniformAMD GroupUMaxNonUniformAMD GroupSMaxNonUniformAMD":
    "int* : scope, -, result",
  "GroupFAdd GroupFMin GroupFMax GroupFAddNonUniformAMD GroupFMinNonUniformAMD GroupFMaxNonUniformAMD":
    "float* : scope, -, result",

  // Ray tracing
  TraceRayKHR: `- : ${TRACE}, rayPayload @Tracing`,
  TraceRayMotionNV: `- : ${TRACE}, float32, rayPayload @Tracing`,
  TraceNV: `- : ${TRACE}, int32 @Tracing`,
  ExecuteCallableKHR: "- : uint32, callableData @Calling",
  ExecuteCallableNV: "- : int32, int32 @Calling",
  "ReorderThreadWithHintNV ReorderThreadWithHintEXT": "- : int32, int32",
  "ReorderThreadWithHitObjectNV ReorderThreadWithHitObjectEXT": "- : hitObject, int32, int32",
  HitObjectGetClusterIdNV: `int32 : ${HIT_OBJECT}`,
  "HitObjectIsSphereHitNV HitObjectIsLSSHitNV": `bool : ${HIT_OBJECT}`,
  HitObjectGetSpherePositionNV: `float32x3 : ${HIT_OBJECT}`,
  HitObjectGetSphereRadiusNV: `float32 : ${HIT_OBJECT}`,
  HitObjectGetLSSPositionsNV: `float32x3[2] : ${HIT_OBJECT}`,
  HitObjectGetLSSRadiiNV: `float32[2] : ${HIT_OBJECT}`,
  ReportIntersectionKHR: "bool : float32, uint32 @Intersection",
  "IgnoreIntersectionKHR TerminateRayKHR IgnoreIntersectionNV TerminateRayNV": "- : @AnyHit",
  ConvertUToAccelerationStructureKHR: "accelerator : uint64|uint32x2",

  // Tensors, of which tensors.ts has the rest
  TensorQuerySizeARM: "int : tensor, int constant",

  // Tensor layouts and views, of which tensor-addressing.ts has the rest
  TypeTensorLayoutNV: `- : ${CONSTANT}, ${CONSTANT}`,
  TypeTensorViewNV: `- : ${CONSTANT}, bool constant`,
  "CreateTensorLayoutNV TensorLayoutSetDimensionNV TensorLayoutSetStrideNV TensorLayoutSliceNV":
    "tensorLayout : result",
  "TensorLayoutSetBlockSizeNV TensorLayoutSetClampValueNV": "tensorLayout : result, int32",
  "CreateTensorViewNV TensorViewSetDimensionNV TensorViewSetStrideNV": "tensorView : result",
  TensorViewSetClipNV: "tensorView : result, int32, int32, int32, int32",
  CooperativeMatrixLoadTensorNV: "cooperative : pointer, result, tensorLayout",
  CooperativeMatrixStoreTensorNV: "- : pointer, cooperative, tensorLayout",

  // Cooperative vectors, of which cooperative-vectors.ts has the rest
  CooperativeVectorLoadNV: "vectorId : numbers, int32/64",
  CooperativeVectorStoreNV: "- : numbers, int32/64, vectorId",
  CooperativeVectorMatrixMulNV: `${PRODUCT}, ${MATRIX}`,
  CooperativeVectorMatrixMulAddNV: `${PRODUCT}, ${NUMBERS}, ${MATRIX}`,
  CooperativeVectorOuterProductAccumulateNV: `- : numbers, int32/64, vectorId, vectorId, ${CONSTANT}, int32, int32`,
  CooperativeVectorReduceSumAccumulateNV: "- : numbers, int32/64, vectorId",

  // Cooperative matrices, of which cooperative.ts has the rest
  "CooperativeMatrixLengthKHR CooperativeMatrixLengthNV": "uint32 :",
  CooperativeMatrixLoadKHR: "cooperative : pointer, int32 constant, int",
  CooperativeMatrixStoreKHR: "- : pointer, cooperative, int32 constant, int",
  CooperativeMatrixLoadNV: "cooperative : pointer, int, bool constant",
  CooperativeMatrixStoreNV: "- : pointer, cooperative, int, bool constant",
  "CooperativeMatrixMulAddKHR CooperativeMatrixMulAddNV":
    "cooperative : cooperative, cooperative, cooperative",
  CooperativeMatrixConvertNV: "cooperative : cooperative scalar count",
  CooperativeMatrixTransposeNV: "cooperative : cooperative",
  CooperativeMatrixReduceNV: "cooperative : cooperative scalar, -, function",
  CooperativeMatrixPerElementOpNV: "cooperative : result, function",
  CompositeConstructCoopMatQCOM: "cooperative : number[]",
  CompositeExtractCoopMatQCOM: "number[] : cooperative",
  BitCastArrayQCOM: `${WORDS} : ${WORDS} size`,
  ExtractSubArrayQCOM: `${WORDS} : ${WORDS} elements, int32`,
};

const QUERY = "rayQuery, int32 constant";

/** Keys leave out "RayQuery" and "KHR". */
export const RAY_QUERY_SIGNATURES: Signatures = {
  Initialize: `- : rayQuery, accelerator, int32, int32, ${RAY}`,
  "Terminate ConfirmIntersection": "- : rayQuery",
  GenerateIntersection: "- : rayQuery, float32",
  "Proceed GetIntersectionCandidateAABBOpaque": "bool : rayQuery",
  GetRayTMin: "float32 : rayQuery",
  GetRayFlags: "int32 : rayQuery",
  "GetWorldRayDirection GetWorldRayOrigin": "float32x3 : rayQuery",
  GetIntersectionT: `float32 : ${QUERY}`,
  GetIntersectionFrontFace: `bool : ${QUERY}`,
  "GetIntersectionType GetIntersectionInstanceCustomIndex GetIntersectionInstanceId": `int32 : ${QUERY}`,
  "GetIntersectionGeometryIndex GetIntersectionPrimitiveIndex": `int32 : ${QUERY}`,
  GetIntersectionInstanceShaderBindingTableRecordOffset: `int32 : ${QUERY}`,
  GetIntersectionBarycentrics: `float32x2 : ${QUERY}`,
  "GetIntersectionObjectRayDirection GetIntersectionObjectRayOrigin": `float32x3 : ${QUERY}`,
  "GetIntersectionObjectToWorld GetIntersectionWorldToObject": `float32x4x3 : ${QUERY}`,
  GetIntersectionTriangleVertexPositions: `float32x3[3] : ${QUERY}`,
};

/** Keys leave out "RayQuery" and "NV". */
export const RAY_QUERY_NV_SIGNATURES: Signatures = {
  GetIntersectionClusterId: `int32 : ${QUERY}`,
  "IsSphereHit IsLSSHit": `bool : ${QUERY}`,
  "GetIntersectionSphereRadius GetIntersectionLSSHitValue": `float32 : ${QUERY}`,
  GetIntersectionSpherePosition: `float32x3 : ${QUERY}`,
  GetIntersectionLSSPositions: `float32x3[2] : ${QUERY}`,
  GetIntersectionLSSRadii: `float32[2] : ${QUERY}`,
};

/** Keys leave out "HitObject", and stand for both the NV and the EXT instruction. */
export const HIT_OBJECT_SIGNATURES: Signatures = {
  TraceRay: `- : hitObject, ${TRACE}, rayPayload @Tracing`,
  TraceRayMotion: `- : hitObject, ${TRACE}, float32, rayPayload @Tracing`,
  ExecuteShader: "- : hitObject, rayPayload @Tracing",
  RecordEmpty: `- : ${HIT_OBJECT}`,
  GetAttributes: "- : hitObject, hitAttributes @Tracing",
  "IsEmpty IsHit IsMiss": `bool : ${HIT_OBJECT}`,
  "GetCurrentTime GetRayTMin GetRayTMax": `float32 : ${HIT_OBJECT}`,
  "GetHitKind GetPrimitiveIndex GetGeometryIndex GetInstanceId": `int32 : ${HIT_OBJECT}`,
  "GetInstanceCustomIndex GetShaderBindingTableRecordIndex": `int32 : ${HIT_OBJECT}`,
  GetShaderRecordBufferHandle: `int32x2 : ${HIT_OBJECT}`,
  "GetWorldRayOrigin GetWorldRayDirection GetObjectRayOrigin GetObjectRayDirection": `float32x3 : ${HIT_OBJECT}`,
  "GetObjectToWorld GetWorldToObject": `float32x4x3 : ${HIT_OBJECT}`,
};

const SAME = "result, result, result";
const LIKE = `${INTS}, ${INTS}, ${INTS}`;
const INTERPOLANT = "float32* : pointsToResult input";

const WORD = "uint32 constant";
const PLACE = `debugSource, ${WORD}, ${WORD}`;
const DECLARED = `string, debugType, ${PLACE}, debugScope`;

/** By the name that the set is imported under. */
export const EXTENDED_SIGNATURES: Readonly<Record<string, Signatures>> = {
  "GLSL.std.450": {
    "Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt Normalize": `float* : result`,
    "FMin FMax FClamp FMix Step SmoothStep Fma FaceForward Reflect NMin NMax NClamp": `float* : ${SAME}`,
    "Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh":
      "float16/32* : result",
    "Atan2 Pow Exp Log Exp2 Log2": "float16/32* : result, result",
    "SAbs SSign UMin SMin UMax SMax UClamp SClamp": `int* : ${LIKE}`,
    FindILsb: `int* : ${INTS}`,
    "FindSMsb FindUMsb": `int32* : ${INTS}`,
    Determinant: "float : floatxNxN square ofResult",
    MatrixInverse: "floatxNxN square : result",
    Modf: "float* : result, pointsToResult",
    ModfStruct: "pair : float* member",
    Frexp: "float* : result, pointsToExponent",
    FrexpStruct: "withExponent : float* member",
    Ldexp: "float* : result, int* count",
    "PackSnorm4x8 PackUnorm4x8": "int32 : float32x4",
    "PackSnorm2x16 PackUnorm2x16 PackHalf2x16": "int32 : float32x2",
    PackDouble2x32: "float64 : int32x2",
    "UnpackSnorm4x8 UnpackUnorm4x8": "float32x4 : int32",
    "UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16": "float32x2 : int32",
    UnpackDouble2x32: "int32x2 : float64",
    Length: "float : float* ofResult",
    Distance: "float : float* ofResult, first",
    Cross: "floatx3 : result, result",
    Refract: "float* : result, result, float",
    InterpolateAtCentroid: `${INTERPOLANT} @Fragment`,
    InterpolateAtSample: `${INTERPOLANT}, int32 @Fragment`,
    InterpolateAtOffset: `${INTERPOLANT}, float32x2 @Fragment`,
    IMix: "reserved :",
  },
  "NonSemantic.DebugPrintf": { DebugPrintf: "void : string" },
  "NonSemantic.Shader.DebugInfo.100": {
    "DebugInfoNone DebugNoScope DebugNoLine DebugExpression DebugOperation": "void :",
    "DebugSource DebugSourceContinued": "void : string, string",
    DebugCompilationUnit: `void : ${WORD}, ${WORD}, debugSource, ${WORD}`,
    DebugEntryPoint: "void : debugFunction, debugScope, string, string",
    DebugTypeBasic: `void : string, -, ${WORD}`,
    "DebugTypePointer DebugTypeQualifier DebugTypeVector": `void : debugType, ${WORD}, ${WORD}`,
    DebugTypeMatrix: `void : debugType, ${WORD}, bool constant`,
    "DebugTypeArray DebugTypeTemplate": "void :",
    DebugTypeFunction: `void : ${WORD}`,
    DebugTypedef: `void : ${DECLARED}`,
    DebugTypeEnum: `void : string, -, ${PLACE}, debugScope`,
    DebugTypeComposite: `void : string, ${WORD}, ${PLACE}, debugScope, string, -, ${WORD}`,
    DebugTypeMember: `void : string, debugType, ${PLACE}, -, -, ${WORD}`,
    DebugGlobalVariable: `void : ${DECLARED}, string, -, ${WORD}`,
    DebugLocalVariable: `void : ${DECLARED}, ${WORD}, ${WORD}`,
    "DebugFunction DebugFunctionDeclaration": `void : ${DECLARED}, string, ${WORD}, ${WORD}`,
    DebugFunctionDefinition: "void : debugFunction, function",
    DebugLexicalBlock: `void : ${PLACE}, debugScope, string`,
    DebugScope: "void : debugScope, debugInlinedAt",
    DebugInlinedAt: `void : ${WORD}, debugScope, debugInlinedAt`,
    DebugDeclare: "void : debugLocal, pointer, debugExpression",
    DebugValue: "void : debugLocal, -, debugExpression",
    DebugLine: `void : ${PLACE}, ${WORD}, ${WORD}`,
  },
  SPV_AMD_shader_trinary_minmax: {
    "FMin3AMD FMax3AMD FMid3AMD": `float* : ${SAME}`,
    "UMin3AMD UMax3AMD UMid3AMD SMin3AMD SMax3AMD SMid3AMD": `int* : ${LIKE}`,
  },
};
