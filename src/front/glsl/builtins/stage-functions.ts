// The built-in functions that belong to a stage: derivatives, emission, barriers, clocks, printing.
import { fail } from "../../../base/diagnostics.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { isScalarOrVector, VOID } from "../../../ir/types.js";
import {
  MemorySemantics,
  Op,
  Scope,
  Std,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Kind, rootVariable } from "../../shared/tree.js";
import {
  COMPUTE,
  DERIVATIVES,
  IMAGES,
  SAMPLE_INTERPOLATION,
  WORKGROUP_STAGES,
} from "../language/features.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { highp } from "./call.js";
import { givenScope, givenSemantics, widestScope } from "./memory-order.js";
import type { Build, CallSite, Group, Row } from "./row.js";

function derivative(name: string, op: Op): Row {
  return [
    name,
    "S (S)",
    ({ tree, result, args }) =>
      args[0].value === undefined ? tree.operation(op, result, args) : tree.filled(result, 0),
  ];
}

function interpolate(op: Opcode): Build {
  return ({ tree, name, result, args: [input, ...rest] }) => {
    if (rootVariable(input)?.storage !== StorageClass.Input) {
      fail("bad-argument", `${name} needs an input of the shader`, input.position);
    }
    if (input.kind !== Kind.Swizzle)
      return tree.operation(op, result, [tree.address(input), ...rest]);
    const [whole] = input.operands;
    const value = tree.operation(op, whole.type, [tree.address(whole), ...rest]);
    return tree.swizzle(value, input.components);
  };
}

const BUFFERS = MemorySemantics.UniformMemory;
const SHARED = MemorySemantics.WorkgroupMemory;
const TEXELS = MemorySemantics.ImageMemory;
const ALL_MEMORY = BUFFERS | SHARED | TEXELS;
const ordering = (memory: MemorySemantics): number => memory | MemorySemantics.AcquireRelease;

function memoryBarrier(name: string, memory: MemorySemantics, scope?: Scope): Row {
  const implementation: Build = (site) => {
    const { tree } = site;
    const reach = scope === undefined ? widestScope(site) : tree.uint(scope);
    return tree.operation(Op.MemoryBarrier, VOID, [reach, tree.uint(ordering(memory))]);
  };
  return [name, "void ()", implementation];
}

function controlBarrier(
  { tree }: CallSite,
  execution: Scope,
  memory: Scope,
  semantics: number,
): Expression {
  const operands = [execution, memory, semantics].map((word) => tree.uint(word));
  return tree.operation(Op.ControlBarrier, VOID, operands);
}

const barrier: Build = (site) => {
  const { stage, usesMemoryModel } = site.unit;
  const isOfPatch = stage === "tess-control";
  // Without the memory model, a barrier orders a patch's outputs by itself.
  if (isOfPatch && !usesMemoryModel)
    return controlBarrier(site, Scope.Workgroup, Scope.Invocation, MemorySemantics.Relaxed);
  const memory = isOfPatch ? MemorySemantics.OutputMemory : SHARED;
  return controlBarrier(site, Scope.Workgroup, Scope.Workgroup, ordering(memory));
};

const subgroupBarrier: Build = (site) =>
  controlBarrier(site, Scope.Subgroup, Scope.Subgroup, ordering(ALL_MEMORY));

/** The last two arguments are the storage and the order, and the others are scopes. */
function scopedBarrier(op: Op): Build {
  return (site) => {
    const { tree, args } = site;
    const scopes = args.slice(0, -2).map((scope) => givenScope(site, scope));
    const [storage, order] = args.slice(-2);
    return tree.operation(op, VOID, [...scopes, givenSemantics(site, storage, order)]);
  };
}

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

const clock = (scope: Scope): Build =>
  highp(({ tree, result }) => tree.operation(Op.ReadClockKHR, result, [tree.uint(scope)]));

const DEBUG_PRINTF = 1;

export function debugPrintf(
  { tree, module }: Unit,
  format: string,
  args: Expression[],
): Expression {
  for (const { type, position } of args) {
    if (!isScalarOrVector(type))
      fail("bad-argument", `${typeName(type)} cannot be printed`, position);
  }
  return tree.operation(Op.ExtInst, VOID, [
    tree.verbatim(module.text(Op.ExtInstImport, "NonSemantic.DebugPrintf")),
    tree.literal(DEBUG_PRINTF),
    tree.verbatim(module.text(Op.String, format.split("\0")[0])),
    ...args,
  ]);
}

export const stageFunctions = (): Group[] => [
  [
    `110 300es OES_standard_derivatives & ${DERIVATIVES}`,
    [derivative("dFdx", Op.DPdx), derivative("dFdy", Op.DPdy), derivative("fwidth", Op.Fwidth)],
  ],
  [
    `450 ARB_derivative_control & ${DERIVATIVES}`,
    [
      derivative("dFdxFine", Op.DPdxFine),
      derivative("dFdyFine", Op.DPdyFine),
      derivative("fwidthFine", Op.FwidthFine),
      derivative("dFdxCoarse", Op.DPdxCoarse),
      derivative("dFdyCoarse", Op.DPdyCoarse),
      derivative("fwidthCoarse", Op.FwidthCoarse),
    ],
  ],
  [
    `${SAMPLE_INTERPOLATION} & fragment`,
    [
      ["interpolateAtCentroid", "S (ref S)", interpolate(Std.InterpolateAtCentroid)],
      ["interpolateAtSample", "S (ref S, int)", interpolate(Std.InterpolateAtSample)],
      ["interpolateAtOffset", "S (ref S, vec2)", interpolate(Std.InterpolateAtOffset)],
    ],
  ],
  [
    "fragment",
    [
      [
        "helperInvocationEXT",
        "bool ()",
        Op.IsHelperInvocationEXT,
        "EXT_demote_to_helper_invocation",
      ],
      [
        "beginInvocationInterlockARB",
        "void ()",
        Op.BeginInvocationInterlockEXT,
        "ARB_fragment_shader_interlock",
      ],
      [
        "endInvocationInterlockARB",
        "void ()",
        Op.EndInvocationInterlockEXT,
        "ARB_fragment_shader_interlock",
      ],
    ],
  ],
  [
    "geometry",
    [
      ["EmitVertex", "void ()", Op.EmitVertex],
      ["EndPrimitive", "void ()", Op.EndPrimitive],
      ["EmitStreamVertex", "void (const int)", Op.EmitStreamVertex, "400 ARB_gpu_shader5"],
      ["EndStreamPrimitive", "void (const int)", Op.EndStreamPrimitive, "400 ARB_gpu_shader5"],
    ],
  ],
  [
    "EXT_mesh_shader",
    [
      ["EmitMeshTasksEXT", "void (uint, uint, uint)", emitMeshTasks, "task"],
      ["SetMeshOutputsEXT", "void (uint, uint)", setMeshOutputs, "mesh"],
    ],
  ],

  [`${WORKGROUP_STAGES} tess-control`, [["barrier", "void ()", barrier]]],
  [`400 ${IMAGES}`, [memoryBarrier("memoryBarrier", ALL_MEMORY)]],
  [
    `420 ${COMPUTE}`,
    [
      memoryBarrier("memoryBarrierBuffer", BUFFERS),
      memoryBarrier("memoryBarrierImage", TEXELS),
      memoryBarrier("memoryBarrierAtomicCounter", BUFFERS),
    ],
  ],
  [
    WORKGROUP_STAGES,
    [
      memoryBarrier("memoryBarrierShared", SHARED),
      memoryBarrier("groupMemoryBarrier", ALL_MEMORY, Scope.Workgroup),
    ],
  ],
  [
    "KHR_shader_subgroup_basic",
    [
      ["subgroupBarrier", "void ()", subgroupBarrier],
      memoryBarrier("subgroupMemoryBarrier", ALL_MEMORY, Scope.Subgroup),
      memoryBarrier("subgroupMemoryBarrierBuffer", BUFFERS, Scope.Subgroup),
      memoryBarrier("subgroupMemoryBarrierImage", TEXELS, Scope.Subgroup),
    ],
  ],
  [
    `KHR_shader_subgroup_basic & ${WORKGROUP_STAGES}`,
    [memoryBarrier("subgroupMemoryBarrierShared", SHARED, Scope.Subgroup)],
  ],
  [
    "KHR_memory_scope_semantics",
    [
      [
        "controlBarrier",
        "void (const int, const int, const int, const int)",
        scopedBarrier(Op.ControlBarrier),
      ],
      ["memoryBarrier", "void (const int, const int, const int)", scopedBarrier(Op.MemoryBarrier)],
    ],
  ],

  [
    "ARB_shader_clock",
    [
      ["clock2x32ARB", "uvec2 ()", clock(Scope.Subgroup)],
      ["clockARB", "uint64_t ()", clock(Scope.Subgroup)],
    ],
  ],
  [
    "EXT_shader_realtime_clock",
    [
      ["clockRealtime2x32EXT", "uvec2 ()", clock(Scope.Device)],
      ["clockRealtimeEXT", "uint64_t ()", clock(Scope.Device)],
    ],
  ],
];
