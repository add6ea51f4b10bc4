// What HLSL has: the words that it reserves, its functions that match an opcode, and its record.

import { lazy } from "../../base/lazy.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { FIRST_TRIP } from "../text/print/c-statements.js";
import { type FunctionRow, functionTable } from "../text/print/functions.js";
import type { TextTarget } from "../text/target.js";
import { hlslTypeName } from "./types.js";

const KEYWORDS =
  "alignas alignof and_eq asm asm_fragment auto bitand bitor break case catch cbuffer center " +
  "centroid char class column_major compile compile_fragment compl const const_cast constexpr " +
  "continue decltype default delete discard do dynamic_cast else enum explicit export extern false " +
  "for friend fxgroup globallycoherent goto groupshared if in inline inout interface line lineadj " +
  "linear long matrix mutable namespace new noexcept nointerpolation noperspective not_eq NULL " +
  "nullptr operator or_eq out packoffset pixelfragment point precise private protected public " +
  "register reinterpret_cast reordercoherent return row_major sample sampler sampler_state shared " +
  "short signed sizeof snorm stateblock stateblock_state static static_assert static_cast string " +
  "struct switch tbuffer technique10 technique11 template this throw triangle triangleadj true try " +
  "typedef typeid typename typeof uniform union unorm unsigned using vector vertexfragment virtual " +
  "void volatile wchar_t while xor_eq BlendState CompileShader DepthStencilState DepthStencilView " +
  "RasterizerState RenderTargetView SamplerState SamplerComparisonState";

/** The families of types, and the words that FXC reserves in any case. */
const FAMILIES =
  /^(?:(?:bool|dword|half|double|(?:min1[026])?(?:float|u?int)(?:\d\d?_t)?)(?:[1-4](?:x[1-4])?)?|(?:RW|RasterizerOrdered|Append|Consume|Feedback)?(?:(?:Structured|ByteAddress|Constant|Texture)?Buffer|[Tt]exture(?:[123]D|Cube|CUBE)?(?:MS)?(?:Array)?)|sampler(?:[123]D|CUBE)|(?:Point|Line|Triangle)Stream|(?:In|Out)putPatch|(?:Vertex|Pixel|Geometry|Hull|Domain|Compute)Shader|SPEC_CONSTANT_\w+)$/;
const IN_ANY_CASE = /^(?:asm|decl|pass|technique|(?:pixel|vertex)shader)$/i;

/** What the printer may spell anywhere, and DXC's own declarations. */
const PREDECLARED =
  "and or select asfloat asint asuint asfloat16 asint16 asuint16 " +
  "NonUniformResourceIndex RayDesc RayQuery RaytracingAccelerationStructure " +
  "BuiltInTriangleIntersectionAttributes ResourceDescriptorHeap SamplerDescriptorHeap";

/** No global may have these: a function would join a built-in's overloads. The last are namespaces. */
const BUILT_IN_NAMES =
  "abort abs acos all any asdouble asin atan atan2 ceil clamp clip cos cosh countbits " +
  "cross ddx ddy degrees determinant distance dot dst errorf exp exp2 faceforward floor fma fmod " +
  "frac frexp fwidth isfinite isinf isnan isnormal ldexp length lerp lit log log10 log2 mad max " +
  "min modf mul noise normalize pow printf radians rcp reflect refract reversebits round rsqrt " +
  "saturate sign sin sincos sinh smoothstep sqrt step tan tanh tex1D tex2D tex3D texCUBE " +
  "transpose trunc Barrier TraceRay CallShader ReportHit IgnoreHit InstanceID InstanceIndex " +
  "PrimitiveIndex GeometryIndex HitKind RayFlags ObjectToWorld WorldToObject vk dx hlsl std";

export const builtInNames = lazy(() => BUILT_IN_NAMES.split(" "));
const keywords = lazy(() => new Set(KEYWORDS.split(" ")));
const predeclared = lazy(() => new Set([...PREDECLARED.split(" "), FIRST_TRIP]));

/** These take an opcode's operands as they are, once their signs fit. */
const rows = (): FunctionRow[] => [
  ["atan", Std.Atan],
  ["atan2", Std.Atan2],
  ["ddx", Op.DPdx],
  ["ddx_coarse", Op.DPdxCoarse],
  ["ddx_fine", Op.DPdxFine],
  ["ddy", Op.DPdy],
  ["ddy_coarse", Op.DPdyCoarse],
  ["ddy_fine", Op.DPdyFine],
  ["faceforward", Std.FaceForward],
  ["frac", Std.Fract],
  ["lerp", Std.FMix],
  ["round", Std.Round, Std.RoundEven],
  ["rsqrt", Std.InverseSqrt],
];

const builtIns = lazy(() => functionTable(rows()));

function identifierOf(name: string): string {
  if (/^(?:[a-zA-Z]|_[a-z0-9])\w*$/.test(name)) return name;
  // Accents go, and their letters stay.
  const plain = name.normalize("NFD").replace(/\p{M}/gu, "");
  return plain.replace(/\W+/g, "_").replace(/^_+/, "").replace(/^\d/, "_$&");
}

export const modelName = (model: number): string => (model / 10).toFixed(1);

export const hlslTarget = (model: number, isBefore2021: boolean): TextTarget => ({
  name: `Shader Model ${modelName(model)}`,
  isKeyword: (name) => keywords().has(name) || FAMILIES.test(name) || IN_ANY_CASE.test(name),
  isPredeclared: (name) => predeclared().has(name) || name.startsWith("RAY_FLAG_"),
  identifierOf,
  basicTypeName: hlslTypeName,
  functionOf: (op) => builtIns().get(op),
  spells: [Op.DemoteToHelperInvocation, Op.ImageTexelPointer],
  lacks: [Op.SMod, Std.Ldexp, Std.Asinh, Std.Acosh, Std.Atanh, Op.FwidthFine, Op.FwidthCoarse],
  lacksOnScalars: [Std.Normalize, Std.Reflect, Std.FaceForward, Std.Refract],
  countsAreSigned: false,
  hasLooseBitOperators: true,
  hasSwizzleStores: true,
  hasPrecise: true,
  hasConditionalOperator: true,
  hasFallThrough: model >= 60,
  lastTestSeesBody: false,
  countersOutliveLoops: isBefore2021,
  discard: "demotes",
  hasResourceArrays: model > 50,
});
