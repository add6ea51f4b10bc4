// The built-in functions of ray tracing and ray queries.
import { fail } from "../../../base/diagnostics.js";
import { decorationValue } from "../../../ir/annotations.js";
import { BOOL, F32, vectorOf, VOID } from "../../../ir/types.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Role, Variable } from "../../shared/tree.js";
import { TRACING_STAGES } from "../language/features.js";
import { storeOutput } from "./call.js";
import type { Build, CallSite, Group, Row } from "./row.js";

/** The last argument is the location of a variable, which may be declared further down. */
function withLocated(op: Op, qualifier: string, storages: readonly StorageClass[]): Build {
  return ({ unit, tree, args }) => {
    const { value, position } = args[args.length - 1];
    const use = tree.variable(new Variable(Role.Global, "", VOID, storages[0], position));
    unit.deferred.push(() => {
      const located = unit.globals.find(
        (each) =>
          storages.includes(each.storage) && decorationValue(each, Decoration.Location) === value,
      );
      if (!located || value === undefined) {
        fail("bad-argument", `no ${qualifier} variable has this location`, position);
      }
      use.detail = located;
    });
    return tree.operation(op, VOID, [...args.slice(0, -1), tree.address(use)]);
  };
}

function queryOperands({ tree, args: [query, ...rest] }: CallSite): Expression[] {
  const which = ({ type, value }: Expression): Expression | false =>
    type === BOOL && tree.int(Number(value));
  for (const { type, value, position } of rest) {
    if (type === BOOL && value === undefined)
      fail("not-constant", "this must be true or false", position);
  }
  return [tree.address(query), ...rest.map((argument) => which(argument) || argument)];
}

function onQuery(name: string, result: string, op: Op, parameters = ""): Row {
  return [
    `rayQuery${name}EXT`,
    `${result} (ref rayQueryEXT${parameters})`,
    (site) => site.tree.operation(op, site.result, queryOperands(site)),
  ];
}

/** About the candidate intersection or the committed one. */
const ofIntersection = (name: string, result: string, op: Op): Row =>
  onQuery(`GetIntersection${name}`, result, op, ", const bool");

const vertexPositions: Build = (site) => {
  const { unit, tree, args } = site;
  const op = Op.RayQueryGetIntersectionTriangleVertexPositionsKHR;
  const type = unit.module.arrayOf(vectorOf(F32, 3), 3);
  const positions = tree.operation(op, type, queryOperands({ ...site, args: args.slice(0, 2) }));
  return tree.discarded([storeOutput(site, args[2], positions)]);
};

const RAY = "vec3, float, vec3, float";

export const rayFunctions = (): Group[] => [
  [
    "EXT_ray_tracing",
    [
      [
        "traceRayEXT",
        `void (accelerationStructureEXT, uint, uint, uint, uint, uint, ${RAY}, const int)`,
        withLocated(Op.TraceRayKHR, "rayPayloadEXT", [
          StorageClass.RayPayloadKHR,
          StorageClass.IncomingRayPayloadKHR,
        ]),
        TRACING_STAGES,
      ],
      [
        "executeCallableEXT",
        "void (uint, const int)",
        withLocated(Op.ExecuteCallableKHR, "callableDataEXT", [
          StorageClass.CallableDataKHR,
          StorageClass.IncomingCallableDataKHR,
        ]),
        `${TRACING_STAGES} callable`,
      ],
      ["reportIntersectionEXT", "bool (float, uint)", Op.ReportIntersectionKHR, "intersection"],
    ],
  ],
  [
    "EXT_ray_query",
    [
      onQuery(
        "Initialize",
        "void",
        Op.RayQueryInitializeKHR,
        `, accelerationStructureEXT, uint, uint, ${RAY}`,
      ),
      onQuery("Proceed", "bool", Op.RayQueryProceedKHR),
      onQuery("Terminate", "void", Op.RayQueryTerminateKHR),
      onQuery("GenerateIntersection", "void", Op.RayQueryGenerateIntersectionKHR, ", float"),
      onQuery("ConfirmIntersection", "void", Op.RayQueryConfirmIntersectionKHR),
      onQuery("GetRayTMin", "float", Op.RayQueryGetRayTMinKHR),
      onQuery("GetRayFlags", "uint", Op.RayQueryGetRayFlagsKHR),
      onQuery("GetWorldRayOrigin", "vec3", Op.RayQueryGetWorldRayOriginKHR),
      onQuery("GetWorldRayDirection", "vec3", Op.RayQueryGetWorldRayDirectionKHR),
      onQuery(
        "GetIntersectionCandidateAABBOpaque",
        "bool",
        Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR,
      ),
      ofIntersection("Type", "uint", Op.RayQueryGetIntersectionTypeKHR),
      ofIntersection("T", "float", Op.RayQueryGetIntersectionTKHR),
      ofIntersection(
        "InstanceCustomIndex",
        "int",
        Op.RayQueryGetIntersectionInstanceCustomIndexKHR,
      ),
      ofIntersection("InstanceId", "int", Op.RayQueryGetIntersectionInstanceIdKHR),
      ofIntersection(
        "InstanceShaderBindingTableRecordOffset",
        "uint",
        Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
      ),
      ofIntersection("GeometryIndex", "int", Op.RayQueryGetIntersectionGeometryIndexKHR),
      ofIntersection("PrimitiveIndex", "int", Op.RayQueryGetIntersectionPrimitiveIndexKHR),
      ofIntersection("Barycentrics", "vec2", Op.RayQueryGetIntersectionBarycentricsKHR),
      ofIntersection("FrontFace", "bool", Op.RayQueryGetIntersectionFrontFaceKHR),
      ofIntersection("ObjectRayDirection", "vec3", Op.RayQueryGetIntersectionObjectRayDirectionKHR),
      ofIntersection("ObjectRayOrigin", "vec3", Op.RayQueryGetIntersectionObjectRayOriginKHR),
      ofIntersection("ObjectToWorld", "mat4x3", Op.RayQueryGetIntersectionObjectToWorldKHR),
      ofIntersection("WorldToObject", "mat4x3", Op.RayQueryGetIntersectionWorldToObjectKHR),
      [
        "rayQueryGetIntersectionTriangleVertexPositionsEXT",
        "void (ref rayQueryEXT, const bool, out vec3[3])",
        vertexPositions,
        "EXT_ray_tracing_position_fetch",
      ],
    ],
  ],
];
