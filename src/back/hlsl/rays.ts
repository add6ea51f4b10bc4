// Ray tracing and ray queries.

import { lazy } from "../../base/lazy.js";
import { NOWHERE } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { castTo, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { effectOf, has, isTerminator, OpTrait } from "../../ir/traits.js";
import { BOOL, F32, Member, structOf, vectorOf, VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { HlslContext } from "./context.js";

/** Of a query: the ray's own values. */
const RAY_VALUES: Partial<Record<Opcode, string>> = {
  [Op.RayQueryProceedKHR]: "Proceed",
  [Op.RayQueryTerminateKHR]: "Abort",
  [Op.RayQueryGenerateIntersectionKHR]: "CommitProceduralPrimitiveHit",
  [Op.RayQueryConfirmIntersectionKHR]: "CommitNonOpaqueTriangleHit",
  [Op.RayQueryGetRayTMinKHR]: "RayTMin",
  [Op.RayQueryGetRayFlagsKHR]: "RayFlags",
  [Op.RayQueryGetWorldRayOriginKHR]: "WorldRayOrigin",
  [Op.RayQueryGetWorldRayDirectionKHR]: "WorldRayDirection",
};

/** What follows "Candidate", and what follows "Committed" if that differs. */
const HIT_VALUES: Partial<Record<Opcode, string>> = {
  [Op.RayQueryGetIntersectionTypeKHR]: "Type Status",
  [Op.RayQueryGetIntersectionTKHR]: "TriangleRayT RayT",
  [Op.RayQueryGetIntersectionInstanceCustomIndexKHR]: "InstanceID",
  [Op.RayQueryGetIntersectionInstanceIdKHR]: "InstanceIndex",
  [Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR]:
    "InstanceContributionToHitGroupIndex",
  [Op.RayQueryGetIntersectionGeometryIndexKHR]: "GeometryIndex",
  [Op.RayQueryGetIntersectionPrimitiveIndexKHR]: "PrimitiveIndex",
  [Op.RayQueryGetIntersectionBarycentricsKHR]: "TriangleBarycentrics",
  [Op.RayQueryGetIntersectionFrontFaceKHR]: "TriangleFrontFace",
  [Op.RayQueryGetIntersectionObjectRayDirectionKHR]: "ObjectRayDirection",
  [Op.RayQueryGetIntersectionObjectRayOriginKHR]: "ObjectRayOrigin",
  [Op.RayQueryGetIntersectionObjectToWorldKHR]: "ObjectToWorld4x3",
  [Op.RayQueryGetIntersectionWorldToObjectKHR]: "WorldToObject4x3",
};

const ENDINGS: Partial<Record<Opcode, string>> = {
  [Op.IgnoreIntersectionKHR]: "IgnoreHit",
  [Op.IgnoreIntersectionNV]: "IgnoreHit",
  [Op.TerminateRayKHR]: "AcceptHitAndEndSearch",
  [Op.TerminateRayNV]: "AcceptHitAndEndSearch",
};

/** HLSL declares it. */
export const rayDescription = lazy(() =>
  structOf(
    "RayDesc",
    ["Origin", "TMin", "Direction", "TMax"].map(
      (name, i) => new Member(name, vectorOf(F32, i % 2 ? 1 : 3), NOWHERE),
    ),
  ),
);

/** Every integer that these functions take or give is unsigned. */
function call(
  builder: Builder,
  name: string,
  { op, type }: Instruction,
  args: readonly Instruction[],
): Instruction {
  const unsigned = args.map((arg) => withSign(builder, arg, false));
  return castTo(
    builder,
    intrinsic(builder, name, typeWithSign(type, false), unsigned, effectOf(op)),
    type,
  );
}

/** `parts` are the origin, the least distance, the direction and the greatest. */
function describeRay(builder: Builder, parts: Instruction[]): Instruction {
  return Object.assign(builder.construct(rayDescription(), parts), { name: "ray" });
}

/** Gives undefined for any other instruction. */
export function lowerRayCall(
  context: HlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, operands, position } = instruction;
  if (has(op, OpTrait.RayQuery)) context.need(65, "ray queries", position);
  switch (op) {
    case Op.TraceRayKHR:
      return call(builder, "TraceRay", instruction, [
        ...operands.slice(0, 6),
        describeRay(builder, operands.slice(6, 10)),
        operands[10],
      ]);
    case Op.RayQueryInitializeKHR:
      return call(builder, ".TraceRayInline", instruction, [
        ...operands.slice(0, 4),
        describeRay(builder, operands.slice(4)),
      ]);
    case Op.ExecuteCallableKHR:
      return call(builder, "CallShader", instruction, operands);
    case Op.ReportIntersectionKHR:
      return call(builder, "ReportHit", instruction, operands);
    case Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR:
      return builder.emit(Op.LogicalNot, BOOL, [
        call(builder, ".CandidateProceduralPrimitiveNonOpaque", instruction, operands),
      ]);
    case Op.ConvertUToAccelerationStructureKHR:
      return context.refuse("acceleration structures at an address", position);
  }
  if (ENDINGS[op]) {
    const ending = call(builder, ENDINGS[op], instruction, []);
    return isTerminator(op) ? builder.emit(Op.Unreachable, VOID, []) : ending;
  }
  if (RAY_VALUES[op]) return call(builder, `.${RAY_VALUES[op]}`, instruction, operands);
  const names = HIT_VALUES[op]?.split(" ");
  if (!names) return undefined;
  const name = numberOf(operands[1]) === 1 ? `.Committed${names.at(-1)}` : `.Candidate${names[0]}`;
  return call(builder, name, instruction, [operands[0]]);
}
