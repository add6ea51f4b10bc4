// The functions that came after ESSL 1.00, from those that it has.

import { lazy } from "../../../base/lazy.js";
import { Builder } from "../../../ir/builder.js";
import { composite, Term, terms } from "../../../ir/emit/term.js";
import { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { I32, U32 } from "../../../ir/types.js";
import type { Rewriter } from "../../../ir/walk.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { callHelper, type Helper } from "../../text/passes/helpers.js";
import { GlslContext } from "../context.js";

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const exp = (x: Term): Term => x.call(Std.Exp);
const truncated = (x: Term): Term => x.call(Std.FSign).times(x.call(Std.FAbs).call(Std.Floor));
const lesser = (a: Term, b: Term): Term => b.where(b.lt(a), a);
const greater = (a: Term, b: Term): Term => b.where(a.lt(b), a);

function determinant(columns: Term[]): Term {
  const [a, b, c, d] = columns;
  if (!c)
    return a
      .at(0)
      .times(b.at(1))
      .minus(b.at(0).times(a.at(1)));
  if (!d) return a.call(Std.Cross, b).dot(c);
  const [x, y, z, w] = columns.map((column) => column.at(3));
  const [p, q, r, s] = columns.map((column) => column.slice(0, 3));
  return p
    .call(Std.Cross, q)
    .dot(r.times(w).minus(s.times(z)))
    .plus(r.call(Std.Cross, s).dot(p.times(y).minus(q.times(x))));
}

const columnsOf = (m: Term): Term[] => range(m.type.count).map((i) => m.at(i));

const helper = (name: string, parameters: string, body: Helper["body"]): Helper => ({
  name,
  parameters: [...parameters],
  body,
});

const roundEven: Helper["body"] = ([x]) => {
  const nearest = x.plus(0.5).call(Std.Floor).named("nearest");
  return nearest.minus(nearest.call(Op.FMod, 2)).where(nearest.minus(x).eq(0.5), nearest);
};

const helpers = lazy((): Partial<Record<Opcode, Helper>> => ({
  [Std.Trunc]: helper("trunc", "x", ([x]) => truncated(x)),
  [Std.Round]: helper("round", "x", roundEven),
  [Std.RoundEven]: helper("round", "x", roundEven),
  [Std.Sinh]: helper("sinh", "x", ([x]) => exp(x).minus(exp(x.negated())).times(0.5)),
  [Std.Cosh]: helper("cosh", "x", ([x]) => exp(x).plus(exp(x.negated())).times(0.5)),
  [Std.Tanh]: helper("tanh", "x", ([x]) => {
    // This way round it cannot overflow.
    const small = exp(x.call(Std.FAbs).times(-2)).named("small");
    return x.call(Std.FSign).times(x.filled(1).minus(small)).over(small.plus(1));
  }),
  [Std.Asinh]: helper("asinh", "x", ([x]) =>
    x.call(Std.FSign).times(x.call(Std.FAbs).plus(x.times(x).plus(1).call(Std.Sqrt)).call(Std.Log)),
  ),
  [Std.Acosh]: helper("acosh", "x", ([x]) =>
    x.plus(x.times(x).minus(1).call(Std.Sqrt)).call(Std.Log),
  ),
  [Std.Atanh]: helper("atanh", "x", ([x]) =>
    x.plus(1).over(x.filled(1).minus(x)).call(Std.Log).times(0.5),
  ),
  [Op.IsNan]: helper("is_nan", "x", ([x]) => x.ne(x)),
  [Op.IsInf]: helper("is_inf", "x", ([x]) => x.ne(0).and(x.times(0.5).eq(x))),
  [Std.SAbs]: helper("abs", "x", ([x]) => x.negated().where(x.lt(0), x)),
  [Std.SSign]: helper("sign", "x", ([x]) => x.gt(0).to(I32).minus(x.lt(0).to(I32))),
  [Std.SMin]: helper("min", "ab", ([a, b]) => lesser(a, b)),
  [Std.SMax]: helper("max", "ab", ([a, b]) => greater(a, b)),
  [Std.SClamp]: helper("clamp", "xab", ([x, a, b]) => lesser(greater(x, a), b)),
  [Op.SMod]: helper("mod", "xy", ([x, y]) => {
    const r = x.rem(y).named("r");
    return r.plus(y).where(r.ne(0).and(r.lt(0).ne(y.lt(0))), r);
  }),
  [Std.Determinant]: helper("determinant", "m", ([m]) => determinant(columnsOf(m))),
  [Op.Transpose]: helper("transpose", "m", ([m], builder, type) =>
    composite(
      builder,
      type,
      range(type.count).map((row) =>
        composite(
          builder,
          type.element,
          columnsOf(m).map((column) => column.at(row)),
        ),
      ),
    ),
  ),
}));

/** Gives undefined for what ESSL 1.00 has, and for what the toolkit expands. */
export function fillInFunction(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
  lowering: Rewriter,
): Instruction | undefined {
  const { op, type, operands, position } = instruction;
  if (has(op, OpTrait.Bitwise | OpTrait.Shift) || op === Op.Bitcast)
    context.need(
      type.scalar === U32 || operands[0].type.scalar === U32
        ? "unsigned integers"
        : "operations on bits",
      position,
    );
  if (op === Op.UMod || op === Op.UDiv) context.need("unsigned integers", position);
  if (op === Std.ModfStruct) {
    const [x] = terms(builder, operands);
    const whole = truncated(x);
    return composite(builder, type, [x.minus(whole), whole]).value;
  }
  const found = helpers()[op];
  return found && callHelper(context, builder, found, type, operands, lowering);
}
