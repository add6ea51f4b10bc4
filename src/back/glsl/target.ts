// The record that describes a profile to the toolkit.
import type { Opcode } from "../../ir/opcodes.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../text/target.js";
import { type Feature, type Profile, profileHas } from "./profile.js";
import { plainTypeName } from "./type-names.js";
import { glslFunctionOf, identifierOf, isKeyword, isPredeclared } from "./vocabulary.js";

/** The opcodes that come with each feature. */
const OPCODES: readonly (readonly [Feature, Opcode[]])[] = [
  ["bit functions", [Op.BitCount, Op.BitReverse, Std.FindILsb, Std.FindSMsb, Std.FindUMsb]],
  ["bit functions", [Op.BitFieldInsert, Op.BitFieldSExtract, Op.BitFieldUExtract, Std.Ldexp]],
  ["bit functions", [Std.PackUnorm4x8, Std.PackSnorm4x8, Std.UnpackUnorm4x8, Std.UnpackSnorm4x8]],
  ["fused multiplication", [Std.Fma]],
  ["rounding, matrix and integer functions", [Op.OuterProduct, Std.MatrixInverse]],
  ["derivative control", [Op.DPdxFine, Op.DPdyFine, Op.FwidthFine]],
  ["derivative control", [Op.DPdxCoarse, Op.DPdyCoarse, Op.FwidthCoarse]],
];

/** GLSL's `%` is undefined for negative integers, and missing for floats. */
const REMAINDERS = [Op.SRem, Op.FRem];

export const targetOf = (profile: Profile): TextTarget => ({
  name: profile.name,
  isKeyword,
  isPredeclared,
  identifierOf,
  basicTypeName: plainTypeName,
  functionOf: glslFunctionOf,
  spells: [
    ...[Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation],
    ...[Op.IgnoreIntersectionKHR, Op.TerminateRayKHR, Op.ConvertUToAccelerationStructureKHR],
    ...[Op.ConvertUToPtr, Op.ConvertPtrToU],
  ],
  lacks: [
    ...REMAINDERS,
    ...OPCODES.flatMap(([feature, opcodes]) => (profileHas(profile, feature) ? [] : opcodes)),
  ],
  lacksOnScalars: [],
  countsAreSigned: true,
  hasLooseBitOperators: true,
  hasSwizzleStores: true,
  hasPrecise: profileHas(profile, "precise"),
  hasConditionalOperator: true,
  hasFallThrough: profileHas(profile, "general control flow"),
  lastTestSeesBody: false,
  discard: profileHas(profile, "demotion") ? "either" : "ends",
  hasResourceArrays: profileHas(profile, "indexed arrays of resources"),
});
