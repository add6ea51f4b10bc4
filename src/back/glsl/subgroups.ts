// Subgroup operations.
import { lazy } from "../../base/lazy.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, converted, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import { F64, TypeKind, U32 } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { SUBGROUP_SIGNS } from "../text/passes/signs.js";
import type { GlslContext } from "./context.js";

/** The name has no "subgroup", and the extension no "KHR_shader_subgroup_". */
type Row = readonly [name: string, extension: string, ...opcodes: Op[]];

const rows = (): Row[] => [
  ["Elect", "basic", Op.GroupNonUniformElect],
  ["All", "vote", Op.GroupNonUniformAll],
  ["Any", "vote", Op.GroupNonUniformAny],
  ["AllEqual", "vote", Op.GroupNonUniformAllEqual],
  ["Broadcast", "ballot", Op.GroupNonUniformBroadcast],
  ["BroadcastFirst", "ballot", Op.GroupNonUniformBroadcastFirst],
  ["Ballot", "ballot", Op.GroupNonUniformBallot],
  ["InverseBallot", "ballot", Op.GroupNonUniformInverseBallot],
  ["BallotBitExtract", "ballot", Op.GroupNonUniformBallotBitExtract],
  ["Ballot*BitCount", "ballot", Op.GroupNonUniformBallotBitCount],
  ["BallotFindLSB", "ballot", Op.GroupNonUniformBallotFindLSB],
  ["BallotFindMSB", "ballot", Op.GroupNonUniformBallotFindMSB],
  ["Shuffle", "shuffle", Op.GroupNonUniformShuffle],
  ["ShuffleXor", "shuffle", Op.GroupNonUniformShuffleXor],
  ["ShuffleUp", "shuffle_relative", Op.GroupNonUniformShuffleUp],
  ["ShuffleDown", "shuffle_relative", Op.GroupNonUniformShuffleDown],
  ["Rotate", "rotate", Op.GroupNonUniformRotateKHR],
  ["QuadBroadcast", "quad", Op.GroupNonUniformQuadBroadcast],
  ["QuadSwap", "quad", Op.GroupNonUniformQuadSwap],
  // A star stands for the group operation.
  ["*Add", "arithmetic", Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd],
  ["*Mul", "arithmetic", Op.GroupNonUniformIMul, Op.GroupNonUniformFMul],
  ["*Min", "arithmetic", Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformFMin],
  ["*Max", "arithmetic", Op.GroupNonUniformSMax, Op.GroupNonUniformUMax, Op.GroupNonUniformFMax],
  ["*And", "arithmetic", Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd],
  ["*Or", "arithmetic", Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr],
  ["*Xor", "arithmetic", Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor],
];

const operations = lazy(
  () =>
    new Map<Opcode, Row>(
      rows().flatMap((row) => row.slice(2).map((op) => [op as Op, row] as const)),
    ),
);

/** By `GroupOperation`. */
const GROUP_OPERATIONS = ["", "Inclusive", "Exclusive", "Clustered"];
const QUAD_DIRECTIONS = ["Horizontal", "Vertical", "Diagonal"];

/** Gives undefined for any other instruction. */
export function lowerSubgroupCall(
  context: GlslContext,
  builder: Builder,
  { op, type, operands, position }: Instruction,
): Instruction | undefined {
  const row = operations().get(op);
  if (!row) return undefined;
  let [name, extension] = row;
  const args = operands.slice(1);
  if (name.includes("*")) {
    const operation =
      GROUP_OPERATIONS[numberOf(args.shift() as Instruction)] ??
      context.refuse("partitioned subgroups", position);
    name = name.replace("*", operation);
    if (operation === "Clustered") extension = "clustered";
  }
  if (op === Op.GroupNonUniformQuadSwap) {
    const direction = args.pop() as Instruction;
    if (direction.op !== Op.Constant)
      context.refuse("quad swap whose direction can be specialized", position);
    name += QUAD_DIRECTIONS[numberOf(direction)];
  }
  if (op === Op.GroupNonUniformRotateKHR && args.length > 2) name = "ClusteredRotate";
  // Before SPIR-V 1.5 the lane of a broadcast must be a constant.
  if (op === Op.GroupNonUniformBroadcast && args[1].value === undefined)
    [name, extension] = ["Shuffle", "shuffle"];
  context.need("subgroups", position, `KHR_shader_subgroup_${extension}`);

  const [value, ...counts] = args;
  if (!value) return intrinsic(builder, `subgroup${name}`, type, [], Effect.Convergent);
  const { kind, width } = value.type.scalar;
  if (width !== 0 && width !== 32 && value.type.scalar !== F64) {
    context.extensions.add(
      `EXT_shader_subgroup_extended_types_${kind === TypeKind.Float ? "float" : "int"}${width}`,
    );
  }
  const first = withSign(builder, value, SUBGROUP_SIGNS[op] ?? value.type.scalar.signed);
  const result = type === value.type ? first.type : typeWithSign(type, false);
  const call = intrinsic(
    builder,
    `subgroup${name}`,
    result,
    [first, ...counts.map((count) => converted(builder, count, U32))],
    Effect.Convergent,
  );
  return castTo(builder, call, type);
}
