// Subgroup operations, as those of SIMD-groups and of quad-groups.

import { lazy } from "../../base/lazy.js";
import type { Position } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { castTo, withSign } from "../../ir/emit/casts.js";
import { byLanes, paddedTexel } from "../../ir/emit/lanes.js";
import { term, Term } from "../../ir/emit/term.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import { BOOL, U32, vectorOf } from "../../ir/types.js";
import { GroupOperation, Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { SUBGROUP_SIGNS } from "../text/passes/signs.js";
import { type FunctionRow, namesByOpcode } from "../text/print/functions.js";
import { MslContext } from "./context.js";

/** A star stands for the group operation. */
const rows = (): FunctionRow[] => [
  ["simd_is_first", Op.GroupNonUniformElect],
  ["simd_all", Op.GroupNonUniformAll, Op.SubgroupAllKHR],
  ["simd_any", Op.GroupNonUniformAny, Op.SubgroupAnyKHR],
  ["quad_all", Op.GroupNonUniformQuadAllKHR],
  ["quad_any", Op.GroupNonUniformQuadAnyKHR],
  ["simd_ballot", Op.GroupNonUniformBallot, Op.SubgroupBallotKHR],
  ["simd_broadcast", Op.GroupNonUniformBroadcast],
  [
    "simd_broadcast_first",
    Op.GroupNonUniformBroadcastFirst,
    Op.SubgroupFirstInvocationKHR,
    ...ALL_EQUAL,
  ],
  ["simd_shuffle", Op.GroupNonUniformShuffle, Op.SubgroupReadInvocationKHR],
  ["simd_shuffle_xor", Op.GroupNonUniformShuffleXor],
  ["simd_shuffle_up", Op.GroupNonUniformShuffleUp],
  ["simd_shuffle_down", Op.GroupNonUniformShuffleDown],
  ["simd_shuffle_rotate_down", Op.GroupNonUniformRotateKHR],
  ["quad_broadcast", Op.GroupNonUniformQuadBroadcast],
  ["quad_shuffle_xor", Op.GroupNonUniformQuadSwap],
  ["*sum", Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd],
  ["*product", Op.GroupNonUniformIMul, Op.GroupNonUniformFMul],
  ["*min", Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformFMin],
  ["*max", Op.GroupNonUniformSMax, Op.GroupNonUniformUMax, Op.GroupNonUniformFMax],
  ["*and", Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd],
  ["*or", Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr],
  ["*xor", Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor],
];

const ALL_EQUAL: readonly Opcode[] = [Op.GroupNonUniformAllEqual, Op.SubgroupAllEqualKHR];

const WITHOUT_SCOPE: readonly Opcode[] = [
  ...[Op.SubgroupAllKHR, Op.SubgroupAnyKHR, Op.SubgroupAllEqualKHR, Op.SubgroupBallotKHR],
  ...[Op.SubgroupFirstInvocationKHR, Op.SubgroupReadInvocationKHR],
  ...[Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR],
];

const functions = lazy(() => namesByOpcode(rows()));

/** By `GroupOperation`. The only clusters that are left have four invocations. */
const PREFIXES = ["simd_", "simd_prefix_inclusive_", "simd_prefix_exclusive_", "quad_"];

export function needSimdGroups(context: MslContext, position: Position): void {
  if (context.entry.stage === "vertex") context.refuse("SIMD-groups in vertex shaders", position);
  context.need(2.3, "SIMD-groups on every system", position);
}

/** Takes the operation, and a cluster's size, off the arguments. */
function reductionName(
  context: MslContext,
  pattern: string,
  args: Instruction[],
  position: Position,
): string {
  const operation: GroupOperation = numberOf(args.shift() as Instruction);
  if (operation === GroupOperation.ClusteredReduce) args.pop();
  return pattern.replace(
    "*",
    PREFIXES[operation] ?? context.refuse("partitioned subgroups", position),
  );
}

/** Metal's functions take neither bools nor 64 bits. */
function across(name: string, value: Term, lane: Instruction[]): Term {
  const { builder, type } = value;
  if (type.scalar === BOOL) return across(name, value.to(U32), lane).ne(0);
  if (type.scalar.width < 64)
    return term(builder, intrinsic(builder, name, type, [value.value, ...lane], Effect.Convergent));
  const moved = byLanes(builder, [value.value], (each) => {
    const words = term(builder, each).emit(Op.Bitcast, vectorOf(U32, 2));
    return across(name, words, lane).emit(Op.Bitcast, type.scalar).value;
  });
  return term(builder, moved);
}

/** Gives undefined for an operation that Metal lacks. */
export function lowerSimdOperation(
  context: MslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands, position } = instruction;
  const args = operands.slice(WITHOUT_SCOPE.includes(op) ? 0 : 1);
  let name = functions().get(op);
  if (!name) return undefined;
  needSimdGroups(context, position);
  if (name === "simd_ballot") {
    const words = intrinsic(
      builder,
      "as_type<uint2>(ulong(simd_ballot($0)))",
      vectorOf(U32, 2),
      args,
      Effect.Convergent,
    );
    return castTo(builder, paddedTexel(builder, words), type);
  }
  if (/_(?:is_first|all|any)$/.test(name))
    return intrinsic(builder, name, type, args, Effect.Convergent);
  if (name.includes("*")) name = reductionName(context, name, args, position);
  if (args.length > 2) context.refuse("rotation in clusters", position);

  const value = term(
    builder,
    withSign(builder, args[0], SUBGROUP_SIGNS[op] ?? args[0].type.scalar.signed),
  );
  const lane = args
    .slice(1)
    .map((each) => term(builder, each).plus(Number(op === Op.GroupNonUniformQuadSwap)).value);
  const result = across(name, value, lane);
  if (!ALL_EQUAL.includes(op)) return castTo(builder, result.value, type);
  return intrinsic(builder, "simd_all", BOOL, [value.eq(result).all().value], Effect.Convergent);
}
