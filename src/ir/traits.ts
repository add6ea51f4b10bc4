// What kind of work each opcode does. Passes ask this table, and never compare opcodes' numbers.
import { Op, Std } from "../spirv/grammar/enums.generated.js";
import { Ir, type Opcode, OPCODE_LIMIT } from "./opcodes.js";

/** What an instruction may do besides giving its result. A pass moves or removes nothing else. */
export const enum Effect {
  Pure = 0,
  /** Its result depends on memory, or on other state that can change. */
  Reads = 1 << 0,
  Writes = 1 << 1,
  /** Its result depends on which other invocations run it, so it stays in its control flow. */
  Convergent = 1 << 2,
  Anything = Reads | Writes | Convergent,
}

/** The lowest bits of an opcode's traits are its `Effect`. */
export const enum OpTrait {
  None = 0,
  /** Control never reaches what follows. It is the last instruction of its block. */
  Terminator = 1 << 3,
  /** It stands in no block, and is visible everywhere. */
  Floating = 1 << 4,
  Specialization = 1 << 5,
  /** A construct, or a jump inside one. */
  Structure = 1 << 6,
  /** It builds a composite, or takes one apart. */
  MovesParts = 1 << 7,
  /** From one type of number to another. */
  Conversion = 1 << 8,
  IntegerArithmetic = 1 << 9,
  FloatArithmetic = 1 << 10,
  /** It gives bools from bools, or from a comparison. */
  Logical = 1 << 11,
  Bitwise = 1 << 12,
  Shift = 1 << 13,
  IntegerDot = 1 << 14,
  Derivative = 1 << 15,
  Interpolation = 1 << 16,
  Atomic = 1 << 17,
  Samples = 1 << 18,
  Gathers = 1 << 19,
  /** It fetches, reads or writes one texel. */
  Texel = 1 << 20,
  ImageQuery = 1 << 21,
  ComparesDepth = 1 << 22,
  Projective = 1 << 23,
  Sparse = 1 << 24,
  Subgroup = 1 << 25,
  /** A subgroup's reduction or scan. */
  Reduction = 1 << 26,
  RayQuery = 1 << 27,
  /** It takes about a cycle, and no operands make it misbehave, so it may run where it need not. */
  Cheap = 1 << 28,
  /** As harmless, but slower. */
  Costly = 1 << 29,

  /** Only a debugger reads it. */
  Debug = 1 << 30,
  /** Its first operand is a texture. */
  Image = Samples | Gathers | Texel | ImageQuery,
}

/** An opcode is in one row at most. One that is in none may do anything. */
const rows = (): (readonly [traits: number, opcodes: Opcode[]])[] => [
  [OpTrait.Floating, [Ir.Literal, Ir.TypeOperand, Ir.ForeignConstant, Op.String, Op.ExtInstImport]],
  [OpTrait.Floating, [Op.Constant, Op.ConstantNull, Op.Undef, Ir.DebugNode]],
  [OpTrait.Debug, [Ir.DebugDeclare, Ir.DebugValue]],
  [
    OpTrait.Floating | OpTrait.Specialization,
    [Op.SpecConstant, Op.SpecConstantComposite, Op.SpecConstantOp],
  ],

  [Effect.Anything | OpTrait.Structure, [Ir.If, Ir.Loop, Ir.Switch, Ir.Case]],
  [
    Effect.Anything | OpTrait.Structure | OpTrait.Terminator,
    [Ir.Break, Ir.Continue, Ir.Fallthrough, Ir.Yield],
  ],
  [Effect.Anything | OpTrait.Terminator, [Op.Return, Op.ReturnValue, Op.Unreachable, Op.AbortKHR]],
  [Effect.Anything | OpTrait.Terminator, [Op.Kill, Op.TerminateInvocation, Op.EmitMeshTasksEXT]],
  [Effect.Anything | OpTrait.Terminator, [Op.IgnoreIntersectionKHR, Op.TerminateRayKHR]],

  // Memory.
  [Effect.Pure, [Op.AccessChain, Op.InBoundsAccessChain, Op.PtrAccessChain, Op.ImageTexelPointer]],
  [Effect.Pure, [Op.ArrayLength, Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff]],
  [Effect.Pure, [Op.ConvertPtrToU, Op.ConvertUToPtr, Op.ConvertUToAccelerationStructureKHR]],
  [Effect.Reads, [Op.Load, Op.IsHelperInvocationEXT]],
  [Effect.Writes, [Op.Store, Ir.StoreSwizzle, Std.Modf, Std.Frexp]],
  [Effect.Reads | Effect.Writes, [Op.CopyMemory]],
  [
    Effect.Reads | Effect.Writes | OpTrait.Atomic,
    [Op.AtomicLoad, Op.AtomicStore, Op.AtomicExchange],
  ],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicAnd, Op.AtomicOr, Op.AtomicXor]],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicIAdd, Op.AtomicISub, Op.AtomicFAddEXT]],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicSMin, Op.AtomicUMin, Op.AtomicFMinEXT]],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicSMax, Op.AtomicUMax, Op.AtomicFMaxEXT]],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicIIncrement, Op.AtomicIDecrement]],
  [Effect.Reads | Effect.Writes | OpTrait.Atomic, [Op.AtomicCompareExchange]],

  // Composites and conversions.
  [OpTrait.MovesParts, [Op.VectorExtractDynamic, Op.VectorInsertDynamic, Ir.ExtractDynamic]],
  [OpTrait.MovesParts | OpTrait.Cheap, [Op.CompositeConstruct, Op.VectorShuffle, Ir.Splat]],
  [OpTrait.MovesParts | OpTrait.Cheap, [Op.CompositeExtract, Op.CompositeInsert]],
  [OpTrait.Cheap, [Op.CopyObject, Op.Bitcast, Op.Select]],
  [Effect.Pure, [Op.CopyLogical, Op.Transpose, Op.ExpectKHR, Op.QuantizeToF16]],
  [OpTrait.Conversion, [Op.ConvertFToU, Op.ConvertFToS]],
  [OpTrait.Conversion | OpTrait.Cheap, [Op.ConvertSToF, Op.ConvertUToF]],
  [OpTrait.Conversion | OpTrait.Cheap, [Op.UConvert, Op.SConvert, Op.FConvert]],

  // Arithmetic and logic.
  [OpTrait.IntegerArithmetic | OpTrait.Cheap, [Op.SNegate, Op.IAdd, Op.ISub, Op.IMul]],
  [OpTrait.IntegerArithmetic, [Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod]],
  [Effect.Pure, [Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended, Op.SMulExtended]],
  [OpTrait.IntegerDot, [Op.SDot, Op.UDot, Op.SUDot, Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat]],
  [OpTrait.FloatArithmetic | OpTrait.Cheap, [Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv]],
  [OpTrait.FloatArithmetic | OpTrait.Cheap, [Op.VectorTimesScalar, Op.Dot]],
  [OpTrait.FloatArithmetic, [Op.FRem, Op.FMod, Op.OuterProduct, Ir.MatrixAdd, Ir.MatrixSubtract]],
  [OpTrait.FloatArithmetic, [Op.MatrixTimesScalar, Op.MatrixTimesVector, Op.MatrixTimesMatrix]],
  [OpTrait.FloatArithmetic, [Op.VectorTimesMatrix]],
  [OpTrait.Cheap, [Op.Any, Op.All, Op.IsNan, Op.IsInf]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.LogicalOr, Op.LogicalAnd, Op.LogicalNot]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.LogicalEqual, Op.LogicalNotEqual, Op.IEqual, Op.INotEqual]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.ULessThan, Op.SLessThan, Op.FOrdLessThan]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.UGreaterThan, Op.SGreaterThan, Op.FOrdGreaterThan]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.ULessThanEqual, Op.SLessThanEqual, Op.FOrdLessThanEqual]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.UGreaterThanEqual, Op.SGreaterThanEqual]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.FOrdGreaterThanEqual, Op.FOrdEqual, Op.FOrdNotEqual]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.FUnordEqual, Op.FUnordLessThan, Op.FUnordLessThanEqual]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.FUnordNotEqual, Op.FUnordGreaterThan]],
  [OpTrait.Logical | OpTrait.Cheap, [Op.FUnordGreaterThanEqual]],
  [OpTrait.Bitwise | OpTrait.Cheap, [Op.BitwiseOr, Op.BitwiseXor, Op.BitwiseAnd, Op.Not]],
  [OpTrait.Shift | OpTrait.Cheap, [Op.ShiftRightLogical, Op.ShiftRightArithmetic]],
  [OpTrait.Shift | OpTrait.Cheap, [Op.ShiftLeftLogical]],
  [OpTrait.Cheap, [Op.BitFieldInsert, Op.BitFieldSExtract, Op.BitFieldUExtract]],
  [OpTrait.Cheap, [Op.BitReverse, Op.BitCount]],

  // GLSL.std.450.
  [OpTrait.Cheap, [Std.Round, Std.RoundEven, Std.Trunc, Std.Floor, Std.Ceil, Std.Fract]],
  [OpTrait.Cheap, [Std.FAbs, Std.SAbs, Std.FSign, Std.SSign, Std.Radians, Std.Degrees]],
  [OpTrait.Cheap, [Std.FMin, Std.UMin, Std.SMin, Std.FMax, Std.UMax, Std.SMax]],
  [OpTrait.Cheap, [Std.FClamp, Std.UClamp, Std.SClamp, Std.FMix, Std.Step, Std.Fma]],
  [OpTrait.Costly, [Std.Sin, Std.Cos, Std.Tan, Std.Asin, Std.Acos, Std.Atan, Std.Atan2]],
  [OpTrait.Costly, [Std.Sinh, Std.Cosh, Std.Tanh, Std.Asinh, Std.Acosh, Std.Atanh]],
  [OpTrait.Costly, [Std.Pow, Std.Exp, Std.Log, Std.Exp2, Std.Log2, Std.Sqrt, Std.InverseSqrt]],
  [OpTrait.Costly, [Std.Length, Std.Distance, Std.Cross, Std.Normalize, Std.SmoothStep]],
  [OpTrait.Costly, [Std.FaceForward, Std.Reflect]],
  [Effect.Pure, [Std.Refract, Std.Determinant, Std.MatrixInverse, Std.NMin, Std.NMax, Std.NClamp]],
  [Effect.Pure, [Std.ModfStruct, Std.FrexpStruct, Std.Ldexp]],
  [Effect.Pure, [Std.FindILsb, Std.FindSMsb, Std.FindUMsb]],
  [Effect.Pure, [Std.PackSnorm4x8, Std.PackUnorm4x8, Std.UnpackSnorm4x8, Std.UnpackUnorm4x8]],
  [Effect.Pure, [Std.PackSnorm2x16, Std.PackUnorm2x16, Std.UnpackSnorm2x16, Std.UnpackUnorm2x16]],
  [Effect.Pure, [Std.PackHalf2x16, Std.UnpackHalf2x16, Std.PackDouble2x32, Std.UnpackDouble2x32]],

  // What neighbouring invocations take part in.
  [Effect.Convergent | OpTrait.Derivative, [Op.DPdx, Op.DPdxFine, Op.DPdxCoarse]],
  [Effect.Convergent | OpTrait.Derivative, [Op.DPdy, Op.DPdyFine, Op.DPdyCoarse]],
  [Effect.Convergent | OpTrait.Derivative, [Op.Fwidth, Op.FwidthFine, Op.FwidthCoarse]],
  [Effect.Convergent | OpTrait.Interpolation, [Std.InterpolateAtCentroid, Std.InterpolateAtSample]],
  [Effect.Convergent | OpTrait.Interpolation, [Std.InterpolateAtOffset]],
  [
    Effect.Convergent | OpTrait.Subgroup,
    [
      ...[Op.GroupNonUniformAll, Op.GroupNonUniformAny, Op.GroupNonUniformAllEqual],
      ...[Op.GroupNonUniformElect, Op.GroupNonUniformBroadcast, Op.GroupNonUniformBroadcastFirst],
      ...[Op.GroupNonUniformBallot, Op.GroupNonUniformInverseBallot],
      ...[Op.GroupNonUniformBallotBitExtract, Op.GroupNonUniformBallotBitCount],
      ...[Op.GroupNonUniformBallotFindLSB, Op.GroupNonUniformBallotFindMSB],
      ...[Op.GroupNonUniformShuffle, Op.GroupNonUniformShuffleXor, Op.GroupNonUniformRotateKHR],
      ...[Op.GroupNonUniformShuffleUp, Op.GroupNonUniformShuffleDown],
      ...[Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap],
      ...[Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR],
      ...[Op.SubgroupBallotKHR, Op.SubgroupFirstInvocationKHR, Op.SubgroupReadInvocationKHR],
      ...[Op.SubgroupAllKHR, Op.SubgroupAnyKHR, Op.SubgroupAllEqualKHR],
    ],
  ],
  [
    Effect.Convergent | OpTrait.Subgroup | OpTrait.Reduction,
    [
      ...[Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd],
      ...[Op.GroupNonUniformIMul, Op.GroupNonUniformFMul],
      ...[Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformFMin],
      ...[Op.GroupNonUniformSMax, Op.GroupNonUniformUMax, Op.GroupNonUniformFMax],
      ...[Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor],
      ...[Op.GroupNonUniformLogicalAnd, Op.GroupNonUniformLogicalOr, Op.GroupNonUniformLogicalXor],
    ],
  ],

  // Cooperative matrices, and the layouts by which they are loaded.
  [Effect.Convergent, [Op.CooperativeMatrixMulAddKHR, Op.CooperativeMatrixMulAddNV]],
  [Effect.Convergent, [Op.CooperativeMatrixConvertNV, Op.CooperativeMatrixTransposeNV]],
  [Effect.Pure, [Op.CooperativeMatrixLengthKHR, Op.CooperativeMatrixLengthNV]],
  [
    Effect.Pure,
    [Op.CreateTensorLayoutNV, Op.TensorLayoutSetDimensionNV, Op.TensorLayoutSetStrideNV],
  ],
  [
    Effect.Pure,
    [Op.TensorLayoutSliceNV, Op.TensorLayoutSetClampValueNV, Op.TensorLayoutSetBlockSizeNV],
  ],
  [Effect.Pure, [Op.CreateTensorViewNV, Op.TensorViewSetDimensionNV, Op.TensorViewSetStrideNV]],
  [Effect.Pure, [Op.TensorViewSetClipNV, Op.CompositeConstructReplicateEXT]],

  // Images. The rows of the sparse forms follow from `SPARSE_FORMS`.
  [Effect.Pure, [Op.SampledImage, Op.Image]],
  [OpTrait.Sparse, [Op.ImageSparseTexelsResident]],
  [OpTrait.Samples, [Op.ImageSampleExplicitLod]],
  [OpTrait.Samples | OpTrait.ComparesDepth, [Op.ImageSampleDrefExplicitLod]],
  [OpTrait.Samples | OpTrait.Projective, [Op.ImageSampleProjExplicitLod]],
  [
    OpTrait.Samples | OpTrait.Projective | OpTrait.ComparesDepth,
    [Op.ImageSampleProjDrefExplicitLod],
  ],
  [Effect.Convergent | OpTrait.Samples, [Op.ImageSampleImplicitLod]],
  [Effect.Convergent | OpTrait.Samples | OpTrait.ComparesDepth, [Op.ImageSampleDrefImplicitLod]],
  [Effect.Convergent | OpTrait.Samples | OpTrait.Projective, [Op.ImageSampleProjImplicitLod]],
  [
    Effect.Convergent | OpTrait.Samples | OpTrait.Projective | OpTrait.ComparesDepth,
    [Op.ImageSampleProjDrefImplicitLod],
  ],
  [OpTrait.Gathers, [Op.ImageGather]],
  [OpTrait.Gathers | OpTrait.ComparesDepth, [Op.ImageDrefGather]],
  [OpTrait.Texel, [Op.ImageFetch]],
  [Effect.Reads | OpTrait.Texel, [Op.ImageRead]],
  [Effect.Writes | OpTrait.Texel, [Op.ImageWrite]],
  [OpTrait.ImageQuery, [Op.ImageQuerySize, Op.ImageQuerySizeLod]],
  [OpTrait.ImageQuery, [Op.ImageQueryLevels, Op.ImageQuerySamples]],
  [Effect.Convergent | OpTrait.ImageQuery, [Op.ImageQueryLod]],

  [
    Effect.Anything | OpTrait.RayQuery,
    [
      ...[Op.RayQueryInitializeKHR, Op.RayQueryProceedKHR, Op.RayQueryTerminateKHR],
      ...[Op.RayQueryGenerateIntersectionKHR, Op.RayQueryConfirmIntersectionKHR],
    ],
  ],
  [
    Effect.Reads | OpTrait.RayQuery,
    [
      ...[Op.RayQueryGetRayTMinKHR, Op.RayQueryGetRayFlagsKHR],
      ...[Op.RayQueryGetWorldRayOriginKHR, Op.RayQueryGetWorldRayDirectionKHR],
      ...[Op.RayQueryGetIntersectionTypeKHR, Op.RayQueryGetIntersectionTKHR],
      Op.RayQueryGetIntersectionInstanceCustomIndexKHR,
      Op.RayQueryGetIntersectionInstanceIdKHR,
      Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
      Op.RayQueryGetIntersectionGeometryIndexKHR,
      Op.RayQueryGetIntersectionPrimitiveIndexKHR,
      Op.RayQueryGetIntersectionBarycentricsKHR,
      Op.RayQueryGetIntersectionFrontFaceKHR,
      Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR,
      Op.RayQueryGetIntersectionObjectRayDirectionKHR,
      Op.RayQueryGetIntersectionObjectRayOriginKHR,
      Op.RayQueryGetIntersectionObjectToWorldKHR,
      Op.RayQueryGetIntersectionWorldToObjectKHR,
      Op.RayQueryGetIntersectionTriangleVertexPositionsKHR,
    ],
  ],
];

/** For each image instruction that also tells whether its texels are resident: the plain one. */
export const SPARSE_FORMS: Partial<Record<Opcode, Op>> = {
  [Op.ImageSparseSampleImplicitLod]: Op.ImageSampleImplicitLod,
  [Op.ImageSparseSampleExplicitLod]: Op.ImageSampleExplicitLod,
  [Op.ImageSparseSampleDrefImplicitLod]: Op.ImageSampleDrefImplicitLod,
  [Op.ImageSparseSampleDrefExplicitLod]: Op.ImageSampleDrefExplicitLod,
  [Op.ImageSparseFetch]: Op.ImageFetch,
  [Op.ImageSparseGather]: Op.ImageGather,
  [Op.ImageSparseDrefGather]: Op.ImageDrefGather,
  [Op.ImageSparseRead]: Op.ImageRead,
};

let table: Int32Array | undefined;

function buildTable(): Int32Array {
  const built = new Int32Array(OPCODE_LIMIT).fill(Effect.Anything);
  for (const [traits, opcodes] of rows()) for (const op of opcodes) built[op] = traits;
  for (const [sparse, plain] of Object.entries(SPARSE_FORMS))
    built[Number(sparse)] = built[plain as Op] | OpTrait.Sparse;
  return (table = built);
}

export const traitsOf = (op: Opcode): OpTrait => (table ?? buildTable())[op];

/** Whether the opcode has any of these traits. */
export const has = (op: Opcode, traits: OpTrait): boolean => (traitsOf(op) & traits) !== 0;

/** Of the opcode alone: a load of volatile memory, say, does more. */
export const effectOf = (op: Opcode): Effect => traitsOf(op) & Effect.Anything;

export const isTerminator = (op: Opcode): boolean => has(op, OpTrait.Terminator);

export const isFloating = (op: Opcode): boolean => has(op, OpTrait.Floating);

export const isSpecialization = (op: Opcode): boolean => has(op, OpTrait.Specialization);
