// The built-in functions in which the invocations of a subgroup work together.
import { fail } from "../../../base/diagnostics.js";
import { GroupOperation, Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import type { ByScalar } from "../../shared/operators.js";
import { highp, opcodeOf } from "./call.js";
import type { Build, Group, Row } from "./row.js";

/** The instruction takes the scope, perhaps an operation, the arguments, and perhaps one more. */
export function inSubgroup(op: Op | ByScalar, operation?: GroupOperation, last?: number): Build {
  return ({ tree, result, args }) => {
    const operands = [tree.uint(Scope.Subgroup), ...args];
    if (operation !== undefined) operands.splice(1, 0, tree.literal(operation));
    if (last !== undefined) operands.push(tree.uint(last));
    return tree.operation(opcodeOf(op, result), result, operands);
  };
}

function inClusters(op: Op | ByScalar, operation?: GroupOperation): Build {
  return (site) => {
    const { value = 1, position } = site.args[site.args.length - 1];
    const size = Number(value);
    if (size === 0 || size & (size - 1)) {
      fail("bad-argument", "a cluster's size must be a power of two", position);
    }
    return inSubgroup(op, operation)(site);
  };
}

export const REDUCTIONS: readonly (readonly [name: string, families: string, ByScalar])[] = [
  ["Add", "A", [Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd]],
  ["Mul", "A", [Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul]],
  ["Min", "A", [Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin]],
  ["Max", "A", [Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax]],
  [
    "And",
    "ZB",
    [
      Op.Nop,
      Op.GroupNonUniformBitwiseAnd,
      Op.GroupNonUniformBitwiseAnd,
      Op.GroupNonUniformLogicalAnd,
    ],
  ],
  [
    "Or",
    "ZB",
    [Op.Nop, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr],
  ],
  [
    "Xor",
    "ZB",
    [
      Op.Nop,
      Op.GroupNonUniformBitwiseXor,
      Op.GroupNonUniformBitwiseXor,
      Op.GroupNonUniformLogicalXor,
    ],
  ],
];

function reductions(prefix: string, operation: GroupOperation): Row[] {
  const isClustered = operation === GroupOperation.ClusteredReduce;
  return REDUCTIONS.map(([name, families, op]) => [
    `subgroup${prefix}${name}`,
    [...families].map((f) => `${f} (${f}${isClustered ? ", const uint" : ""})`).join("; "),
    (isClustered ? inClusters : inSubgroup)(op, operation),
  ]);
}

const bitCount = (operation: GroupOperation): Build =>
  highp(inSubgroup(Op.GroupNonUniformBallotBitCount, operation));

export const subgroupFunctions = (): Group[] => [
  [
    "KHR_shader_subgroup_basic",
    [["subgroupElect", "bool ()", inSubgroup(Op.GroupNonUniformElect)]],
  ],
  [
    "KHR_shader_subgroup_vote",
    [
      ["subgroupAll", "bool (bool)", inSubgroup(Op.GroupNonUniformAll)],
      ["subgroupAny", "bool (bool)", inSubgroup(Op.GroupNonUniformAny)],
      ["subgroupAllEqual", "bool (T)", inSubgroup(Op.GroupNonUniformAllEqual)],
    ],
  ],
  [
    "KHR_shader_subgroup_ballot",
    [
      ["subgroupBroadcast", "T (T, uint)", inSubgroup(Op.GroupNonUniformBroadcast)],
      ["subgroupBroadcastFirst", "T (T)", inSubgroup(Op.GroupNonUniformBroadcastFirst)],
      ["subgroupBallot", "uvec4 (bool)", inSubgroup(Op.GroupNonUniformBallot)],
      ["subgroupInverseBallot", "bool (uvec4)", inSubgroup(Op.GroupNonUniformInverseBallot)],
      [
        "subgroupBallotBitExtract",
        "bool (uvec4, uint)",
        inSubgroup(Op.GroupNonUniformBallotBitExtract),
      ],
      ["subgroupBallotBitCount", "uint (uvec4)", bitCount(GroupOperation.Reduce)],
      ["subgroupBallotInclusiveBitCount", "uint (uvec4)", bitCount(GroupOperation.InclusiveScan)],
      ["subgroupBallotExclusiveBitCount", "uint (uvec4)", bitCount(GroupOperation.ExclusiveScan)],
      ["subgroupBallotFindLSB", "uint (uvec4)", inSubgroup(Op.GroupNonUniformBallotFindLSB)],
      ["subgroupBallotFindMSB", "uint (uvec4)", inSubgroup(Op.GroupNonUniformBallotFindMSB)],
    ],
  ],
  [
    "KHR_shader_subgroup_shuffle",
    [
      ["subgroupShuffle", "T (T, uint)", inSubgroup(Op.GroupNonUniformShuffle)],
      ["subgroupShuffleXor", "T (T, uint)", inSubgroup(Op.GroupNonUniformShuffleXor)],
    ],
  ],
  [
    "KHR_shader_subgroup_shuffle_relative",
    [
      ["subgroupShuffleUp", "T (T, uint)", inSubgroup(Op.GroupNonUniformShuffleUp)],
      ["subgroupShuffleDown", "T (T, uint)", inSubgroup(Op.GroupNonUniformShuffleDown)],
    ],
  ],
  [
    "KHR_shader_subgroup_rotate",
    [
      ["subgroupRotate", "T (T, uint)", inSubgroup(Op.GroupNonUniformRotateKHR)],
      [
        "subgroupClusteredRotate",
        "T (T, uint, const uint)",
        inClusters(Op.GroupNonUniformRotateKHR),
      ],
    ],
  ],
  [
    "KHR_shader_subgroup_arithmetic",
    [
      ...reductions("", GroupOperation.Reduce),
      ...reductions("Inclusive", GroupOperation.InclusiveScan),
      ...reductions("Exclusive", GroupOperation.ExclusiveScan),
    ],
  ],
  ["KHR_shader_subgroup_clustered", reductions("Clustered", GroupOperation.ClusteredReduce)],
  [
    "KHR_shader_subgroup_quad",
    [
      ["subgroupQuadBroadcast", "T (T, uint)", inSubgroup(Op.GroupNonUniformQuadBroadcast)],
      ["subgroupQuadSwapHorizontal", "T (T)", inSubgroup(Op.GroupNonUniformQuadSwap, undefined, 0)],
      ["subgroupQuadSwapVertical", "T (T)", inSubgroup(Op.GroupNonUniformQuadSwap, undefined, 1)],
      ["subgroupQuadSwapDiagonal", "T (T)", inSubgroup(Op.GroupNonUniformQuadSwap, undefined, 2)],
    ],
  ],
  ...[
    ["460", ""],
    ["ARB_shader_group_vote", "ARB"],
  ].map(([availability, suffix]): Group => [
    availability,
    [
      [`anyInvocation${suffix}`, "bool (bool)", Op.SubgroupAnyKHR],
      [`allInvocations${suffix}`, "bool (bool)", Op.SubgroupAllKHR],
      [`allInvocationsEqual${suffix}`, "bool (bool)", Op.SubgroupAllEqualKHR],
    ],
  ]),
];
