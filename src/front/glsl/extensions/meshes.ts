// Task and mesh shaders, in EXT's version and NV's.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate, decorationValue, hasDecoration } from "../../../ir/annotations.js";
import {
  isRuntimeArray,
  Member,
  type Type,
  TypeKind,
  VOID,
  withoutArrays,
} from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import type { Variable } from "../../shared/tree.js";
import { PER_VERTEX } from "../builtins/blocks.js";
import type { BlockRow, Build, VariableRow } from "../builtins/row.js";
import { addGlobal, requireSizes } from "../declarations/declarators.js";
import {
  bindNames,
  endBlock,
  parseBlockMembers,
  parseInstance,
  qualifyBufferMembers,
} from "../interface/blocks.js";
import { takeLocation, varyingAccess } from "../interface/varyings.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { MESH } from "../language/features.js";
import type { Availability } from "../language/language.js";
import { parseName } from "../state/names.js";
import type { StageLayout } from "../state/stage-layout.js";
import type { Unit } from "../state/unit.js";
import { Mark, qualifierWord, Storage } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { asksFor, type Family } from "./family.js";
import { OUTPUT, VERTEX_COUNTS } from "./primitives.js";

const EXT = "EXT_mesh_shader";
const NV = "NV_mesh_shader";
const PER_VIEW = "NVX_multiview_per_view_attributes";
const MAX_VIEWS = 4;

const emitMeshTasks: Build = ({ unit, tree, args }) => {
  const operands = [...args];
  // The payload may be declared further down.
  unit.deferred.push(() => {
    const payload = unit.globals.find(
      ({ storage }) => storage === StorageClass.TaskPayloadWorkgroupEXT,
    );
    if (payload) operands.push(tree.address(tree.variable(payload)));
  });
  return tree.operation(Op.EmitMeshTasksEXT, VOID, operands);
};

const MESH_LIMITS = ["max_vertices", "max_primitives"];

const setMeshOutputs: Build = ({ unit, tree, args }) => {
  // The layout may be declared further down.
  unit.deferred.push(() => {
    MESH_LIMITS.forEach((setting, i) => {
      const { value, position } = args[i];
      const limit = unit.stageLayout.value(setting) ?? Infinity;
      if (Number(value) > limit) fail("bad-argument", `${setting} is only ${limit}`, position);
    });
  });
  return tree.operation(Op.SetMeshOutputsEXT, VOID, args);
};

const PER_PRIMITIVE: readonly VariableRow[] = [
  ["gl_PrimitiveID", "int", BuiltIn.PrimitiveId],
  ["gl_Layer", "int", BuiltIn.Layer],
  ["gl_ViewportIndex", "int", BuiltIn.ViewportIndex],
];

const blocksOf = (
  suffix: string,
  extension: Availability,
  ofVertex: readonly VariableRow[],
  ofPrimitive: readonly VariableRow[],
): BlockRow[] => {
  const shared = { storage: StorageClass.Output, stages: `mesh & ${extension}` };
  return [
    {
      ...shared,
      name: `gl_MeshPerVertex${suffix}`,
      instance: `gl_MeshVertices${suffix}`,
      members: [...PER_VERTEX, ...ofVertex],
    },
    {
      ...shared,
      name: `gl_MeshPerPrimitive${suffix}`,
      instance: `gl_MeshPrimitives${suffix}`,
      members: [...PER_PRIMITIVE, ...ofPrimitive],
      isPerPrimitive: true,
    },
  ];
};

const PRIMITIVE_INDICES = [
  BuiltIn.PrimitivePointIndicesEXT,
  BuiltIn.PrimitiveLineIndicesEXT,
  BuiltIn.PrimitiveTriangleIndicesEXT,
];

function isPerPrimitive(variable: Variable): boolean {
  const builtIn = decorationValue(variable, Decoration.BuiltIn) ?? 0;
  return hasDecoration(variable, Decoration.PerPrimitiveEXT) || PRIMITIVE_INDICES.includes(builtIn);
}

function outputSize(layout: StageLayout, output: Variable): number | undefined {
  if (decorationValue(output, Decoration.BuiltIn) !== BuiltIn.PrimitiveIndicesNV)
    return layout.value(isPerPrimitive(output) ? "max_primitives" : "max_vertices");
  const corners = VERTEX_COUNTS[layout.choice(OUTPUT)?.name ?? ""];
  return corners * (layout.value("max_primitives") ?? 0) || undefined;
}

const PER_VIEW_BUILT_INS = [BuiltIn.PositionPerViewNV, BuiltIn.LayerPerViewNV];

/** `taskNV out Task { ... } task;` and the same with `in`. It has offsets, as a buffer has. */
function parseTaskBlock(unit: Unit, qualifiers: Qualifiers): void {
  const name = parseName(unit);
  const isOutput = unit.stage === "task";
  if (
    unit.current ||
    !unit.language.allows("task mesh") ||
    qualifiers.storage !== (isOutput ? Storage.Out : Storage.In)
  )
    fail(
      "bad-qualifier",
      "taskNV is for a task shader's output block and a mesh shader's input block",
      name.position,
    );
  const members = parseBlockMembers(unit);
  const block = parseInstance(
    unit,
    { qualifiers, name, members },
    isOutput ? StorageClass.Output : StorageClass.Input,
  );
  const { variable } = block;
  if (!variable.type.isBlock) fail("bad-type", "this block cannot be an array", variable.position);

  const packing = unit.layouts.takePacking(qualifiers, false);
  qualifyBufferMembers(unit, block, StorageClass.Workgroup);
  for (const each of members) {
    requireSizes(each.member.type, each.name);
    decorate(each.member, Decoration.PerTaskNV);
  }
  takeLocation(variable, variable.type, qualifiers.layout);
  variable.access = varyingAccess(unit, variable.storage);
  unit.layouts.store(variable, packing);
  bindNames(unit, block);
  addGlobal(unit, variable, name);
  endBlock(unit, qualifiers);
}

/** An array with an element for each view need not say how many there are. */
function withViews({ module }: Unit, type: Type, position: Position): Type {
  if (type.kind !== TypeKind.Array)
    fail("bad-type", "what is perviewNV needs an array with an element a view", position);
  return isRuntimeArray(type) ? module.arrayOf(type.element, MAX_VIEWS) : type;
}

export const meshes = (): Family => ({
  extensions: [[NOT_WEBGL, `${EXT} ${NV}`]],
  qualifiers: [
    qualifierWord("perprimitiveEXT", EXT, { mark: Mark.PerPrimitive }),
    qualifierWord("taskPayloadSharedEXT", EXT, {
      exchange: {
        storage: StorageClass.TaskPayloadWorkgroupEXT,
        stages: "task mesh",
        writers: "task",
        isSingle: true,
      },
    }),
    qualifierWord("perprimitiveNV", NV, { mark: Mark.PerPrimitive }),
    qualifierWord("perviewNV", NV, { mark: Mark.PerView }),
    qualifierWord("taskNV", NV),
  ],
  layouts: [[MESH, "max_primitives="]],
  outputModes: [
    ["lines", "mesh", ExecutionMode.OutputLinesEXT, OUTPUT],
    ["triangles", "mesh", ExecutionMode.OutputTrianglesEXT, OUTPUT],
    ["max_primitives", "mesh", ExecutionMode.OutputPrimitivesEXT],
  ],
  arraySizes: [["mesh", outputSize]],
  blocks: [
    ...blocksOf(
      "EXT",
      EXT,
      [],
      [
        ["gl_CullPrimitiveEXT", "bool", BuiltIn.CullPrimitiveEXT],
        [
          "gl_PrimitiveShadingRateEXT",
          "int",
          BuiltIn.PrimitiveShadingRateKHR,
          "EXT_fragment_shading_rate",
        ],
      ],
    ),
    ...blocksOf(
      "NV",
      NV,
      [["gl_PositionPerViewNV", `vec4[${MAX_VIEWS}]`, BuiltIn.PositionPerViewNV, PER_VIEW]],
      [
        ["gl_ViewportMask", "int[]", BuiltIn.ViewportMaskNV],
        ["gl_LayerPerViewNV", `int[${MAX_VIEWS}]`, BuiltIn.LayerPerViewNV, PER_VIEW],
      ],
    ),
  ],
  inputs: [
    [
      `task mesh & ${NV}`,
      [
        ["MeshViewCountNV", "uint", BuiltIn.MeshViewCountNV],
        ["MeshViewIndicesNV", `uint[${MAX_VIEWS}]`, BuiltIn.MeshViewIndicesNV],
      ],
    ],
  ],
  outputs: [
    [
      `mesh & ${EXT}`,
      [
        ["PrimitivePointIndicesEXT", "uint[]", BuiltIn.PrimitivePointIndicesEXT],
        ["PrimitiveLineIndicesEXT", "uvec2[]", BuiltIn.PrimitiveLineIndicesEXT],
        ["PrimitiveTriangleIndicesEXT", "uvec3[]", BuiltIn.PrimitiveTriangleIndicesEXT],
      ],
    ],
    [
      NV,
      [
        ["TaskCountNV", "uint", BuiltIn.TaskCountNV, "task"],
        ["PrimitiveCountNV", "uint", BuiltIn.PrimitiveCountNV, "mesh"],
        ["PrimitiveIndicesNV", "uint[]", BuiltIn.PrimitiveIndicesNV, "mesh"],
      ],
    ],
  ],
  constants: [
    [
      NV,
      "int",
      `MaxMeshOutputVerticesNV=256 MaxMeshOutputPrimitivesNV=512 MaxMeshViewCountNV=${MAX_VIEWS}`,
    ],
    [NV, "ivec3", "MaxMeshWorkGroupSizeNV=32,1,1 MaxTaskWorkGroupSizeNV=32,1,1"],
  ],
  functions: [
    [
      EXT,
      [
        ["EmitMeshTasksEXT", "void (uint, uint, uint)", emitMeshTasks, "task"],
        ["SetMeshOutputsEXT", "void (uint, uint)", setMeshOutputs, "mesh"],
      ],
    ],
    [
      `${NV} & mesh`,
      [
        [
          "writePackedPrimitiveIndices4x8NV",
          "void (uint, uint)",
          Op.WritePackedPrimitiveIndices4x8NV,
        ],
      ],
    ],
  ],
  needs: [[NV, /^perprimitiveNV$/, Capability.MeshShadingNV]],

  declaration(unit, qualifiers) {
    if (!qualifiers.has("taskNV")) return undefined;
    parseTaskBlock(unit, qualifiers);
    return true;
  },

  qualify(unit, target, { marks }) {
    if (!(marks & Mark.PerView)) return;
    const { type, position } = target;
    if (target instanceof Member) target.type = withViews(unit, type, position);
    else if (type.element.isBlock)
      for (const each of type.element.members)
        each.type = withViews(unit, each.type, each.position);
    else if (type.kind === TypeKind.Array)
      target.type = unit.module.arrayLike(type, withViews(unit, type.element, position));
  },

  lowered(unit) {
    const { module, stage } = unit;
    const [entry] = module.entryPoints;
    if (!entry || (stage !== "task" && stage !== "mesh") || !asksFor(unit, NV)) return;
    if (asksFor(unit, EXT))
      fail("not-available", `a shader cannot have both GL_${EXT} and GL_${NV}`, entry.fn.position);
    entry.model = stage === "task" ? ExecutionModel.TaskNV : ExecutionModel.MeshNV;
    for (const member of module.globals.flatMap(({ type }) => withoutArrays(type.element).members))
      if (PER_VIEW_BUILT_INS.includes(decorationValue(member, Decoration.BuiltIn) as BuiltIn))
        decorate(member, Decoration.PerViewNV);
  },
});
