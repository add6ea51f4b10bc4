// The functions on floats that some target lacks.
import type { Builder } from "../../../ir/builder.js";
import { composite, type Term } from "../../../ir/emit/term.js";
import { F32, I32, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { Helper } from "./helpers.js";

export const FLOAT_MOD: Helper = {
  name: "mod",
  parameters: ["x", "y"],
  body: ([x, y]) => x.minus(y.times(x.over(y).call(Std.Floor))),
};

const INFINITY_BITS = 0x7f800000;

/** The tests go by the bits, because a compiler may assume that floats are finite. */
const magnitudeBits = (x: Term): Term => x.to(F32).as(U32).and(0x7fffffff);

export const IS_NAN: Helper = {
  name: "is_nan",
  parameters: ["x"],
  body: ([x]) => magnitudeBits(x).gt(INFINITY_BITS),
};

export const IS_INFINITE: Helper = {
  name: "is_inf",
  parameters: ["x"],
  body: ([x]) => magnitudeBits(x).eq(INFINITY_BITS),
};

export const LDEXP: Helper = {
  name: "ldexp",
  parameters: ["x", "power"],
  body([x, power]) {
    // In two steps, because 2 to the whole power may not be a float.
    const whole = power.clamp(-252, 254).named("whole");
    const first = whole.shr(1).named("first");
    const twoTo = (exponent: Term): Term => exponent.plus(127).shl(23).as(F32);
    return x.times(twoTo(first)).times(twoTo(whole.minus(first)));
  },
};

export const FREXP_FRACTION: Helper = {
  name: "frexp_fraction",
  parameters: ["x"],
  body: ([x]) => x.where(x.eq(0), x.as(U32).and(0x807fffff).or(0x3f000000).as(F32)),
};

export const FREXP_EXPONENT: Helper = {
  name: "frexp_exponent",
  parameters: ["x"],
  body: ([x]) => x.as(I32).shr(23).and(0xff).minus(126).where(x.ne(0), 0),
};

export const REFLECT: Helper = {
  name: "reflect",
  parameters: ["i", "n"],
  body: ([i, n]) => i.minus(n.filled(2).times(n).times(i).times(n)),
};

export const FACE_FORWARD: Helper = {
  name: "face_forward",
  parameters: ["n", "i", "reference"],
  body: ([n, i, reference]) => n.where(reference.times(i).lt(0), n.negated()),
};

export const REFRACT: Helper = {
  name: "refract",
  parameters: ["i", "n", "eta"],
  body([i, n, eta], builder) {
    const [first, second] = [i, n].map((x) =>
      composite(builder, vectorOf(x.type, 2), [x, x.filled(0)]),
    );
    return first.emit(Std.Refract, first.type, second, eta).at(0);
  },
};

function adjugateRows(m: Term, builder: Builder): [rows: Term[], determinant: Term] {
  const columns = Array.from({ length: m.type.count }, (_, i) => m.at(i));
  const row = (...parts: Term[]): Term => composite(builder, m.type.element, parts);
  const cross = (x: Term, y: Term): Term => x.call(Std.Cross, y);
  if (columns.length === 2) {
    const [a, b] = columns;
    const rows = [row(b.at(1), b.at(0).negated()), row(a.at(1).negated(), a.at(0))];
    return [rows, m.emit(Std.Determinant, m.type.scalar)];
  }
  const [a, b, c, d] = columns.map((column) => column.slice(0, 3));
  if (columns.length === 3) {
    const last = cross(a, b).named("last");
    return [[cross(b, c), cross(c, a), last], last.dot(c)];
  }
  const [x, y, z, w] = columns.map((column) => column.at(3));
  const s = cross(a, b).named("s");
  const t = cross(c, d).named("t");
  const u = a.times(y).minus(b.times(x)).named("u");
  const v = c.times(w).minus(d.times(z)).named("v");
  const rows = [
    row(cross(b, v).plus(t.times(y)), b.dot(t).negated()),
    row(cross(v, a).minus(t.times(x)), a.dot(t)),
    row(cross(d, u).plus(s.times(w)), d.dot(s).negated()),
    row(cross(u, c).minus(s.times(z)), c.dot(s)),
  ];
  return [rows, s.dot(v).plus(t.dot(u))];
}

export const INVERSE: Helper = {
  name: "inverse",
  parameters: ["m"],
  body([m], builder) {
    const [rows, determinant] = adjugateRows(m, builder);
    const adjugate = composite(builder, m.type, rows).named("rows").emit(Op.Transpose, m.type);
    return adjugate.emit(
      Op.MatrixTimesScalar,
      m.type,
      determinant.filled(1).over(determinant).named("scale"),
    );
  },
};
