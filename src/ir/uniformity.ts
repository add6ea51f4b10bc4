// What WGSL's uniformity analysis takes for granted, and what it demands. The WGSL checker proves
// uniformity on the typed tree and the WGSL writer on the IR, and both read this, so that the writer
// takes what the checker does and writes nothing that it refuses. Names are spelled as in WGSL.
import { lazy } from "../base/lazy.js";
import type { Stage } from "../base/stage.js";
import { StorageClass } from "../spirv/grammar/enums.generated.js";

/** Among which invocations a value is sure to be the same. A wider spread includes the narrower. */
export const enum Spread {
  /** None. */
  Invocation,
  Subgroup,
  /** Or, in the other stages, a whole draw. */
  Workgroup,
}

/**
 * Of a compute shader. No other stage has a uniform input, not even `subgroup_size`. The
 * specification leaves out `workgroup_index`, and so does Tint.
 */
const INPUT_SPREADS: Record<string, Spread | undefined> = {
  workgroup_id: Spread.Workgroup,
  num_workgroups: Spread.Workgroup,
  subgroup_size: Spread.Workgroup,
  num_subgroups: Spread.Workgroup,
  subgroup_id: Spread.Subgroup,
};

/** `builtIn` is none for an input at a location. */
export const spreadOfInput = (stage: Stage, builtIn: string | undefined): Spread =>
  (stage === "compute" && builtIn && INPUT_SPREADS[builtIn]) || Spread.Invocation;

/** When memory can change as a shader runs. A texture's handle never does, but its texels may. */
const CHANGES: Partial<Record<StorageClass, "never" | "if writable">> = {
  [StorageClass.Uniform]: "never",
  [StorageClass.PushConstant]: "never",
  [StorageClass.UniformConstant]: "never",
  [StorageClass.StorageBuffer]: "if writable",
  [StorageClass.Image]: "if writable",
};

/**
 * Whether a load is as uniform as its address. If not, it is never uniform, even from `private`.
 * A function's own variables are not asked about: the analysis follows their values.
 */
export const loadsUniformly = (storage: StorageClass, isWritable: boolean): boolean =>
  CHANGES[storage] === "never" || (CHANGES[storage] === "if writable" && !isWritable);

/** The rules that a `diagnostic` filter can turn off. */
export type FilterableRule = "derivative_uniformity" | "subgroup_uniformity";

/**
 * A built-in function that must be called in uniform control flow. The result of any other is as
 * uniform as its arguments and the memory that it reads.
 */
export interface Collective {
  /** None for a barrier, whose rule always holds. */
  readonly rule: FilterableRule | undefined;
  /** At best: it is no more uniform than the arguments. */
  readonly result: Spread;
  /** Whether its last argument must be uniform too. Of a pointer, only the address must. */
  readonly needsUniformArgument: boolean;
}

type Row = readonly [
  rule: FilterableRule | undefined,
  result: Spread,
  names: string,
  needsUniformArgument?: boolean,
];

const ROWS: readonly Row[] = [
  [undefined, Spread.Workgroup, "workgroupBarrier storageBarrier textureBarrier"],
  [undefined, Spread.Workgroup, "workgroupUniformLoad", true],
  [
    "derivative_uniformity",
    Spread.Invocation,
    `dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine
    textureSample textureSampleBias textureSampleCompare`,
  ],
  [
    "subgroup_uniformity",
    Spread.Subgroup,
    `subgroupAdd subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor
    subgroupAll subgroupAny subgroupBallot subgroupBroadcast subgroupBroadcastFirst`,
  ],
  [
    "subgroup_uniformity",
    Spread.Invocation,
    `subgroupInclusiveAdd subgroupExclusiveAdd subgroupInclusiveMul subgroupExclusiveMul
    subgroupElect subgroupShuffle quadBroadcast quadSwapX quadSwapY quadSwapDiagonal`,
  ],
  [
    "subgroup_uniformity",
    Spread.Invocation,
    "subgroupShuffleXor subgroupShuffleUp subgroupShuffleDown",
    true,
  ],
];

const collectives = lazy(() => {
  const table = new Map<string, Collective>();
  for (const [rule, result, names, needsUniformArgument = false] of ROWS)
    for (const name of names.split(/\s+/)) table.set(name, { rule, result, needsUniformArgument });
  return table;
});

export const collectiveNamed = (name: string): Collective | undefined => collectives().get(name);

/**
 * Among which invocations a call must be uniform. `hasSubgroupScope` is the language feature
 * `subgroup_uniformity`, without which a subgroup's operations need the whole workgroup too.
 */
export const scopeOf = ({ rule }: Collective, hasSubgroupScope: boolean): Spread =>
  rule === "subgroup_uniformity" && hasSubgroupScope ? Spread.Subgroup : Spread.Workgroup;
