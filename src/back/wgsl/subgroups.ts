// Subgroup operations, under the extension `subgroups`.
import { lazy } from "../../base/lazy.js";
import type { Builder } from "../../ir/builder.js";
import { castTo, withSign } from "../../ir/emit/casts.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect } from "../../ir/traits.js";
import { BOOL, type Type, TypeKind, U32, withScalar } from "../../ir/types.js";
import { GroupOperation, Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { SUBGROUP_SIGNS } from "../text/passes/signs.js";
import { type FunctionRow, namesByOpcode } from "../text/print/functions.js";
import type { WgslContext } from "./context.js";

/** A star stands for the group operation. */
const rows = (): FunctionRow[] => [
  ["subgroupElect", Op.GroupNonUniformElect],
  ["subgroupAll", Op.GroupNonUniformAll],
  ["subgroupAny", Op.GroupNonUniformAny],
  ["subgroupBallot", Op.GroupNonUniformBallot],
  ["subgroupBroadcast", Op.GroupNonUniformBroadcast],
  ["subgroupBroadcastFirst", Op.GroupNonUniformBroadcastFirst, Op.GroupNonUniformAllEqual],
  ["subgroupShuffle", Op.GroupNonUniformShuffle],
  ["subgroupShuffleXor", Op.GroupNonUniformShuffleXor],
  ["subgroupShuffleUp", Op.GroupNonUniformShuffleUp],
  ["subgroupShuffleDown", Op.GroupNonUniformShuffleDown],
  ["quadBroadcast", Op.GroupNonUniformQuadBroadcast],
  ["quadSwap", Op.GroupNonUniformQuadSwap],
  ["subgroup*Add", Op.GroupNonUniformIAdd, Op.GroupNonUniformFAdd],
  ["subgroup*Mul", Op.GroupNonUniformIMul, Op.GroupNonUniformFMul],
  ["subgroup*Min", Op.GroupNonUniformSMin, Op.GroupNonUniformUMin, Op.GroupNonUniformFMin],
  ["subgroup*Max", Op.GroupNonUniformSMax, Op.GroupNonUniformUMax, Op.GroupNonUniformFMax],
  ["subgroup*And", Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformLogicalAnd],
  ["subgroup*Or", Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformLogicalOr],
  ["subgroup*Xor", Op.GroupNonUniformBitwiseXor, Op.GroupNonUniformLogicalXor],
];

const functions = lazy(() => namesByOpcode(rows()));

const VOTES: readonly Opcode[] = [
  Op.GroupNonUniformElect,
  Op.GroupNonUniformAll,
  Op.GroupNonUniformAny,
  Op.GroupNonUniformBallot,
];
const QUAD_DIRECTIONS = ["X", "Y", "Diagonal"];

/** By `GroupOperation`. */
const SCANS = ["", "Inclusive", "Exclusive"];

/** WGSL has no clusters, and scans only for sums and products. */
function reductionName(pattern: string, operation: GroupOperation): string | undefined {
  const last = /Add|Mul/.test(pattern) ? GroupOperation.ExclusiveScan : GroupOperation.Reduce;
  return operation <= last ? pattern.replace("*", SCANS[operation]) : undefined;
}

/** WGSL reads from a quad only at a constant id, so this reads all four and chooses. */
function chooseInQuad(
  builder: Builder,
  id: Instruction,
  read: (id: Instruction) => Instruction,
): Instruction {
  let chosen = read(builder.module.uint(0));
  for (let i = 1; i < 4; i++) {
    const other = builder.module.uint(i);
    const isOther = builder.emit(Op.IEqual, BOOL, [id, other]);
    chosen = builder.emit(Op.Select, chosen.type, [isOther, read(other), chosen]);
  }
  return chosen;
}

/** Gives undefined for an operation that WGSL lacks. */
export function lowerSubgroupOperation(
  context: WgslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { module } = builder;
  const { op, type } = instruction;

  const args = instruction.operands.slice(1);
  let name = functions().get(op);
  if (name?.includes("*")) name = reductionName(name, numberOf(args.shift() as Instruction));
  if (!name) return undefined;
  context.enables.add("subgroups");
  const call = (callee: string, result: Type, operands: Instruction[]): Instruction =>
    intrinsic(builder, callee, result, operands, Effect.Convergent);
  const takesBool = VOTES.includes(op);
  if (takesBool) return call(name, type, args);

  if (op === Op.GroupNonUniformQuadSwap)
    name += QUAD_DIRECTIONS[numberOf(args.pop() as Instruction)];
  if (args[1])
    args[1] =
      args[1].op === Op.Constant
        ? module.uint(numberOf(args[1]))
        : withSign(builder, args[1], false);
  if (name === "subgroupBroadcast" && args[1].op !== Op.Constant) name = "subgroupShuffle";
  // The other operations take only numbers.
  const isBool = args[0].type.scalar === BOOL;
  const words = withScalar(args[0].type, U32);
  if (isBool)
    args[0] = builder.emit(Op.Select, words, [
      args[0],
      module.filled(words, 1),
      module.filled(words, 0),
    ]);
  args[0] = withSign(builder, args[0], SUBGROUP_SIGNS[op] ?? args[0].type.scalar.signed);
  const result =
    op === Op.GroupNonUniformQuadBroadcast && args[1].op !== Op.Constant
      ? chooseInQuad(builder, args[1], (id) => call(name, args[0].type, [args[0], id]))
      : call(name, args[0].type, args);

  if (op === Op.GroupNonUniformAllEqual) {
    const compare = result.type.scalar.kind === TypeKind.Float ? Op.FOrdEqual : Op.IEqual;
    const lanes = builder.emit(compare, withScalar(words, BOOL), [args[0], result]);
    return call("subgroupAll", BOOL, [
      words.count === 1 ? lanes : builder.emit(Op.All, BOOL, [lanes]),
    ]);
  }
  return isBool
    ? builder.emit(Op.INotEqual, type, [result, module.filled(words, 0)])
    : castTo(builder, result, type);
}
