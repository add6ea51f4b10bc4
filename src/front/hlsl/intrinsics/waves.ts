// Waves and quads, which are Vulkan's subgroups.

import type { Opcode } from "../../../ir/opcodes.js";
import { BOOL, type Type, U32, vectorOf } from "../../../ir/types.js";
import { BuiltIn, GroupOperation, Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import { AND, type ByScalar, convert, EQUAL, opcodeFor, OR } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Call, Handler, Row } from "./call.js";
import { Domain, type Formula, formula, generic, Maths } from "./generic.js";

const inWave = (tree: TreeBuilder, op: Opcode, type: Type, ...operands: Expression[]): Expression =>
  tree.operation(op, type, [tree.uint(Scope.Subgroup), ...operands]);

const wave =
  (op: Op, constant?: number): Formula =>
  (args, type, { tree }) =>
    inWave(tree, op, type, ...args, ...(constant === undefined ? [] : [tree.uint(constant)]));

const ballot = (tree: TreeBuilder, bit: Expression): Expression =>
  inWave(tree, Op.GroupNonUniformBallot, vectorOf(U32, 4), bit);

const across =
  (ops: ByScalar, how: GroupOperation): Formula =>
  ([x], type, { tree }) =>
    inWave(tree, opcodeFor(ops, type.scalar), type, tree.literal(how), x);

const countBits =
  (how: GroupOperation): Formula =>
  ([bit], type, { tree }) =>
    inWave(tree, Op.GroupNonUniformBallotBitCount, type, tree.literal(how), ballot(tree, bit));

const builtIn =
  (which: BuiltIn): Formula =>
  (_, type, { c, name }) =>
    c.stage.input(which, type, name);

const inQuad =
  (handler: Handler): Handler =>
  (call) => {
    call.c.stage.usesQuads ||= call.c.isReachable;
    return handler(call);
  };

function checkLane({ c, name }: Call, { value }: Expression, count: number): void {
  if (Number(value) >= count)
    c.fail("bad-argument", `the lane of '${name}' must be below ${count}`);
}

const MAX_WAVE_SIZE = 128;

const readLane: Formula = ([x, lane], type, call) => {
  checkLane(call, lane, MAX_WAVE_SIZE);
  return inWave(call.tree, Op.GroupNonUniformShuffle, type, x, lane);
};

/** Before SPIR-V 1.5 the lane must be a constant, so each of the four is read. */
const quadRead: Formula = ([x, lane], type, call) => {
  const { tree } = call;
  checkLane(call, lane, 4);
  const read = (at: Expression): Expression =>
    inWave(tree, Op.GroupNonUniformQuadBroadcast, type, x, at);
  if (lane.value !== undefined) return read(tree.folded(lane));
  const m = new Maths(tree, type);
  return [1, 2, 3].reduce(
    (other, i) =>
      m.select(tree.splat(m.compare(EQUAL, lane, i), type.count), read(tree.uint(i)), other),
    read(tree.uint(0)),
  );
};

const quadVote = (operator: ByScalar): Formula =>
  formula((m, bit) =>
    [0, 1, 2].reduce(
      (all, direction) =>
        m.binary(
          operator,
          all,
          inWave(m.tree, Op.GroupNonUniformQuadSwap, BOOL, bit, m.tree.uint(direction)),
        ),
      bit,
    ),
  );

const SUM: ByScalar = [Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd];
const PRODUCT: ByScalar = [Op.GroupNonUniformFMul, Op.GroupNonUniformIMul, Op.GroupNonUniformIMul];
const REDUCTIONS: readonly (readonly [name: string, Domain, ByScalar])[] = [
  ["Sum", Domain.Number, SUM],
  ["Product", Domain.Number, PRODUCT],
  ["Min", Domain.Number, [Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin]],
  ["Max", Domain.Number, [Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax]],
  ["BitAnd", Domain.Integer, [Op.Nop, Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseAnd]],
  ["BitOr", Domain.Integer, [Op.Nop, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseOr]],
  ["BitXor", Domain.Integer, [Op.Nop, Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformBitwiseXor]],
];

const partitioned =
  (ops: ByScalar): Formula =>
  ([x, mask], type, { tree }) =>
    inWave(
      tree,
      opcodeFor(ops, type.scalar),
      type,
      tree.literal(GroupOperation.PartitionedExclusiveScanEXT),
      x,
      mask,
    );

const rows = (): Row[] => [
  ["WaveGetLaneCount", generic(Domain.Any, "uint ()", builtIn(BuiltIn.SubgroupSize))],
  ["WaveGetLaneIndex", generic(Domain.Any, "uint ()", builtIn(BuiltIn.SubgroupLocalInvocationId))],
  ["GetGroupWaveIndex", generic(Domain.Any, "uint ()", builtIn(BuiltIn.SubgroupId))],
  ["GetGroupWaveCount", generic(Domain.Any, "uint ()", builtIn(BuiltIn.NumSubgroups))],
  ["WaveIsFirstLane", generic(Domain.Any, "bool ()", wave(Op.GroupNonUniformElect))],
  ["WaveActiveAnyTrue", generic(Domain.Any, "bool (bool)", wave(Op.GroupNonUniformAny))],
  ["WaveActiveAllTrue", generic(Domain.Any, "bool (bool)", wave(Op.GroupNonUniformAll))],
  ["WaveActiveBallot", generic(Domain.Any, "uint4 (bool)", wave(Op.GroupNonUniformBallot))],
  [
    "WaveActiveAllEqual",
    generic(
      Domain.Any,
      "boolT (T)",
      formula((m, x) =>
        m.byLanes([x], (lane) => inWave(m.tree, Op.GroupNonUniformAllEqual, BOOL, lane)),
      ),
    ),
  ],
  ["WaveActiveCountBits", generic(Domain.Any, "uint (bool)", countBits(GroupOperation.Reduce))],
  [
    "WavePrefixCountBits",
    generic(Domain.Any, "uint (bool)", countBits(GroupOperation.ExclusiveScan)),
  ],
  ...REDUCTIONS.flatMap(([name, domain, ops]): Row[] => [
    [`WaveActive${name}`, generic(domain, "T (T)", across(ops, GroupOperation.Reduce))],
    [`WaveMultiPrefix${name}`, generic(domain, "T (T, uint4)", partitioned(ops))],
  ]),
  ["WavePrefixSum", generic(Domain.Number, "T (T)", across(SUM, GroupOperation.ExclusiveScan))],
  [
    "WavePrefixProduct",
    generic(Domain.Number, "T (T)", across(PRODUCT, GroupOperation.ExclusiveScan)),
  ],
  [
    "WaveMultiPrefixCountBits",
    generic(Domain.Any, "uint (bool, uint4)", ([bit, mask], type, call) =>
      partitioned(SUM)([convert(call.tree, bit, U32), mask], type, call),
    ),
  ],
  ["WaveMatch", generic(Domain.Any, "uint4 (T)", Op.GroupNonUniformPartitionEXT)],
  ["WaveReadLaneFirst", generic(Domain.Any, "T (T)", wave(Op.GroupNonUniformBroadcastFirst))],
  ["WaveReadLaneAt", generic(Domain.Any, "T (T, uint)", readLane)],
  ["QuadReadLaneAt", inQuad(generic(Domain.Any, "T (T, uint)", quadRead))],
  ["QuadReadAcrossX", inQuad(generic(Domain.Any, "T (T)", wave(Op.GroupNonUniformQuadSwap, 0)))],
  ["QuadReadAcrossY", inQuad(generic(Domain.Any, "T (T)", wave(Op.GroupNonUniformQuadSwap, 1)))],
  [
    "QuadReadAcrossDiagonal",
    inQuad(generic(Domain.Any, "T (T)", wave(Op.GroupNonUniformQuadSwap, 2))),
  ],
  ["QuadAny", inQuad(generic(Domain.Any, "bool (bool)", quadVote(OR)))],
  ["QuadAll", inQuad(generic(Domain.Any, "bool (bool)", quadVote(AND)))],
];

export const waveRows = (): Row[] =>
  rows().map(([name, handler]) => [
    name,
    (call) => {
      call.c.stage.usesWaves ||= call.c.isReachable && !name.startsWith("Quad");
      return handler(call);
    },
  ]);
