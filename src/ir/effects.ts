// What each opcode may do besides giving its result. A pass moves or removes nothing else.
import { lazy } from "../base/lazy.js";
import { Op, Std } from "../spirv/grammar/enums.generated.js";
import { Ir, type Opcode } from "./opcodes.js";

export const enum Effect {
  Pure = 0,
  /** Its result depends on memory, or on other state that can change. */
  Reads = 1 << 0,
  Writes = 1 << 1,
  /** Its result depends on which other invocations run it, so it stays in its control flow. */
  Convergent = 1 << 2,
  Anything = Reads | Writes | Convergent,
}

type Row = readonly [effect: Effect, first: Opcode, last?: Opcode];

/** Later rows refine earlier ones. */
const rows = (): Row[] => [
  [Effect.Pure, Op.ImageTexelPointer],
  [Effect.Pure, Op.AccessChain, Op.ArrayLength],
  [Effect.Pure, Op.VectorExtractDynamic, Op.SampledImage],
  [Effect.Pure, Op.ImageSampleImplicitLod, Op.ImageDrefGather],
  [Effect.Pure, Op.Image, Op.BitCount],
  [Effect.Pure, Op.ImageSparseSampleImplicitLod, Op.ImageSparseTexelsResident],
  [Effect.Pure, Op.CopyLogical, Op.PtrDiff],
  [Effect.Pure, Op.ConvertUToAccelerationStructureKHR],
  [Effect.Pure, Op.SDot, Op.SUDotAccSat],
  [Effect.Pure, Op.ExpectKHR],
  [Effect.Pure, Std.Round, Std.NClamp],
  [Effect.Pure, Ir.Splat],
  [Effect.Pure, Ir.ExtractDynamic, Ir.MatrixSubtract],

  [Effect.Reads, Op.Load],
  [Effect.Reads, Op.ImageRead],
  [Effect.Reads, Op.ImageSparseRead],
  [Effect.Reads, Op.IsHelperInvocationEXT],
  [Effect.Reads, Op.RayQueryGetIntersectionTypeKHR],
  [Effect.Reads, Op.RayQueryGetIntersectionTriangleVertexPositionsKHR],
  [Effect.Reads, Op.RayQueryGetRayTMinKHR, Op.RayQueryGetIntersectionWorldToObjectKHR],

  [Effect.Writes, Op.Store],
  [Effect.Writes, Op.ImageWrite],
  [Effect.Writes, Std.Modf],
  [Effect.Writes, Std.Frexp],
  [Effect.Writes, Ir.StoreSwizzle],
  [Effect.Reads | Effect.Writes, Op.CopyMemory],
  [Effect.Reads | Effect.Writes, Op.AtomicLoad, Op.AtomicXor],

  [Effect.Convergent, Op.DPdx, Op.FwidthCoarse],
  [Effect.Convergent, Op.ImageSampleImplicitLod],
  [Effect.Convergent, Op.ImageSampleDrefImplicitLod],
  [Effect.Convergent, Op.ImageSampleProjImplicitLod],
  [Effect.Convergent, Op.ImageSampleProjDrefImplicitLod],
  [Effect.Convergent, Op.ImageSparseSampleImplicitLod],
  [Effect.Convergent, Op.ImageSparseSampleDrefImplicitLod],
  [Effect.Convergent, Op.ImageSparseSampleProjImplicitLod],
  [Effect.Convergent, Op.ImageSparseSampleProjDrefImplicitLod],
  [Effect.Convergent, Op.ImageQueryLod],
  [Effect.Convergent, Std.InterpolateAtCentroid, Std.InterpolateAtOffset],
  [Effect.Convergent, Op.GroupNonUniformElect, Op.GroupNonUniformQuadSwap],
  [Effect.Convergent, Op.SubgroupBallotKHR, Op.SubgroupFirstInvocationKHR],
  [Effect.Convergent, Op.SubgroupAllKHR, Op.SubgroupReadInvocationKHR],
  [Effect.Convergent, Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR],
];

const effects = lazy(() => {
  const table = new Uint8Array(Ir.MatrixSubtract + 1).fill(Effect.Anything);
  for (const [effect, first, last = first] of rows()) table.fill(effect, first, last + 1);
  return table;
});

/** Of the opcode alone: a load of volatile memory, say, does more. */
export const effectOf = (op: Opcode): Effect => effects()[op] ?? Effect.Anything;
