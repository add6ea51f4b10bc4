// Leaves only instructions that WGSL has an operator, a function or a statement for, and refuses
// those that WebGPU cannot do. Atomics wait for the pass that lays memory out.
import { unsupported } from "../../base/diagnostics.js";
import type { Stage } from "../../base/stage.js";
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { convertByParts, lowerSwizzleStore } from "../../ir/emit/composites.js";
import { keepingNames } from "../../ir/emit/names.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isTerminator } from "../../ir/traits.js";
import { rewrite } from "../../ir/walk.js";
import { Op, Std, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { fitSigns } from "../text/passes/signs.js";
import { operatorOf } from "../text/print/operators.js";
import { lowerArithmetic } from "./arithmetic.js";
import { isAtomicOperation } from "./atomics.js";
import type { Context } from "./context.js";
import { isImageAccess, lowerImageAccess } from "./images.js";
import { lowerSubgroupOperation } from "./subgroups.js";
import { checkScalar } from "./types.js";
import { builtInOf } from "./vocabulary.js";

/** What WebGPU lacks, in a user's words. */
const MISSING: readonly (readonly [what: string, first: Opcode, last?: Opcode])[] = [
  ["interpolation at a chosen place", Std.InterpolateAtCentroid, Std.InterpolateAtOffset],
  ["sparse textures", Op.ImageSparseSampleImplicitLod, Op.ImageSparseRead],
  ["atomics on textures", Op.ImageTexelPointer],
  ["test for helper invocations", Op.IsHelperInvocationEXT],
  ["atomics on floats", Op.AtomicFAddEXT],
  ["atomics on floats", Op.AtomicFMinEXT, Op.AtomicFMaxEXT],
  ["ray queries", Op.RayQueryInitializeKHR, Op.RayQueryGetIntersectionTypeKHR],
  ["ray queries", Op.RayQueryGetRayTMinKHR, Op.RayQueryGetIntersectionWorldToObjectKHR],
  ["such subgroup operation", Op.GroupNonUniformElect, Op.GroupNonUniformQuadSwap],
  ["such subgroup operation", Op.SubgroupBallotKHR, Op.SubgroupReadInvocationKHR],
  ["votes in a quad", Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR],
  ["saturating dot products", Op.SDotAccSat, Op.SUDotAccSat],
  ["fragment interlock", Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT],
  ["clock", Op.ReadClockKHR],
];

const featureOf = ({ op }: Instruction): string =>
  MISSING.find(([, first, last = first]) => op >= first && op <= last)?.[0] ??
  `equivalent of SPIR-V's opcode ${op}`;

function isKept(op: Opcode): boolean {
  switch (op) {
    case Op.Variable:
    case Op.Load:
    case Op.Store:
    case Op.AccessChain:
    case Op.ArrayLength:
    case Op.FunctionCall:
    case Op.CompositeConstruct:
    case Op.CompositeExtract:
    case Op.VectorExtractDynamic:
    case Op.VectorShuffle:
    case Op.CopyObject:
    case Op.SampledImage:
    case Op.Bitcast:
    case Op.FConvert:
    case Op.DemoteToHelperInvocation:
      return true;
    default:
      return (
        op >= Ir.If ||
        (op >= Op.ConvertFToU && op <= Op.ConvertUToF) ||
        isAtomicOperation(op) ||
        operatorOf(op) !== undefined ||
        builtInOf(op) !== undefined ||
        isTerminator(op)
      );
  }
}

function lowerOperation(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, position } = instruction;
  const computed = fitSigns(builder, instruction, false);
  // No opcode that has a rule for signs needs any other lowering.
  if (computed !== type)
    return castTo(builder, builder.emit(op, computed, instruction.operands), type);
  const lowered = lowerArithmetic(context, builder, instruction);
  if (lowered || isKept(op)) return lowered;
  return (
    lowerSubgroupOperation(context, builder, instruction) ??
    unsupported(`WebGPU has no ${featureOf(instruction)}`, position)
  );
}

function lower(
  context: Context,
  builder: Builder,
  instruction: Instruction,
  stage: Stage,
): Instruction | null | undefined {
  const { op, type, operands, position } = instruction;
  checkScalar(type.scalar, position);
  if (operands.length > 0) checkScalar(operands[0].type.scalar, position);
  if (type.storage === StorageClass.PhysicalStorageBuffer)
    unsupported("WebGPU has no buffer addresses", position);
  switch (op) {
    case Op.Load:
    case Op.Store:
      // Memory operands say nothing that WGSL can.
      operands.length = op === Op.Load ? 1 : 2;
      return undefined;
    case Op.AccessChain:
    case Op.CompositeExtract:
      return undefined;
    case Ir.StoreSwizzle:
      return lowerSwizzleStore(builder, instruction);
    case Op.CopyLogical:
      return convertByParts(builder, operands[0], type, (a, b) => context.structs.areSame(a, b));
    case Op.Nop:
    case Op.AssumeTrueKHR:
      return null;
    case Op.ExtInst:
      if (!operands[0].name.startsWith("NonSemantic."))
        unsupported(`WebGPU has nothing like ${operands[0].name}`, position);
      if (operands[0].name === "NonSemantic.DebugPrintf") {
        context.diagnostics.warning(
          "ignored-printf",
          "WebGPU cannot print from a shader",
          position,
        );
      }
      return null;
  }
  if (stage === "vertex" && op === Op.ImageWrite)
    unsupported("WebGPU lets no vertex shader write to a texture", position);
  if (stage === "vertex" && op >= Op.GroupNonUniformElect && op <= Op.GroupNonUniformQuadSwap)
    unsupported("WebGPU has no subgroups in vertex shaders", position);
  const isFragment = stage === "fragment";
  if (isImageAccess(instruction))
    return lowerImageAccess(context, builder, instruction, isFragment);
  if (op >= Op.DPdx && op <= Op.FwidthCoarse && !isFragment) {
    unsupported("WebGPU has derivatives only in fragment shaders", position);
  }
  return lowerOperation(context, builder, instruction);
}

export function lowerFunction(context: Context, fn: Instruction, stage: Stage): void {
  const rewriter = keepingNames((instruction, builder) =>
    lower(context, builder, instruction, stage),
  );
  rewrite(context.module, fn, rewriter);
}

export function lowerInstructions(context: Context): void {
  const { module, input } = context;
  const stages = input.stagesOf?.(module);
  for (const fn of module.functions)
    lowerFunction(context, fn, stages?.get(fn) ?? module.entryPoints[0].stage);
}
