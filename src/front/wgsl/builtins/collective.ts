// The built-in functions in which invocations work together: derivatives, subgroups and quads.
import type { Opcode } from "../../../ir/opcodes.js";
import { U32 } from "../../../ir/types.js";
import { GroupOperation, Op, Scope } from "../../../spirv/grammar/enums.generated.js";
import { type ByScalar, convert } from "../../shared/operators.js";
import { type Build, checkRange, type Facts, opcodeOf, overloaded, type Row } from "./builtin.js";

export const DERIVATIVE: Facts = { stages: ["fragment"] };

const DERIVATIVES: Record<string, Opcode> = {
  dpdx: Op.DPdx,
  dpdxCoarse: Op.DPdxCoarse,
  dpdxFine: Op.DPdxFine,
  dpdy: Op.DPdy,
  dpdyCoarse: Op.DPdyCoarse,
  dpdyFine: Op.DPdyFine,
  fwidth: Op.Fwidth,
  fwidthCoarse: Op.FwidthCoarse,
  fwidthFine: Op.FwidthFine,
};

const MAX_SUBGROUP_SIZE = 128;
const QUAD_SIZE = 4;

const SUBGROUP: Facts = { stages: ["fragment", "compute"], extension: "subgroups" };

const plain =
  (op: Op): Build =>
  (tree, args, result) =>
    tree.operation(op, result, [tree.uint(Scope.Subgroup), ...args]);

const arithmetic =
  (opcodes: Op | ByScalar, kind = GroupOperation.Reduce): Build =>
  (tree, [value], result) => {
    const op = opcodeOf(opcodes, result);
    return tree.operation(op, result, [tree.uint(Scope.Subgroup), tree.literal(kind), value]);
  };

/** Reads another invocation's value. A constant that says which must be below `limit`. */
const fromLane =
  (op: Op, limit: number, needsConstant = false): Build =>
  (tree, [value, lane], result, call) => {
    if (needsConstant) checkRange(call, 1, "id", 0, limit - 1);
    const known = lane.value as number | undefined;
    if (known !== undefined && (known < 0 || known >= limit)) {
      const message = `the last argument of '${call.name}' must be from 0 to ${limit - 1}, not ${known}`;
      call.cx.evaluationError(message, call.args[1].position, call.args[1].phase);
    }
    return plain(op)(tree, [value, tree.folded(convert(tree, lane, U32))], result, call);
  };

const swap =
  (direction: number): Build =>
  (tree, [value], result, call) =>
    plain(Op.GroupNonUniformQuadSwap)(tree, [value, tree.uint(direction)], result, call);

export function collectiveRows(): Row[] {
  const add: ByScalar = [Op.GroupNonUniformFAdd, Op.GroupNonUniformIAdd, Op.GroupNonUniformIAdd];
  const multiply: ByScalar = [
    Op.GroupNonUniformFMul,
    Op.GroupNonUniformIMul,
    Op.GroupNonUniformIMul,
  ];
  const min: ByScalar = [Op.GroupNonUniformFMin, Op.GroupNonUniformSMin, Op.GroupNonUniformUMin];
  const max: ByScalar = [Op.GroupNonUniformFMax, Op.GroupNonUniformSMax, Op.GroupNonUniformUMax];
  const byId = "C (C, i32) | C (C, u32)";
  const entries: [string, string, Build][] = [
    ["subgroupAdd", "C (C)", arithmetic(add)],
    ["subgroupExclusiveAdd", "C (C)", arithmetic(add, GroupOperation.ExclusiveScan)],
    ["subgroupInclusiveAdd", "C (C)", arithmetic(add, GroupOperation.InclusiveScan)],
    ["subgroupMul", "C (C)", arithmetic(multiply)],
    ["subgroupExclusiveMul", "C (C)", arithmetic(multiply, GroupOperation.ExclusiveScan)],
    ["subgroupInclusiveMul", "C (C)", arithmetic(multiply, GroupOperation.InclusiveScan)],
    ["subgroupMin", "C (C)", arithmetic(min)],
    ["subgroupMax", "C (C)", arithmetic(max)],
    ["subgroupAnd", "I (I)", arithmetic(Op.GroupNonUniformBitwiseAnd)],
    ["subgroupOr", "I (I)", arithmetic(Op.GroupNonUniformBitwiseOr)],
    ["subgroupXor", "I (I)", arithmetic(Op.GroupNonUniformBitwiseXor)],
    ["subgroupAll", "bool (bool)", plain(Op.GroupNonUniformAll)],
    ["subgroupAny", "bool (bool)", plain(Op.GroupNonUniformAny)],
    ["subgroupBallot", "vec4u (bool)", plain(Op.GroupNonUniformBallot)],
    ["subgroupElect", "bool ()", plain(Op.GroupNonUniformElect)],
    ["subgroupBroadcastFirst", "C (C)", plain(Op.GroupNonUniformBroadcastFirst)],
    ["subgroupBroadcast", byId, fromLane(Op.GroupNonUniformBroadcast, MAX_SUBGROUP_SIZE, true)],
    ["subgroupShuffle", byId, fromLane(Op.GroupNonUniformShuffle, MAX_SUBGROUP_SIZE)],
    ["subgroupShuffleXor", "C (C, u32)", fromLane(Op.GroupNonUniformShuffleXor, MAX_SUBGROUP_SIZE)],
    ["subgroupShuffleUp", "C (C, u32)", fromLane(Op.GroupNonUniformShuffleUp, MAX_SUBGROUP_SIZE)],
    [
      "subgroupShuffleDown",
      "C (C, u32)",
      fromLane(Op.GroupNonUniformShuffleDown, MAX_SUBGROUP_SIZE),
    ],
    ["quadBroadcast", byId, fromLane(Op.GroupNonUniformQuadBroadcast, QUAD_SIZE, true)],
    ["quadSwapX", "C (C)", swap(0)],
    ["quadSwapY", "C (C)", swap(1)],
    ["quadSwapDiagonal", "C (C)", swap(2)],
  ];
  return [
    ...entries.map(([name, signatures, build]): Row => [
      name,
      overloaded(signatures, build, SUBGROUP),
    ]),
    ...Object.entries(DERIVATIVES).map(([name, op]): Row => [
      name,
      overloaded("G (G)", op, DERIVATIVE),
    ]),
  ];
}
