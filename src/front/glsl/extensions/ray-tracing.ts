// The stages of ray tracing, in EXT's words and in NV's, and the kinds of geometry that rays can hit.
import { undecorate } from "../../../ir/annotations.js";
import { isRayStage } from "../../../ir/stages.js";
import { ACCELERATION_STRUCTURE, F32, matrixOf, U32, U64, vectorOf } from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Access } from "../../shared/tree.js";
import { build } from "../builtins/call.js";
import type { Build, Group, VariableGroup, VariableRow, View } from "../builtins/row.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { RAY_STAGES } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { type ExchangeStorage, qualifierWord } from "../syntax/qualifier-words.js";
import { asksFor, type Family } from "./family.js";
import {
  CALLABLE_DATA,
  findLocated,
  HIT_STAGES,
  type Located,
  PAYLOAD,
  rayCall,
  TRACE,
  TRACING_STAGES,
} from "./ray-calls.js";

const EXT = "EXT_ray_tracing";
const NV = "NV_ray_tracing";
const MOTION = "NV_ray_tracing_motion_blur";
const MICROMAPS = "NV_displacement_micromap";
const CLUSTERS = "NV_cluster_acceleration_structure";
const SPHERES = "NV_linear_swept_spheres";

const TRAVERSAL_STAGES = `${HIT_STAGES} miss`;
const SHADING_STAGES = "any-hit closest-hit";

const STORAGES: readonly (readonly [stem: string, ExchangeStorage])[] = [
  ["rayPayload", { storage: StorageClass.RayPayloadKHR, stages: TRACING_STAGES }],
  [
    "rayPayloadIn",
    {
      storage: StorageClass.IncomingRayPayloadKHR,
      stages: `${SHADING_STAGES} miss`,
      isSingle: true,
    },
  ],
  [
    "hitAttribute",
    {
      storage: StorageClass.HitAttributeKHR,
      stages: HIT_STAGES,
      writers: "intersection",
      isSingle: true,
    },
  ],
  ["callableData", { storage: StorageClass.CallableDataKHR, stages: RAY_STAGES }],
  [
    "callableDataIn",
    { storage: StorageClass.IncomingCallableDataKHR, stages: "callable", isSingle: true },
  ],
];

const transposed: View = (tree, matrix) =>
  tree.operation(Op.Transpose, matrixOf(vectorOf(F32, 4), 3), [matrix]);

/** What the two versions have under names that differ only in their suffix. */
function sharedInputs(suffix: string, extension: Availability): VariableGroup[] {
  const group = (stages: Availability, rows: readonly VariableRow[]): VariableGroup => [
    `${stages} & ${extension}`,
    rows.map(([name, ...rest]) => [name + suffix, ...rest]),
  ];
  return [
    group(RAY_STAGES, [
      ["LaunchID", "uvec3", BuiltIn.LaunchIdKHR],
      ["LaunchSize", "uvec3", BuiltIn.LaunchSizeKHR],
    ]),
    group(TRAVERSAL_STAGES, [
      ["WorldRayOrigin", "vec3", BuiltIn.WorldRayOriginKHR],
      ["WorldRayDirection", "vec3", BuiltIn.WorldRayDirectionKHR],
      ["RayTmin", "float", BuiltIn.RayTminKHR],
      ["RayTmax", "float", BuiltIn.RayTmaxKHR],
      ["IncomingRayFlags", "uint", BuiltIn.IncomingRayFlagsKHR],
    ]),
    group(HIT_STAGES, [
      ["InstanceCustomIndex", "int", BuiltIn.InstanceCustomIndexKHR],
      ["ObjectRayOrigin", "vec3", BuiltIn.ObjectRayOriginKHR],
      ["ObjectRayDirection", "vec3", BuiltIn.ObjectRayDirectionKHR],
      ["ObjectToWorld", "mat4x3", BuiltIn.ObjectToWorldKHR],
      ["WorldToObject", "mat4x3", BuiltIn.WorldToObjectKHR],
    ]),
    group(SHADING_STAGES, [["HitKind", "uint", BuiltIn.HitKindKHR]]),
  ];
}

const inputs = (): VariableGroup[] => [
  ...sharedInputs("EXT", EXT),
  ...sharedInputs("NV", NV),
  [
    `${HIT_STAGES} & ${EXT} ${NV}`,
    [
      ["PrimitiveID", "int", BuiltIn.PrimitiveId],
      ["InstanceID", "int", BuiltIn.InstanceId],
      ["GeometryIndexEXT", "int", BuiltIn.RayGeometryIndexKHR, EXT],
      ["ObjectToWorld3x4EXT", "mat4x3", BuiltIn.ObjectToWorldKHR, EXT, transposed],
      ["WorldToObject3x4EXT", "mat4x3", BuiltIn.WorldToObjectKHR, EXT, transposed],
    ],
  ],
  [
    TRAVERSAL_STAGES,
    [
      ["CullMaskEXT", "uint", BuiltIn.CullMaskKHR, "EXT_ray_cull_mask"],
      ["CurrentRayTimeNV", "float", BuiltIn.CurrentRayTimeNV, MOTION],
    ],
  ],
  [
    SHADING_STAGES,
    [
      ["HitTEXT", "float", BuiltIn.RayTmaxKHR, EXT],
      ["HitTNV", "float", BuiltIn.RayTmaxKHR, NV],
      [
        "HitTriangleVertexPositionsEXT",
        "vec3[3]",
        BuiltIn.HitTriangleVertexPositionsKHR,
        "EXT_ray_tracing_position_fetch",
      ],
      ["ClusterIDNV", "int", BuiltIn.ClusterIDNV, CLUSTERS],
    ],
  ],
  [
    `${SHADING_STAGES} & ${MICROMAPS}`,
    [
      ["HitMicroTriangleVertexPositionsNV", "vec3[3]", BuiltIn.HitMicroTriangleVertexPositionsNV],
      [
        "HitMicroTriangleVertexBarycentricsNV",
        "vec2[3]",
        BuiltIn.HitMicroTriangleVertexBarycentricsNV,
      ],
    ],
  ],
  [
    `${RAY_STAGES} & ${MICROMAPS}`,
    [
      ["HitKindFrontFacingMicroTriangleNV", "uint", BuiltIn.HitKindFrontFacingMicroTriangleNV],
      ["HitKindBackFacingMicroTriangleNV", "uint", BuiltIn.HitKindBackFacingMicroTriangleNV],
    ],
  ],
  [
    `${SHADING_STAGES} & ${SPHERES}`,
    [
      ["HitIsSphereNV", "bool", BuiltIn.HitIsSphereNV],
      ["HitIsLSSNV", "bool", BuiltIn.HitIsLSSNV],
      ["HitSpherePositionNV", "vec3", BuiltIn.HitSpherePositionNV],
      ["HitSphereRadiusNV", "float", BuiltIn.HitSphereRadiusNV],
      ["HitLSSPositionsNV", "vec3[2]", BuiltIn.HitLSSPositionsNV],
      ["HitLSSRadiiNV", "float[2]", BuiltIn.HitLSSRadiiNV],
    ],
  ],
];

/** NV's instructions name the location itself. */
function withLocation(op: Op, variable: Located): Build {
  return (site) => {
    const { unit, args } = site;
    const location = args[args.length - 1];
    unit.deferred.push(() => {
      if (!findLocated(unit, location, variable))
        unit.tolerate("bad-argument", "no variable has this location", location.position);
    });
    return build(op, site);
  };
}

const CALLING_STAGES = `${TRACING_STAGES} callable`;
const MICRO_VERTEX = "(accelerationStructureEXT, int, int, int, ivec2)";

const functions = (): Group[] => [
  [
    EXT,
    [
      [
        "traceRayEXT",
        `void (${TRACE}, const int)`,
        rayCall(Op.TraceRayKHR, PAYLOAD),
        TRACING_STAGES,
      ],
      [
        "executeCallableEXT",
        "void (uint, const int)",
        rayCall(Op.ExecuteCallableKHR, CALLABLE_DATA),
        CALLING_STAGES,
      ],
      ["reportIntersectionEXT", "bool (float, uint)", Op.ReportIntersectionKHR, "intersection"],
    ],
  ],
  [
    NV,
    [
      ["traceNV", `void (${TRACE}, const int)`, withLocation(Op.TraceNV, PAYLOAD), TRACING_STAGES],
      [
        "executeCallableNV",
        "void (uint, const int)",
        withLocation(Op.ExecuteCallableNV, CALLABLE_DATA),
        CALLING_STAGES,
      ],
      ["reportIntersectionNV", "bool (float, uint)", Op.ReportIntersectionKHR, "intersection"],
      ["ignoreIntersectionNV", "void ()", Op.IgnoreIntersectionNV, "any-hit"],
      ["terminateRayNV", "void ()", Op.TerminateRayNV, "any-hit"],
    ],
  ],
  [
    `${MOTION} & ${TRACING_STAGES}`,
    [
      [
        "traceRayMotionNV",
        `void (${TRACE}, float, const int)`,
        rayCall(Op.TraceRayMotionNV, PAYLOAD),
      ],
    ],
  ],
  [
    `${MICROMAPS} & ray-generation mesh compute`,
    [
      [
        "fetchMicroTriangleVertexPositionNV",
        `vec3 ${MICRO_VERTEX}`,
        Op.FetchMicroTriangleVertexPositionNV,
      ],
      [
        "fetchMicroTriangleVertexBarycentricNV",
        `vec2 ${MICRO_VERTEX}`,
        Op.FetchMicroTriangleVertexBarycentricNV,
      ],
    ],
  ],
];

const RAY_FLAGS = `RayFlagsNone*=0 RayFlagsOpaque*=1 RayFlagsNoOpaque*=2 RayFlagsTerminateOnFirstHit*=4
  RayFlagsSkipClosestHitShader*=8 RayFlagsCullBackFacingTriangles*=16
  RayFlagsCullFrontFacingTriangles*=32 RayFlagsCullOpaque*=64 RayFlagsCullNoOpaque*=128`;

export const rayTracing = (): Family => ({
  extensions: [
    [
      NOT_WEBGL,
      `${EXT} EXT_opacity_micromap EXT_ray_cull_mask EXT_ray_flags_primitive_culling
      EXT_ray_tracing_position_fetch`,
    ],
    ["110", `${NV} ${MOTION} ${MICROMAPS} ${CLUSTERS} ${SPHERES}`],
  ],
  types: [["accelerationStructureNV", NV, ACCELERATION_STRUCTURE]],
  qualifiers: [
    ...STORAGES.flatMap(([stem, exchange]) => [
      qualifierWord(`${stem}EXT`, EXT, { exchange }),
      qualifierWord(`${stem}NV`, NV, { exchange }),
    ]),
    qualifierWord("shadercallcoherent", EXT, { access: Access.ShaderCallCoherent }),
  ],
  jumps: [
    ["terminateRayEXT", Op.TerminateRayKHR, EXT, "any-hit"],
    ["ignoreIntersectionEXT", Op.IgnoreIntersectionKHR, EXT, "any-hit"],
  ],
  layouts: [
    [EXT, "shaderrecordext"],
    [NV, "shaderrecordnv"],
    ["EXT_ray_flags_primitive_culling", "primitive_culling"],
  ],

  inputs: inputs(),
  functions: functions(),
  constants: [
    [`${EXT} EXT_ray_query`, "uint", RAY_FLAGS.replaceAll("*", "EXT")],
    [
      `${EXT} EXT_ray_query`,
      "uint",
      "HitKindFrontFacingTriangleEXT=254 HitKindBackFacingTriangleEXT=255",
    ],
    [NV, "uint", RAY_FLAGS.replaceAll("*", "NV")],
    [
      "EXT_ray_flags_primitive_culling",
      "uint",
      "RayFlagsSkipTrianglesEXT=256 RayFlagsSkipAABBEXT=512",
    ],
    ["EXT_opacity_micromap", "uint", "RayFlagsForceOpacityMicromap2StateEXT=1024"],
    [SPHERES, "uint", "RayFlagsSkipBuiltinPrimitivesNV=256"],
    [CLUSTERS, "int", "ClusterIDNoneNV=-1"],
  ],
  needs: [
    // The flags of a ray need not be constants.
    [
      "EXT_opacity_micromap",
      /^(traceRay|rayQueryInitialize|hitObjectTrace)/,
      Capability.RayTracingOpacityMicromapEXT,
    ],
    [
      "EXT_ray_flags_primitive_culling",
      /^primitive_culling$/i,
      Capability.RayTraversalPrimitiveCullingKHR,
    ],
  ],

  declaration({ cursor }, { layout }) {
    if (cursor.at(Token.Semicolon)) layout.take("primitive_culling");
    return undefined;
  },

  construct({ tree }, type, args) {
    const isAddress = args.length === 1 && [U64, vectorOf(U32, 2)].includes(args[0].type);
    if (type !== ACCELERATION_STRUCTURE || !isAddress) return undefined;
    return tree.operation(Op.ConvertUToAccelerationStructureKHR, type, args);
  },

  lowered(unit) {
    const { module, stage } = unit;
    if (!isRayStage(stage)) return;
    if (asksFor(unit, NV) && !asksFor(unit, EXT)) module.capabilities.add(Capability.RayTracingNV);
    // KHR's instructions find a ray's data by pointer.
    if (!asksFor(unit, NV))
      for (const variable of module.globals) undecorate(variable, Decoration.Location);
  },
});
