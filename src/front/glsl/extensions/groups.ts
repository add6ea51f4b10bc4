// The extensions of subgroups and workgroups that WebGPU has nothing like.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { U32, U64, vectorOf } from "../../../ir/types.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  GroupOperation,
  Op,
} from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, Variable } from "../../shared/tree.js";
import { build, highp } from "../builtins/call.js";
import type { Build, Implementation, Row } from "../builtins/row.js";
import { inSubgroup, REDUCTIONS } from "../builtins/subgroups.js";
import { masks } from "../builtins/variable-table.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { DERIVATIVE_GROUPS, WORKGROUP_STAGES } from "../language/features.js";
import type { ModeRow } from "../state/stage-layout.js";
import type { Unit } from "../state/unit.js";
import { Meaning } from "../syntax/binding.js";
import { Mark, qualifierWord } from "../syntax/qualifier-words.js";
import { Arguments } from "./arguments.js";
import { annotated, asksFor, type Family } from "./family.js";

const PARTITIONED = "NV_shader_subgroup_partitioned";
const KHR_DERIVATIVES = "KHR_compute_shader_derivatives";
const NV_DERIVATIVES = "NV_compute_shader_derivatives";
const QUADS = "EXT_shader_quad_control";
const BALLOT = "ARB_shader_ballot";
const UNIFORM = "EXT_subgroupuniform_qualifier";
const SM_BUILT_INS = "NV_shader_sm_builtins";

const SCANS: readonly (readonly [string, GroupOperation])[] = [
  ["", GroupOperation.PartitionedReduceEXT],
  ["Inclusive", GroupOperation.PartitionedInclusiveScanEXT],
  ["Exclusive", GroupOperation.PartitionedExclusiveScanEXT],
];

const partitioned = (): Row[] =>
  SCANS.flatMap(([scan, operation]) =>
    REDUCTIONS.map(([name, families, op]): Row => [
      `subgroupPartitioned${scan}${name}NV`,
      [...families].map((f) => `${f} (${f}, uvec4)`).join("; "),
      inSubgroup(op, operation),
    ]),
  );

/** ARB_shader_ballot has 64 bits where SPIR-V has four words. */
const ballotAsUint64 = (tree: TreeBuilder, ballot: Expression): Expression =>
  tree.operation(Op.Bitcast, U64, [tree.slice(ballot, 0, 2)]);

const ballotArb: Build = ({ tree, args }) =>
  ballotAsUint64(tree, tree.operation(Op.SubgroupBallotKHR, vectorOf(U32, 4), args));

/** For the instructions that take only scalars. */
export function byComponents(implementation: Implementation): Build {
  return (site) => {
    const { tree, result, args } = site;
    if (result.count === 1) return build(implementation, site);
    return tree.bindAll(args, ([value, ...rest]) =>
      tree.mapParts(value, result, (part, type) =>
        build(implementation, { ...site, args: [part, ...rest], result: type }),
      ),
    );
  };
}

/** An axis with an id can still be specialized to fit, so it counts as if it did. */
function checkDerivativeGroup({ stageLayout: layout, language }: Unit, position: Position): void {
  const group = layout.choice("group");
  if (!group && language.allows(DERIVATIVE_GROUPS))
    fail("bad-layout", "a derivative group is declared with 'layout(...) in;'", position);
  if (!group) return;
  const [x, y, z] = [..."xyz"].map((axis) =>
    layout.has(`local_size_${axis}_id`) ? 4 : (layout.value(`local_size_${axis}`) ?? 1),
  );
  const isQuads = group.name.includes("quads");
  if (isQuads ? x % 2 === 0 && y % 2 === 0 : (x * y * z) % 4 === 0) return;
  const need = isQuads ? "an even width and height" : "a size that is a multiple of 4";
  fail("bad-layout", `these derivatives need a workgroup with ${need}`, group.position);
}

export const groups = (): Family => ({
  extensions: [
    [
      NOT_WEBGL,
      `${PARTITIONED} ${NV_DERIVATIVES} ${KHR_DERIVATIVES} ${QUADS} ${UNIFORM} ${SM_BUILT_INS}`,
    ],
    ["110", BALLOT],
  ],
  implications: [
    [/^NV_shader_subgroup_partitioned$/, "KHR_shader_subgroup_basic"],
    [/^NV_compute_shader_derivatives$/, KHR_DERIVATIVES],
    [/^ARB_shader_ballot$/, "ARB_gpu_shader_int64"],
  ],
  qualifiers: [qualifierWord("subgroupuniformEXT", UNIFORM, { mark: Mark.SubgroupUniform })],
  layouts: [
    [QUADS, "quad_derivatives full_quads"],
    [KHR_DERIVATIVES, "derivative_group_quadskhr derivative_group_linearkhr"],
    [NV_DERIVATIVES, "derivative_group_quadsnv derivative_group_linearnv"],
  ],
  inputModes: [
    ["quad_derivatives", "fragment", ExecutionMode.QuadDerivativesKHR],
    ["full_quads", "fragment", ExecutionMode.RequireFullQuadsKHR],
    ...["khr", "nv"].flatMap((suffix): ModeRow[] => [
      [
        `derivative_group_quads${suffix}`,
        WORKGROUP_STAGES,
        ExecutionMode.DerivativeGroupQuadsKHR,
        "group",
      ],
      [
        `derivative_group_linear${suffix}`,
        WORKGROUP_STAGES,
        ExecutionMode.DerivativeGroupLinearKHR,
        "group",
      ],
    ]),
  ],
  inputs: [
    [
      BALLOT,
      [
        ["SubGroupSizeARB", "uint", BuiltIn.SubgroupSize],
        ["SubGroupInvocationARB", "uint", BuiltIn.SubgroupLocalInvocationId],
        ...masks("SubGroup*MaskARB", "", ballotAsUint64),
      ],
    ],

    [
      SM_BUILT_INS,
      [
        ["WarpsPerSMNV", "uint", BuiltIn.WarpsPerSMNV],
        ["SMCountNV", "uint", BuiltIn.SMCountNV],
        ["WarpIDNV", "uint", BuiltIn.WarpIDNV],
        ["SMIDNV", "uint", BuiltIn.SMIDNV],
      ],
    ],
  ],
  functions: [
    [
      QUADS,
      [
        ["subgroupQuadAll", "bool (bool)", Op.GroupNonUniformQuadAllKHR],
        ["subgroupQuadAny", "bool (bool)", Op.GroupNonUniformQuadAnyKHR],
      ],
    ],
    [
      BALLOT,
      [
        ["ballotARB", "uint64_t (bool)", ballotArb],
        [
          "readInvocationARB",
          "S (S, uint); W (W, uint)",
          byComponents(Op.SubgroupReadInvocationKHR),
        ],
        ["readFirstInvocationARB", "S (S); W (W)", byComponents(Op.SubgroupFirstInvocationKHR)],
      ],
    ],

    [
      PARTITIONED,
      [
        ["subgroupPartitionNV", "uvec4 (T)", highp(Op.GroupNonUniformPartitionEXT)],
        ...partitioned(),
      ],
    ],
  ],
  needs: [
    [BALLOT, /^gl_SubGroup\w+ARB$/, Capability.SubgroupBallotKHR],
    [PARTITIONED, /^subgroupPartition/, `SPV_${PARTITIONED}`],
    [NV_DERIVATIVES, /^derivative_group_\w+nv$/i, `SPV_${NV_DERIVATIVES}`],
  ],

  start(unit) {
    // The layout can follow the functions that take derivatives.
    if (asksFor(unit, KHR_DERIVATIVES) || asksFor(unit, NV_DERIVATIVES))
      unit.language.setExtension(
        DERIVATIVE_GROUPS,
        unit.cursor.mentions(/^derivative_group_(quads|linear)(khr|nv)$/i),
      );
  },

  finish: (unit, entry) => checkDerivativeGroup(unit, (entry ?? unit.cursor).position),

  qualify(_, target, { marks }) {
    if (marks & Mark.SubgroupUniform && target instanceof Variable)
      decorate(target, Decoration.Uniform);
  },

  primary(unit) {
    const { cursor, tree } = unit;
    if (unit.meaning() !== Meaning.Qualifier || cursor.text !== "subgroupuniformEXT")
      return undefined;
    const args = new Arguments(unit, cursor.text, cursor.advance());
    args.expect(1);
    return annotated(tree, args.value(0), [{ decoration: Decoration.Uniform, operands: [] }]);
  },
});
