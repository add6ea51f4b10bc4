// AMD's arithmetic, and its ballot, which came before subgroups.
import { TypeKind } from "../../../ir/types.js";
import { BuiltIn, Capability, GroupOperation, Op } from "../../../spirv/grammar/enums.generated.js";
import type { ByScalar } from "../../shared/operators.js";
import type { Build, Row } from "../builtins/row.js";
import { inSubgroup } from "../builtins/subgroups.js";
import { extended, type Family } from "./family.js";
import { byComponents } from "./groups.js";

const MIN_MAX = "AMD_shader_trinary_minmax";
const GCN = "AMD_gcn_shader";
const BALLOT = "AMD_shader_ballot";

/** The set has each function for floats, for unsigned integers and for signed ones, from `first` on. */
function ofThree(name: string, first: number): Row {
  const implementation: Build = (site) => {
    const { kind, signed } = site.result.scalar;
    return extended(`SPV_${MIN_MAX}`, first + (kind === TypeKind.Float ? 0 : signed ? 2 : 1))(site);
  };
  return [name, "H (H, H, H); W (W, W, W); E (E, E, E)", implementation];
}

const REDUCTIONS: readonly (readonly [name: string, uniform: ByScalar, nonUniform: ByScalar])[] = [
  [
    "add",
    [Op.GroupFAdd, Op.GroupIAdd, Op.GroupIAdd],
    [Op.GroupFAddNonUniformAMD, Op.GroupIAddNonUniformAMD, Op.GroupIAddNonUniformAMD],
  ],
  [
    "min",
    [Op.GroupFMin, Op.GroupSMin, Op.GroupUMin],
    [Op.GroupFMinNonUniformAMD, Op.GroupSMinNonUniformAMD, Op.GroupUMinNonUniformAMD],
  ],
  [
    "max",
    [Op.GroupFMax, Op.GroupSMax, Op.GroupUMax],
    [Op.GroupFMaxNonUniformAMD, Op.GroupSMaxNonUniformAMD, Op.GroupUMaxNonUniformAMD],
  ],
];

const SCANS: readonly (readonly [string, GroupOperation])[] = [
  ["", GroupOperation.Reduce],
  ["InclusiveScan", GroupOperation.InclusiveScan],
  ["ExclusiveScan", GroupOperation.ExclusiveScan],
];

const reductions = (): Row[] =>
  REDUCTIONS.flatMap(([name, uniform, nonUniform]) =>
    SCANS.flatMap(([scan, operation]): Row[] => [
      [`${name}Invocations${scan}AMD`, "A (A)", byComponents(inSubgroup(uniform, operation))],
      [
        `${name}Invocations${scan}NonUniformAMD`,
        "A (A)",
        byComponents(inSubgroup(nonUniform, operation)),
      ],
    ]),
  );

export const amd = (): Family => ({
  extensions: [["110", `${MIN_MAX} ${GCN} ${BALLOT}`]],
  functions: [
    [MIN_MAX, [ofThree("min3", 1), ofThree("max3", 4), ofThree("mid3", 7)]],
    [
      GCN,
      [
        ["cubeFaceIndexAMD", "float (vec3)", extended(`SPV_${GCN}`, 1)],
        ["cubeFaceCoordAMD", "vec2 (vec3)", extended(`SPV_${GCN}`, 2)],
        ["timeAMD", "uint64_t ()", extended(`SPV_${GCN}`, 3)],
      ],
    ],
    [
      BALLOT,
      [
        ...reductions(),
        [
          "swizzleInvocationsAMD",
          "S (S, const uvec4); W (W, const uvec4)",
          extended(`SPV_${BALLOT}`, 1),
        ],
        [
          "swizzleInvocationsMaskedAMD",
          "S (S, const uvec3); W (W, const uvec3)",
          extended(`SPV_${BALLOT}`, 2),
        ],
        ["writeInvocationAMD", "S (S, S, uint); W (W, W, uint)", extended(`SPV_${BALLOT}`, 3)],
        ["mbcntAMD", "uint (uint64_t)", extended(`SPV_${BALLOT}`, 4)],
      ],
    ],
  ],
  inputs: [[GCN, [["SIMDGroupSizeAMD", "uint", BuiltIn.SubgroupSize]]]],
  needs: [
    [MIN_MAX, /^m(in|ax|id)3$/, `SPV_${MIN_MAX}`],
    [GCN, /^(cubeFace\w+|time)AMD$/, `SPV_${GCN}`],
    [GCN, /^gl_SIMDGroupSizeAMD$/, Capability.SubgroupBallotKHR],
    [BALLOT, /(Invocations?\w*|^mbcnt)AMD$/, `SPV_${BALLOT}`],
  ],
});
