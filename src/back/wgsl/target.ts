// What WGSL has: the words that it reserves, its functions that match an opcode, and its record.
import { lazy } from "../../base/lazy.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { type FunctionRow, functionTable } from "../text/print/functions.js";
import type { TextTarget } from "../text/target.js";
import { basicTypeName } from "./types.js";

const KEYWORDS =
  "alias break case const const_assert continue continuing default diagnostic discard else enable " +
  "false fn for if let loop override requires return struct switch true var while";

const RESERVED_WORDS =
  "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become " +
  "binding_array cast catch class co_await co_return co_yield coherent column_major common compile " +
  "compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete " +
  "demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough " +
  "filter final finally friend from fxgroup get goto groupshared highp impl implements import inline " +
  "instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable " +
  "namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null " +
  "nullptr of operator package packoffset partition pass patch pixelfragment precise precision " +
  "premerge priv protected pub public readonly ref regardless register reinterpret_cast require " +
  "resource restrict self set shared sizeof smooth snorm static static_assert static_cast std " +
  "subroutine super target template this thread_local throw trait try type typedef typeid typename " +
  "typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with " +
  "writeonly yield";

/** Types, address spaces and access modes. They are no keywords, so a declaration would hide them. */
const PREDECLARED =
  "array atomic bitcast bool f16 f32 function i32 private ptr read read_write sampler " +
  "sampler_comparison storage u32 uniform workgroup write";

const TYPE_FAMILIES =
  /^(?:vec[234][fhiu]?|mat[234]x[234][fh]?|texture_(?:\w+_)?(?:[123]d|cube|array)|(?:r|rg|rgba?|bgra)\d\w*(?:norm|int|float))$/;

const keywords = lazy(() => new Set(`${KEYWORDS} ${RESERVED_WORDS}`.split(" ")));
const predeclared = lazy(() => new Set(PREDECLARED.split(" ")));

/** These take an opcode's operands as they are, once their signs fit. */
const rows = (): FunctionRow[] => [
  ["arrayLength", Op.ArrayLength],
  ["atan", Std.Atan],
  ["atan2", Std.Atan2],
  ["countOneBits", Op.BitCount],
  ["dpdx", Op.DPdx],
  ["dpdxCoarse", Op.DPdxCoarse],
  ["dpdxFine", Op.DPdxFine],
  ["dpdy", Op.DPdy],
  ["dpdyCoarse", Op.DPdyCoarse],
  ["dpdyFine", Op.DPdyFine],
  ["extractBits", Op.BitFieldSExtract, Op.BitFieldUExtract],
  ["faceForward", Std.FaceForward],
  ["firstLeadingBit", Std.FindSMsb, Std.FindUMsb],
  ["firstTrailingBit", Std.FindILsb],
  ["insertBits", Op.BitFieldInsert],
  ["inverseSqrt", Std.InverseSqrt],
  ["pack2x16float", Std.PackHalf2x16],
  ["pack2x16snorm", Std.PackSnorm2x16],
  ["pack2x16unorm", Std.PackUnorm2x16],
  ["pack4x8snorm", Std.PackSnorm4x8],
  ["pack4x8unorm", Std.PackUnorm4x8],
  ["quantizeToF16", Op.QuantizeToF16],
  ["reverseBits", Op.BitReverse],
  ["round", Std.Round, Std.RoundEven],
  ["select", Op.Select],
  ["unpack2x16float", Std.UnpackHalf2x16],
  ["unpack2x16snorm", Std.UnpackSnorm2x16],
  ["unpack2x16unorm", Std.UnpackUnorm2x16],
  ["unpack4x8snorm", Std.UnpackSnorm4x8],
  ["unpack4x8unorm", Std.UnpackUnorm4x8],
];

const builtIns = lazy(() => functionTable(rows()));

function identifierOf(name: string): string {
  if (/^(?:[a-zA-Z]|_[a-zA-Z0-9])\w*$/.test(name)) return name;
  const word = name.replace(/\P{XID_Continue}+/gu, "_").replace(/^_+/, "");
  return word === "" || /^\p{XID_Start}/u.test(word) ? word : `_${word}`;
}

export const WGSL: TextTarget = {
  name: "WebGPU",
  isKeyword: (name) => keywords().has(name),
  isPredeclared: (name) => predeclared().has(name) || TYPE_FAMILIES.test(name),
  identifierOf,
  basicTypeName,
  functionOf: (op) => builtIns().get(op),
  spells: [Op.DemoteToHelperInvocation],
  lacks: [Op.SMod],
  lacksOnScalars: [Std.Normalize, Std.Reflect, Std.FaceForward, Std.Refract],
  countsAreSigned: false,
  hasLooseBitOperators: false,
  hasSwizzleStores: false,
  hasPrecise: false,
  hasConditionalOperator: false,
  hasFallThrough: false,
  lastTestSeesBody: true,
  discard: "demotes",
  hasResourceArrays: false,
};
