// Subgroup operations, under the extension `subgroups`.
import { lazy } from "../../base/lazy.js";
import type { Builder } from "../../ir/builder.js";
import { Effect } from "../../ir/effects.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { BOOL, TypeKind, U32, withScalar } from "../../ir/types.js";
import { castTo, withSign } from "../../lower/signs.js";
import { GroupOperation, Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../shared/intrinsics.js";
import type { Context } from "./context.js";

interface Rule {
  readonly name: string;
  /** Whether a group operation comes before the value. */
  readonly reduces?: boolean;
  readonly signed?: boolean;
}

const rules = lazy((): Partial<Record<Opcode, Rule>> => ({
  [Op.GroupNonUniformElect]: { name: "subgroupElect" },
  [Op.GroupNonUniformAll]: { name: "subgroupAll" },
  [Op.GroupNonUniformAny]: { name: "subgroupAny" },
  [Op.GroupNonUniformBallot]: { name: "subgroupBallot" },
  [Op.GroupNonUniformBroadcast]: { name: "subgroupBroadcast" },
  [Op.GroupNonUniformBroadcastFirst]: { name: "subgroupBroadcastFirst" },
  [Op.GroupNonUniformAllEqual]: { name: "subgroupBroadcastFirst" },
  [Op.GroupNonUniformShuffle]: { name: "subgroupShuffle" },
  [Op.GroupNonUniformShuffleXor]: { name: "subgroupShuffleXor" },
  [Op.GroupNonUniformShuffleUp]: { name: "subgroupShuffleUp" },
  [Op.GroupNonUniformShuffleDown]: { name: "subgroupShuffleDown" },
  [Op.GroupNonUniformQuadBroadcast]: { name: "quadBroadcast" },
  [Op.GroupNonUniformQuadSwap]: { name: "quadSwap" },
  [Op.GroupNonUniformIAdd]: { name: "Add", reduces: true },
  [Op.GroupNonUniformFAdd]: { name: "Add", reduces: true },
  [Op.GroupNonUniformIMul]: { name: "Mul", reduces: true },
  [Op.GroupNonUniformFMul]: { name: "Mul", reduces: true },
  [Op.GroupNonUniformSMin]: { name: "Min", reduces: true, signed: true },
  [Op.GroupNonUniformUMin]: { name: "Min", reduces: true, signed: false },
  [Op.GroupNonUniformFMin]: { name: "Min", reduces: true },
  [Op.GroupNonUniformSMax]: { name: "Max", reduces: true, signed: true },
  [Op.GroupNonUniformUMax]: { name: "Max", reduces: true, signed: false },
  [Op.GroupNonUniformFMax]: { name: "Max", reduces: true },
  [Op.GroupNonUniformBitwiseAnd]: { name: "And", reduces: true },
  [Op.GroupNonUniformBitwiseOr]: { name: "Or", reduces: true },
  [Op.GroupNonUniformBitwiseXor]: { name: "Xor", reduces: true },
  [Op.GroupNonUniformLogicalAnd]: { name: "And", reduces: true },
  [Op.GroupNonUniformLogicalOr]: { name: "Or", reduces: true },
  [Op.GroupNonUniformLogicalXor]: { name: "Xor", reduces: true },
}));

const QUAD_DIRECTIONS = ["X", "Y", "Diagonal"];

function reductionName({ name }: Rule, operation: GroupOperation): string | undefined {
  if (operation === GroupOperation.Reduce) return `subgroup${name}`;
  if (operation > GroupOperation.ExclusiveScan || (name !== "Add" && name !== "Mul"))
    return undefined;
  return `subgroup${operation === GroupOperation.InclusiveScan ? "Inclusive" : "Exclusive"}${name}`;
}

/** Gives undefined for an operation that WGSL lacks. */
export function lowerSubgroupOperation(
  context: Context,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { module } = builder;
  const { op, type } = instruction;
  const rule = rules()[op];
  const args = instruction.operands.slice(1);
  let name = rule?.reduces
    ? reductionName(rule, numberOf(args.shift() as Instruction))
    : rule?.name;
  if (!rule || !name) return undefined;
  context.enables.add("subgroups");
  const call = (
    callee: string,
    result: Instruction["type"],
    operands: Instruction[],
  ): Instruction => intrinsic(builder, callee, result, operands, Effect.Convergent);
  const takesBool = op <= Op.GroupNonUniformAny || op === Op.GroupNonUniformBallot;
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
  if (rule.signed !== undefined) args[0] = withSign(builder, args[0], rule.signed);
  const result = call(name, args[0].type, args);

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
