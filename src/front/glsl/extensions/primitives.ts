// The stages that work on patches and whole primitives: tessellation and geometry. A shader of
// those stages opens the catalog without naming any extension.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import {
  BuiltIn,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { VariableRow } from "../builtins/row.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { COMPUTE, IMAGES } from "../language/features.js";
import type { ModeRow } from "../state/stage-layout.js";
import type { Unit } from "../state/unit.js";
import { Storage } from "../syntax/qualifier-words.js";
import { Qualifiers } from "../syntax/qualifiers.js";
import type { Family } from "./family.js";

const TESSELLATOR = "tess-evaluation";
const TESSELLATION_STAGES = `tess-control ${TESSELLATOR}`;
const MAX_PATCH_VERTICES = 32;

export const INPUT = "input primitive";

export const OUTPUT = "output primitive";

export const VERTEX_COUNTS: Record<string, number> = {
  points: 1,
  lines: 2,
  lines_adjacency: 4,
  triangles: 3,
  triangles_adjacency: 6,
};

const INPUT_ROWS: readonly ModeRow[] = [
  ["points", "geometry", ExecutionMode.InputPoints, INPUT],
  ["lines", "geometry", ExecutionMode.InputLines, INPUT],
  ["lines_adjacency", "geometry", ExecutionMode.InputLinesAdjacency, INPUT],
  ["triangles", `geometry ${TESSELLATOR}`, ExecutionMode.Triangles, INPUT],
  ["triangles_adjacency", "geometry", ExecutionMode.InputTrianglesAdjacency, INPUT],
  ["invocations", "geometry", ExecutionMode.Invocations],
  ["quads", TESSELLATOR, ExecutionMode.Quads, INPUT],
  ["isolines", TESSELLATOR, ExecutionMode.Isolines, INPUT],
  ["equal_spacing", TESSELLATOR, ExecutionMode.SpacingEqual, "spacing"],
  ["fractional_even_spacing", TESSELLATOR, ExecutionMode.SpacingFractionalEven, "spacing"],
  ["fractional_odd_spacing", TESSELLATOR, ExecutionMode.SpacingFractionalOdd, "spacing"],
  ["cw", TESSELLATOR, ExecutionMode.VertexOrderCw, "winding"],
  ["ccw", TESSELLATOR, ExecutionMode.VertexOrderCcw, "winding"],
  ["point_mode", TESSELLATOR, ExecutionMode.PointMode],
];

const OUTPUT_ROWS: readonly ModeRow[] = [
  ["points", "geometry mesh", ExecutionMode.OutputPoints, OUTPUT],
  ["line_strip", "geometry", ExecutionMode.OutputLineStrip, OUTPUT],
  ["triangle_strip", "geometry", ExecutionMode.OutputTriangleStrip, OUTPUT],
  ["vertices", "tess-control", ExecutionMode.OutputVertices],
  ["max_vertices", "geometry mesh", ExecutionMode.OutputVertices],
];

/** The settings that a stage must declare, each with the qualifier that it gets if it need not. */
const REQUIRED: Partial<
  Record<Stage, readonly (readonly [setting: string, byDefault?: string])[]>
> = {
  geometry: [[INPUT], [OUTPUT], ["max_vertices"], ["invocations", "invocations"]],
  mesh: [[OUTPUT], ["max_vertices"], ["max_primitives"]],
  "tess-control": [["vertices"]],
  [TESSELLATOR]: [[INPUT], ["spacing", "equal_spacing"], ["winding", "ccw"]],
};

/** As if the shader had declared it. */
export function implyLayout(unit: Unit, storage: Storage, name: string, value = 1): void {
  const implied = new Qualifiers();
  implied.storage = storage;
  implied.layout.all = [{ name, value, position: NOWHERE, isTaken: false }];
  unit.stageLayout.declare(implied);
  unit.hooks?.sizeArrays(unit, unit.globals);
}

/** It runs after the other families, which may imply a layout. */
export function requireLayouts(unit: Unit, position: Position): void {
  const { stage, stageLayout } = unit;
  for (const [setting, byDefault] of REQUIRED[stage] ?? []) {
    if (stageLayout.has(setting)) continue;
    if (!byDefault)
      fail("missing-layout", `a ${stage} shader must declare its ${setting}`, position);
    implyLayout(unit, Storage.In, byDefault);
  }
}

const TESSELLATION_LEVELS: readonly VariableRow[] = [
  ["TessLevelOuter", "float[4]", BuiltIn.TessLevelOuter],
  ["TessLevelInner", "float[2]", BuiltIn.TessLevelInner],
];

export const primitives = (): Family => ({
  layouts: [
    [
      NOT_WEBGL,
      `points lines lines_adjacency triangles triangles_adjacency line_strip triangle_strip quads
      isolines equal_spacing fractional_even_spacing fractional_odd_spacing cw ccw point_mode
      vertices= invocations= max_vertices=`,
    ],
  ],
  inputModes: INPUT_ROWS,
  outputModes: OUTPUT_ROWS,
  arraySizes: [
    ["geometry", (layout) => VERTEX_COUNTS[layout.choice(INPUT)?.name ?? ""]],
    [
      TESSELLATION_STAGES,
      (layout, { storage }) =>
        storage === StorageClass.Input ? MAX_PATCH_VERTICES : layout.value("vertices"),
    ],
  ],
  inputs: [
    [
      TESSELLATION_STAGES,
      [
        ["PatchVerticesIn", "int", BuiltIn.PatchVertices],
        ["PrimitiveID", "int", BuiltIn.PrimitiveId],
      ],
    ],
    ["tess-control geometry", [["InvocationID", "int", BuiltIn.InvocationId]]],
    [TESSELLATOR, [["TessCoord", "vec3", BuiltIn.TessCoord], ...TESSELLATION_LEVELS]],
    ["geometry", [["PrimitiveIDIn", "int", BuiltIn.PrimitiveId]]],
  ],
  outputs: [
    ["tess-control", TESSELLATION_LEVELS],
    [
      "geometry",
      [
        ["PrimitiveID", "int", BuiltIn.PrimitiveId],
        ["Layer", "int", BuiltIn.Layer],
        ["ViewportIndex", "int", BuiltIn.ViewportIndex, "410 ARB_viewport_array"],
      ],
    ],
  ],
  constants: [
    [
      "110",
      "int",
      `MaxGeometryVaryingComponents=64 MaxViewports=16 MaxTransformFeedbackBuffers=4
    MaxTransformFeedbackInterleavedComponents=64`,
    ],
    [
      IMAGES,
      "int",
      `MaxTessControlImageUniforms=0 MaxTessEvaluationImageUniforms=0 MaxGeometryImageUniforms=0
    MaxVertexAtomicCounters=0 MaxTessControlAtomicCounters=0 MaxTessEvaluationAtomicCounters=0
    MaxGeometryAtomicCounters=0 MaxFragmentAtomicCounters=8 MaxCombinedAtomicCounters=8
    MaxAtomicCounterBindings=1 MaxVertexAtomicCounterBuffers=0 MaxTessControlAtomicCounterBuffers=0
    MaxTessEvaluationAtomicCounterBuffers=0 MaxGeometryAtomicCounterBuffers=0
    MaxFragmentAtomicCounterBuffers=1 MaxCombinedAtomicCounterBuffers=1
    MaxAtomicCounterBufferSize=16384`,
    ],
    [COMPUTE, "int", "MaxComputeAtomicCounters=8 MaxComputeAtomicCounterBuffers=1"],
    [
      "150 310es",
      "int",
      `MaxGeometryInputComponents=64 MaxGeometryOutputComponents=128 MaxGeometryTextureImageUnits=16
    MaxGeometryOutputVertices=256 MaxGeometryTotalOutputComponents=1024
    MaxGeometryUniformComponents=1024 MaxTessControlInputComponents=128
    MaxTessControlOutputComponents=128 MaxTessControlTextureImageUnits=16
    MaxTessControlUniformComponents=1024 MaxTessControlTotalOutputComponents=4096
    MaxTessEvaluationInputComponents=128 MaxTessEvaluationOutputComponents=128
    MaxTessEvaluationTextureImageUnits=16 MaxTessEvaluationUniformComponents=1024
    MaxTessPatchComponents=120 MaxPatchVertices=32 MaxTessGenLevel=64`,
    ],
  ],
  functions: [
    [
      "geometry",
      [
        ["EmitVertex", "void ()", Op.EmitVertex],
        ["EndPrimitive", "void ()", Op.EndPrimitive],
        ["EmitStreamVertex", "void (const int)", Op.EmitStreamVertex, "400 ARB_gpu_shader5"],
        ["EndStreamPrimitive", "void (const int)", Op.EndStreamPrimitive, "400 ARB_gpu_shader5"],
      ],
    ],
  ],
});
