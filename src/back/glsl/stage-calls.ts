// The instructions that talk to the pipeline. Each is a call with the same arguments.
import { lazy } from "../../base/lazy.js";
import { decorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { PAYLOAD_STORAGE } from "../../ir/resources.js";
import { Effect, effectOf } from "../../ir/traits.js";
import { BOOL } from "../../ir/types.js";
import { Decoration, Op, Scope, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { GlslContext } from "./context.js";

/**
 * A signature has a letter for the result and for each argument: `i` or `u` for an integer that
 * GLSL gives that sign, `b` for a constant that is a bool there, `l` for a variable that is named
 * by its location, and `.` for anything else. Operands past its end are left out.
 */
type Row = readonly [op: Opcode, name: string, signature: string];

const intersection = (op: Op, name: string, result = "."): Row => [
  op,
  `rayQueryGetIntersection${name}EXT`,
  `${result}.b`,
];

const groups = (): (readonly [what: string, extension: string | undefined, rows: Row[]])[] => [
  [
    "geometry shaders",
    undefined,
    [
      [Op.EmitVertex, "EmitVertex", "."],
      [Op.EndPrimitive, "EndPrimitive", "."],
      [Op.EmitStreamVertex, "EmitStreamVertex", ".i"],
      [Op.EndStreamPrimitive, "EndStreamPrimitive", ".i"],
    ],
  ],
  [
    "interpolation at a chosen place",
    undefined,
    [
      [Std.InterpolateAtCentroid, "interpolateAtCentroid", ".."],
      [Std.InterpolateAtSample, "interpolateAtSample", "..i"],
      [Std.InterpolateAtOffset, "interpolateAtOffset", "..."],
    ],
  ],
  [
    "test for helper invocations",
    "EXT_demote_to_helper_invocation",
    [[Op.IsHelperInvocationEXT, "helperInvocationEXT", "."]],
  ],
  [
    "fragment interlock",
    "ARB_fragment_shader_interlock",
    [
      [Op.BeginInvocationInterlockEXT, "beginInvocationInterlockARB", "."],
      [Op.EndInvocationInterlockEXT, "endInvocationInterlockARB", "."],
    ],
  ],
  [
    "sparse textures",
    "ARB_sparse_texture2",
    [[Op.ImageSparseTexelsResident, "sparseTexelsResidentARB", ".i"]],
  ],
  [
    "votes without a subgroup",
    undefined,
    [
      [Op.SubgroupAnyKHR, "anyInvocation", ".."],
      [Op.SubgroupAllKHR, "allInvocations", ".."],
      [Op.SubgroupAllEqualKHR, "allInvocationsEqual", ".."],
    ],
  ],
  [
    "subgroups",
    "KHR_shader_subgroup_ballot",
    [
      [Op.SubgroupBallotKHR, "subgroupBallot", "u."],
      [Op.SubgroupFirstInvocationKHR, "subgroupBroadcastFirst", ".."],
    ],
  ],
  [
    "subgroups",
    "KHR_shader_subgroup_shuffle",
    [[Op.SubgroupReadInvocationKHR, "subgroupShuffle", "..u"]],
  ],
  [
    "mesh shaders",
    "EXT_mesh_shader",
    [
      [Op.SetMeshOutputsEXT, "SetMeshOutputsEXT", ".uu"],
      [Op.EmitMeshTasksEXT, "EmitMeshTasksEXT", ".uuu"],
    ],
  ],
  [
    "ray tracing",
    "EXT_ray_tracing",
    [
      [Op.TraceRayKHR, "traceRayEXT", "..uuuuu....l"],
      [Op.ExecuteCallableKHR, "executeCallableEXT", ".ul"],
      [Op.ReportIntersectionKHR, "reportIntersectionEXT", "..u"],
    ],
  ],
  [
    "ray queries",
    "EXT_ray_query",
    [
      [Op.RayQueryInitializeKHR, "rayQueryInitializeEXT", "...uu...."],
      [Op.RayQueryProceedKHR, "rayQueryProceedEXT", ".."],
      [Op.RayQueryTerminateKHR, "rayQueryTerminateEXT", ".."],
      [Op.RayQueryGenerateIntersectionKHR, "rayQueryGenerateIntersectionEXT", "..."],
      [Op.RayQueryConfirmIntersectionKHR, "rayQueryConfirmIntersectionEXT", ".."],
      [Op.RayQueryGetRayTMinKHR, "rayQueryGetRayTMinEXT", ".."],
      [Op.RayQueryGetRayFlagsKHR, "rayQueryGetRayFlagsEXT", "u."],
      [Op.RayQueryGetWorldRayOriginKHR, "rayQueryGetWorldRayOriginEXT", ".."],
      [Op.RayQueryGetWorldRayDirectionKHR, "rayQueryGetWorldRayDirectionEXT", ".."],
      [
        Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        "rayQueryGetIntersectionCandidateAABBOpaqueEXT",
        "..",
      ],
      intersection(Op.RayQueryGetIntersectionTypeKHR, "Type", "u"),
      intersection(Op.RayQueryGetIntersectionTKHR, "T"),
      intersection(Op.RayQueryGetIntersectionInstanceCustomIndexKHR, "InstanceCustomIndex", "i"),
      intersection(Op.RayQueryGetIntersectionInstanceIdKHR, "InstanceId", "i"),
      intersection(
        Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        "InstanceShaderBindingTableRecordOffset",
        "u",
      ),
      intersection(Op.RayQueryGetIntersectionGeometryIndexKHR, "GeometryIndex", "i"),
      intersection(Op.RayQueryGetIntersectionPrimitiveIndexKHR, "PrimitiveIndex", "i"),
      intersection(Op.RayQueryGetIntersectionBarycentricsKHR, "Barycentrics"),
      intersection(Op.RayQueryGetIntersectionFrontFaceKHR, "FrontFace"),
      intersection(Op.RayQueryGetIntersectionObjectRayDirectionKHR, "ObjectRayDirection"),
      intersection(Op.RayQueryGetIntersectionObjectRayOriginKHR, "ObjectRayOrigin"),
      intersection(Op.RayQueryGetIntersectionObjectToWorldKHR, "ObjectToWorld"),
      intersection(Op.RayQueryGetIntersectionWorldToObjectKHR, "WorldToObject"),
    ],
  ],
];

const calls = lazy(
  () =>
    new Map(
      groups().flatMap(([what, extension, rows]) =>
        rows.map(([op, name, signature]) => [op, { what, extension, name, signature }] as const),
      ),
    ),
);

/** `allInvocationsEqual` takes only a bool. */
const NUMBERS_ARE_EQUAL = {
  what: "subgroups",
  extension: "KHR_shader_subgroup_vote",
  name: "subgroupAllEqual",
  signature: "..",
};

function locationOf({ module }: GlslContext, variable: Instruction): Instruction {
  const payloads = module.globals.filter(({ type }) => PAYLOAD_STORAGE.includes(type.storage));
  payloads.forEach((payload, location) => decorate(payload, Decoration.Location, location));
  return module.int(payloads.indexOf(variable));
}

function readClock(
  context: GlslContext,
  builder: Builder,
  { type, operands, position }: Instruction,
): Instruction {
  const isDevice = numberOf(operands[0]) === Scope.Device;
  context.need("clock", position, isDevice ? "EXT_shader_realtime_clock" : "ARB_shader_clock");
  const name = `clock${isDevice ? "Realtime" : ""}${type.count === 2 ? "2x32" : ""}${isDevice ? "EXT" : "ARB"}`;
  return intrinsic(builder, name, type, [], Effect.Anything);
}

/** Gives undefined for any other instruction. */
export function lowerStageCall(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands, position } = instruction;
  if (op === Op.ReadClockKHR) return readClock(context, builder, instruction);
  const isOnNumbers = op === Op.SubgroupAllEqualKHR && operands[0].type !== BOOL;
  const call = isOnNumbers ? NUMBERS_ARE_EQUAL : calls().get(op);
  if (!call) return undefined;
  context.need(call.what, position, call.extension);
  const isInterlock = op === Op.BeginInvocationInterlockEXT || op === Op.EndInvocationInterlockEXT;
  if (isInterlock && !bodyOf(context.entry.fn).includes(instruction))
    context.refuse("fragment interlock but in main itself, outside any branch", position);
  const [result, ...letters] = call.signature;
  const args = letters.map((letter, i) => {
    if (letter === "b") return builder.module.constant(BOOL, numberOf(operands[i]) === 1);
    if (letter === "l") return locationOf(context, operands[i]);
    return letter === "." ? operands[i] : withSign(builder, operands[i], letter === "i");
  });
  const given = result === "." ? type : typeWithSign(type, result === "i");

  return castTo(builder, intrinsic(builder, call.name, given, args, effectOf(op)), type);
}
