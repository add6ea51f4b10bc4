// The operations on a ballot's 128 bits, and the masks of an invocation's place in its subgroup.
import type { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { type Term, term, terms } from "../../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { I32, U32, vectorOf } from "../../../ir/types.js";
import { builtInIn, sharedInput } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { replaceInput } from "../../../lower/shared/derived-inputs.js";
import { BuiltIn, GroupOperation, Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { lanes } from "./bit-casts.js";

const read = (builder: Builder, builtIn: BuiltIn): Term =>
  term(builder, builder.load(sharedInput(builder.module, builtIn, U32))).as(U32);

const ownIndex = (builder: Builder): Term => read(builder, BuiltIn.SubgroupLocalInvocationId);

/** The number of each word's first bit. */
const firstBits = (builder: Builder): Term =>
  term(builder, builder.module.constant(vectorOf(U32, 4), [0, 32, 64, 96]));

/** A ballot of the invocations before this one. */
function below(index: Term): Term {
  const first = firstBits(index.builder);
  const counts = first.max(index).minus(first);
  return counts.filled(1).shl(counts.and(31)).minus(1).where(counts.lt(32), -1);
}

const before = (builder: Builder): Term => below(ownIndex(builder));
const upTo = (builder: Builder): Term => below(ownIndex(builder).plus(1));
const everyone = (builder: Builder): Term => below(read(builder, BuiltIn.SubgroupSize));

const MASKS: Partial<Record<BuiltIn, (builder: Builder) => Term>> = {
  [BuiltIn.SubgroupLtMask]: before,
  [BuiltIn.SubgroupLeMask]: upTo,
  [BuiltIn.SubgroupEqMask]: (builder) => upTo(builder).xor(before(builder)),
  [BuiltIn.SubgroupGeMask]: (builder) => everyone(builder).xor(before(builder)),
  [BuiltIn.SubgroupGtMask]: (builder) => everyone(builder).xor(upTo(builder)),
};

const COUNTED: Partial<Record<GroupOperation, typeof before>> = {
  [GroupOperation.InclusiveScan]: upTo,
  [GroupOperation.ExclusiveScan]: before,
};

const bitAt = (ballot: Term, index: Term): Term =>
  ballot.emit(Op.VectorExtractDynamic, U32, index.shr(5)).shr(index.and(31)).and(1).ne(0);

/** Each word's bit as a number in the whole, or -1. */
function found(ballot: Term, op: Std): Term {
  const { builder } = ballot;
  return ballot.and(everyone(builder)).call(op).or(firstBits(builder));
}

/** Each takes the operands after the scope. */
const OPERATIONS: Partial<Record<Opcode, (operands: Term[], builder: Builder) => Term>> = {
  [Op.GroupNonUniformInverseBallot]: ([ballot], builder) => bitAt(ballot, ownIndex(builder)),
  [Op.GroupNonUniformBallotBitExtract]: ([ballot, index]) => bitAt(ballot, index.to(U32)),
  [Op.GroupNonUniformBallotBitCount]([operation, ballot], builder) {
    const counted = COUNTED[numberOf(operation.value) as GroupOperation] ?? everyone;
    return lanes(ballot.and(counted(builder)).call(Op.BitCount)).reduce((a, b) => a.plus(b));
  },
  [Op.GroupNonUniformBallotFindLSB]: ([ballot]) =>
    lanes(found(ballot, Std.FindILsb)).reduce((a, b) => a.min(b)),
  [Op.GroupNonUniformBallotFindMSB]: ([ballot]) =>
    lanes(found(ballot, Std.FindUMsb).as(I32))
      .reduce((a, b) => a.max(b))
      .as(U32),
};

export function emulateBallots(module: Module): void {
  const maskOf = (input: Instruction): typeof before | undefined =>
    MASKS[builtInIn(input) as BuiltIn];
  for (const input of module.globals.filter(maskOf))
    replaceInput(module, input, (builder) => (maskOf(input) as typeof before)(builder).value);
  rewriteModule(
    module,
    keepingNames(
      ({ op, operands }, builder) =>
        OPERATIONS[op]?.(terms(builder, operands.slice(1)), builder).value,
    ),
  );
}
