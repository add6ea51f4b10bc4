// Hit objects, by which invocations are reordered before their shaders run, in EXT's version and NV's.
import { NOWHERE } from "../../../base/sources.js";
import { newForeignType } from "../../../ir/declared-types.js";
import { Instruction } from "../../../ir/instruction.js";
import { type Type, VOID } from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type GrammarEntry, instructionTable } from "../../../spirv/grammar/grammar.js";
import type { Build, Group, Row } from "../builtins/row.js";
import type { Availability } from "../language/language.js";
import { qualifierWord } from "../syntax/qualifier-words.js";
import type { Family } from "./family.js";
import {
  type Located,
  PAYLOAD,
  RAY,
  rayCall,
  rayCallWithOutput,
  TRACE,
  TRACING_STAGES,
} from "./ray-calls.js";

const EXT = "EXT_shader_invocation_reorder";
const NV = "NV_shader_invocation_reorder";
const MOTION = "NV_ray_tracing_motion_blur";

const HINT = "uint, uint";
const LOCATION = "const int";
/** The scene, the instance, the primitive, the geometry and the kind of hit. */
const HIT = "accelerationStructureEXT, int, int, int, uint";

/** Those that take nothing but the object. Each is named as its instruction is. */
const OF_OBJECT_ALONE: readonly (readonly [result: string, names: string])[] = [
  ["void", "RecordEmpty"],
  ["bool", "IsEmpty IsHit IsMiss"],
  ["float", "GetRayTMin GetRayTMax GetCurrentTime"],
  ["int", "GetInstanceId GetInstanceCustomIndex GetGeometryIndex GetPrimitiveIndex"],
  ["uint", "GetHitKind GetShaderBindingTableRecordIndex"],
  ["uvec2", "GetShaderRecordBufferHandle"],
  ["vec3", "GetWorldRayOrigin GetWorldRayDirection GetObjectRayOrigin GetObjectRayDirection"],
  ["mat4x3", "GetObjectToWorld GetWorldToObject"],
];

const opcodeNamed = (name: string): Op => (instructionTable().named(name) as GrammarEntry).value;

/** The opcode is looked up by name at the first call. */
const calling =
  (name: string, variable?: Located, hints?: number): Build =>
  (site) =>
    rayCall(opcodeNamed(name), variable, hints)(site);

class Version {
  readonly type: Type;
  readonly attributes: Located;

  constructor(
    readonly suffix: string,
    readonly extension: Availability,
    op: Op,
    storage: StorageClass,
  ) {
    // It has no operands, so one serves every module.
    this.type = newForeignType(new Instruction(0, op, VOID, [], NOWHERE));
    this.type.name = `hitObject${suffix}`;
    this.attributes = [`hitObjectAttribute${suffix}`, storage];
  }

  row(
    name: string,
    result: string,
    parameters = "",
    variable?: Located,
    availability?: Availability,
  ): Row {
    const whole = name + this.suffix;
    const signature = `${result} (ref ${this.type.name}${parameters && ", "}${parameters})`;
    return [`hitObject${whole}`, signature, calling(`HitObject${whole}`, variable), availability];
  }

  withArray(name: string, array: string, op: Op): Row {
    return [
      `hitObject${name}`,
      `void (ref ${this.type.name}, out ${array})`,
      rayCallWithOutput(op),
    ];
  }

  /** What the two versions have alike. */
  groups(): Group[] {
    const { suffix, extension, type } = this;
    const reorder = `reorderThread${suffix}`;
    return [
      [
        `${extension} & ${TRACING_STAGES}`,
        [
          ...OF_OBJECT_ALONE.flatMap(([result, names]) =>
            names.split(" ").map((name) => this.row(name, result)),
          ),
          this.row("TraceRay", "void", `${TRACE}, ${LOCATION}`, PAYLOAD),
          this.row("TraceRayMotion", "void", `${TRACE}, float, ${LOCATION}`, PAYLOAD, MOTION),
          this.row("ExecuteShader", "void", LOCATION, PAYLOAD),
          this.row("GetAttributes", "void", LOCATION, this.attributes),
        ],
      ],
      [
        `${extension} & ray-generation`,
        [
          [reorder, `void (${HINT})`, calling(`ReorderThreadWithHint${suffix}`)],
          [
            reorder,
            `void (ref ${type.name}); void (ref ${type.name}, ${HINT})`,
            calling(`ReorderThreadWithHitObject${suffix}`),
          ],
        ],
      ],
    ];
  }
}

function ownOfNv(nv: Version): Group[] {
  const { attributes } = nv;
  return [
    [
      `${NV} & ${TRACING_STAGES}`,
      [
        nv.row("RecordHit", "void", `${HIT}, uint, uint, ${RAY}, ${LOCATION}`, attributes),
        nv.row(
          "RecordHitMotion",
          "void",
          `${HIT}, uint, uint, ${RAY}, float, ${LOCATION}`,
          attributes,
          MOTION,
        ),
        nv.row("RecordHitWithIndex", "void", `${HIT}, uint, ${RAY}, ${LOCATION}`, attributes),
        nv.row(
          "RecordHitWithIndexMotion",
          "void",
          `${HIT}, uint, ${RAY}, float, ${LOCATION}`,
          attributes,
          MOTION,
        ),
        nv.row("RecordMiss", "void", `uint, ${RAY}`),
        nv.row("RecordMissMotion", "void", `uint, ${RAY}, float`, undefined, MOTION),
      ],
    ],
    [`${NV} & NV_cluster_acceleration_structure`, [nv.row("GetClusterId", "int")]],
    [
      `${NV} & NV_linear_swept_spheres`,
      [
        nv.row("IsSphereHit", "bool"),
        nv.row("IsLSSHit", "bool"),
        nv.row("GetSpherePosition", "vec3"),
        nv.row("GetSphereRadius", "float"),
        nv.withArray("GetLSSPositionsNV", "vec3[2]", Op.HitObjectGetLSSPositionsNV),
        nv.withArray("GetLSSRadiiNV", "float[2]", Op.HitObjectGetLSSRadiiNV),
      ],
    ],
  ];
}

/** A function that reorders and then runs the shader, with hints or without. */
const fused = (name: string, op: Op, parameters: string, availability?: Availability): Row[] =>
  [0, 2].map((hints) => [
    `hitObject${name}EXT`,
    `void (ref hitObjectEXT${parameters}, ${hints ? `${HINT}, ` : ""}${LOCATION})`,
    rayCall(op, PAYLOAD, hints),
    availability,
  ]);

function ownOfExt(ext: Version): Group[] {
  return [
    [
      `${EXT} & ${TRACING_STAGES}`,
      [
        ext.row("GetRayFlags", "uint"),
        ext.row("SetShaderBindingTableRecordIndex", "void", "uint"),
        ext.row("RecordMiss", "void", `uint, uint, ${RAY}`),
        ext.row("RecordMissMotion", "void", `uint, uint, ${RAY}, float`, undefined, MOTION),
        ext.row("RecordFromQuery", "void", `ref rayQueryEXT, uint, ${LOCATION}`, ext.attributes),
        ext.withArray(
          "GetIntersectionTriangleVertexPositionsEXT",
          "vec3[3]",
          Op.HitObjectGetIntersectionTriangleVertexPositionsEXT,
        ),
      ],
    ],
    [
      `${EXT} & ray-generation`,
      [
        ...fused("ReorderExecute", Op.HitObjectReorderExecuteShaderEXT, ""),
        ...fused("TraceReorderExecute", Op.HitObjectTraceReorderExecuteEXT, `, ${TRACE}`),
        ...fused(
          "TraceMotionReorderExecute",
          Op.HitObjectTraceMotionReorderExecuteEXT,
          `, ${TRACE}, float`,
          MOTION,
        ),
      ],
    ],
  ];
}

export function hitObjects(): Family {
  const ext = new Version("EXT", EXT, Op.TypeHitObjectEXT, StorageClass.HitObjectAttributeEXT);
  const nv = new Version("NV", NV, Op.TypeHitObjectNV, StorageClass.HitObjectAttributeNV);
  const versions = [ext, nv];
  return {
    extensions: [["110", `${EXT} ${NV}`]],
    types: versions.map(({ type, extension }) => [type.name, extension, type]),
    qualifiers: versions.map(({ attributes: [name, storage], extension }) =>
      qualifierWord(name, extension, { exchange: { storage, stages: TRACING_STAGES } }),
    ),
    layouts: [
      [EXT, "hitobjectshaderrecordext"],
      [NV, "hitobjectshaderrecordnv"],
    ],
    functions: [...ext.groups(), ...nv.groups(), ...ownOfExt(ext), ...ownOfNv(nv)],
  };
}
