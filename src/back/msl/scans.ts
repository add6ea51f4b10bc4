// Metal scans only sums and products, and has only clusters of four. Any other scan or cluster
// becomes a loop, in which each invocation reads the others in turn.

import { Builder } from "../../ir/builder.js";
import { castTo, withSign } from "../../ir/emit/casts.js";
import { keepingNames } from "../../ir/emit/names.js";
import { term, Term } from "../../ir/emit/term.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { BOOL, Type, TypeKind, U32, vectorOf } from "../../ir/types.js";
import { sharedInput } from "../../ir/varyings.js";
import { rewriteModule } from "../../ir/walk.js";
import { BuiltIn, GroupOperation, Op, Std } from "../../spirv/grammar/enums.generated.js";
import { SUBGROUP_SIGNS } from "../text/passes/signs.js";
import { MslContext } from "./context.js";
import { rangeOfType } from "./ranges.js";

const QUAD_SIZE = 4;

/** How two values combine, and the value that changes nothing. */
type Combination = readonly [op: Opcode, identity: (type: Type) => number];

const least = (type: Type): number =>
  type.scalar.kind === TypeKind.Float ? -Infinity : rangeOfType(type)[0];
const most = (type: Type): number =>
  type.scalar.kind === TypeKind.Float ? Infinity : rangeOfType(type)[1];

const COMBINATIONS: Partial<Record<Opcode, Combination>> = {
  [Op.GroupNonUniformIAdd]: [Op.IAdd, () => 0],
  [Op.GroupNonUniformFAdd]: [Op.FAdd, () => 0],
  [Op.GroupNonUniformIMul]: [Op.IMul, () => 1],
  [Op.GroupNonUniformFMul]: [Op.FMul, () => 1],
  [Op.GroupNonUniformSMin]: [Std.SMin, most],
  [Op.GroupNonUniformUMin]: [Std.UMin, () => -1],
  [Op.GroupNonUniformFMin]: [Std.FMin, most],
  [Op.GroupNonUniformSMax]: [Std.SMax, least],
  [Op.GroupNonUniformUMax]: [Std.UMax, least],
  [Op.GroupNonUniformFMax]: [Std.FMax, least],
  [Op.GroupNonUniformBitwiseAnd]: [Op.BitwiseAnd, () => -1],
  [Op.GroupNonUniformBitwiseOr]: [Op.BitwiseOr, () => 0],
  [Op.GroupNonUniformBitwiseXor]: [Op.BitwiseXor, () => 0],
  [Op.GroupNonUniformLogicalAnd]: [Op.LogicalAnd, () => 1],
  [Op.GroupNonUniformLogicalOr]: [Op.LogicalOr, () => 0],
  [Op.GroupNonUniformLogicalXor]: [Op.LogicalNotEqual, () => 0],
};

const SCANNED: readonly Opcode[] = [Op.IAdd, Op.FAdd, Op.IMul, Op.FMul];

function isNative(
  { type, operands: [, operation, , size] }: Instruction,
  combine: Opcode,
): boolean {
  if (type.scalar.width === 64) return false;
  if (size) return size.op === Op.Constant && numberOf(size) === QUAD_SIZE;
  return numberOf(operation) === GroupOperation.Reduce || SCANNED.includes(combine);
}

function lowerScan(instruction: Instruction, builder: Builder): Instruction | undefined {
  const { module } = builder;
  const { op, type, operands } = instruction;
  const [combine, identity] = COMBINATIONS[op] ?? [];
  if (combine === undefined || !identity || isNative(instruction, combine)) return undefined;
  const [scope, , given, size] = operands;
  const operation: GroupOperation = numberOf(operands[1]);
  if (operation > GroupOperation.ClusteredReduce) return undefined;

  const read = (builtIn: BuiltIn): Term =>
    term(builder, builder.load(sharedInput(module, builtIn, U32))).as(U32);
  const value = withSign(builder, given, SUBGROUP_SIGNS[op] ?? type.scalar.signed);
  const own = read(BuiltIn.SubgroupLocalInvocationId);
  const count = size ? term(builder, size).to(U32) : read(BuiltIn.SubgroupSize);
  const active = builder.emit(Op.GroupNonUniformBallot, vectorOf(U32, 4), [
    scope,
    module.constant(BOOL, true),
  ]);
  active.name = "active";
  const start = term(builder, module.filled(value.type, identity(value.type)));
  // The greatest of 64 bits is no number of JavaScript's.
  const isInexact = combine === Std.SMin && type.scalar.width === 64;
  const total = builder.variable(
    "total",
    value.type,
    (isInexact ? start.filled(least(value.type)).not() : start).value,
  );
  const step = builder.variable("i", U32, module.uint(0));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    builder.breakUnless(term(builder, builder.load(step)).lt(count).value, loop);
    const i = term(builder, builder.load(step));
    const lane = size ? own.and(count.minus(1).not()).plus(i) : i;
    const other = builder.emit(Op.GroupNonUniformShuffle, value.type, [scope, value, lane.value]);
    other.name = "other";
    let counts = term(
      builder,
      builder.emit(Op.GroupNonUniformBallotBitExtract, BOOL, [scope, active, lane.value]),
    );
    if (operation === GroupOperation.InclusiveScan) counts = counts.and(own.ge(lane));
    if (operation === GroupOperation.ExclusiveScan) counts = counts.and(lane.lt(own));
    builder.within(builder.if(counts.value).blocks[0], () =>
      builder.store(total, builder.emit(combine, value.type, [builder.load(total), other])),
    );
  });
  builder.within(loop.blocks[1], () =>
    builder.store(step, term(builder, builder.load(step)).plus(1).value),
  );
  return castTo(builder, builder.load(total), type);
}

export function emulateScans({ module }: MslContext): void {
  rewriteModule(module, keepingNames(lowerScan));
}
