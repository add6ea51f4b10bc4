// The built-in functions that belong to a stage: derivatives, emission, barriers and printing.
import { fail } from "../../../base/diagnostics.js";
import { F16, F32, F64, VOID } from "../../../ir/types.js";
import {
  MemorySemantics,
  Op,
  Scope,
  Std,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { convert } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Kind, rootVariable } from "../../shared/tree.js";
import {
  COMPUTE,
  DERIVATIVES,
  IMAGES,
  SAMPLE_INTERPOLATION,
  WORKGROUP_STAGES,
} from "../language/features.js";
import type { Unit } from "../state/unit.js";
import { build } from "./call.js";
import { givenScope, givenSemantics, widestScope } from "./memory-order.js";
import type { Build, CallSite, Group, Implementation, Row } from "./row.js";

/** Vulkan has derivatives only in single precision. */
function inSinglePrecision(tree: TreeBuilder, op: Op, value: Expression): Expression {
  const single = convert(tree, value, F32);
  return convert(tree, tree.operation(op, single.type, [single]), value.type.scalar);
}

function derivative(name: string, op: Op): Row {
  return [
    name,
    "F (F)",
    ({ unit, tree, result, args: [value] }) => {
      if (value.value !== undefined) return tree.filled(result, 0);
      if (result.scalar === F64)
        unit.tolerate("bad-argument", `${name} takes a double as a float`, value.position);
      return inSinglePrecision(tree, op, value);
    },
  ];
}

export function interpolate(implementation: Implementation): Build {
  return (site) => {
    const { tree, name, result } = site;
    const [input, ...rest] = site.args;
    if (rootVariable(input)?.storage !== StorageClass.Input) {
      fail("bad-argument", `${name} needs an input of the shader`, input.position);
    }
    // A double is flat, and so the same everywhere.
    if (result.scalar === F64) return tree.sequence([...rest, input]);
    if (result.scalar === F16) tree.module.extensions.add("SPV_AMD_gpu_shader_half_float");
    const whole = input.kind === Kind.Swizzle ? input.operands[0] : input;
    const value = build(implementation, {
      ...site,
      args: [tree.address(whole), ...rest],
      result: whole.type,
    });
    return whole === input ? value : tree.swizzle(value, input.components);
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

export function controlBarrier(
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
export function scopedBarrier(op: Op): Build {
  return (site) => {
    const { tree, args } = site;
    const scopes = args.slice(0, -2).map((scope) => givenScope(site, scope));
    const [storage, order] = args.slice(-2);
    return tree.operation(op, VOID, [...scopes, givenSemantics(site, storage, order)]);
  };
}

const DEBUG_PRINTF = 1;

export function debugPrintf(
  { tree, module }: Unit,
  format: string,
  args: Expression[],
): Expression {
  return tree.operation(Op.ExtInst, VOID, [
    tree.verbatim(module.text(Op.ExtInstImport, "NonSemantic.DebugPrintf")),
    tree.literal(DEBUG_PRINTF),
    tree.verbatim(module.text(Op.String, format)),
    ...args,
  ]);
}

export const stageFunctions = (): Group[] => [
  [
    `110 300es OES_standard_derivatives & ${DERIVATIVES}`,
    [derivative("dFdx", Op.DPdx), derivative("dFdy", Op.DPdy), derivative("fwidth", Op.Fwidth)],
  ],
  [
    `450 ARB_derivative_control KHR_compute_shader_derivatives & ${DERIVATIVES}`,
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
      ["interpolateAtCentroid", "F (ref F)", interpolate(Std.InterpolateAtCentroid)],
      ["interpolateAtSample", "F (ref F, int)", interpolate(Std.InterpolateAtSample)],
      [
        "interpolateAtOffset",
        "F (ref F, vec2); doubleN (ref doubleN, dvec2)",
        interpolate(Std.InterpolateAtOffset),
      ],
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
];
