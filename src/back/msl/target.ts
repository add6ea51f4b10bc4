// Metal's functions that match an opcode, and its record.

import { lazy } from "../../base/lazy.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { type FunctionRow, functionTable } from "../text/print/functions.js";
import type { TextTarget } from "../text/target.js";
import { mslTypeName } from "./types.js";
import { isMslKeyword, isMslPredeclared, mslIdentifierOf } from "./vocabulary.js";

/** These take an opcode's operands as they are, once their signs fit. */
const rows = (): FunctionRow[] => [
  ["atan", Std.Atan],
  ["dfdx", Op.DPdx],
  ["dfdy", Op.DPdy],
  ["extract_bits", Op.BitFieldSExtract, Op.BitFieldUExtract],
  ["faceforward", Std.FaceForward],

  ["insert_bits", Op.BitFieldInsert],
  ["pack_float_to_snorm2x16", Std.PackSnorm2x16],
  ["pack_float_to_snorm4x8", Std.PackSnorm4x8],
  ["pack_float_to_unorm2x16", Std.PackUnorm2x16],
  ["pack_float_to_unorm4x8", Std.PackUnorm4x8],
  ["popcount", Op.BitCount],
  ["reverse_bits", Op.BitReverse],
  ["rint", Std.Round, Std.RoundEven],
  ["rsqrt", Std.InverseSqrt],
  ["unpack_snorm2x16_to_float", Std.UnpackSnorm2x16],
  ["unpack_snorm4x8_to_float", Std.UnpackSnorm4x8],
  ["unpack_unorm2x16_to_float", Std.UnpackUnorm2x16],
  ["unpack_unorm4x8_to_float", Std.UnpackUnorm4x8],
];

const builtIns = lazy(() => functionTable(rows()));

export const MSL: TextTarget = {
  name: "Metal",
  isKeyword: isMslKeyword,
  isPredeclared: isMslPredeclared,
  identifierOf: mslIdentifierOf,
  basicTypeName: mslTypeName,
  functionOf: (op) => builtIns().get(op),
  spells: [Op.DemoteToHelperInvocation],
  lacks: [Op.FwidthFine, Op.FwidthCoarse],
  lacksOnScalars: [Std.Normalize, Std.Reflect, Std.FaceForward, Std.Refract],
  countsAreSigned: false,
  hasLooseBitOperators: true,
  hasSwizzleStores: true,
  hasPrecise: false,
  hasConditionalOperator: true,
  hasFallThrough: true,
  lastTestSeesBody: false,
  discard: "demotes",
  hasResourceArrays: true,
};
