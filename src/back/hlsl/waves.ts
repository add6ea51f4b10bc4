// Subgroup operations, as wave operations. What works on a ballot's bits is arithmetic by now.

import { lazy } from "../../base/lazy.js";
import { Builder } from "../../ir/builder.js";
import { converted, typeWithSign, withSign } from "../../ir/emit/casts.js";
import { Term, term, terms } from "../../ir/emit/term.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import { BOOL, Type, TypeKind, U32, vectorOf, withScalar } from "../../ir/types.js";
import { fitScalar } from "../../ir/values.js";
import { GroupOperation, Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { fixedValue } from "../text/passes/fixed-specializations.js";
import { SUBGROUP_SIGNS } from "../text/passes/signs.js";
import { HlslContext } from "./context.js";

/** They take the operands that follow the scope. */
const CALLS: Partial<Record<Opcode, string>> = {
  [Op.GroupNonUniformElect]: "WaveIsFirstLane",
  [Op.GroupNonUniformAll]: "WaveActiveAllTrue",
  [Op.GroupNonUniformAny]: "WaveActiveAnyTrue",
  [Op.GroupNonUniformBallot]: "WaveActiveBallot",
  [Op.GroupNonUniformBroadcast]: "WaveReadLaneAt",
  [Op.GroupNonUniformShuffle]: "WaveReadLaneAt",
  [Op.GroupNonUniformBroadcastFirst]: "WaveReadLaneFirst",
  [Op.GroupNonUniformQuadBroadcast]: "QuadReadLaneAt",
  [Op.GroupNonUniformQuadAllKHR]: "QuadAll",
  [Op.GroupNonUniformQuadAnyKHR]: "QuadAny",
};

/** The older opcodes, which have no scope. */
const UNSCOPED: Partial<Record<Opcode, Op>> = {
  [Op.SubgroupAllKHR]: Op.GroupNonUniformAll,
  [Op.SubgroupAnyKHR]: Op.GroupNonUniformAny,
  [Op.SubgroupAllEqualKHR]: Op.GroupNonUniformAllEqual,
  [Op.SubgroupBallotKHR]: Op.GroupNonUniformBallot,
  [Op.SubgroupFirstInvocationKHR]: Op.GroupNonUniformBroadcastFirst,
  [Op.SubgroupReadInvocationKHR]: Op.GroupNonUniformBroadcast,
  [Op.GroupNonUniformQuadAllKHR]: Op.GroupNonUniformQuadAllKHR,
  [Op.GroupNonUniformQuadAnyKHR]: Op.GroupNonUniformQuadAnyKHR,
};

/** What each reduction is called, how it joins two values, and the value that changes nothing. */
const reductions = lazy(
  (): Partial<Record<Opcode, readonly [string, (a: Term, b: Term) => Term, number]>> => {
    const sum = ["Sum", (a: Term, b: Term) => a.plus(b), 0] as const;
    const product = ["Product", (a: Term, b: Term) => a.times(b), 1] as const;
    const min = ["Min", (a: Term, b: Term) => a.min(b), Infinity] as const;
    const max = ["Max", (a: Term, b: Term) => a.max(b), -Infinity] as const;
    const and = ["BitAnd", (a: Term, b: Term) => a.and(b), -1] as const;
    const or = ["BitOr", (a: Term, b: Term) => a.or(b), 0] as const;
    const xor = ["BitXor", (a: Term, b: Term) => a.xor(b), 0] as const;
    return {
      [Op.GroupNonUniformIAdd]: sum,
      [Op.GroupNonUniformFAdd]: sum,
      [Op.GroupNonUniformIMul]: product,
      [Op.GroupNonUniformFMul]: product,
      [Op.GroupNonUniformSMin]: min,
      [Op.GroupNonUniformUMin]: min,
      [Op.GroupNonUniformFMin]: min,
      [Op.GroupNonUniformSMax]: max,
      [Op.GroupNonUniformUMax]: max,
      [Op.GroupNonUniformFMax]: max,
      [Op.GroupNonUniformBitwiseAnd]: and,
      [Op.GroupNonUniformLogicalAnd]: and,
      [Op.GroupNonUniformBitwiseOr]: or,
      [Op.GroupNonUniformLogicalOr]: or,
      [Op.GroupNonUniformBitwiseXor]: xor,
      [Op.GroupNonUniformLogicalXor]: xor,
    };
  },
);

const QUAD_DIRECTIONS = ["X", "Y", "Diagonal"];

const wave = (builder: Builder, name: string, type: Type, ...args: Term[]): Term =>
  term(
    builder,
    intrinsic(
      builder,
      name,
      type,
      args.map(({ value }) => value),
      Effect.Convergent,
    ),
  );

const ownLane = (builder: Builder): Term =>
  term(builder, intrinsic(builder, "WaveGetLaneIndex", U32, []));
const laneCount = (builder: Builder): Term =>
  term(builder, intrinsic(builder, "WaveGetLaneCount", U32, []));

/** An infinity stands for an integer's greatest or least value. */
function filledWith({ builder, type }: Term, number: number): Instruction {
  const { kind, width, signed } = type.scalar;
  if (kind === TypeKind.Float || Number.isFinite(number))
    return builder.module.filled(type, number);
  const least = signed ? -(1n << BigInt(width - 1)) : 0n;
  const end = fitScalar(number < 0 ? least : least - 1n, type.scalar);
  return builder.module.constant(type, type.count > 1 ? Array(type.count).fill(end) : end);
}

/** For the scans and clusters that Direct3D lacks: every lane reads every other, and keeps some. */
function byReading(
  x: Term,
  join: (a: Term, b: Term) => Term,
  neutral: number,
  counts: (lane: Term) => Term,
): Term {
  const { builder } = x;
  const { module } = builder;
  const total = builder.variable("total", x.type, filledWith(x, neutral));
  const active = wave(
    builder,
    "WaveActiveBallot",
    vectorOf(U32, 4),
    term(builder, module.constant(BOOL, true)),
  ).named("active");
  const counter = builder.variable("lane", U32, module.uint(0));
  const current = (): Term => term(builder, builder.load(counter));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    builder.breakUnless(current().lt(laneCount(builder)).value, loop);
    const other = wave(builder, "WaveReadLaneAt", x.type, x, current()).named("other");
    const word = active.emit(Op.VectorExtractDynamic, U32, current().shr(5));
    const isCounted = word.shr(current().and(31)).and(1).ne(0).and(counts(current()));
    const before = term(builder, builder.load(total));
    builder.store(total, join(before, other).where(isCounted, before).value);
  });
  builder.within(loop.blocks[1], () => builder.store(counter, current().plus(1).value));
  return term(builder, builder.load(total));
}

function reduce(
  context: HlslContext,
  builder: Builder,
  { op, type, operands, position }: Instruction,
): Term | undefined {
  const reduction = reductions()[op];
  if (!reduction) return undefined;
  const [name, join, neutral] = reduction;
  const [, operation, value, clusterSize] = operands;
  const isOnBits = name.startsWith("Bit");
  const given = term(
    builder,
    withSign(builder, value, !isOnBits && (SUBGROUP_SIGNS[op] ?? value.type.scalar.signed)),
  );
  const x = type.scalar === BOOL ? given.to(U32) : given;
  const kind = numberOf(operation) as GroupOperation;
  const earlier = (): Term =>
    name === "Sum" || name === "Product"
      ? wave(builder, `WavePrefix${name}`, x.type, x)
      : byReading(x, join, neutral, (lane) => lane.lt(ownLane(builder)));
  let result: Term;
  if (kind === GroupOperation.Reduce) result = wave(builder, `WaveActive${name}`, x.type, x);
  else if (kind === GroupOperation.ExclusiveScan) result = earlier();
  else if (kind === GroupOperation.InclusiveScan) result = join(earlier(), x);
  else if (kind !== GroupOperation.ClusteredReduce)
    context.refuse("partitioned subgroups", position);
  else
    result = byReading(x, join, neutral, (lane) =>
      lane.xor(ownLane(builder)).lt(converted(builder, clusterSize, U32)),
    );
  return type.scalar === BOOL ? result.ne(0) : result.as(type.scalar);
}

/** The lane that a relative shuffle reads. */
function sourceLane(op: Opcode, [step, clusterSize]: Term[]): Term | undefined {
  const own = ownLane(step.builder);
  if (op === Op.GroupNonUniformShuffleXor) return own.xor(step);
  if (op === Op.GroupNonUniformShuffleUp) return own.minus(step);
  if (op === Op.GroupNonUniformShuffleDown) return own.plus(step);
  if (op !== Op.GroupNonUniformRotateKHR) return undefined;
  const mask = (clusterSize ?? laneCount(step.builder)).minus(1);
  return own.plus(step).and(mask).or(own.and(mask.not()));
}

/** Gives undefined for an operation that Direct3D lacks. */
export function lowerWaveOperation(
  context: HlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { type, operands, position } = instruction;
  context.need(60, "subgroup operations", position);
  if (has(instruction.op, OpTrait.Reduction)) return reduce(context, builder, instruction)?.value;
  const op = UNSCOPED[instruction.op] ?? instruction.op;
  const [x, ...rest] = terms(builder, operands.slice(UNSCOPED[instruction.op] ? 0 : 1));
  const indices = rest.map((index) => index.to(U32));
  const name = CALLS[op];
  if (name) {
    const given = op === Op.GroupNonUniformBallot ? typeWithSign(type, false) : type;
    return wave(builder, name, given, ...(x ? [x, ...indices] : [])).as(type.scalar).value;
  }
  if (op === Op.GroupNonUniformAllEqual)
    return wave(builder, "WaveActiveAllEqual", withScalar(x.type, BOOL), x).all().value;
  if (op === Op.GroupNonUniformQuadSwap) {
    const direction = numberOf(fixedValue(context, rest[0].value, "a quad's direction"));
    return wave(builder, `QuadReadAcross${QUAD_DIRECTIONS[direction]}`, type, x).value;
  }
  const lane = indices.length > 0 && sourceLane(op, indices);
  return lane ? wave(builder, "WaveReadLaneAt", type, x, lane).value : undefined;
}
