// The functions on 32-bit integers and their bits that some target lacks.
import type { Term } from "../../../ir/emit/term.js";
import { F32, I32, type Type, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { Helper } from "./helpers.js";

/** A remainder with the divisor's sign. */
export const INTEGER_MOD: Helper = {
  name: "mod",
  parameters: ["x", "y"],
  body([x, y]) {
    const r = x.rem(y).named("r");
    return r.plus(y).where(r.ne(0).and(r.xor(y).lt(0)), r);
  },
};

export const SATURATING_ADD: Helper = {
  name: "saturating_add",
  parameters: ["a", "b"],
  body([a, b]) {
    const { signed, width } = a.type;
    const sum = a.plus(b).named("sum");
    if (!signed) return sum.where(sum.ge(a), -1);
    // It overflows where both have the sign that the sum has not.
    const limit = a.shr(width - 1).xor(a.filled(-(2 ** (width - 1))).not());
    return limit.where(sum.xor(a).and(sum.xor(b)).lt(0), sum);
  },
};

/** The high word of an unsigned product. */
export const MULTIPLY_HIGH: Helper = {
  name: "multiply_high",
  parameters: ["a", "b"],
  body([a, b]) {
    const high = (x: Term): Term => x.shr(16);
    const low = (x: Term): Term => x.and(0xffff);
    const first = high(a)
      .times(low(b))
      .plus(high(low(a).times(low(b))))
      .named("first");
    const second = low(a).times(high(b)).plus(low(first)).named("second");
    return high(a).times(high(b)).plus(high(first)).plus(high(second));
  },
};

export const BIT_COUNT: Helper = {
  name: "count_bits",
  parameters: ["value"],
  body([value]) {
    const bits = value.as(U32);
    const pairs = bits.minus(bits.shr(1).and(0x55555555)).named("pairs");
    const nibbles = pairs.and(0x33333333).plus(pairs.shr(2).and(0x33333333)).named("nibbles");
    return nibbles.plus(nibbles.shr(4)).and(0x0f0f0f0f).times(0x01010101).shr(24);
  },
};

export const LOWEST_BIT: Helper = {
  name: "lowest_bit",
  parameters: ["value"],
  body([value]) {
    const bits = value.as(U32);
    return bits.and(bits.filled(0).minus(bits)).call(Std.FindUMsb);
  },
};

/** Of a negative number, the highest zero. */
export const HIGHEST_BIT: Helper = {
  name: "highest_bit",
  parameters: ["value"],
  body([value]) {
    let bits = (value.type.scalar.signed ? value.xor(value.shr(31)) : value).as(U32);
    for (const width of [1, 2, 4, 8, 16]) bits = bits.or(bits.shr(width)).named("smeared");
    return bits.call(Op.BitCount).minus(1);
  },
};

export const BIT_REVERSE: Helper = {
  name: "reverse_bits",
  parameters: ["value"],
  body: ([value]) =>
    [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce(
      (bits, mask, i) =>
        bits
          .shr(1 << i)
          .and(mask)
          .or(bits.and(mask).shl(1 << i))
          .named("swapped"),
      value.as(U32),
    ),
};

export const EXTRACT_BITS: Helper = {
  name: "extract_bits",
  parameters: ["value", "offset", "count"],
  body([value, offset, count]) {
    const spare = count.filled(32).minus(count).named("spare");
    return value.shl(spare.minus(offset)).shr(spare).where(count.ne(0), 0);
  },
};

export const INSERT_BITS: Helper = {
  name: "insert_bits",
  parameters: ["base", "field", "offset", "count"],
  body([base, field, offset, count]) {
    const ones = count.as(U32).filled(0xffffffff).shr(count.filled(32).minus(count));
    const mask = ones.shl(offset).as(base.type.scalar).named("mask");
    return base.and(mask.not()).or(field.shl(offset).and(mask)).where(count.ne(0), base);
  },
};

export const packing = (name: string, least: number, scale: number): Helper => ({
  name,
  parameters: ["v"],
  body([v]) {
    const rounded = v.clamp(least, 1).times(scale).plus(0.5).call(Std.Floor);
    const bytes = rounded.emit(Op.ConvertFToS, vectorOf(I32, 4)).as(U32).and(0xff).named("bytes");
    return [0, 1, 2, 3].map((i) => bytes.at(i).shl(8 * i)).reduce((word, byte) => word.or(byte));
  },
});

export const unpacking = (name: string, integer: Type, scale: number): Helper => ({
  name,
  parameters: ["word"],
  body([word], { module }) {
    const atTop = word.as(integer).shl(module.constant(vectorOf(U32, 4), [24, 16, 8, 0]));
    return atTop.shr(24).to(F32).over(scale).max(-1);
  },
});
