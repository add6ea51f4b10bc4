// The operations on scalars of 64 bits, each in terms of their two words or of simpler operations.
// The signs of the operands fit the opcode, and a count of bits is an unsigned word.
import { lazy } from "../../../base/lazy.js";
import { repeat } from "../../../ir/emit/control.js";
import { type Term, term } from "../../../ir/emit/term.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { F32, I32, I64, U32, U64, vectorOf, VOID } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { Helper } from "../passes/helpers.js";
import { INTEGER_MOD, MULTIPLY_HIGH } from "../passes/integer-helpers.js";
import { fromLanes, fromWords } from "./bit-casts.js";
import { unwrap, wrap } from "./carriers.js";

export type Formula = Helper["body"];

const WORD = 2 ** 32;

const low = (x: Term): Term => unwrap(x).at(0);
const high = (x: Term): Term => unwrap(x).at(1);
/** With the sign of the whole. */
const top = (x: Term): Term => high(x).as(x.type.signed ? I32 : U32);
const magnitude = (x: Term): Term => x.call(Std.SAbs).as(U64);

const helper = (name: string, parameters: string, body: Formula): Helper => ({
  name,
  parameters: parameters.split(" "),
  body,
});

const wordwise =
  (op: Op): Formula =>
  ([first, ...rest], _, type) =>
    wrap(unwrap(first).call(op, ...rest.map(unwrap)), type);

const ADD = /* @__PURE__ */ helper("add", "a b", ([a, b], _, type) => {
  const sum = low(a).plus(low(b)).named("low");
  return fromWords(
    type,
    sum,
    high(a)
      .plus(high(b))
      .plus(sum.lt(low(a)).to(U32)),
  );
});

const SUBTRACT = /* @__PURE__ */ helper("subtract", "a b", ([a, b], _, type) => {
  const borrow = low(a).lt(low(b)).to(U32);
  return fromWords(type, low(a).minus(low(b)), high(a).minus(high(b)).minus(borrow));
});

const MULTIPLY = /* @__PURE__ */ helper("multiply", "a b", ([a, b], builder, type) => {
  const carry = MULTIPLY_HIGH.body([low(a), low(b)], builder, U32);
  const crossed = low(a)
    .times(high(b))
    .plus(high(a).times(low(b)));
  return fromWords(type, low(a).times(low(b)), carry.plus(crossed));
});

/** Long division, a bit at a time, unless words are enough. */
const DIVIDE = /* @__PURE__ */ helper("divide", "a b", ([a, b], builder, type) => {
  const { module } = builder;
  const areWords = high(a).or(high(b)).eq(0);
  builder.within(builder.if(areWords.value).blocks[0], () => {
    builder.emit(Op.ReturnValue, VOID, [low(a).over(low(b)).to(type).value]);
  });
  // The dividend leaves at the top as the quotient enters at the bottom.
  const bits = builder.variable("bits", type, a.value);
  const rest = builder.variable("rest", type, a.filled(0).value);
  repeat(builder, module.arrayOf(U32, 64), () => {
    const before = term(builder, builder.load(bits));
    const part = term(builder, builder.load(rest)).shl(1).or(before.shr(63)).named("part");
    const fits = part.ge(b).named("fits");
    builder.store(rest, part.minus(b).where(fits, part).value);
    builder.store(bits, before.shl(1).or(fits.to(U32).to(type)).value);
  });
  return term(builder, builder.load(bits));
});

const DIVIDE_SIGNED = /* @__PURE__ */ helper("divide", "a b", ([a, b]) => {
  const quotient = magnitude(a).over(magnitude(b)).as(I64).named("quotient");
  return quotient.negated().where(top(a).xor(top(b)).lt(0), quotient);
});

const REMAINDER = /* @__PURE__ */ helper("remainder", "a b", ([a, b]) =>
  a.minus(b.times(a.over(b))),
);

const SHIFT_LEFT = /* @__PURE__ */ helper("shift_left", "x count", ([x, count], _, type) => {
  const by = count.and(31).named("by");
  const kept = low(x).shl(by).named("kept");
  // In two steps, since a word cannot be shifted by 32.
  const carried = low(x).shr(1).shr(by.xor(31));
  const near = fromWords(type, kept, high(x).shl(by).or(carried));
  return near.where(count.lt(32), fromWords(type, kept.filled(0), kept));
});

const SHIFT_RIGHT = /* @__PURE__ */ helper("shift_right", "x count", ([x, count], _, type) => {
  const by = count.and(31).named("by");
  const kept = top(x).shr(by).named("kept");
  const carried = high(x).shl(1).shl(by.xor(31));
  const near = fromWords(type, low(x).shr(by).or(carried), kept);
  const filler = type.signed ? top(x).shr(31) : kept.filled(0);
  return near.where(count.lt(32), fromWords(type, kept, filler));
});

const LESS = /* @__PURE__ */ helper("less", "a b", ([a, b]) =>
  low(a)
    .lt(low(b))
    .where(high(a).eq(high(b)), top(a).lt(top(b))),
);

/** Of a negative number, the highest zero. */
const HIGHEST_BIT = /* @__PURE__ */ helper("highest_bit", "x", ([x], _, type) => {
  const bits = x.type.signed ? unwrap(x).xor(top(x).shr(31).as(U32)) : unwrap(x);
  const found = bits.named("bits").emit(Std.FindUMsb, vectorOf(I32, 2)).named("found");
  return found.at(1).plus(32).where(bits.at(1).ne(0), found.at(0)).to(type);
});

const LOWEST_BIT = /* @__PURE__ */ helper("lowest_bit", "x", ([x], _, type) => {
  const found = unwrap(x).emit(Std.FindILsb, vectorOf(I32, 2)).named("found");
  // Where no bit is set, -1 stays -1.
  return found.at(0).where(low(x).ne(0), found.at(1).or(32)).to(type);
});

const BIT_COUNT = /* @__PURE__ */ helper("count_bits", "x", ([x], _, type) => {
  const counts = unwrap(x).call(Op.BitCount).named("counts");
  return counts.at(0).plus(counts.at(1)).to(type);
});

const EXTRACT_BITS = /* @__PURE__ */ helper(
  "extract_bits",
  "x offset count",
  ([x, offset, count]) => {
    const spare = count.filled(64).minus(count).named("spare");
    return x.shl(spare.minus(offset)).shr(spare).where(count.ne(0), 0);
  },
);

const INSERT_BITS = /* @__PURE__ */ helper(
  "insert_bits",
  "x field offset count",
  ([x, field, offset, count]) => {
    const ones = x.as(U64).filled(-1).shr(count.filled(64).minus(count));
    const mask = ones.shl(offset).as(x.type).named("mask");
    return x.and(mask.not()).or(field.shl(offset).and(mask)).where(count.ne(0), x);
  },
);

/** The top 32 bits are converted, with the last one set if any below was, so that it rounds once. */
const TO_FLOAT = /* @__PURE__ */ helper("float_from", "x", ([x]) => {
  if (x.type.signed) {
    const size = magnitude(x).to(F32).named("size");
    return size.negated().where(top(x).lt(0), size);
  }
  const dropped = high(x).call(Std.FindUMsb).plus(1).named("dropped");
  const kept = x.shr(dropped).named("kept");
  const word = low(kept).or(kept.shl(dropped).ne(x).to(U32));
  return word.to(F32).emit(Std.Ldexp, F32, dropped.as(I32));
});

const FROM_FLOAT = /* @__PURE__ */ helper("long_from", "x", ([x], _, type) => {
  if (type.signed) {
    const size = x.call(Std.FAbs).emit(Op.ConvertFToU, U64).as(type).named("size");
    return size.negated().where(x.lt(0), size);
  }
  const words = x
    .to(F32)
    .times(1 / WORD)
    .call(Std.Trunc)
    .named("words");
  const rest = x.to(F32).minus(words.times(WORD));
  const [first, second] = [rest, words].map((part) => part.emit(Op.ConvertFToU, U32));
  return fromWords(type, first, second);
});

const MIN = /* @__PURE__ */ helper("min", "a b", ([a, b]) => a.where(a.lt(b), b));
const MAX = /* @__PURE__ */ helper("max", "a b", ([a, b]) => b.where(a.lt(b), a));
const clamp: Formula = ([x, least, most]) => x.max(least).min(most);
const equal: Formula = ([a, b]) => unwrap(a).eq(unwrap(b)).all();
const greater: Formula = ([a, b]) => b.lt(a);
const atLeast: Formula = ([a, b]) => a.lt(b).not();
const atMost: Formula = ([a, b]) => b.lt(a).not();

/** A helper becomes a function, and a formula is written where it is used. */
export const wideOperations = lazy((): Partial<Record<Opcode, Helper | Formula>> => ({
  [Op.IAdd]: ADD,
  [Op.ISub]: SUBTRACT,
  [Op.SNegate]: ([x]) => x.filled(0).minus(x),
  [Op.IMul]: MULTIPLY,
  [Op.UDiv]: DIVIDE,
  [Op.SDiv]: DIVIDE_SIGNED,
  [Op.UMod]: REMAINDER,
  [Op.SRem]: REMAINDER,
  [Op.SMod]: INTEGER_MOD,
  [Std.SAbs]: helper("abs", "x", ([x]) => x.negated().where(top(x).lt(0), x)),
  [Std.SSign]: helper("sign", "x", ([x]) => x.clamp(-1, 1)),
  [Std.SMin]: MIN,
  [Std.UMin]: MIN,
  [Std.SMax]: MAX,
  [Std.UMax]: MAX,
  [Std.SClamp]: clamp,
  [Std.UClamp]: clamp,

  [Op.IEqual]: equal,
  [Op.INotEqual]: ([a, b]) => a.eq(b).not(),
  [Op.SLessThan]: LESS,
  [Op.ULessThan]: LESS,
  [Op.SGreaterThan]: greater,
  [Op.UGreaterThan]: greater,
  [Op.SGreaterThanEqual]: atLeast,
  [Op.UGreaterThanEqual]: atLeast,
  [Op.SLessThanEqual]: atMost,
  [Op.ULessThanEqual]: atMost,

  [Op.Not]: wordwise(Op.Not),
  [Op.BitwiseAnd]: wordwise(Op.BitwiseAnd),
  [Op.BitwiseOr]: wordwise(Op.BitwiseOr),
  [Op.BitwiseXor]: wordwise(Op.BitwiseXor),
  [Op.ShiftLeftLogical]: SHIFT_LEFT,
  [Op.ShiftRightLogical]: SHIFT_RIGHT,
  [Op.ShiftRightArithmetic]: SHIFT_RIGHT,
  [Op.BitReverse]: ([x], _, type) =>
    fromWords(type, high(x).call(Op.BitReverse), low(x).call(Op.BitReverse)),
  [Op.BitCount]: BIT_COUNT,
  [Std.FindILsb]: LOWEST_BIT,
  [Std.FindSMsb]: HIGHEST_BIT,
  [Std.FindUMsb]: HIGHEST_BIT,
  [Op.BitFieldSExtract]: EXTRACT_BITS,
  [Op.BitFieldUExtract]: EXTRACT_BITS,
  [Op.BitFieldInsert]: INSERT_BITS,

  [Op.ConvertSToF]: TO_FLOAT,
  [Op.ConvertUToF]: TO_FLOAT,
  [Op.ConvertFToS]: FROM_FLOAT,
  [Op.ConvertFToU]: FROM_FLOAT,
}));

/** They treat every bit alike, so the two words can go as a vector. */
const WORDWISE_IN_SUBGROUPS: readonly Opcode[] = [
  ...[Op.GroupNonUniformBroadcast, Op.GroupNonUniformBroadcastFirst, Op.GroupNonUniformAllEqual],
  ...[Op.GroupNonUniformShuffle, Op.GroupNonUniformShuffleXor],
  ...[Op.GroupNonUniformShuffleUp, Op.GroupNonUniformShuffleDown],
  ...[Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap],
  ...[Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor],
];

const EXTREMES: Partial<Record<Opcode, Op>> = {
  [Op.GroupNonUniformSMin]: Op.GroupNonUniformUMin,
  [Op.GroupNonUniformUMin]: Op.GroupNonUniformUMin,
  [Op.GroupNonUniformSMax]: Op.GroupNonUniformUMax,
  [Op.GroupNonUniformUMax]: Op.GroupNonUniformUMax,
};

/** `across` runs an operation over the subgroup, with the other operands of the one in question. */
export function acrossSubgroup(
  op: Opcode,
  x: Term,
  across: (op: Opcode, words: Term) => Term,
): Term | undefined {
  const { type } = x;
  if (op === Op.GroupNonUniformAllEqual) return across(op, unwrap(x));
  if (WORDWISE_IN_SUBGROUPS.includes(op)) return wrap(across(op, unwrap(x)), type);
  if (op === Op.GroupNonUniformIAdd) {
    // No subgroup is so large that its sum of 16 bits could overflow a word.
    const parts = [low(x).and(0xffff), low(x).shr(16), high(x)];
    const sums = across(op, fromLanes(vectorOf(U32, 3), parts));
    return fromWords(type, sums.at(0), sums.at(2)).plus(sums.at(1).to(type).shl(16));
  }
  const ofLow = EXTREMES[op];
  if (ofLow === undefined) return undefined;
  const best = across(op, high(x));
  const neutral = ofLow === Op.GroupNonUniformUMin ? WORD - 1 : 0;
  return fromWords(type, across(ofLow, low(x).where(high(x).eq(best), neutral)), best);
}
