// Direct3D only adds, multiplies, divides, compares and converts doubles. Its other functions would
// round them to floats without a word, so each is computed from those operations, or refused.

import { lazy } from "../../base/lazy.js";
import { Builder } from "../../ir/builder.js";
import { composite, term, Term, terms } from "../../ir/emit/term.js";
import { Flag, Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { F64, U32, vectorOf } from "../../ir/types.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { fromLanes, lanes } from "../text/emulate/bit-casts.js";
import type { Helper } from "../text/passes/helpers.js";
import type { Relowering } from "./arithmetic.js";
import { HlslContext } from "./context.js";

/** Adding it leaves no room for a fraction. */
const FIRST_WITHOUT_FRACTION = 2 ** 52;

function exactly(x: Term, name: string): Term {
  x.value.flags |= Flag.Precise;
  return x.named(name);
}

const ROUND_EVEN: Helper = {
  name: "round",
  parameters: ["x"],
  body([x]) {
    const size = x.call(Std.FAbs).named("size");
    const whole = exactly(
      exactly(size.plus(FIRST_WITHOUT_FRACTION), "raised").minus(FIRST_WITHOUT_FRACTION),
      "whole",
    );
    return whole.negated().where(x.lt(0), whole).where(size.lt(FIRST_WITHOUT_FRACTION), x);
  },
};

const FLOOR: Helper = {
  name: "floor",
  parameters: ["x"],
  body([x]) {
    const nearest = x.call(Std.RoundEven).named("nearest");
    return nearest.minus(1).where(nearest.gt(x), nearest);
  },
};

const TRUNCATE: Helper = {
  name: "trunc",
  parameters: ["x"],
  body([x]) {
    const whole = x.call(Std.FAbs).call(Std.Floor).named("whole");
    return whole.negated().where(x.lt(0), whole);
  },
};

/** Each step of Newton's method doubles the bits that are right, of which the guess has four. */
const NEWTON_STEPS = 4;
/** What the high word of 1.0 loses when it is halved. */
const HALF_BIAS = 0x1ff80000;

const SQUARE_ROOT: Helper = {
  name: "sqrt",
  parameters: ["x"],
  body([x], builder) {
    const words = vectorOf(U32, 2);
    const guesses = lanes(x).map((lane) => {
      const high = lane.emit(Op.Bitcast, words).at(1).shr(1).plus(HALF_BIAS);
      return composite(builder, words, [high.filled(0), high]).emit(Op.Bitcast, F64);
    });
    let root = fromLanes(x.type, guesses).named("root");
    for (let i = 0; i < NEWTON_STEPS; i++) root = root.plus(x.over(root)).times(0.5).named("root");
    return x.where(x.eq(0).or(x.gt(Number.MAX_VALUE)), root);
  },
};

const SMOOTH_STEP: Helper = {
  name: "smoothstep",
  parameters: ["low", "high", "x"],
  body([low, high, x]) {
    const t = x.minus(low).over(high.minus(low)).clamp(0, 1).named("t");
    return t.times(t).times(t.filled(3).minus(t.times(2)));
  },
};

const dot = (a: Term, b: Term): Term => lanes(a.times(b)).reduce((sum, each) => sum.plus(each));

const length = (v: Term): Term => dot(v, v).call(Std.Sqrt);

const turned = ({ builder, value }: Term): Term => term(builder, builder.swizzle(value, [1, 2, 0]));

type Formula = Helper | ((operands: Term[]) => Term);

const formulas = lazy((): Partial<Record<Opcode, Formula>> => ({
  [Std.Round]: ROUND_EVEN,
  [Std.RoundEven]: ROUND_EVEN,
  [Std.Floor]: FLOOR,
  [Std.Trunc]: TRUNCATE,
  [Std.Ceil]: ([x]) => x.negated().call(Std.Floor).negated(),
  [Std.Fract]: ([x]) => x.minus(x.call(Std.Floor)),
  [Op.FRem]: ([x, y]) => x.minus(y.times(x.over(y).call(Std.Trunc))),
  [Std.FMix]: ([x, y, a]) => x.times(a.filled(1).minus(a)).plus(y.times(a)),
  [Std.Step]: ([edge, x]) => x.filled(0).where(x.lt(edge), 1),
  [Std.SmoothStep]: SMOOTH_STEP,
  [Std.Sqrt]: SQUARE_ROOT,
  [Std.InverseSqrt]: ([x]) => x.filled(1).over(x.call(Std.Sqrt)),
  [Std.Length]: ([v]) => length(v),
  [Std.Distance]: ([a, b]) => length(a.minus(b)),
  [Std.Normalize]: ([v]) => v.over(length(v)),
  [Std.Cross]: ([a, b]) => turned(a.times(turned(b)).minus(turned(a).times(b))),
  [Op.Dot]: ([a, b]) => dot(a, b),
  [Std.Reflect]: ([i, n]) => i.minus(n.times(dot(n, i).times(2))),
  [Op.IsInf]: ([x]) => x.call(Std.FAbs).gt(Number.MAX_VALUE),
}));

/** The functions that have a form for doubles. */
const KEPT: readonly Opcode[] = [
  ...[Std.FAbs, Std.FSign, Std.FMin, Std.FMax, Std.FClamp, Std.NMin, Std.NMax, Std.NClamp],
  ...[Std.Fma, Op.FmaKHR, Op.Transpose],
];

/** Gives undefined for an operation that needs nothing more for a double than for a float. */
export function lowerOnDoubles(
  context: HlslContext,
  builder: Builder,
  { op, type, operands, position }: Instruction,
  again: Relowering,
): Instruction | undefined {
  const formula = formulas()[op];
  if (typeof formula === "function")
    return again.lower(builder, () => formula(terms(builder, operands)).value);
  if (formula) return again.call(builder, formula, type, operands);
  const name =
    op === Std.ModfStruct
      ? "modf"
      : op === Std.FrexpStruct
        ? "frexp"
        : context.target.functionOf(op);
  return name && !KEPT.includes(op) ? context.refuse(`'${name}' for doubles`, position) : undefined;
}
