// HLSL's intrinsics and methods. `T` is a scalar, vector or matrix, `S` its scalar, and `boolT` its
// shape in bools.
import { lazy } from "../../base/lazy.js";
import { Family, type ObjectKind } from "../../front/hlsl/syntax/objects.js";
import { Dim } from "../../spirv/grammar/enums.generated.js";
import { formsByName, type SignatureRow } from "./signature-table.js";

const suffixed = (stems: string, ...suffixes: string[]): string =>
  stems.replace(/\w+/g, (stem) => suffixes.map((suffix) => stem + suffix).join(" "));
const ofBothHits = (names: string): string => names.replace(/\w+/g, "Candidate$& Committed$&");

const INTERLOCKED =
  "InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedMin InterlockedMax";
const RAY = "RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask";

const intrinsicRows = (): SignatureRow[] => [
  [
    `acos asin atan cos cosh sin sinh tan tanh degrees radians exp exp2 log log2 log10 ceil floor frac
    round trunc sqrt rsqrt rcp ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine fwidth abs saturate
    normalize reversebits firstbitlow firstbithigh`,
    "T $(T x)",
  ],
  ["sign", "intT $(T x)"],
  ["min max pow fmod", "T $(T x, T y)"],
  ["atan2", "T $(T y, T x)"],
  ["clamp", "T $(T x, T low, T high)"],
  ["mad fma", "T $(T a, T b, T c)"],
  ["step", "T $(T edge, T x)"],
  ["smoothstep", "T $(T low, T high, T x)"],
  ["lerp", "T $(T x, T y, T s)"],
  ["ldexp", "T $(T x, T exponent)"],
  ["frexp", "T $(T x, out T exponent)"],
  ["modf", "T $(T x, out T whole)"],
  ["sincos", "void $(T x, out T sine, out T cosine)"],
  ["isnan isinf isfinite isnormal", "boolT $(T x)"],
  ["and or", "boolT $(boolT x, boolT y)"],
  ["lit", "float4 $(float nDotL, float nDotH, float exponent)"],
  ["dst", "float4 $(float4 a, float4 b)"],
  ["D3DCOLORtoUBYTE4", "int4 $(float4 color)"],
  ["any all", "bool $(T x)"],
  ["select", "T $(boolT condition, T ifTrue, T ifFalse)"],
  ["clip", "void $(T x)"],
  ["dot distance", "S $(T x, T y)"],
  ["dot2add", "float $(half2 a, half2 b, float sum)"],
  ["length determinant", "S $(T x)"],
  ["cross", "float3 $(float3 x, float3 y)"],
  ["reflect", "T $(T incident, T normal)"],
  ["refract", "T $(T incident, T normal, S eta)"],
  ["faceforward", "T $(T normal, T incident, T reference)"],
  [
    "mul",
    "floatC $(floatR row, floatRxC m)",
    "floatR $(floatRxC m, floatC column)",
    "floatRxC $(floatRxN a, floatNxC b)",
    "S $(floatN x, floatN y)",
    "T $(S x, T y)",
    "T $(T x, S y)",
  ],
  ["transpose", "floatCxR $(floatRxC m)"],
  ["asfloat f16tof32", "floatT $(T bits)"],
  ["asint", "intT $(T x)"],
  ["asuint", "uintT $(T x)", "void $(doubleT x, out uintT low, out uintT high)"],
  ["asfloat16", "float16_tT $(T bits)"],
  ["asint16", "int16_tT $(T x)"],
  ["asuint16", "uint16_tT $(T x)"],
  ["asdouble", "doubleT $(uintT low, uintT high)"],
  ["f32tof16 countbits", "uintT $(T x)"],
  ["pack_u8", "uint8_t4_packed $(uint4 x)"],
  ["pack_clamp_u8", "uint8_t4_packed $(int4 x)"],
  ["pack_s8 pack_clamp_s8", "int8_t4_packed $(int4 x)"],
  ["unpack_u8u32", "uint4 $(uint8_t4_packed x)"],
  ["unpack_s8s32", "int4 $(int8_t4_packed x)"],
  ["unpack_u8u16", "uint16_t4 $(uint8_t4_packed x)"],
  ["unpack_s8s16", "int16_t4 $(int8_t4_packed x)"],
  ["dot4add_u8packed", "uint $(uint a, uint b, uint sum)"],
  ["dot4add_i8packed", "int $(uint a, uint b, int sum)"],
  ["AddUint64", "uint2 $(uint2 a, uint2 b)", "uint4 $(uint4 a, uint4 b)"],
  ["msad4", "uint4 $(uint reference, uint2 source, uint4 sum)"],

  [
    `WaveGetLaneCount WaveGetLaneIndex GetGroupWaveIndex GetGroupWaveCount RayFlags InstanceIndex
    InstanceID GeometryIndex PrimitiveIndex HitKind`,
    "uint $()",
  ],
  ["WaveIsFirstLane IsHelperLane", "bool $()"],
  ["WaveActiveAnyTrue WaveActiveAllTrue QuadAny QuadAll", "bool $(bool condition)"],
  ["WaveActiveBallot", "uint4 $(bool condition)"],
  ["WaveActiveAllEqual", "boolT $(T value)"],
  ["WaveActiveCountBits WavePrefixCountBits", "uint $(bool condition)"],
  [
    `${suffixed("WaveActive", "Sum", "Product", "Min", "Max", "BitAnd", "BitOr", "BitXor")} WavePrefixSum
    WavePrefixProduct WaveReadLaneFirst ${suffixed("QuadReadAcross", "X", "Y", "Diagonal")}`,
    "T $(T value)",
  ],
  [
    suffixed("WaveMultiPrefix", "Sum", "Product", "Min", "Max", "BitAnd", "BitOr", "BitXor"),
    "T $(T value, uint4 mask)",
  ],
  ["WaveMultiPrefixCountBits", "uint $(bool condition, uint4 mask)"],
  ["WaveMatch", "uint4 $(T value)"],
  ["WaveReadLaneAt QuadReadLaneAt", "T $(T value, uint lane)"],

  [
    "Barrier",
    "void $(uint memoryFlags, uint semanticFlags)",
    "void $(Resource memory, uint semanticFlags)",
  ],
  [INTERLOCKED, "void $(inout S place, S value)", "void $(inout S place, S value, out S original)"],
  ["InterlockedExchange", "void $(inout S place, S value, out S original)"],
  ["InterlockedCompareExchange", "void $(inout S place, S expected, S value, out S original)"],
  ["InterlockedCompareStore", "void $(inout S place, S expected, S value)"],
  [
    `${suffixed("GroupMemoryBarrier DeviceMemoryBarrier AllMemoryBarrier", "", "WithGroupSync")}
    DebugBreak IgnoreHit AcceptHitAndEndSearch`,
    "void $()",
  ],
  ["vk::RawBufferLoad", "T $<T>(uint64_t address)", "T $<T>(uint64_t address, uint alignment)"],
  [
    "vk::RawBufferStore",
    "void $<T>(uint64_t address, T value)",
    "void $<T>(uint64_t address, T value, uint alignment)",
  ],
  [
    "vk::static_pointer_cast vk::reinterpret_pointer_cast",
    "vk::BufferPointer<T> $<T>(vk::BufferPointer<U> pointer)",
  ],
  ["vk::ReadClock", "uint64_t $(uint scope)"],
  ["vk::ext_execution_mode vk::ext_execution_mode_id", "void $(uint mode, ...)"],
  ["printf", "void $(string format, ...)"],

  ["GetAttributeAtVertex", "T $(T input, uint vertex)"],
  ["EvaluateAttributeCentroid EvaluateAttributeAtCentroid", "T $(T input)"],
  ["EvaluateAttributeAtSample", "T $(T input, uint sampleIndex)"],
  ["EvaluateAttributeSnapped", "T $(T input, int2 offset)"],
  ["NonUniformResourceIndex", "uint $(uint index)"],
  ["CheckAccessFullyMapped", "bool $(uint status)"],
  ["SetMeshOutputCounts", "void $(uint vertexCount, uint primitiveCount)"],
  ["DispatchMesh", "void $(uint groupsX, uint groupsY, uint groupsZ, Payload payload)"],
  ["DispatchRaysIndex DispatchRaysDimensions", "uint3 $()"],
  ["WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection", "float3 $()"],
  ["RayTMin RayTCurrent", "float $()"],
  [suffixed("ObjectToWorld WorldToObject", "", "3x4"), "float3x4 $()"],
  ["ObjectToWorld4x3 WorldToObject4x3", "float4x3 $()"],
  [
    "TraceRay",
    `void $(${RAY}, uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray, inout Payload payload)`,
  ],
  ["CallShader", "void $(uint shaderIndex, inout Parameter parameter)"],
  ["ReportHit", "bool $(float t, uint hitKind, Attributes attributes)"],
];

export const intrinsicForms = lazy(() => formsByName(intrinsicRows()));

const vector = (scalar: string, count: number): string => (count > 1 ? scalar + count : scalar);

const AXES: Partial<Record<Dim, number>> = {
  [Dim.Dim1D]: 1,
  [Dim.Buffer]: 1,
  [Dim.Dim3D]: 3,
  [Dim.Cube]: 3,
};

function samplingRows({ dim, arrayed }: ObjectKind, axes: number): SignatureRow[] {
  const location = `${vector("float", axes + Number(arrayed))} location`;
  const plain = `SamplerState s, ${location}`;
  const compared = `SamplerComparisonState s, ${location}, float reference`;
  const gradients = `${vector("float", axes)} ddx, ${vector("float", axes)} ddy`;
  const forms = (result: string, list: string): string[] =>
    (dim === Dim.Cube ? [list] : [list, `${list}, ${vector("int", axes)} offset`]).map(
      (each) => `${result} $(${each})`,
    );
  const channels = ["", "Red", "Green", "Blue", "Alpha"];
  const gathers: SignatureRow[] = [
    [suffixed("Gather", ...channels), ...forms("S4", plain)],
    [suffixed("GatherCmp", ...channels), ...forms("float4", compared)],
  ];
  return [
    ["Sample", ...forms("T", plain)],
    ["SampleBias", ...forms("T", `${plain}, float bias`)],
    ["SampleLevel", ...forms("T", `${plain}, float level`)],
    ["SampleGrad", ...forms("T", `${plain}, ${gradients}`)],
    ["SampleCmp SampleCmpLevelZero", ...forms("float", compared)],
    ["SampleCmpBias", ...forms("float", `${compared}, float bias`)],
    ["SampleCmpLevel", ...forms("float", `${compared}, float level`)],
    ["SampleCmpGrad", ...forms("float", `${compared}, ${gradients}`)],
    [
      suffixed("CalculateLevelOfDetail", "", "Unclamped"),
      `float $(SamplerState s, ${vector("float", axes)} location)`,
    ],
    ...(dim === Dim.Dim2D || dim === Dim.Cube ? gathers : []),
  ];
}

function textureRows(kind: ObjectKind): SignatureRow[] {
  const { dim, arrayed, multisampled, isWritable } = kind;
  if (dim === Dim.SubpassData)
    return [["SubpassLoad", multisampled ? "T $(int sampleIndex)" : "T $()"]];
  const axes = AXES[dim] ?? 2;
  const hasLevels = !isWritable && !multisampled && dim !== Dim.Buffer;
  const sizes = [
    ...["width", "height", "depth"].slice(0, dim === Dim.Cube ? 2 : axes),
    ...(arrayed ? ["layers"] : []),
    ...(multisampled ? ["samples"] : []),
  ]
    .map((name) => `out uint ${name}`)
    .join(", ");
  const location = `${vector("int", axes + Number(arrayed) + Number(hasLevels))} location`;
  const rows: SignatureRow[] = hasLevels ? samplingRows(kind, axes) : [];
  rows.push([
    "GetDimensions",
    `void $(${sizes})`,
    ...(hasLevels ? [`void $(uint level, ${sizes}, out uint levels)`] : []),
  ]);
  if (dim !== Dim.Cube)
    rows.push(["Load", `T $(${location}${multisampled ? ", int sampleIndex" : ""})`]);
  if (multisampled) rows.push(["GetSamplePosition", "float2 $(int sampleIndex)"]);
  return rows;
}

function structuredRows({ name, isQueue, isWritable }: ObjectKind): SignatureRow[] {
  const rows: SignatureRow[] = [["GetDimensions", "void $(out uint count, out uint stride)"]];
  if (isQueue)
    return [
      name.startsWith("Append") ? ["Append", "void $(T value)"] : ["Consume", "T $()"],
      ...rows,
    ];
  rows.push(["Load", "T $(int index)"]);
  return isWritable ? [...rows, ["IncrementCounter DecrementCounter", "uint $()"]] : rows;
}

function byteRows({ isWritable }: ObjectKind): SignatureRow[] {
  const counts = [2, 3, 4];
  const reads: SignatureRow[] = [
    ["Load", "uint $(uint address)", "T $<T>(uint address)"],
    ...counts.map((n): SignatureRow => [`Load${n}`, `uint${n} $(uint address)`]),
    ["GetDimensions", "void $(out uint bytes)"],
  ];
  if (!isWritable) return reads;
  return [
    ...reads,
    ["Store", "void $(uint address, uint value)", "void $<T>(uint address, T value)"],
    ...counts.map((n): SignatureRow => [`Store${n}`, `void $(uint address, uint${n} value)`]),
    [
      suffixed(INTERLOCKED, "", "64"),
      "void $(uint address, S value)",
      "void $(uint address, S value, out S original)",
    ],
    [
      suffixed("InterlockedExchange", "", "64", "Float"),
      "void $(uint address, S value, out S original)",
    ],
    [
      suffixed("InterlockedCompareExchange", "", "64"),
      "void $(uint address, S expected, S value, out S original)",
    ],
    [suffixed("InterlockedCompareStore", "", "64"), "void $(uint address, S expected, S value)"],
  ];
}

const queryRows = (): SignatureRow[] => [
  ["TraceRayInline", `void $(${RAY}, RayDesc ray)`],
  [`Proceed CandidateProceduralPrimitiveNonOpaque ${ofBothHits("TriangleFrontFace")}`, "bool $()"],
  ["Abort CommitNonOpaqueTriangleHit", "void $()"],
  ["CommitProceduralPrimitiveHit", "void $(float t)"],
  [
    `RayFlags CandidateType CommittedStatus
    ${ofBothHits("InstanceIndex InstanceID InstanceContributionToHitGroupIndex GeometryIndex PrimitiveIndex")}`,
    "uint $()",
  ],
  ["RayTMin CandidateTriangleRayT CommittedRayT", "float $()"],
  [
    `WorldRayOrigin WorldRayDirection ${ofBothHits("ObjectRayOrigin ObjectRayDirection")}`,
    "float3 $()",
  ],
  [ofBothHits("ObjectToWorld3x4 WorldToObject3x4"), "float3x4 $()"],
  [ofBothHits("ObjectToWorld4x3 WorldToObject4x3"), "float4x3 $()"],
  [ofBothHits("TriangleBarycentrics"), "float2 $()"],
];

const METHOD_ROWS: Partial<Record<Family, (kind: ObjectKind) => SignatureRow[]>> = {
  [Family.Texture]: textureRows,
  [Family.Structured]: structuredRows,
  [Family.Bytes]: byteRows,
  [Family.Stream]: () => [
    ["Append", "void $(T vertex)"],
    ["RestartStrip", "void $()"],
  ],
  [Family.RayQuery]: queryRows,
};

/** Here `T` is the type that the object holds. */
export const methodForms = (kind: ObjectKind): Map<string, string[]> =>
  formsByName(METHOD_ROWS[kind.family]?.(kind) ?? []);
