// Ray queries, with what other extensions add to them.
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Row } from "../builtins/row.js";
import { NOT_WEBGL } from "../language/extensions.js";
import type { Family } from "./family.js";
import { RAY, rayCall, rayCallWithOutput } from "./ray-calls.js";

const RAY_QUERY = "EXT_ray_query";

const onQuery = (name: string, result: string, op: Op, parameters = ""): Row => [
  `rayQuery${name}`,
  `${result} (ref rayQueryEXT${parameters})`,
  rayCall(op),
];

/** About the candidate intersection or the committed one. */
const ofIntersection = (name: string, result: string, op: Op): Row =>
  onQuery(`GetIntersection${name}`, result, op, ", const bool");

const arrayOfIntersection = (name: string, array: string, op: Op): Row => [
  `rayQueryGetIntersection${name}`,
  `void (ref rayQueryEXT, const bool, out ${array})`,
  rayCallWithOutput(op),
];

export const rayQueries = (): Family => ({
  extensions: [[NOT_WEBGL, RAY_QUERY]],
  constants: [
    [
      RAY_QUERY,
      "uint",
      `RayQueryCandidateIntersectionEXT=0 RayQueryCommittedIntersectionEXT=1
      RayQueryCommittedIntersectionNoneEXT=0 RayQueryCommittedIntersectionTriangleEXT=1
      RayQueryCommittedIntersectionGeneratedEXT=2 RayQueryCandidateIntersectionTriangleEXT=0
      RayQueryCandidateIntersectionAABBEXT=1`,
    ],
  ],
  functions: [
    [
      RAY_QUERY,
      [
        onQuery(
          "InitializeEXT",
          "void",
          Op.RayQueryInitializeKHR,
          `, accelerationStructureEXT, uint, uint, ${RAY}`,
        ),
        onQuery("ProceedEXT", "bool", Op.RayQueryProceedKHR),
        onQuery("TerminateEXT", "void", Op.RayQueryTerminateKHR),
        onQuery("GenerateIntersectionEXT", "void", Op.RayQueryGenerateIntersectionKHR, ", float"),
        onQuery("ConfirmIntersectionEXT", "void", Op.RayQueryConfirmIntersectionKHR),
        onQuery("GetRayTMinEXT", "float", Op.RayQueryGetRayTMinKHR),
        onQuery("GetRayFlagsEXT", "uint", Op.RayQueryGetRayFlagsKHR),
        onQuery("GetWorldRayOriginEXT", "vec3", Op.RayQueryGetWorldRayOriginKHR),
        onQuery("GetWorldRayDirectionEXT", "vec3", Op.RayQueryGetWorldRayDirectionKHR),
        onQuery(
          "GetIntersectionCandidateAABBOpaqueEXT",
          "bool",
          Op.RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        ),
        ofIntersection("TypeEXT", "uint", Op.RayQueryGetIntersectionTypeKHR),
        ofIntersection("TEXT", "float", Op.RayQueryGetIntersectionTKHR),
        ofIntersection(
          "InstanceCustomIndexEXT",
          "int",
          Op.RayQueryGetIntersectionInstanceCustomIndexKHR,
        ),
        ofIntersection("InstanceIdEXT", "int", Op.RayQueryGetIntersectionInstanceIdKHR),
        ofIntersection(
          "InstanceShaderBindingTableRecordOffsetEXT",
          "uint",
          Op.RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        ),
        ofIntersection("GeometryIndexEXT", "int", Op.RayQueryGetIntersectionGeometryIndexKHR),
        ofIntersection("PrimitiveIndexEXT", "int", Op.RayQueryGetIntersectionPrimitiveIndexKHR),
        ofIntersection("BarycentricsEXT", "vec2", Op.RayQueryGetIntersectionBarycentricsKHR),
        ofIntersection("FrontFaceEXT", "bool", Op.RayQueryGetIntersectionFrontFaceKHR),
        ofIntersection(
          "ObjectRayDirectionEXT",
          "vec3",
          Op.RayQueryGetIntersectionObjectRayDirectionKHR,
        ),
        ofIntersection("ObjectRayOriginEXT", "vec3", Op.RayQueryGetIntersectionObjectRayOriginKHR),
        ofIntersection("ObjectToWorldEXT", "mat4x3", Op.RayQueryGetIntersectionObjectToWorldKHR),
        ofIntersection("WorldToObjectEXT", "mat4x3", Op.RayQueryGetIntersectionWorldToObjectKHR),
      ],
    ],
    [
      `${RAY_QUERY} & EXT_ray_tracing_position_fetch`,
      [
        arrayOfIntersection(
          "TriangleVertexPositionsEXT",
          "vec3[3]",
          Op.RayQueryGetIntersectionTriangleVertexPositionsKHR,
        ),
      ],
    ],
    [
      `${RAY_QUERY} & NV_cluster_acceleration_structure`,
      [ofIntersection("ClusterIdNV", "int", Op.RayQueryGetIntersectionClusterIdNV)],
    ],
    [
      `${RAY_QUERY} & NV_linear_swept_spheres`,
      [
        ofIntersection("SpherePositionNV", "vec3", Op.RayQueryGetIntersectionSpherePositionNV),
        ofIntersection("SphereRadiusNV", "float", Op.RayQueryGetIntersectionSphereRadiusNV),
        ofIntersection("LSSHitValueNV", "float", Op.RayQueryGetIntersectionLSSHitValueNV),
        arrayOfIntersection("LSSPositionsNV", "vec3[2]", Op.RayQueryGetIntersectionLSSPositionsNV),
        arrayOfIntersection("LSSRadiiNV", "float[2]", Op.RayQueryGetIntersectionLSSRadiiNV),
        onQuery("IsSphereHitNV", "bool", Op.RayQueryIsSphereHitNV, ", const bool"),
        onQuery("IsLSSHitNV", "bool", Op.RayQueryIsLSSHitNV, ", const bool"),
      ],
    ],
  ],
});
